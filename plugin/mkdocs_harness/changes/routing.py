"""Where a request now goes, and what a command puts into its prompt."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from mkdocs_harness.analysis.commands import Runner, runner
from mkdocs_harness.analysis.routes import Route, routes
from mkdocs_harness.changes.agents import is_stronger, model_words
from mkdocs_harness.changes.pairing import Pairing
from mkdocs_harness.changes.records import WHO, Change, Detail, Risk, Side, quoted, subject_of
from mkdocs_harness.changes.values import setting_place
from mkdocs_harness.model import Command, Injection, Key

_INJECTED = {"shell": "run", "file": "attach"}


def command_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    new_names = {old.name: new.name for old, new in pairing.renamed if old.kind == "agent"}
    for old, new in pairing.kept_of(Command):
        was, now = runner(before.analysis, old), runner(after.analysis, new)
        subject = subject_of(new)
        if _taker(was._replace(name=new_names.get(was.name, was.name))) != _taker(now):
            is_risky = is_stronger(before, was.agent, after, now.agent)
            more = ", which can do more" if is_risky else ""
            wording = f"{WHO} will now go to {_taker(now)}{more}, in place of {_taker(was)}."
            details = setting_place(old.agent, new.agent)
            yield Change(subject, "changed", "high" if is_risky else "medium", wording, details)
        if was.subtask != now.subtask:
            where = "as a subtask" if now.subtask else "in the main session"
            details = setting_place(old.subtask, new.subtask)
            yield Change(subject, "changed", "medium", f"{WHO} will now run {where}.", details)
        models = model_words(was.model), model_words(now.model)
        if models[0] != models[1] and "command" in (was.model_from, now.model_from):
            wording = f"{WHO} will now use {models[1]} in place of {models[0]}."
            details = setting_place(old.model, new.model)
            yield Change(subject, "changed", "medium", wording, details, cause="model")
        yield from _injections(old.injections, new)
    for block in pairing.added:
        if isinstance(block, Command):
            yield from _injections((), block)


def written_route_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """Routes that prompts ask for. Those of an added or removed text go without saying."""
    now_called = {old.key: new.key for old, new in pairing.kept}
    kept = {new.key: new for _, new in pairing.kept}
    old, new = _written(before, now_called), _written(after, {})
    for here, there, verb in ((new, old, "now"), (old, new, "no longer")):
        for identity, route in here.items():
            if identity not in there and (origin := kept.get(identity[0])):
                request = quoted(route.trigger, 80) if route.trigger else "work"
                line = Detail(f"{request} to {quoted(identity[1])}", route.source, here is old)
                wording = f"{WHO} will {verb} ask for these routes."
                yield Change(subject_of(origin), "changed", "low", wording, (line,))


def _taker(run: Runner) -> str:
    return "the selected agent" if run.is_current else quoted(run.name)


def _injections(earlier: tuple[Injection, ...], command: Command) -> Iterator[Change]:
    had = {(one.kind, one.text) for one in earlier}
    has = {(one.kind, one.text) for one in command.injections}
    subject = subject_of(command)
    for kind, text, source in command.injections:
        if (kind, text) not in had:
            wording = f"{WHO} will now {_INJECTED[kind]} {quoted(text)}, with no permission check."
            risk: Risk = "high" if kind == "shell" else "medium"
            yield Change(subject, "changed", risk, wording, (Detail("", source),), cause=kind)
    for kind, text, source in earlier:
        if (kind, text) not in has:
            wording = f"{WHO} will no longer {_INJECTED[kind]} {quoted(text)}."
            yield Change(
                subject, "changed", "low", wording, (Detail("", source, True),), cause=kind
            )


def _written(side: Side, now_called: Mapping[Key, Key]) -> dict[tuple[Key, str, str], Route]:
    """By origin, target and request."""
    found = {}
    for route in routes(side.analysis):
        if route.hardness in ("soft", "softer"):
            target = route.command or route.skill or route.agent
            name = now_called.get(target.key, target.key).id if target else route.missing or ""
            origin = now_called.get(route.origin.key, route.origin.key)
            found[origin, name, route.trigger] = route
    return found
