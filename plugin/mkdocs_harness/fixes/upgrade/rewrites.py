"""For each kind of difference between the generations, the edits that may undo it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.drafts import config_path, from_project, own_rules
from mkdocs_harness.analysis.generations import counterpart
from mkdocs_harness.analysis.generations.differences import Difference, typed
from mkdocs_harness.analysis.generations.shifts import Shift, markdown_files, same_blocks
from mkdocs_harness.analysis.security.abilities import mcp_tools
from mkdocs_harness.changes.upgrade.defaults import new_tool_names
from mkdocs_harness.changes.upgrade.report import differences
from mkdocs_harness.fixes.rule_steps import adding, removing, repatterning
from mkdocs_harness.fixes.steps import (
    Candidate,
    EditStep,
    Scope,
    insert,
    remove,
    rename_file,
    set_value,
    settings_in,
    tree_of,
)
from mkdocs_harness.model import Agent, Block, EditError, Permission
from mkdocs_harness.model.paths import holds
from mkdocs_harness.permissions.decide import OUTSIDE
from mkdocs_harness.permissions.wildcards import overlaps
from mkdocs_harness.syntax.nodes import data_of

_Rewrite = Callable[[Analysis, Difference], Iterable[Candidate]]

_PORTABLE_NAME = re.compile(r"\w[\w .-]*+(?<![ .])")


def _shift(one: Difference) -> Shift:
    if one.shift is None:
        raise EditError("No call shows it.")
    return one.shift


def _owner(shift: Shift, rule: Permission) -> Agent | None:
    return shift.old if rule.origin == "agent" else None


def _candidate(steps: Iterable[EditStep], *scopes: Scope) -> Candidate:
    return Candidate(tuple(steps), scopes)


def _repeat_erased(old: Analysis, one: Difference) -> Iterator[Candidate]:
    """In the later file, all that OpenCode 1 has after the rule that now comes last."""
    shift = _shift(one)
    erased, winner = shift.before.rule, shift.after.rule
    if not (erased and winner and winner.source and erased.origin == winner.origin):
        return
    agent = _owner(shift, erased)
    own = own_rules(old.harness, agent)
    twin = next((rule for rule in own if typed(rule) == typed(winner)), None)
    later = own[own.index(twin) + 1 :] if twin else own
    rules = [rule for rule in later if rule.permission == erased.permission]
    place = twin if twin and twin.permission == erased.permission else None
    yield _candidate(adding(old, agent, rules, place or "last", winner.source.path))
    if twin is None:
        yield from _remove_idle(old, one)


def _remove_idle(old: Analysis, one: Difference) -> Iterator[Candidate]:
    """Whether a deny that never worked is meant to is for a person to say."""
    shift = _shift(one)
    if (rule := shift.after.rule) and rule.old_name and shift.loosening > 0:
        alike = (each for each in shift.new.permissions if typed(each)[:3] == typed(rule)[:3])
        yield _candidate(step for each in alike for step in removing(counterpart(old), each))


def _name_the_tool(old: Analysis, one: Difference) -> Iterator[Candidate]:
    """The wildcard stays, since it may cover an MCP server's tools too."""
    shift = _shift(one)
    if rule := shift.before.rule:
        agent, tool = _owner(shift, rule), shift.before.call.tool
        own = (each for each in own_rules(old.harness, agent) if each.permission == rule.permission)
        yield _candidate(adding(old, agent, [each._replace(permission=tool) for each in own]))


def _star_for_folders(old: Analysis, one: Difference) -> Iterator[Candidate]:
    """The new pattern matches a little more, so it is only for a limit."""
    shift, prefix = _shift(one), old.harness.prefix
    rule = shift.before.rule
    if rule and shift.weakens_written_limit and rule.pattern.startswith(prefix):
        pattern, agent = "*" + rule.pattern.removeprefix(prefix).lstrip("*"), _owner(shift, rule)
        scope = Scope(agent.name if agent else None, rule.permission, pattern)
        yield _candidate([repatterning(old, rule, pattern)], scope)


@derived
def _ask_about_outside(old: Analysis) -> list[Candidate]:
    """For all or, if an agent's own `*` would then read as a slip, for each that asks today."""
    ask = [Permission(OUTSIDE, "*", "ask")]
    agents = (
        one.shift.old
        for one in differences(old)
        if one.shift and one.cause.kind == "outside-default"
    )
    each = (step for agent in agents for step in adding(old, agent, ask, "first"))
    return [_candidate(adding(old, None, ask, "first")), _candidate(each)]


@derived
def _deny_new_tool(old: Analysis, tool: str) -> list[Candidate]:
    """For all, and again for each agent whose own `*` would undo that."""
    names = new_tool_names(counterpart(old).harness.toolset)
    name = next(name for name, one in names.items() if one == tool)
    shifts = (
        one.shift for one in differences(old) if one.shift and one.shift.after.call.tool == tool
    )
    undoing = dict.fromkeys(_last_place(shift) for shift in shifts)
    deny = [Permission(name, "*", "deny")]
    steps = (step for agent, path in undoing for step in adding(old, agent, deny, file=path))
    return [] if _is_in_use(old, name) else [_candidate(steps, Scope(None, name))]


def _last_place(shift: Shift) -> tuple[Agent | None, str | None]:
    """Whose rules have the last `*` on OpenCode 2, and in which file."""
    rule = [one for one in shift.new.permissions if one.content[:2] == ("*", "*")][-1]
    return _owner(shift, rule), rule.source and rule.source.path


def _is_in_use(old: Analysis, tool: str) -> bool:
    """Whether a deny would take a tool away on OpenCode 1: the team's own, or a provider's."""
    harness = old.harness
    if any(overlaps(tool, own) for own in (*harness.tools, *mcp_tools(old))):
        return True
    if tool not in harness.toolset.by_provider:
        return False
    agents = harness.agents.values()
    models = (harness.setting("model"), *(agent.model for agent in agents))
    rules = (rule for agent in agents for rule in agent.permissions if rule.source)
    return (
        any(model and str(model.value).startswith("opencode") for model in models)
        or any(rule.permission == tool and rule.action != "deny" for rule in rules)
        or any(block.text and tool in block.text.content for block in harness.blocks())
    )


def _write_built_in(old: Analysis, one: Difference) -> Iterator[Candidate]:
    shift = _shift(one)
    if rule := shift.before.rule:
        yield _candidate(adding(old, shift.old, [Permission(*rule[:3])], "first"))


def _deny_reserved(old: Analysis, one: Difference) -> Iterator[Candidate]:
    """An agent that a person can select too would lose the tool there."""
    shift = _shift(one)
    if shift.old.mode.value == "subagent":
        tool = shift.before.call.tool
        yield _candidate(
            adding(old, shift.old, [Permission(tool, "*", "deny")]), Scope(one.name, tool)
        )


def _remove_newer_keys(old: Analysis, one: Difference) -> Iterator[Candidate]:
    """Not a prompt or a list of rules, nor `disabled: true`, which someone means."""
    for path in markdown_files(_shift(one).old):
        idle = [
            keys
            for keys, node in settings_in(old, path)
            if keys == ("request",) or (keys, node.value) == (("disabled",), False)
        ]
        if idle:
            yield _candidate(remove(path, keys, 0) for keys in idle)


def _remove_newer_entry(old: Analysis, one: Difference) -> Iterator[Candidate]:
    keys = "agents", one.name
    for path in old.harness.config_files:
        entry = dict(settings_in(old, path)).get(keys)
        if entry and not entry.get("system") and not entry.get("permissions"):
            yield _candidate([remove(path, keys, 0)])


def _repeat_server(old: Analysis, one: Difference) -> Iterator[Candidate]:
    """Not one with a credential in it, or with a `{file:}`, which starts at its own folder."""
    harness, keys = old.harness, ("mcp", one.name)
    entries = {path: dict(settings_in(old, path)).get(keys) for path in harness.config_files}
    written = {path: data_of(entry) for path, entry in entries.items() if entry and entry.is_map}
    merged = {key: member for entry in written.values() for key, member in entry.items()}
    if (
        not written
        or "{file:" in repr(merged)
        or any(s.source.path in written for s in harness.secrets)
    ):
        return
    path, last = [*written.items()][-1]
    merged["enabled"] = harness.mcp[one.name].enabled
    yield _candidate([insert(path, keys, {key: merged[key] for key in merged if key not in last})])


def _experiment(old: Analysis, key: str, setting: object) -> Candidate:
    """Where `experimental` is, since OpenCode 2 keeps only the last file's."""
    config = counterpart(old).harness.config
    places = (fact.source for keys, fact in config.items() if keys[0] == "experimental")
    path = next((place.path for place in places if place), config_path(old.harness))
    return _candidate([set_value(path, ("experimental", key), setting)])


def _list_instructions(old: Analysis, one: Difference) -> Iterator[Candidate]:
    assert isinstance(one.subject, Block)
    entry = from_project(old.harness, posixpath.basename(one.subject.key.id))
    yield _candidate([insert(config_path(old.harness), ("instructions",), [entry])])


def _state_mode(old: Analysis, one: Difference) -> Iterator[Candidate]:
    agent = old.harness.agents[one.name]
    for path in markdown_files(agent):
        yield _candidate([insert(path, (), {"mode": agent.mode.value})])
    for path in old.harness.config_files:
        for keys in (("agent", agent.name), ("agents", agent.name)):
            if keys in dict(settings_in(old, path)):
                yield _candidate([insert(path, keys, {"mode": agent.mode.value})])


def _rename_file(old: Analysis, one: Difference) -> Iterator[Candidate]:
    """Only where something goes by the name."""
    before, after = old.harness, counterpart(old).harness
    pairs = *same_blocks(before.agents, after.agents), *same_blocks(before.commands, after.commands)
    declared = one.cause.reasons[0].source
    if one.grade == "renamed" or declared is None:
        return
    for was, now in pairs:
        path, ending = declared.path, f"/{now.name}.md"
        if path in markdown_files(was) and path.endswith(ending) and was.name != now.name:
            yield _moving(old, path, f"{path.removesuffix(ending)}/{was.name}.md", was.name)


def _rename_folder(old: Analysis, one: Difference) -> Iterator[Candidate]:
    declared = one.cause.reasons[0].source
    if one.grade == "renamed" or declared is None:
        return
    for skill in old.harness.skills.values():
        if skill.path == declared.path:
            folder, skills = posixpath.dirname(declared.path), counterpart(old).harness.skills
            others = (posixpath.dirname(each.path or "") for each in skills.values())
            outer = next((each for each in others if holds(each, folder)), folder)
            yield _moving(old, folder, f"{posixpath.dirname(outer)}/{skill.name}", skill.name)


def _moving(old: Analysis, path: str, target: str, name: str) -> Candidate:
    """A file or a folder, unless a link, an ignored file or a mention would be left behind."""
    tree, harness = tree_of(old), old.harness
    files = [path] if tree.is_file(path) else list(tree.walk(path))
    cited = "/".join(path.split("/")[-2:])
    if (
        not all(map(_PORTABLE_NAME.fullmatch, name.split("/")))
        or any(tree.real(one) != one or tree.read(one) is None for one in files)
        or any(holds(path, one) for one in tree.left_out)
        or any(block.text and cited in block.text.content for block in harness.blocks())
    ):
        raise EditError(f"`{path}` cannot simply be moved.")
    return _candidate(rename_file(one, target + one.removeprefix(path)) for one in files)


REWRITES: dict[str, _Rewrite] = {
    "erased": _repeat_erased,
    "idle": _remove_idle,
    "wildcard": _name_the_tool,
    "subfolder": _star_for_folders,
    "mixed-forms": _remove_newer_keys,
    "both-forms": _remove_newer_entry,
    "agent-name": _rename_file,
    "command-name": _rename_file,
    "skill-name": _rename_folder,
    "nested-skill": _rename_folder,
    "server-switch": _repeat_server,
    "reserved": _deny_reserved,
    "depth": lambda old, _: [_experiment(old, "subagent_depth", old.harness.subagent_depth)],
    "instructions": _list_instructions,
    "outside-default": lambda old, _: _ask_about_outside(old),
    "new-tools": lambda old, one: _deny_new_tool(old, _shift(one).after.call.tool),
    "built-in": _write_built_in,
    "mode": _state_mode,
    "todo": lambda old, _: [_experiment(old, "todo", True)],
}
