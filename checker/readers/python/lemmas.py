"""A lemma's body, line by line, to its proof tree and to the theorem that it offers."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from checker.proof.document import Lemma
from checker.proof.facts import INTEGER_KINDS, Fact, Misuse, Opaque, Vocabulary, range_of
from checker.proof.rules import Theorem
from checker.proof.sequents import steps_of
from checker.proof.source import span_of
from checker.proof.steps import Proof
from checker.proof.tree import Assume, Cases, Claim, Exists, Induction, Known, Line, Reason, given_by
from checker.readers.python import matrices
from checker.readers.python.claims import Claims, reported
from checker.readers.python.declarations import kind_of
from checker.readers.python.expressions import Expressions
from checker.readers.python.modules import Builtin, Definition, Function
from checker.readers.python.values import Named, Names, Parameter, Value, assign, bind, plain_parameters
from checker.terms import Term, make, variable

Facts = tuple[Fact, ...]
Lines = tuple[Line, ...]


@dataclass
class Library:
    """The lemmas read so far, each after those that it applies."""

    lemmas: list[Lemma] = field(default_factory=list)
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    declared: dict[Definition, Opaque] = field(default_factory=dict)
    _read: dict[Function, tuple[Theorem, Lemma]] = field(default_factory=dict)
    _open: list[Function] = field(default_factory=list)

    def read(self, definition: Function) -> tuple[Theorem, Lemma]:
        if definition not in self._read:
            self._open.append(definition)
            try:
                self._read[definition] = _Body(definition, self).read()
            except RecursionError:
                message = "this lemma, or what it applies, is nested too deeply"
                raise definition.module.file.error(definition.node, message) from None
            self._open.pop()
            self.lemmas.append(self._read[definition][1])
        return self._read[definition]

    def applied(self, definition: Function, call: ast.expr, names: Names) -> tuple[Theorem, Lemma]:
        if definition in self._open:
            cycle = [each.node.name for each in (*self._open[self._open.index(definition) :], definition)]
            raise names.error(
                call, f"circular reasoning: {' applies '.join(cycle)}; for an induction use induction(...)"
            )
        return self.read(definition)


class _Body:
    def __init__(self, definition: Function, library: Library) -> None:
        self.node, self.library = definition.node, library
        self.names = Names(definition.module).within(self.node, {})
        self.spellings = dict(definition.module.file.spellings)
        self.proof = Proof(self.node.name, library.vocabulary.opaques, self.spellings)
        self.expressions = Expressions(library.vocabulary, self._theorem_of, library.declared)
        self.claims = Claims(self.proof, self.expressions)
        self.uses: list[str] = []
        self.constants: dict[str, Opaque] = {}
        self.new_constants: list[Term] = []
        self.statement: ast.Call | None = None
        self.started = False  # whether anything has been derived

    def read(self) -> tuple[Theorem, Lemma]:
        title = self._title()
        parameters, ranges = self._parameters()
        self.claims.assumed += ranges
        lines, last = self._block(self.node.body, self.names, top=True)
        is_cited = bool(lines) and isinstance(lines[-1], Claim) and lines[-1].reason.cited is not None
        if self.statement is not None:
            reason = Reason((Known(last),))
            lines += (self._claim(self.statement, self.statement.args, self.names, "the statement", reason),)
            last = given_by(lines[-1])
        if not last:
            raise self.names.error(self.node, f"{self.node.name} claims nothing; end it with calc(...)")
        file = self.names.module.file
        start = file.source.text.index("def", file.span(self.node).start)
        location = span_of(file.source, start, start + 3)
        try:
            steps = steps_of((Assume(ranges), *lines), self.proof)
        except Misuse as error:
            raise self.names.error(error.place or location, str(error)) from None
        lemma = Lemma(self.node.name, title, location, steps, tuple(dict.fromkeys(self.uses)), is_cited=is_cited)
        return Theorem(title, parameters, tuple(self.claims.assumed), last, self.constants), lemma

    def _theorem_of(self, definition: Function, call: ast.expr, names: Names) -> Theorem:
        theorem, lemma = self.library.applied(definition, call, names)
        self.uses.append(lemma.key)
        return theorem

    def _title(self) -> str:
        (first, *others), outside = self.node.decorator_list, Names(self.names.module)
        if not others and isinstance(first, ast.Call) and self.expressions.builtin(first, outside) == "lemma":
            return self.expressions.text(bind(first, ["title"], outside)["title"], outside)
        if others or isinstance(first, ast.Call) or self.expressions.value(first, outside) != Builtin("lemma"):
            raise self.names.error(self.node.decorator_list[-1], 'the only decorator is @lemma("title")')
        return self.node.name

    def _parameters(self) -> tuple[dict[str, Term | Opaque], Facts]:
        parameters: dict[str, Term | Opaque] = {}
        ranges: list[Term] = []
        outside, vocabulary = Names(self.names.module), self.library.vocabulary
        for node in plain_parameters(self.node, outside):
            name, annotation = node.arg, node.annotation
            if annotation is None:
                raise outside.error(node, f"say what {name} is: `{name}: Real`, or Int, Fn, Random, Vector, Object...")
            if isinstance(annotation, ast.Call) and self.expressions.builtin(annotation, outside) == "Matrix":
                parameters[name], shape = matrices.parameter(self.expressions, name, annotation, self.names)
                ranges += shape
                continue
            head, values = (
                (annotation.value, annotation.slice) if isinstance(annotation, ast.Subscript) else (annotation, None)
            )
            if self.expressions.value(head, outside) == Builtin("Set"):
                of_vectors = values is not None and kind_of(self.expressions, values, outside)[0] == "Vector"
                parameters[name] = self.names.local[name] = opaque = vocabulary.declare(name, "Real", arbitrary=True)
                vocabulary.signatures[opaque.name] = ("a vector" if of_vectors else "a number",)
                continue
            if self.expressions.value(head, outside) == Builtin("Fn"):
                kind, random = kind_of(self.expressions, values, outside) if values else ("Real", False)
                if kind == "Object":
                    raise outside.error(annotation, "the values of an Fn are numbers or vectors")
                parameters[name] = self.names.local[name] = vocabulary.declare(
                    name, kind, arbitrary=True, random=random
                )
                continue
            kind, random = kind_of(self.expressions, annotation, outside)
            if random:  # a function of the outcome alone
                parameters[name] = opaque = vocabulary.declare(name, kind, arbitrary=True, random=True)
                self.names.local[name], vocabulary.signatures[opaque.name] = Parameter(opaque()), ()
                continue
            if kind in ("Object", "Vector"):
                term = make(kind.lower(), name=vocabulary.fresh(name))
            else:
                term = self.expressions.parameters[name] = variable(self._plain(name), integer=kind in INTEGER_KINDS)
                self.proof.variables.append(term)
                ranges += range_of(term, kind)
            parameters[name], self.names.local[name] = term, Parameter(term)
        return parameters, tuple(map(Fact, ranges))

    def _plain(self, name: str) -> str:
        """Python allows accents and dots in a name, as in x̂. Claim text, in which steps are stored, does not."""
        plain = re.sub(r"\W", "_", name)
        if plain != name:
            while plain in self.spellings or any(plain == each.arg for each in self.node.args.args):
                plain += "_"
            self.spellings[plain] = self.spellings.get(name, name)
        return plain

    def _block(self, body: Sequence[ast.stmt], names: Names, *, top: bool = False) -> tuple[Lines, Facts]:
        """These lines, and what the last of them that derives anything gives."""
        lines: list[Line] = []
        last: Facts = ()
        for node in body:
            line = node.value if isinstance(node, ast.Expr | ast.Assign) else None
            word = self.expressions.builtin(self.claims.unmarked(line, names)[0], names) if line else None
            if isinstance(node, ast.Assign) and len(node.targets) > 1:
                raise names.error(node, "assign to one name at a time")
            if word in ("assume", "statement") and isinstance(line, ast.Call):
                if not top or (word == "assume" and self.started):
                    raise names.error(line, f"{word}(...) belongs at the top of the lemma, before its first step")
                if word == "statement":
                    self._state(line, node, names)
                    continue
                facts = self._assumed(line, names)
                self.claims.assumed += facts
                lines.append(Assume(facts))
            elif line and (word in ("calc", "have", "cite") or self.claims.is_use(line, names)):
                derived = self._derived(word, line, names)
                with reported(names, line):
                    facts = last = given_by(derived)
                lines.append(derived)
                self.started = True
            elif isinstance(node, ast.With):
                self.started = True
                lines.append(self._with(node, names))
                last = given_by(lines[-1])
                continue
            else:
                self._definition(node, names)
                lines.append(Exists(tuple(self.new_constants)))
                self.new_constants.clear()
                continue
            if isinstance(node, ast.Assign):
                several = isinstance(node.targets[0], ast.Tuple)
                assign(node.targets[0], tuple(Named((each,)) for each in facts) if several else Named(facts), names)
        return tuple(lines), last

    def _state(self, line: ast.Call, node: ast.stmt, names: Names) -> None:
        if self.statement is not None:
            raise names.error(line, "a lemma has one statement; give it several conditions")
        if isinstance(node, ast.Assign):
            raise names.error(node, "the statement has no name: the proof cannot use it")
        for each in (each for each in ast.walk(line) if isinstance(each, ast.Name)):  # it is read after the last line
            if each.id in names.assigned - names.local.keys() and names.module.find(each.id):
                raise names.error(each, f"{each.id} has a meaning in this file and another further down; rename one")
        self.statement = line

    def _assumed(self, line: ast.Call, names: Names) -> Facts:
        if line.keywords or not line.args:
            raise names.error(line, "assume takes one or more conditions")
        return tuple(self.claims.fact(each, names)[0] for each in line.args)

    def _derived(self, word: str | None, line: ast.expr, names: Names) -> Line:
        if word is None:
            return self.claims.use(line, names)
        call, markers = self.claims.unmarked(line, names)
        assert isinstance(call, ast.Call)
        reason = self.claims.reason(markers, names)
        if word == "have":
            return self._claim(call, call.args, names, "claim", reason)
        if word == "cite":
            if len(call.args) < 2:
                raise names.error(call, 'write cite("source", condition), or `| cite("source")` after a link')
            reason = replace(reason, cited=self.expressions.text(call.args[0], names))
            return self._claim(call, call.args[1:], names, "citation", reason)
        if len(call.args) != 1:
            raise names.error(call, "calc takes one chain, with no commas between its lines")
        # A chain's sides are long, so later steps get it only by name.
        is_erratum = reason.erratum is not None
        chain = self.claims.chain(call.args[0], names, "step", call.keywords, composed=True, is_erratum=is_erratum)
        return Claim((chain,), reason)

    def _claim(self, call: ast.Call, nodes: Sequence[ast.expr], names: Names, label: str, reason: Reason) -> Claim:
        if not nodes:
            raise names.error(call, "expected one or more conditions here")
        is_erratum = reason.erratum is not None
        chains = (self.claims.chain(each, names, label, call.keywords, is_erratum=is_erratum) for each in nodes)
        return Claim(tuple(chains), reason, is_kept=True)

    def _definition(self, node: ast.stmt, names: Names) -> None:
        if isinstance(node, ast.Assign) and (constants := self._constants(node.targets[0], node.value, names)):
            assign(node.targets[0], constants, names)
        elif not isinstance(node, ast.Pass) and not self.expressions.define(node, names):
            if isinstance(node, ast.Expr):
                self.expressions.value(node.value, names)  # it may hold a more telling mistake
            advice = {
                ast.Expr: "this line has no effect; put it in assume(...), have(...) or calc(...)",
                ast.If: "a case split starts with `with cases(claim):`",
                ast.For: "write all(claim for k in ints(1)), or an induction",
                ast.Assert: "write assume(...) for a premise, or have(...) for a claim",
                ast.Return: "a lemma returns nothing: its last line is its conclusion",
            }
            raise names.error(
                node, advice.get(type(node), "this is not supported in a lemma, which is read and not run")
            )

    def _constants(self, target: ast.expr, node: ast.expr, names: Names) -> Value | None:
        """What `c = constant()` or `c1, c2 = constant(), constant()` declares."""
        if isinstance(target, ast.Tuple) and isinstance(node, ast.Tuple) and len(target.elts) == len(node.elts):
            if all(self.expressions.builtin(each, names) == "constant" for each in node.elts):
                return tuple(filter(None, map(self._constants, target.elts, node.elts, [names] * len(node.elts))))
        elif isinstance(target, ast.Name) and self.expressions.builtin(node, names) == "constant":
            assert isinstance(node, ast.Call)
            if node.keywords:
                raise names.error(node, "constant takes the variables that it may depend on")
            opaque = self.constants[target.id] = self.library.vocabulary.declare(target.id, "Pos", constant=True)
            self.library.vocabulary.signatures[opaque.name] = ("a number",) * len(node.args)
            self.new_constants.append(opaque(*self.claims.variables(node.args, names)))
            return Parameter(self.new_constants[-1])
        return None

    def _with(self, node: ast.With, names: Names) -> Line:
        call, target = node.items[0].context_expr, node.items[0].optional_vars
        word = self.expressions.builtin(call, names)
        if word not in ("induction", "cases") or len(node.items) > 1 or not isinstance(call, ast.Call):
            first = "`with base():` must come first in an induction"
            raise names.error(call, first if word == "base" else "expected induction(...) or cases(...) here")
        if word == "induction":
            return self._induction(call, target, node.body, names)
        if target is not None:
            raise names.error(target, "the claim of a case split needs no name: later steps know it")
        return self._cases(call, node.body, names)

    def _induction(self, call: ast.Call, target: ast.expr | None, body: Sequence[ast.stmt], names: Names) -> Induction:
        given = bind(call, ["counter", "claim", "start"], names, ["base"])
        (counter,) = self.claims.variables([given["counter"]], names)
        goal, start = self.claims.goal(given["claim"], names), self.expressions.number(given["start"], names).term
        lines: Sequence[ast.stmt] = ()
        match body:
            case [ast.With([item], first), *rest] if self.expressions.builtin(item.context_expr, names) == "base":
                lines, body = first, rest
        inner = names.nested()
        base, reason = self._block(lines, inner)[0], Reason()
        if "base" in given:
            node, markers = self.claims.unmarked(given["base"], inner)
            if self.expressions.builtin(node, inner) not in ("by", "cite", "erratum") or not isinstance(node, ast.Call):
                raise names.error(node, "write base=by(...), or put the base's lines under `with base():`")
            reason = self.claims.reason([node, *markers], inner)
        inner = names.nested()
        if target is not None:
            assign(target, Named((goal.fact.substituted({counter: counter - 1}),)), inner)
        return Induction(goal, counter, start, base, self._block(body, inner)[0], names.span(call), reason)

    def _cases(self, call: ast.Call, body: Sequence[ast.stmt], names: Names) -> Cases:
        goal = self.claims.goal(bind(call, ["claim"], names)["claim"], names)
        if len(body) > 1 or not isinstance(body[0], ast.If):
            raise names.error(body[-1], "`with cases(...):` holds one if statement, and nothing else")
        conditions, branches = [], []
        while len(body) == 1 and isinstance(body[0], ast.If):
            conditions.append(self.expressions.selector(body[0].test, names))
            branches.append(body[0].body)
            body = body[0].orelse
        branches += [list(body)] if body else []
        blocks = tuple(self._block(lines, names.nested())[0] for lines in branches)
        return Cases(goal, tuple(conditions), blocks, names.span(call))
