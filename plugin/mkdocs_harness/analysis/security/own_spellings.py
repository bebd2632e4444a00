"""Spellings of an act that an agent's own patterns admit: `git -C docs *` admits a push."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.security.abilities import ability, action_of
from mkdocs_harness.cache import by_content
from mkdocs_harness.model import STRICTNESS, Agent, Call, Toolset
from mkdocs_harness.permissions.examples import example_input
from mkdocs_harness.permissions.globs import Patterns

DOES_NOTHING = {"--help", "--version", "--dry-run"}

# What may stand before a command's own arguments, and leaves it the same command.
_LEAD = re.compile(
    r"(?:(?:\w+=\S*|sudo|env|command|time|nice|nohup|rtk|timeout \S+) )*(?:\S*/)?"
    r"(?:(?P<git>git)(?:\.exe)?"
    r"(?: (?:-[Cc]|--git-dir|--work-tree) (?:\"[^\"]*\"|'[^']*'|\S+)"
    r"| --(?:git-dir|work-tree)=\S+| --no-[\w-]+| -P)*"
    r"|(?P<gh>gh)(?: (?:-R|--repo)[ =]\S+)?"
    r"|(?P<other>\w+))(?= |$)"
)


def with_own_spellings(analysis: Analysis, agent: Agent, way: Sequence[Call]) -> tuple[Call, ...]:
    """With one more, if the agent's patterns admit one that is looser than each usual line."""
    toolset = analysis.harness.toolset
    lines = tuple([call.input for call in way if call.tool == toolset.shell])
    calls = _spellings(toolset, ability(analysis, agent, toolset.shell).shape, lines)
    loosest = min(calls, key=lambda one: STRICTNESS[action_of(analysis, agent, one)], default=None)
    return tuple(way) if loosest is None or loosest in way else (*way, loosest)


@by_content
def _spellings(toolset: Toolset, shape: Patterns, lines: tuple[str, ...]) -> list[Call]:
    opened = (pattern.removesuffix(" *") for pattern, action in shape if action != "deny")
    samples = (example_input(toolset, toolset.shell, one) for one in opened if one.strip("* "))
    own = (line for sample in samples for line in _respelled(sample, lines))
    return [Call(toolset.shell, line) for line in dict.fromkeys([*lines, *own])]


def _respelled(sample: str, lines: Sequence[str]) -> Iterator[str]:
    lead = _LEAD.match(sample)
    if lead is None:
        return
    program, given = lead["git"] or lead["gh"] or lead["other"], sample[lead.end() :].split()
    is_idle = "-n" in given or not DOES_NOTHING.isdisjoint(given)
    for line in lines:
        first, *arguments = line.split()
        if first != program:
            continue
        yield " ".join([lead[0], *arguments])
        # An option may come last, as in `git push origin topic --force`.
        subcommand, *options = arguments
        is_alike = lead["git"] and given[:1] == [subcommand] and "--" not in given
        if is_alike and not is_idle and all(one.startswith("-") for one in options):
            yield " ".join([sample, *options])
