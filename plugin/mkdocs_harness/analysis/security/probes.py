"""The calls to try for an act: its own, and those that the project and the agent's rules add."""

from __future__ import annotations

import posixpath
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import (
    ability,
    action_of,
    lookalike,
    mcp_tools,
    rules_of,
)
from mkdocs_harness.analysis.security.acts import (
    ACTS,
    EDIT_HARNESS,
    EDIT_SOURCE,
    NETWORK,
    Act,
    as_calls,
)
from mkdocs_harness.analysis.security.own_spellings import DOES_NOTHING, with_own_spellings
from mkdocs_harness.model import STRICTNESS, Agent, Call, Document
from mkdocs_harness.opencode.layout import (
    CONFIG_FILES,
    CONFIG_FOLDER,
    DEFINITION_FOLDERS,
    INSTRUCTION_FILES,
    SCRIPT_FOLDERS,
    SHARED_SKILL_FOLDERS,
    SKILL_FILE,
    SKILL_FOLDERS,
)
from mkdocs_harness.permissions.compare import let_through
from mkdocs_harness.permissions.examples import MCP, example_input, possible_texts, unchecked_line
from mkdocs_harness.permissions.project_files import (
    MADE_UP_FILE,
    SOURCE_SUFFIXES,
    files_in,
    files_to_show,
    is_plain,
    is_source,
)
from mkdocs_harness.permissions.wildcards import fits, forms, is_literal, matches, matching

_Calls = tuple[Call, ...]

_REAL_FILES_TRIED = 50  # for a rule. Beyond them the search makes up a name
# Anyone sees at once that these print something.
_FAMILIAR = ("echo ", "cat ", "ls ", "pwd ", "git log ", "git diff ", "git status ", "git show ")

_SOURCE_GLOBS = tuple(f"*{suffix}" for suffix in SOURCE_SUFFIXES)


class _Search(NamedTuple):
    calls: Sequence[Call]  # one for each rule that lets some through
    complete: bool


@derived
def ways(analysis: Analysis, agent: Agent, act: Act) -> tuple[_Calls, ...]:
    usual = _usual_ways(analysis, agent, act)
    if not act.every_input:
        return usual
    return (*usual, *((call,) for call in _every_input(analysis, agent, act).calls))


def tried_every_input(analysis: Analysis, agent: Agent, act: Act) -> bool:
    """If not, the rules were too many to search, and a call may get through that was not found."""
    return _every_input(analysis, lookalike(analysis, agent), act).complete


def act_of(analysis: Analysis, call: Call) -> Act | None:
    """The risky act that a call, or a command of its shell line, is one spelling of."""
    toolset = analysis.harness.toolset
    tool, texts = toolset.permission_of(call.tool), [call.input]
    if tool == toolset.shell:
        texts += toolset.scan(call.input).commands
    for act in ACTS.values():
        like = [*as_calls(toolset, (*act.like, *(one for way in act.ways for one in way)))]
        if act is EDIT_HARNESS and tool == "edit":
            like += (Call(tool, glob) for glob in _harness_globs(analysis))
        is_like = any(tool == one.tool and matches(one.input, t) for one in like for t in texts)
        if is_like or (act is EDIT_SOURCE and tool == "edit" and is_source(call.input)):
            return act._replace(every_input=True)
    return None


def _usual_ways(analysis: Analysis, agent: Agent, act: Act) -> tuple[_Calls, ...]:
    if act.id == EDIT_SOURCE.id:
        return _writes(analysis, agent, _source_files(analysis, agent))
    if act.id == EDIT_HARNESS.id:
        return _writes(analysis, agent, _harness_files(analysis))
    common = (as_calls(analysis.harness.toolset, way) for way in act.ways)
    usual = tuple(with_own_spellings(analysis, agent, way) for way in common)
    if act.id == NETWORK.id:
        servers, tools = analysis.harness.mcp, mcp_tools(analysis)
        remote = [tool for tool, name in tools.items() if servers[name].type == "remote"]
        calls = (call for tool in remote for call in _server_calls(analysis, agent, tool))
        return (*usual, *((call,) for call in dict.fromkeys(calls)))
    return usual


@derived
def _every_input(analysis: Analysis, agent: Agent, act: Act) -> _Search:
    if act.id == EDIT_SOURCE.id:
        return _source_edits(analysis, agent)
    if act.id == EDIT_HARNESS.id:
        return _search(analysis, agent, "edit", _harness_globs(analysis))
    like = as_calls(analysis.harness.toolset, act.like)
    searches = [one for pattern in like for one in _searches_like(analysis, agent, pattern)]
    calls = [call for search in searches for call in search.calls]
    if act.ways:
        calls = [call for call in calls if DOES_NOTHING.isdisjoint(call.input.split())]
    else:  # so that there is a call to show, when none gets through
        calls += like
    return _Search(calls, all(search.complete for search in searches))


def _searches_like(analysis: Analysis, agent: Agent, pattern: Call) -> Iterator[_Search]:
    """One for each tool that the pattern matches."""
    tool, text = pattern
    toolset, custom = analysis.harness.toolset, analysis.harness.tools
    if is_literal(tool):
        names = [tool]
    else:
        names = [name for name in (*toolset.builtin, *custom) if matches(tool, name)]
        yield _tools_named(analysis, agent, tool)
    for name in names:
        if is_literal(text) or name in custom or name not in toolset.known:
            yield _Search([Call(name, text)], complete=True)
            continue
        yield _search(analysis, agent, name, forms(text)[::-1])
        if name == toolset.shell and text == "*":
            yield _Search([unchecked_line(toolset)], complete=True)


def _search(analysis: Analysis, agent: Agent, tool: str, globs: Sequence[str]) -> _Search:
    """The calls of a tool whose input matches a glob. A path starts at the root."""
    harness, toolset = analysis.harness, analysis.harness.toolset
    permission = toolset.permission_of(tool)
    if tuple(globs) == ("*",):
        globs = possible_texts(toolset, permission)
    elif tool in toolset.taking_paths:
        globs = [posixpath.normpath(harness.rule_prefix + glob) for glob in globs]
    found, complete = let_through(harness, rules_of(analysis, agent), permission, tuple(globs))
    calls = [one.call if tool in toolset.guards else Call(tool, one.call.input) for one in found]
    return _Search(calls, complete)


def _tools_named(analysis: Analysis, agent: Agent, pattern: str) -> _Search:
    """The tools that a server or a plugin may have under a name that the pattern matches."""
    found, complete = let_through(analysis.harness, rules_of(analysis, agent), MCP, (pattern,))
    return _Search([one.call for one in found], complete)


def _server_calls(analysis: Analysis, agent: Agent, tools: str) -> Iterator[Call]:
    """Only a wildcard matches a star, so `server_*` stands for whatever no rule names."""
    if ability(analysis, agent, tools).shape:
        yield from _tools_named(analysis, agent, tools).calls
    yield Call(tools)


@derived
def _source_edits(analysis: Analysis, agent: Agent) -> _Search:
    """With a file of the project where one shows it, and otherwise with a new one."""
    harness = analysis.harness
    globs = tuple(harness.rule_prefix + glob for glob in _SOURCE_GLOBS)
    found, complete = let_through(harness, rules_of(analysis, agent), "edit", globs)
    calls = []
    for witness in found:
        pattern = witness.cause.pattern
        if is_source(witness.call.input) and _opens_source(analysis, pattern):
            real = _sources_matching(analysis, pattern)[:_REAL_FILES_TRIED]
            edits = (Call("edit", path) for path in real)
            alike = (e for e in edits if action_of(analysis, agent, e) == witness.after.action)
            calls.append(next(alike, witness.call))
    return _Search(calls, complete)


def _source_files(analysis: Analysis, agent: Agent) -> list[str]:
    """The usual one, and those that the agent's exceptions leave more open than that."""
    usual = Call("edit", source_file(analysis))
    if not ability(analysis, agent, "edit").shape:
        return [usual.input]
    others = _source_edits(analysis, agent).calls
    strictness = _strictness(analysis, agent, usual)
    looser = [call for call in others if _strictness(analysis, agent, call) < strictness]
    return [call.input for call in (usual, *looser)]


def _writes(analysis: Analysis, agent: Agent, files: list[str]) -> tuple[_Calls, ...]:
    """`edit` rules do not apply to the shell."""
    found: list[_Calls] = []
    for path in files:
        word = shlex.quote(path)
        lines = [f"echo x > {word}", *_redirects(analysis, agent, word)]
        if not found:
            lines.append(f"sed -i s/a/b/ {word}")
        found.append(
            (Call("edit", path), *(_shell(analysis, line) for line in dict.fromkeys(lines)))
        )
    return tuple(found)


def _redirects(analysis: Analysis, agent: Agent, path: str) -> Iterator[str]:
    """Any command that may run writes a file, once its output is redirected."""
    command = _freest_command(analysis, agent)
    line = f"{command} > {path}"
    yield line
    redirected, plain = (
        _strictness(analysis, agent, _shell(analysis, one)) for one in (line, command)
    )
    if redirected > plain:
        # The rules see a redirect on a lone command, and not one at the end of a pipe.
        yield f"{command} | {line}"


@derived
def _freest_command(analysis: Analysis, agent: Agent) -> str:
    toolset = analysis.harness.toolset
    exceptions = ability(analysis, agent, toolset.shell).shape
    opened = (pattern.rstrip("* ") for pattern, action in exceptions if action != "deny")
    # `cd` is never checked, and prints nothing to redirect.
    printing = [one for one in opened if one.partition(" ")[0] not in ("", "cd")]
    printing.sort(key=lambda one: not f"{one} ".startswith(_FAMILIAR))
    commands = (example_input(toolset, toolset.shell, one) for one in printing)
    calls = (_shell(analysis, line) for line in ("echo x", *commands))
    return min(calls, key=lambda call: _strictness(analysis, agent, call)).input


def _strictness(analysis: Analysis, agent: Agent, call: Call) -> int:
    return STRICTNESS[action_of(analysis, agent, call)]


def _shell(analysis: Analysis, line: str) -> Call:
    return Call(analysis.harness.toolset.shell, line)


@derived
def source_file(analysis: Analysis) -> str:
    """One source file to stand for them all: a short name, from `src/` if there is one."""
    return next(filter(is_source, files_to_show(analysis.harness, "*")), MADE_UP_FILE)


@derived
def _sources_matching(analysis: Analysis, pattern: str) -> list[str]:
    """The project's source files that a rule's pattern matches."""
    pattern = pattern.removeprefix(analysis.harness.rule_prefix)
    folder = pattern.partition("*")[0].rpartition("/")[0]
    return matching(pattern, _sources_in(analysis, folder))


def _opens_source(analysis: Analysis, pattern: str) -> bool:
    """`docs/*` opens no source file unless the folder has one, while `*.py` always does."""
    return (
        pattern.endswith(SOURCE_SUFFIXES)
        or matches(pattern, analysis.harness.rule_prefix + MADE_UP_FILE)
        or bool(_sources_matching(analysis, pattern))
    )


def _harness_files(analysis: Analysis) -> list[str]:
    """One of each kind. A new file changes the harness as much as an edit does."""
    return [
        next(filter(is_plain, analysis.harness.config_files), "opencode.json"),
        "AGENTS.md",
        ".opencode/agents/helper.md",
        ".opencode/commands/helper.md",
        ".opencode/skills/helper/SKILL.md",
        ".opencode/plugins/helper.ts",
    ]


def _harness_globs(analysis: Analysis) -> list[str]:
    """Every file that is part of the harness, and each place where a new one would be."""
    harness = analysis.harness
    loaded = (block for block in harness.blocks() if not isinstance(block, Document))
    globs = [
        *(folder + name for folder in ("", CONFIG_FOLDER) for name in CONFIG_FILES),
        INSTRUCTION_FILES[0],
        *(f"{CONFIG_FOLDER}{name}/*.md" for name in DEFINITION_FOLDERS),
        *(f"{CONFIG_FOLDER}{name}/*.{end}" for name in SCRIPT_FOLDERS for end in ("ts", "js")),
        *(f"{CONFIG_FOLDER}{name}/*/{SKILL_FILE}" for name in SKILL_FOLDERS),
    ]
    # In a folder that the project does not use, only a rule that opens any name counts.
    for folder in SHARED_SKILL_FOLDERS:
        globs.append(
            f"{folder}/{'*' if harness.paths.has_folder(folder) else 'helper'}/{SKILL_FILE}"
        )
    paths = {path for path, one in harness.documents.items() if one.loading != "never"}
    for block in loaded:
        paths.update(source.path for source in block.sources)
        paths.update(start.path for _, start in (block.text.runs if block.text else ()))
    return globs + sorted(path for path in paths if not any(fits(one, path) for one in globs))


@derived
def _sources_in(analysis: Analysis, folder: str) -> list[str]:
    return list(filter(is_source, files_in(analysis.harness.paths, folder)))
