"""A list of permissions, arranged so that finding the rules that match a text is quick."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from mkdocs_harness.model import Permission, Ruling
from mkdocs_harness.opencode.calls.machine import ANY_MACHINE, Machine
from mkdocs_harness.opencode.calls.wildcard import PatternIndex

Lookup = Callable[[str], list[int]]
_MAX_RULEBOOKS = 4096


class Rulebook:
    """A *chapter* is the rules for one permission, indexed when it is first asked about."""

    def __init__(self, permissions: Sequence[Permission], machine: Machine) -> None:
        self.permissions = permissions
        self._machine = machine
        self._named = _lookup(tuple(rule.permission for rule in permissions), None)
        self._chapters: dict[str, tuple[tuple[Permission, ...], Lookup]] = {}

    def rules_for(self, name: str) -> tuple[Permission, ...]:
        """The rules whose name matches, whatever their pattern."""
        return self._chapter(name)[0]

    def hiding_rule(self, name: str) -> Permission | None:
        """The rule that withholds a tool from the model, if one does."""
        rules = self.rules_for(name)
        hides = rules and rules[-1].action == "deny" and rules[-1].pattern == "*"
        return rules[-1] if hides else None

    def ruling(self, name: str, text: str) -> Ruling:
        """The last rule that matches wins. With none, OpenCode asks."""
        rules, lookup = self._chapter(name)
        found = [rules[position] for position in lookup(text)]
        if name == "external_directory":
            text = self._machine.abbreviate(text)
        if not found:
            return Ruling(name, text, "ask", None)
        return Ruling(name, text, found[-1].action, found[-1], tuple(found[:-1]))

    def _chapter(self, name: str) -> tuple[tuple[Permission, ...], Lookup]:
        if name not in self._chapters:
            rules = tuple(self.permissions[position] for position in self._named(name))
            patterns = tuple(rule.pattern for rule in rules)
            self._chapters[name] = rules, _lookup(patterns, self._machine)
        return self._chapters[name]


# By identity, since hashing a long list on each call would cost more than the call. A rulebook
# keeps its list alive, so an id is never reused while it is a key here.
_rulebooks: dict[tuple[int, Machine], Rulebook] = {}


def rulebook(permissions: Sequence[Permission], machine: Machine = ANY_MACHINE) -> Rulebook:
    permissions = tuple(permissions)  # the same object if it is a tuple; a list could change
    key = (id(permissions), machine)
    book = _rulebooks.get(key)
    if book is None:
        if len(_rulebooks) >= _MAX_RULEBOOKS:
            _rulebooks.clear()
        book = _rulebooks[key] = Rulebook(permissions, machine)
    return book


@lru_cache(maxsize=2048)
def _lookup(patterns: tuple[str, ...], machine: Machine | None) -> Lookup:
    """All agents with these patterns share one index, and the answers that it has given."""
    index = PatternIndex(map(machine.expand, patterns) if machine else patterns)
    return lru_cache(maxsize=1024)(index.matching)
