"""A printed formula as terms, read as a step's own formulas are. One that cannot be read gives none."""

from contextlib import suppress
from dataclasses import replace

from checker.readers.latex.formula.symbols import lone_symbol
from checker.readers.latex.layout.items import Items, Unread, split_at
from checker.readers.latex.terms.conditions import read_conditions
from checker.readers.latex.terms.setting import Setting
from checker.readers.latex.translate.prose import Site
from checker.terms import Term, conjuncts


def plain_setting(site: Site) -> Setting:
    """In which reading an O() adds no constant to the step."""
    return replace(site.setting, regime=None)


def conditions_in(items: Items, site: Site) -> list[Term]:
    try:
        return [part for each in read_conditions(items, plain_setting(site)).facts for part in conjuncts(each.term)]
    except Unread:
        return []


def values_in(items: Items, site: Site) -> list[Term]:
    """Those of the symbols that a formula lists before any relation."""
    found = []
    for name in split_at(split_at(items, "<", ">", "\\le", "\\ge", "=", "\\in")[0], ","):
        with suppress(Unread):
            found += [plain_setting(site).read(name).term] if lone_symbol(name) else []
    return found
