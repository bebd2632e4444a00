"""Keys that OpenCode accepts and does nothing with."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.names.provided import text_of
from mkdocs_harness.analysis.security.abilities import ability
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.analysis.versions import other_version
from mkdocs_harness.checks.finding import Evidence, Finding, check
from mkdocs_harness.checks.loading import finding_for, is_in_template, problems
from mkdocs_harness.checks.wording import likewise
from mkdocs_harness.model import Problem
from mkdocs_harness.opencode.mistakes import TERMINAL_KEYS
from mkdocs_harness.settings import Severity

_LABELS = ("name", "description", "version", "metadata", "project", "comment", "notes", "title")
_SCOPES = ("applyTo", "globs", "paths", "fileMatchPattern")
_EVERY_FILE = re.compile(r"\W*")  # such as `**/*`, alone or in a list
_CODES = ("misspelt-key", "prompt-path-key", "v2-key-dropped", "unknown-key")
_CODES_OF_2 = ("other-form-key", "value-ignored", "model-dropped", "file-not-attached")


@check(
    id="restriction-ignored",
    title="A restriction has no effect",
    topic="loading",
    severity="warning",
    about="A key that looks as if it limits tools and that OpenCode does not know, such as "
    "`disallowedTools`, or `edit` outside `permission`. An agent's `permissions`, in the plural, "
    "is an error on OpenCode 1. So is, on 2, the key of one form in an entry of the other, as when "
    "`disabled` in a file cancels its `permission`. "
    "A command's key that only grants tools is a note, as is any such key on a skill or in a "
    "`templates/` folder, and limits that other rules enforce anyway.",
    summarise=likewise,
)
def restriction_ignored(analysis: Analysis) -> Iterator[Finding]:
    for problem in problems(analysis, "restriction-ignored"):
        yield finding_for(problem, _severity(analysis, problem))


def _severity(analysis: Analysis, problem: Problem) -> Severity | None:
    if other_version(analysis):
        return "note"
    if problem.block and problem.block.kind == "agent":
        if _holds_anyway(analysis, problem.block.id, problem.subject):
            return "note"
        if _grants_what_it_has(analysis, problem.block.id, problem.subject):
            return "note"
        return "error" if problem.subject in ("permission", "permissions") else None
    # Skills and commands are often shared with other assistants, which do read such keys.
    is_skill = problem.block is not None and problem.block.kind == "skill"
    is_shared = is_skill or problem.subject.startswith("allowed")
    is_mild = is_shared or is_in_template(problem) or _only_grants(analysis, problem)
    return "note" if is_mild else None


def _holds_anyway(analysis: Analysis, name: str, key: str) -> bool:
    """Whether the agent already gets just the action that the key gives to each tool."""
    agent = analysis.harness.agents.get(name)
    if agent is None or key not in agent.fields or analysis.harness.unread_for(agent):
        return False
    value = agent.fields[key].value
    wanted = value if key == "permissions" and isinstance(value, Mapping) else {key: value}
    toolset = analysis.harness.toolset
    for written, setting in wanted.items():
        tool = toolset.permission_of(analysis.harness.tool_named(str(written)))
        able, action = ability(analysis, agent, tool), _action_meant(setting)
        is_same = able.general == action and (action == "allow" or not able.exceptions)
        if not is_same or not (tool in toolset.known or (setting is True and wanted is value)):
            return False
    return bool(wanted)


def _action_meant(setting: object) -> object:
    """Of a switch, an action, or a map of patterns that only allows."""
    if isinstance(setting, bool):
        return "allow" if setting else "deny"
    return "allow" if isinstance(setting, Mapping) and not _limits(setting) else setting


def _grants_what_it_has(analysis: Analysis, name: str, key: str) -> bool:
    """Claude Code's `permissions: {allow: [...]}` withholds nothing, there or here."""
    agent = analysis.harness.agents.get(name)
    value = agent.fields[key].value if agent and key in agent.fields else None
    if agent and value is True and key in analysis.harness.toolset.known:
        return ability(analysis, agent, key).level != "denied"
    is_a_grant = isinstance(value, Mapping) and {one for one in value if value[one]} == {"allow"}
    return bool(agent and is_a_grant and tier(analysis, agent)[:2] == ("open", "open"))


def _only_grants(analysis: Analysis, problem: Problem) -> bool:
    """A command's list of the tools that it needs withholds none."""
    block = problem.block
    command = analysis.harness.commands.get(block.id) if block and block.kind == "command" else None
    fact = command.fields.get(problem.subject) if command else None
    is_a_grant = fact is not None and problem.subject in ("tools", "permission", "permissions")
    return is_a_grant and not _limits(fact.value if fact else None)


def _limits(value: object) -> bool:
    if isinstance(value, Mapping):
        return any(map(_limits, value.values()))
    if isinstance(value, list | tuple):
        return any(map(_limits, value))
    return value in (False, "deny", "ask")


@check(
    id="idle-key",
    title="A key does nothing",
    topic="loading",
    severity="warning",
    about="A misspelt key, another tool's key such as `mcpServers`, or `agent` as the path of a "
    "prompt. Options that model providers know, such as `reasoningEffort`, are fine, and so are "
    "`theme`, `keybinds` and `tui`, which OpenCode moves. A key by which nothing is lost, such as "
    "a label or a remark on a model, is a note, and so is every such key when `opencode_version` "
    "is not the modelled one. So is `applyTo`, `globs` or `paths` in a file that `instructions` "
    "loads: it limits nothing.",
    summarise=likewise,
)
def idle_key(analysis: Analysis) -> Iterator[Finding]:
    for problem in problems(analysis, *_CODES, *_CODES_OF_2):
        is_mild = _is_harmless(analysis, problem) or other_version(analysis)
        is_moved = problem.block is None and problem.subject in TERMINAL_KEYS
        yield finding_for(problem, "note" if is_mild else None)._replace(muted=is_moved)
    yield from _ignored_scopes(analysis)


def _ignored_scopes(analysis: Analysis) -> Iterator[Finding]:
    """Other assistants load such a rule only for the files that its header names."""
    for document in analysis.harness.documents.values():
        fields = document.fields if document.loading == "always" else {}
        key = next((one for one in _SCOPES if one in fields and fields[one].value), None)
        is_for_all = "alwaysApply" in fields and fields["alwaysApply"].value is True
        if key and not is_for_all and not _EVERY_FILE.fullmatch(str(fields[key].value)):
            path = document.source.path
            yield Finding(
                subject=f"{path}: {key}",
                message=f"OpenCode does not read `{key}`, so `{path}` is sent with every request, "
                "whichever files it is about.",
                fix="Decide whether every task needs it. If not, make it a skill.",
                evidence=(Evidence(fields[key].source or document.source),),
                blocks=(document.key,),
                severity="note",
                cause="scope",
            )


def _is_harmless(analysis: Analysis, problem: Problem) -> bool:
    """Teams keep labels of their own, such as `category`, on agents and commands."""
    if problem.code == "prompt-path-key" and problem.block:
        agent = analysis.harness.agents.get(problem.block.id)
        return bool(agent and agent.text)
    servers = analysis.harness.mcp.values()
    if any(one.key == problem.block and not one.enabled for one in servers):
        return True
    if problem.code == "misspelt-key":
        if problem.meant == "paths":  # of skills, which may load without it
            line = text_of(analysis, problem.source.path).split("\n")[problem.source.line - 1]
            homes = (
                one.path.rsplit("/", 2)[0] for one in analysis.harness.skills.values() if one.path
            )
            return any(f'"{home}"' in line.replace('"./', '"') for home in set(homes))
        is_of_a_command = problem.block is not None and problem.block.kind == "command"
        return problem.meant is None or (is_of_a_command and problem.meant == "description")
    is_of_a_model = ".models." in problem.cause  # other tools list what a model can do
    return problem.code == "unknown-key" and (
        problem.block is not None or problem.subject in _LABELS or is_of_a_model
    )
