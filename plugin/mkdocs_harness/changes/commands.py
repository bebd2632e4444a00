"""Who now runs a command, and what it puts into its prompt with no permission check."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis.commands import Runner, runner
from mkdocs_harness.analysis.security.abilities import action_of, is_internal, visible_agents
from mkdocs_harness.analysis.security.delegation import usual_depth
from mkdocs_harness.changes.agents import model_words
from mkdocs_harness.changes.gains import Gains, everyones_rules, gain_changes, gains, usual_rules
from mkdocs_harness.changes.records import (
    WHO,
    Change,
    Detail,
    place,
    quoted,
    setting_place,
    subject_of,
    unproven,
)
from mkdocs_harness.changes.sides import Pairing, Side
from mkdocs_harness.model import Agent, Call, Command, Injection, Skill
from mkdocs_harness.model.paths import is_personal
from mkdocs_harness.opencode.blocks import shell_lines

_INJECTED = {"shell": "run", "file": "attach"}


def command_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    new_names = {old.name: new.name for old, new in pairing.renamed if old.kind == "agent"}
    for old, new in pairing.kept_of(Command):
        was, now = runner(before.analysis, old), runner(after.analysis, new)
        subject = subject_of(new)
        is_moved = _who(was._replace(name=new_names.get(was.name, was.name))) != _who(now)
        if now.agent and not (was.agent or is_moved or now.is_current):
            wording = f"{WHO} will now find its agent {_who(now)}, which was not there."
            yield Change(subject, "changed", "medium", wording, place(new.source))
        elif not (now.agent or now.is_current) and (was.agent or is_moved):
            wording = f"{WHO} will look for the agent {_who(now)}, which is no longer here."
            if was.name != now.name:
                missing = f"{_who(now)}, which is not here"
                wording = f"{WHO} will now go to {missing}, in place of {_who(was)}."
            details = setting_place(old.agent, new.agent)
            yield Change(subject, "changed", "medium", wording, details)
        elif is_moved or (was.subtask != now.subtask and now.agent):  # with none, it only fails
            yield from _runner_changes(before, after, old, new, is_moved)
        if new.source and not old.source:
            wording = f"Added {WHO}, in place of OpenCode's own."
            yield Change(subject, "changed", "medium", wording, place(new.source))
        elif old.source and not new.source:
            wording = f"Removed the project's version of {WHO}, so OpenCode's own takes its place."
            yield Change(subject, "changed", "medium", wording, place(old.source, in_base=True))
        models = [
            "an inherited model" if one.model_from == "caller" else model_words(one.model)
            for one in (was, now)
        ]
        if models[0] != models[1] and "command" in (was.model_from, now.model_from):
            wording = f"{WHO} will now use {models[1]} in place of {models[0]}."
            if now.model and not (now.agent or now.is_current):  # it may not run at all
                wording = f"{WHO} now names the model {models[1]}."
            elif not (now.model or now.agent):  # its agent, which is not known, may have one
                wording = f"{WHO} will no longer set the model {models[0]}."
            details = setting_place(old.model, new.model)
            yield Change(subject, "changed", "medium", wording, details, cause="model")
        yield from _injections(after, old, new)
    for block in pairing.added:
        if isinstance(block, Command):
            yield from _new_command(after, block)
            yield from _injections(after, None, block)
        elif isinstance(block, Skill):
            yield from _skill_lines(before, after, block)


def _new_command(after: Side, command: Command) -> Iterator[Change]:
    """It may start an internal agent, or put a subagent in the main session."""
    run = runner(after.analysis, command)
    if run.agent and (is_internal(run.agent) or (usual_depth(run.agent) and not run.subtask)):
        rules = usual_rules(after.analysis, run.agent, run.subtask)
        found = gains(after.analysis, rules, everyones_rules(after.analysis))
        wording = f"{WHO} goes to {_who(run)}, and so {{gain}}. No agent could before."
        yield from gain_changes(after, subject_of(command), found, wording, place(command.source))


def _skill_lines(before: Side, after: Side, skill: Skill) -> Iterator[Change]:
    """For a file that was there, and only now loads. An edit of one is judged with the files."""
    path = skill.path or ""
    if (lines := _unmasked_lines(skill)) and before.text(path) == after.text(path):
        wording = f"{WHO} now loads, and as a command it has shell lines run unchecked."
        yield unproven(subject_of(skill), wording, tuple(Detail(quoted(x)) for x in sorted(lines)))


def _runner_changes(
    before: Side, after: Side, old: Command, new: Command, is_moved: bool
) -> Iterator[Change]:
    was, now = runner(before.analysis, old), runner(after.analysis, new)
    subject, found = subject_of(new), Gains()
    where = "as a subtask" if now.subtask else "in the main session"
    if was.agent:
        # In place of OpenCode's own, it gains nothing by running where any new command does.
        as_child = was.subtask if old.source else now.subtask
        earlier = {was.name: usual_rules(before.analysis, was.agent, as_child)}
        for agent in _candidates(after, now) if is_moved else filter(None, [now.agent]):
            found = gains(after.analysis, usual_rules(after.analysis, agent, now.subtask), earlier)
            if not found.are_none:
                break
    if is_moved:
        details = setting_place(old.agent, new.agent)
        earlier_one = "the agent that had that name" if _who(was) == _who(now) else _who(was)
        start = f"{WHO} will now go to {_who(now)} in place of {earlier_one}"
    else:
        details = setting_place(old.subtask, new.subtask)
        start = f"{WHO} will now run {where}"
    yield from gain_changes(after, subject, found, f"{start}, and so {{gain}}.", details)
    if found.are_none:
        yield Change(subject, "changed", "medium", f"{start}.", details)
    if is_moved and was.subtask != now.subtask:
        details = setting_place(old.subtask, new.subtask)
        yield Change(subject, "changed", "medium", f"{WHO} will now run {where}.", details)


def _candidates(side: Side, run: Runner) -> list[Agent]:
    """The agents that may run it: with none named, each that a person can select."""
    named = [run.agent] if run.agent else []
    others = visible_agents(side.analysis) if run.is_current else ()
    return named + [one for one in others if one.mode.value != "subagent" and not one.hidden]


def _who(run: Runner) -> str:
    return "the selected agent" if run.is_current else quoted(run.name)


def _injections(after: Side, old: Command | None, new: Command) -> Iterator[Change]:
    earlier = old.injections if old else ()
    had = {(one.kind, one.text) for one in earlier}
    has = {(one.kind, one.text) for one in new.injections}
    subject = subject_of(new)
    added = [one for one in new.injections if (one.kind, one.text) not in had]
    for one in added:
        verb = _INJECTED[one.kind]
        wording = f"{WHO} will now {verb} {quoted(one.text)}, with no permission check."
        if _could_read(after, new, one):
            yield Change(subject, "changed", "medium", wording, place(one.source), one.kind)
        else:
            yield unproven(subject, wording, place(one.source), one.kind)
    if _unmasked_lines(new) - _unmasked_lines(old) and all(one.kind != "shell" for one in added):
        wording = f"Changed a masked value in a shell line that {WHO} will run."
        yield unproven(subject, wording, place(new.source))
    for kind, text, source in earlier:
        if (kind, text) not in has:
            wording = f"{WHO} will no longer {_INJECTED[kind]} {quoted(text)}."
            yield Change(subject, "changed", "low", wording, (Detail("", source, True),), kind)


def _could_read(side: Side, command: Command, injection: Injection) -> bool:
    """Whether it is a file that the command's agent may read in any case."""
    agent = runner(side.analysis, command).agent
    if injection.kind != "file" or agent is None:
        return False
    to_top = "" if is_personal(injection.text) else "../" * side.harness.prefix.count("/")
    return action_of(side.analysis, agent, Call("read", to_top + injection.text)) == "allow"


def _unmasked_lines(block: Command | Skill | None) -> set[str]:
    text = block.text.unmasked if block and block.text else ""
    return set(shell_lines(text.replace("\r\n", "\n")))
