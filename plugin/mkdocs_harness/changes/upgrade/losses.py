"""The parts of a harness that OpenCode 2 leaves out, or knows by another name."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.generations.differences import (
    IN_ONE_FOLDER,
    Cause,
    Difference,
    Grade,
    Reason,
    is_in_outer_folder,
    lost_attachments,
    lost_instructions,
    lost_tools,
    renaming,
    why_lost,
)
from mkdocs_harness.analysis.generations.limits import BOTH_ENTRY_POINTS
from mkdocs_harness.analysis.generations.shifts import same_agents, same_blocks
from mkdocs_harness.analysis.plugins import hooks_that, loaded_plugins
from mkdocs_harness.model import Block, Source
from mkdocs_harness.model.paths import holds
from mkdocs_harness.text.words import listed


def block_differences(old: Analysis, new: Analysis) -> Iterator[Difference]:
    for find in (_instructions, _nearest, _lost, _modes, _names, _plugins, _settings, _words):
        yield from find(old, new)


def refusal_differences(old: Analysis, new: Analysis) -> Iterator[Difference]:
    """What stops OpenCode 1 from starting, and is left out by OpenCode 2 in silence."""
    for refusal in old.harness.refusals:
        problem = why_lost(old, new, refusal.block, refusal.source)
        if problem:
            block = refusal.block and old.harness.agents.get(refusal.block.id)
            holds_limits = block and block.own_rules
            is_limit = holds_limits or any(
                one.source == refusal.source for one in old.harness.unread
            )
            remedy = "Correct it, and run `check` before each merge."
            cause = Cause("refused", remedy, (Reason(problem.cause, problem.source),))
            outcome = "will lose what is at fault in silence, where OpenCode 1 refuses to start"
            yield Difference("limit" if is_limit else "breaks", refusal.source, outcome, cause)


@derived
def lost_frontmatter(old: Analysis) -> set[str]:
    """The files whose settings are taken for text."""
    problems = old.harness.problems
    return {
        one.source.path
        for one in problems
        if one.effect == "unparsed" or one.code == "frontmatter-unclosed"
    }


def _instructions(old: Analysis, new: Analysis) -> Iterator[Difference]:
    for document, cause in lost_instructions(old, new):
        grade: Grade = "limit" if document.loading == "always" else "breaks"
        yield Difference(grade, document, "will no longer reach any agent", cause)


def _nearest(old: Analysis, new: Analysis) -> Iterator[Difference]:
    """Settings and texts that both the nearest config folder and an outer one have."""
    before, after = old.harness, new.harness
    pairs = same_blocks(before.agents, after.agents), same_blocks(before.commands, after.commands)
    found: list[tuple[Block | str, Source | None, Source | None]] = [
        (".".join(keys), was.source, now.source)
        for keys, was in before.config.items()
        if (now := after.config.get(keys)) and now.value != was.value
    ]
    for block, other in (*pairs[0], *pairs[1]):
        facts = ((was, other.fields.get(key)) for key, was in block.fields.items())
        found += ((block, a.source, b.source) for a, b in facts if b and a.value != b.value)
        if block.text and other.text and block.text.content != other.text.content:
            found.append((block, block.text.source, other.text.source))
    for subject, outer, inner in found:
        if outer and inner and is_in_outer_folder(outer, inner):
            reasons = Reason("wins on OpenCode 2", inner), Reason("wins today", outer)
            cause = Cause("nearest", IN_ONE_FOLDER, reasons)
            yield Difference("unknown", subject, "will go by the nearer config folder", cause)


def _lost(old: Analysis, new: Analysis) -> Iterator[Difference]:
    before, after = old.harness, new.harness
    kept: set[Block] = {
        block
        for pairs in (
            same_blocks(before.agents, after.agents),
            same_blocks(before.commands, after.commands),
            same_blocks(before.skills, after.skills),
        )
        for block, other in pairs
        if other.source  # or else OpenCode's own has taken its place
    }
    kept |= {block for name, block in before.mcp.items() if name in after.mcp or not block.type}
    refused = {one.block for one in before.refusals}  # those are told with the refusal
    kept |= {block for block in before.blocks() if block.key in refused}
    blocks = (before.agents, before.commands, before.skills, before.mcp)
    for block in (
        one for kind in blocks for one in kind.values() if one.source and one not in kept
    ):
        outer = (posixpath.dirname(one.path or "") for one in after.skills.values())
        around = next((one for one in outer if holds(one, block.path or "")), None)
        if block.kind == "skill" and around:
            why = Reason(f"OpenCode 2 looks for no skill inside `{around}`", block.source)
            cause = Cause("nested-skill", "Move its folder beside the outer one.", (why,))
        elif problem := why_lost(old, new, block.key, block.source):
            cause = Cause("dropped", problem.remedy, (Reason(problem.cause, problem.source),))
        else:
            why = Reason("OpenCode 2 does not load it", block.source)
            cause = Cause("dropped", "`check --opencode 2` says what is wrong there.", (why,))
        yield Difference("breaks", block, "will be gone", cause)
    for tool, cause in lost_tools(old, new):
        yield Difference("breaks", tool, "will be gone", cause)


def _modes(old: Analysis, new: Analysis) -> Iterator[Difference]:
    for was, now in same_agents(old, new):
        is_unstated = was.source and not was.builtin and not was.mode.source
        if is_unstated and now.mode.value == "primary" and old.harness.subagent_depth:
            why = Reason("has no `mode`, which OpenCode 2 takes for `primary`", was.source)
            cause = Cause("mode", f"Write `mode: {was.mode.value}`.", (why,))
            if was.path in lost_frontmatter(old):
                remedy = "Mend its frontmatter, which neither reads. `check` says how."
                cause = cause._replace(remedy=remedy)
            yield Difference("breaks", was, "can no longer run as a subagent", cause)


def _names(old: Analysis, new: Analysis) -> Iterator[Difference]:
    before, after = old.harness, new.harness
    named = (before.default_agent, *(command.agent for command in before.commands.values()))
    in_use = {fact.value for fact in named if fact and fact.source}
    for was, now in (
        *same_blocks(before.agents, after.agents),
        *same_blocks(before.commands, after.commands),
        *same_blocks(before.skills, after.skills),
    ):
        if was.name != now.name:
            is_needed = was.kind == "command" or (was.kind == "agent" and was.name in in_use)
            grade: Grade = "breaks" if is_needed else "renamed"
            outcome = f"will go by the name of the {'folder' if was.kind == 'skill' else 'file'}"
            yield Difference(grade, was, outcome, renaming(new, was, now.name))


def _plugins(old: Analysis, new: Analysis) -> Iterator[Difference]:
    """But for the guards, which are limits."""
    loaded = {plugin.source for plugin in loaded_plugins(new)}
    for plugin in loaded_plugins(old):
        if hooks_that(old, plugin, "intercepts"):
            continue
        problem = why_lost(old, new, plugin.key, plugin.source)
        if plugin.source not in loaded:
            why = Reason("OpenCode 2 does not load it", plugin.source)
            why = Reason(problem.cause, problem.source) if problem else why
            cause = Cause("plugin", BOTH_ENTRY_POINTS, (why,))
            yield Difference("breaks", plugin, "will no longer load", cause)
        elif plugin.code is None:
            why = Reason("its code is not here to read", plugin.source)
            cause = Cause("package", "Use a release whose default export has `setup`.", (why,))
            yield Difference("unknown", plugin, "may fail to load, and so guard nothing", cause)


def _settings(old: Analysis, new: Analysis) -> Iterator[Difference]:
    before, after = old.harness, new.harness
    for was, _ in same_blocks(before.agents, after.agents):
        for key in filter(was.fields.__contains__, new.dialect.never_sent):
            remedy = (
                "Put the value in a variant of the model, under `provider`, and give the agent "
                "that `model` and `variant`."
            )
            cause = Cause("not-sent", remedy, (Reason("", was.fields[key].source),))
            yield Difference("breaks", was, f"will run without the `{key}` that is set", cause)
    for command, cause in lost_attachments(old, new):
        yield Difference("breaks", command, "will attach no file", cause)


def _words(old: Analysis, new: Analysis) -> Iterator[Difference]:
    """The names of tools, which OpenCode 2 translates."""
    rules = (rule for agent in new.harness.agents.values() for rule in agent.permissions)
    first = {rule.old_name: rule for rule in reversed(list(rules))}
    tools = old.harness.toolset.shell, old.harness.toolset.delegate
    if used := [first[name] for name in tools if name in first]:
        reasons = tuple(Reason(f"`{r.old_name}` is `{r.permission}`", r.source) for r in used)
        names = listed(f"`{rule.old_name}`" for rule in used)
        cause = Cause("words", "Leave the rules as they are, so that both can read them.", reasons)
        yield Difference(
            "renamed", "permission", f"can keep {names}, which OpenCode 2 translates", cause
        )
