"""Certificates and texts, damaged."""

import re
from dataclasses import replace
from functools import cache

from checker.kernel.certificate import read_steps
from checker.kernel.meaning import core
from checker.kernel.rules import RULES
from checker.kernel.scalar.axioms import AXIOMS
from checker.terms import parse, positions, replace_at, sort_of, substitute, subterms, symbol, variable

from .planting import edited, lookalike

NAMES = {"X": symbol("X", random=True), "i": variable("i", integer=True), "n": variable("n", integer=True)}
STRANGERS = [parse(text, NAMES) for text in ("X", "floor(X)", "i", "n", "1/(i - 1)", "1/X", "-1", "1/2", "sqrt(c)")]
ODD_TEXT = (*"()[]{}$\\%#&^_:;,.=<>|'\"\n\t\0 -/*", "é", "²", "٣", "\u202e", "1e9999", "9" * 5000, "(" * 400, "{" * 400)


@cache
def steps_of(lines):
    return tuple(read_steps(list(lines)))


def written(steps):
    def text(term):
        if term.op in ("num", "real", "int"):
            return str(term.value) if term.op == "num" else term.name + ":int" * (term.op == "int")
        return f"({' '.join([term.op, *map(text, term.args)])})"

    return [
        " ".join([step.label, "=", step.rule, *step.premises, ":", " ".join(map(text, step.terms)), ";", step.detail])
        for step in steps
    ]


def needed_for(last, steps):
    """The step, after those that it rests on."""
    labels, kept = set(last.premises), [last]
    for step in reversed(steps):
        if step.label in labels:
            labels.update(step.premises)
            kept.append(step)
    return kept[::-1]


def with_a_changed_step(chance, steps):
    """A certificate that ends in a step with one thing changed. Every rule is as likely to be hit."""
    rule = chance.choice(sorted({step.rule for step in steps} - {"assume"}))
    index = chance.choice([index for index, step in enumerate(steps) if step.rule == rule])
    step, earlier = steps[index], steps[:index]
    premises, terms = list(step.premises), list(step.terms)
    match chance.choice(["term", "term", "term", "drop", "drop", "other", "order", "rule", "detail"]):
        case "term" if terms:
            at = chance.randrange(len(terms))
            terms[at] = core(edited(chance, terms[at]))
        case "drop" if premises:
            premises.pop(chance.randrange(len(premises)))
        case "other" if premises:
            premises[chance.randrange(len(premises))] = chance.choice(earlier).label
        case "order" if premises[1:]:
            premises.append(premises.pop(0))
        case "detail":
            details = ["strict", "integers", "64 .", "64 +", "16 a.+", step.detail[:-1], chance.choice(list(AXIOMS))]
            step = replace(step, detail=chance.choice(details))
        case _:
            step = replace(step, rule=chance.choice(sorted(set(RULES) - {rule, "assume"})))
    return needed_for(replace(step, premises=tuple(premises), terms=tuple(terms)), earlier)


def with_the_same_edit(steps, old, new):
    """What a forger would try: the edit of the claim, made all through its proof."""
    change = {core(old): core(new)}
    return [replace(step, terms=tuple(substitute(term, change) for term in step.terms)) for step in steps]


def facts_in(evidence):
    """Each use of a structured rule, at any depth."""
    parts = evidence.values() if isinstance(evidence, dict) else evidence if isinstance(evidence, list) else ()
    own = [evidence] if isinstance(evidence, dict) and "rule" in evidence else []
    return own + [fact for part in parts for fact in facts_in(part)]


def with_a_part_swapped(chance, terms):
    """One part replaced, in one place or all, by a term of its sort that may be random, bound or without a value."""
    at = chance.randrange(len(terms))
    path, old = chance.choice(list(positions(terms[at])))
    others = [each for each in (*subterms(*terms), *STRANGERS) if sort_of(each) == sort_of(old)]
    new = chance.choice([chance.choice(others), chance.choice(others), lookalike(chance, old)])
    if chance.random() < 0.5:
        return [substitute(term, {old: new}) for term in terms]
    return [*terms[:at], replace_at(terms[at], path, new), *terms[at + 1 :]]


def garbled(chance, text):
    """A few words lost, doubled, moved or replaced."""
    words = re.findall(r"\\?\w+|\s+|.", text, re.DOTALL)
    if words and chance.random() < 0.5:  # a word for a word, or a sign for a sign, often still parses
        kinds = [word.strip() and (word[0] == "\\", word[-1].isalnum(), word in "()[]{}") for word in words]
        at = chance.choices(range(len(words)), [0.01 + bool(kind) for kind in kinds])[0]
        words[at] = chance.choice([word for word, kind in zip(words, kinds, strict=True) if kind == kinds[at]])
        return "".join(words)
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, width, source = (
            chance.randrange(len(words) + 1),
            chance.choice([0, 1, 1, 3]),
            chance.randrange(len(words) + 1),
        )
        copied = words[source : source + chance.choice([1, 1, 6])]
        words[at : at + width] = chance.choice([[], copied, copied, [chance.choice(ODD_TEXT)]])
    return "".join(words)


def garbled_data(chance, data):
    """JSON data with one part garbled, lost or of another type."""
    if isinstance(data, str) and chance.random() < 0.9:
        return garbled(chance, data)
    if not isinstance(data, dict | list) or not data or chance.random() < 0.03:
        return chance.choice([None, True, -1, 2.5, 10**30, "", "x", [], {}, [[]], {"proof": []}, [data]])
    data = data.copy()
    key = chance.choice(list(data) if isinstance(data, dict) else range(len(data)))
    if chance.random() < 0.1:
        del data[key]
    else:
        data[key] = garbled_data(chance, data[key])
    return data
