"""What OpenCode does with one tool call: allow it, ask, or deny it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from mkdocs_harness.cache import at_each_load
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import (
    STRICTNESS,
    Action,
    Call,
    Harness,
    Permission,
    Ruling,
    Toolset,
    Verdict,
)
from mkdocs_harness.model.paths import holds
from mkdocs_harness.permissions.wildcards import PatternIndex, covers, matches, slashed

OUTSIDE = "external_directory"  # the permission to go outside the project

_Lookup = Callable[[str], list[int]]
_MAX_INDEXES = 4096
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)", re.MULTILINE)


class Machine(NamedTuple):
    """Where a project stands on someone's disk, which only paths outside it depend on.

    The defaults stand for anyone's, so that a handbook is the same wherever it is built.
    """

    project: str = "/path/to/project"  # the git root
    home: str = "/home/user"
    has_folder: Callable[[str], bool] | None = None  # without it, only a path's form can tell

    def expand(self, pattern: str) -> str:
        """A rule's pattern, with a leading `~` or `$HOME` as the home folder."""
        if pattern == "~" or pattern.startswith("~/"):
            return self.home + pattern[1:]
        if pattern.startswith("$HOME"):
            return self.home + pattern.removeprefix("$HOME")
        return pattern

    def pattern_of(self, toolset: Toolset, rule: Permission) -> str:
        knowing = toolset.knowing_home
        expands = rule.origin != "policy" and (knowing is None or rule.permission in knowing)
        return self.expand(rule.pattern) if expands else rule.pattern

    def abbreviate(self, path: str) -> str:
        return "~" + path.removeprefix(self.home) if path.startswith(self.home + "/") else path

    def absolute(self, path: str, prefix: str) -> str:
        """A path as typed in the folder where OpenCode starts."""
        return posixpath.normpath(posixpath.join(self.project, prefix, self.expand(slashed(path))))

    def as_seen(self, toolset: Toolset, path: str, prefix: str) -> str:
        """The text that `read` and `edit` rules see."""
        absolute = self.absolute(path, prefix)
        is_inside = holds(self.project, absolute)
        if toolset.paths_from_root:
            return posixpath.relpath(absolute, self.absolute("", prefix)) if is_inside else absolute
        if is_inside:
            return absolute[len(self.project) :].lstrip("/")
        return posixpath.relpath(absolute, self.project)

    def outside_folder(self, path: str, prefix: str) -> str | None:
        """The text that `external_directory` rules see, or None for a path in the project."""
        absolute = self.absolute(path, prefix)
        if holds(self.project, absolute):
            return None
        is_folder = (
            posixpath.basename(path) in ("", ".", "..")
            or holds(absolute, self.project)
            or holds(absolute, self.home)
            or (self.has_folder is not None and self.has_folder(absolute))
        )
        return posixpath.join(absolute if is_folder else posixpath.dirname(absolute), "*")


ANY_MACHINE = Machine()


def decide(
    harness: Harness, rules: Sequence[Permission], call: Call, machine: Machine = ANY_MACHINE
) -> Verdict:
    """The strictest of a call's checks. Some tools can be hidden, but have no checks."""
    toolset, index = harness.toolset, _index(harness, rules, machine)
    name = toolset.permission_of(call.tool)
    if why := why_absent(harness, call.tool):
        return Verdict(call, "deny", None, hidden=True, refusal=why)
    if name not in toolset.guards and (rule := index.hiding_rule(name)):
        ruling = Ruling(name, "*", "deny", rule, index.rules_for(name)[:-1])
        return Verdict(call, "deny", rule, (ruling,), hidden=True)
    checks = (
        () if harness.is_unchecked(call.tool) else checks_of(toolset, call, harness.prefix, machine)
    )
    rulings = tuple([index.ruling(name, text) for name, text in checks])
    if harness.tool_policies:
        policies = _index(harness, harness.tool_policies, machine)
        rulings = tuple(map(_under_policy, rulings, (policies.ruling(*one) for one in checks)))
    if not rulings:
        return Verdict(call, "allow", None)
    # Among equally strict rulings, the one about the tool itself explains the most.
    strictest = max(rulings, key=lambda one: (STRICTNESS[one.action], one.permission == name))
    return Verdict(call, strictest.action, strictest.winner, rulings)


def grounds_of(harness: Harness, rules: Sequence[Permission], tool: str) -> Hashable:
    """All that the action of a tool's calls rests on. It holds no line, so it outlasts an edit."""
    toolset, index = harness.toolset, _index(harness, rules)
    names = dict.fromkeys((toolset.permission_of(tool), tool, OUTSIDE))
    lists = (*map(index.rules_for, names), harness.tool_policies)
    contents = (tuple([rule.identity for rule in one]) for one in lists)
    return toolset, harness.prefix, why_absent(harness, tool), harness.is_unchecked(tool), *contents


def _under_policy(ruling: Ruling, policy: Ruling) -> Ruling:
    """A policy's deny holds whatever the rules say. Its allow only cancels an earlier policy."""
    if policy.action != "deny" or ruling.action == "deny":
        return ruling
    return policy._replace(beaten=(*ruling.beaten, *filter(None, [ruling.winner])))


def denying_policy(policies: Iterable[Permission], action: str, resource: str) -> Permission | None:
    found = [one for one in policies if one.permission == action and matches(one.pattern, resource)]
    return found[-1] if found and found[-1].action == "deny" else None


def why_absent(harness: Harness, tool: str) -> str:
    """A sentence, if OpenCode has no such tool here. One editing tool stands in for another."""
    absent, editing = harness.absent_tools, harness.toolset.editing
    has_stand_in = tool in editing and not all(one in absent for one in editing)
    if tool not in absent or tool in harness.tools or has_stand_in:
        return ""
    return f"There is no `{tool}` tool here. {absent[tool].value}"


def is_offered(harness: Harness, rules: Sequence[Permission], tool: str) -> bool:
    """Whether the model is told of the tool. It may be, even if every call would be denied."""
    hiding = _index(harness, rules).hiding_rule(harness.toolset.permission_of(tool))
    return hiding is None and tool not in harness.absent_tools


def rules_for(harness: Harness, rules: Sequence[Permission], tool: str) -> tuple[Permission, ...]:
    """The rules that have a say on a tool, in order."""
    return _index(harness, rules).rules_for(harness.toolset.permission_of(tool))


def rule_covers(wide: Permission, narrow: Permission) -> bool:
    """Whether the first matches each call that the second does."""
    return covers(wide.permission, narrow.permission) and covers(wide.pattern, narrow.pattern)


def looser(one: Action, other: Action) -> bool:
    return STRICTNESS[one] < STRICTNESS[other]


def stricter(one: Action, other: Action) -> Action:
    return one if looser(other, one) else other


@lru_cache(maxsize=1 << 16)
def checks_of(
    toolset: Toolset, call: Call, prefix: str, machine: Machine = ANY_MACHINE
) -> tuple[tuple[str, str], ...]:
    """Each permission that a call needs, with the text that its rules see, in OpenCode's order."""
    tool, text = call
    if tool == toolset.shell:
        line = toolset.scan(text)
        return (*_outside(line.paths, prefix, machine), *((tool, part) for part in line.commands))
    if tool in toolset.taking_paths:
        patched = _PATCHED_FILE.findall(text) if tool == toolset.patch else []
        paths = [path.strip() for path in patched] or [text]
        seen = [machine.as_seen(toolset, path, prefix) for path in paths]
        name = toolset.permission_of(tool)
        return (*_outside(paths, prefix, machine), *((name, path) for path in seen))
    if tool in toolset.guards:
        return ((tool, machine.expand(text)),)
    return ((tool, text if tool in toolset.taking_text else "*"),)


def _outside(paths: Iterable[str], prefix: str, machine: Machine) -> list[tuple[str, str]]:
    folders = dict.fromkeys(machine.outside_folder(path, prefix) for path in paths)
    return [(OUTSIDE, folder) for folder in folders if folder]


class _RuleIndex:
    """A list of rules. Those for one permission are indexed when it is first asked about."""

    def __init__(self, toolset: Toolset, rules: Sequence[Permission], machine: Machine) -> None:
        self._toolset = toolset
        self._rules = rules
        self._machine = machine
        self._positions = group_by(range(len(rules)), [rule[0] for rule in rules].__getitem__)
        self._names = tuple(self._positions)  # far fewer than the rules, and alike in most lists
        self._by_name: dict[str, tuple[Permission, ...]] = {}
        self._lookups: dict[str, _Lookup] = {}

    def rules_for(self, name: str) -> tuple[Permission, ...]:
        """The rules whose name matches, whatever their pattern."""
        if name not in self._by_name:
            named = [self._positions[self._names[at]] for at in _lookup(self._names)(name)]
            self._by_name[name] = tuple(map(self._rules.__getitem__, sorted(chain(*named))))
        return self._by_name[name]

    def hiding_rule(self, name: str) -> Permission | None:
        """The rule that withholds a tool from the model, if one does."""
        rules = self.rules_for(name)
        hides = rules and rules[-1].action == "deny" and rules[-1].pattern == "*"
        return rules[-1] if hides else None

    def ruling(self, name: str, text: str) -> Ruling:
        """The last rule that matches wins. With none, OpenCode asks."""
        rules = self.rules_for(name)
        if name not in self._lookups:
            patterns = [self._machine.pattern_of(self._toolset, rule) for rule in rules]
            self._lookups[name] = _lookup(tuple(patterns))
        found = [rules[position] for position in self._lookups[name](text)]
        if name == OUTSIDE:
            text = self._machine.abbreviate(text)
        if not found:
            return Ruling(name, text, "ask", None)
        return Ruling(name, text, found[-1].action, found[-1], tuple(found[:-1]))


# By identity, since hashing a long list on each call would cost more than the call. An index
# keeps its list alive, so an id is never reused while it is a key here.
_indexes: dict[tuple[int, Toolset, Machine], _RuleIndex] = {}
at_each_load(_indexes.clear)


def _index(
    harness: Harness, rules: Sequence[Permission], machine: Machine = ANY_MACHINE
) -> _RuleIndex:
    rules = tuple(rules)  # the same object if it is a tuple; a list could change
    key = (id(rules), harness.toolset, machine)
    if key not in _indexes:
        if len(_indexes) >= _MAX_INDEXES:
            _indexes.clear()
        _indexes[key] = _RuleIndex(harness.toolset, rules, machine)
    return _indexes[key]


@lru_cache(maxsize=2048)
def _lookup(patterns: tuple[str, ...]) -> _Lookup:
    """All agents with these patterns share one index, and the answers that it has given."""
    return lru_cache(maxsize=1024)(PatternIndex(patterns).matching)
