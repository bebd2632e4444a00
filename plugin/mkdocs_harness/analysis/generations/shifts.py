"""The calls that the team's rules decide differently under two generations.

A search over the patterns proposes calls, and each is then evaluated under both.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple, TypeVar

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import (
    is_internal,
    is_opened_up,
    lookalike,
    verdict,
)
from mkdocs_harness.model import Agent, Block, Call, Harness, Permission, Verdict
from mkdocs_harness.model.permissions import loosening
from mkdocs_harness.permissions.abilities import under_policies
from mkdocs_harness.permissions.compare import compare_by_limit
from mkdocs_harness.permissions.decide import ANY_MACHINE, OUTSIDE, rules_for
from mkdocs_harness.permissions.examples import calls_with, examples
from mkdocs_harness.permissions.wildcards import matches

B = TypeVar("B", bound=Block)

OUTSIDE_FILE = "../notes.txt"
_TAKING_A_PATH = ("cat", "mkdir", "touch", "rm")  # one generation looks at their arguments
_NOT_IN_PROJECT = ("..", "/", "~", "$HOME")
_EXAMPLES_TRIED = 2


class Shift(NamedTuple):
    """One call of one agent, under each generation."""

    old: Agent
    new: Agent
    before: Verdict
    after: Verdict

    @property
    def loosening(self) -> int:
        return loosening(self.before.action, self.after.action)

    @property
    def weakens_written_limit(self) -> bool:
        return self.loosening > 0 and bool(self.before.rule and self.before.rule.source)


def same_blocks(old: Mapping[str, B], new: Mapping[str, B]) -> list[tuple[B, B]]:
    """By name, and by Markdown file, since only one generation goes by the `name` in a file."""
    by_file = {path: block for block in new.values() for path in markdown_files(block)}
    return [
        (block, other)
        for name, block in old.items()
        for other in dict.fromkeys([*map(by_file.get, markdown_files(block)), new.get(name)])
        if other
    ]


def markdown_files(block: Block) -> list[str]:
    return [one.path for one in block.sources if one.path.endswith(".md")]


@derived
def same_agents(old: Analysis, new: Analysis) -> list[tuple[Agent, Agent]]:
    """Those that a person or another agent would use, and whose rules could be read."""
    return [
        (was, now)
        for was, now in same_blocks(old.harness.agents, new.harness.agents)
        if (not is_internal(was) or is_opened_up(was))
        and not (old.harness.unread_for(was) or new.harness.unread_for(now))
    ]


def shift_of(old: Analysis, new: Analysis, was: Agent, now: Agent, call: Call) -> Shift:
    """The call may have either generation's name for its tool, and the old name of a block."""
    before = Call(old.harness.tool_named(call.tool), call.input)
    after = _renamed(old, new).get(before) or Call(new.harness.tool_named(call.tool), call.input)
    return Shift(was, now, verdict(old, was, before, False), verdict(new, now, after, False))


def shifts(old: Analysis, new: Analysis, was: Agent, now: Agent) -> list[Shift]:
    """For each rule that holds under one alone, the starkest call that shows it."""
    calls, _ = _telling_calls(old, new, lookalike(old, was), lookalike(new, now))
    found: dict[object, Shift] = {}
    tried = (shift_of(old, new, was, now, call) for call in calls)
    for one in sorted(tried, key=lambda one: -abs(one.loosening)):
        if one.loosening and any(v.rule and v.rule.source for v in (one.before, one.after)):
            stricter = one.before if one.loosening > 0 else one.after
            tool = old.harness.toolset.permission_of(one.before.call.tool)
            found.setdefault((stricter.rule, tool), one)
    return list(found.values())


def in_doubt(old: Analysis, new: Analysis, was: Agent, now: Agent) -> tuple[str, ...]:
    """The permissions that may differ in a way that no call was found for."""
    return _telling_calls(old, new, lookalike(old, was), lookalike(new, now))[1]


@derived
def _renamed(old: Analysis, new: Analysis) -> dict[Call, Call]:
    """The calls that name an agent or a skill whose name differs."""
    before, after = old.harness, new.harness
    agents, skills = (
        same_blocks(before.agents, after.agents),
        same_blocks(before.skills, after.skills),
    )
    tools = before.toolset.delegate, after.toolset.delegate
    found = {Call(tools[0], a.name): Call(tools[1], b.name) for a, b in agents if a.name != b.name}
    return found | {
        Call("skill", a.name): Call("skill", b.name) for a, b in skills if a.name != b.name
    }


@derived
def _telling_calls(
    old: Analysis, new: Analysis, was: Agent, now: Agent
) -> tuple[list[Call], tuple[str, ...]]:
    before, after = old.harness, new.harness
    rules = under_policies(before, was.permissions)
    written = [rule for rule in rules if rule.source]
    if was.builtin == now.builtin:  # then only what the team wrote is searched
        first = next((at for at, rule in enumerate(now.permissions) if rule.source), None)
        last = [rule for rule in now.permissions[first:] if first and not rule.source]
        rules = (*now.permissions[:first], *_in_terms_of(after, before, written), *last)
    else:
        rules = tuple(_in_terms_of(after, before, rules))
    compared = compare_by_limit(after, rules, now.permissions)
    in_one_alone = {*after.toolset.others, *after.toolset.guards, *after.toolset.talk} - {OUTSIDE}
    calls = [one.call for one in (*compared.widened, *compared.narrowed)]
    calls = [call for call in calls if call.tool not in in_one_alone]
    if written:
        calls += (*_renamed(old, new), *_paths(before, after, written), *_outside(before, written))
    return calls, tuple(one for one in compared.unproven if one not in in_one_alone)


def _in_terms_of(new: Harness, old: Harness, rules: Iterable[Permission]) -> Iterator[Permission]:
    """With names that reach the same tools under `new` as they did under `old`."""
    renamed = new.toolset.shell, new.toolset.delegate
    for rule in rules:
        name = rule.permission
        if all(matches(name, tool) == matches(name, old.tool_named(tool)) for tool in renamed):
            yield rule
        else:
            reached = (one for one in new.toolset.known if matches(name, old.tool_named(one)))
            yield from (rule._replace(permission=tool) for tool in reached)


def _paths(old: Harness, new: Harness, rules: list[Permission]) -> Iterator[Call]:
    """Rules see another text for an outside file and, in a subfolder's harness, for any."""
    for rule in rules:
        name, pattern = rule.permission, rule.pattern
        may_differ = pattern.startswith(_NOT_IN_PROJECT) or (old.prefix and pattern != "*")
        if name in ("read", "edit") and may_differ:
            for harness in (old, new):
                for text in _examples(harness, name, rule):
                    yield from calls_with(harness, name, text)


def _outside(old: Harness, rules: list[Permission]) -> Iterator[Call]:
    """Shell lines that name a file in each outside folder that is denied."""
    for rule in rules_for(old, rules, OUTSIDE):
        if rule.action == "deny":
            files = [OUTSIDE_FILE, "/tmp/notes.txt"]
            for text in _examples(old, OUTSIDE, rule) if rule.pattern != "*" else ():
                files += (call.input for call in calls_with(old, OUTSIDE, f"{text}/*")[:1])
            lines = (f"{program} {file}" for program in _TAKING_A_PATH for file in files)
            yield from (Call(old.toolset.shell, line) for line in lines)


def _examples(harness: Harness, permission: str, rule: Permission) -> Iterator[str]:
    pattern = ANY_MACHINE.expand(rule.pattern)
    return islice(examples(harness.toolset, permission, pattern), _EXAMPLES_TRIED)
