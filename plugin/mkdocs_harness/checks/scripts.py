"""Plugins, custom tools and MCP servers that do not run."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.plugins import loaded_plugins
from mkdocs_harness.analysis.scope import blocks, is_prompt
from mkdocs_harness.analysis.versions import other_version
from mkdocs_harness.cache import by_content
from mkdocs_harness.checks.finding import Evidence, Finding, check
from mkdocs_harness.checks.loading import finding_for, problems
from mkdocs_harness.checks.wording import likewise
from mkdocs_harness.model import Plugin, Source
from mkdocs_harness.model.paths import inside
from mkdocs_harness.opencode.dialect import Dialect
from mkdocs_harness.permissions.wildcards import matches
from mkdocs_harness.settings import Severity
from mkdocs_harness.text.words import nearest

_HOME_FOLDER = re.compile(
    r"(?:/(?<![\w.)\]]/)(?:home|Users)|:(?<=[A-Za-z]:)[\\/]Users)[\\/][^\\/{$\n]+[\\/]"
)
# In a sample, a container or CI.
_ANYONE = re.compile(
    r"(?:home|Users)[\\/](?:.*[\s<%*\[`]|\.|your|user|name|me\b|dev\b|foo|alice|bob|john|jane|x+\b"
    r"|you\b|app|node|runner|ubuntu|vscode|linuxbrew|Shared|Public)"
)


@check(
    id="script-broken",
    title="A plugin or custom tool does not load",
    topic="loading",
    severity="error",
    about="A plugin that is not there, or that exports something other than a function; on "
    "OpenCode 2, one whose default export has no `id` and `setup`, as none written for 1 has. "
    "A syntax "
    "error in a plugin or tool, and a tool that lacks a part, are warnings. One broken tool file "
    "makes every prompt fail. A wrong path to a plugin that loads anyway is a note.",
    summarise=likewise,
)
def script_broken(analysis: Analysis) -> Iterator[Finding]:
    yield from map(finding_for, problems(analysis, "plugin-export"))
    loaded = {plugin.path for plugin in analysis.harness.plugins.values()}
    for problem in problems(analysis, "plugin-missing"):
        finding, meant = finding_for(problem), inside("", problem.subject)
        if meant in loaded:
            fix = f"Remove the entry: OpenCode loads `{meant}` without it."
            finding = finding._replace(fix=fix, severity="note", cause="loads anyway")
        yield finding
    # Our parser may be older than the script's syntax, and an export may be meant as no tool.
    for problem in problems(analysis, "plugin-syntax", "tool-syntax", "tool-incomplete"):
        yield finding_for(problem, "warning")


@check(
    id="hook-never-called",
    title="A plugin hook is never called",
    topic="loading",
    severity="error",
    about="`permission.ask`, which OpenCode declares and never calls, or the name of an event "
    "such as `session.idle` used as a hook. Any other unknown name is a warning, and so is a "
    "test for a tool or an event by the name that the other generation has for it.",
    summarise=likewise,
)
def hook_never_called(analysis: Analysis) -> Iterator[Finding]:
    dialect = analysis.dialect
    for plugin in analysis.harness.plugins.values():
        for hook in plugin.hooks:
            if not hook.called:
                why, sure_fix = dialect.why_never_called(hook.name)
                fix, severity = _remedy(dialect, hook.name, sure_fix)
                yield Finding(
                    subject=f"plugin/{plugin.name}: {hook.name}",
                    message=f"The `{hook.name}` code of the plugin `{plugin.name}` never runs. "
                    + why,
                    fix=fix,
                    evidence=(Evidence(hook.source, f"`{hook.name}`"),),
                    blocks=(plugin.key,),
                    severity="note" if other_version(analysis) else severity,
                    cause="event" if dialect.is_event(hook.name) else sure_fix or "unknown",
                )
    for plugin in loaded_plugins(analysis):
        for old, new, source in _older_names(analysis, plugin):
            yield Finding(
                subject=f"plugin/{plugin.name}: {old}",
                message=f"The plugin `{plugin.name}` tests for `{old}`, which OpenCode "
                f"{dialect.version} does not send, so that code never runs.",
                fix=f"Test for `{new}`.",
                evidence=(Evidence(source),),
                blocks=(plugin.key,),
                severity="note" if other_version(analysis) else "warning",
                cause=old,
            )


def _older_names(analysis: Analysis, plugin: Plugin) -> Iterator[tuple[str, str, Source]]:
    """The other generation's tools and events, unless the code tests for this one's too."""
    toolset = analysis.harness.toolset
    for hook in plugin.hooks:
        for old in hook.tools:
            new = analysis.harness.tool_named(old)
            if new in (toolset.shell, toolset.delegate) and new not in hook.tools:
                yield old, new, hook.source
    for event in plugin.events:
        for lost, new in analysis.dialect.lost_events.items():
            has_both = any(matches(new, other.value) for other in plugin.events)
            if event.source and matches(lost, event.value) and not has_both:
                yield event.value, new, event.source


def _remedy(dialect: Dialect, hook: str, sure_fix: str) -> tuple[str, Severity]:
    if sure_fix:
        return sure_fix, "error"
    if meant := nearest(hook, dialect.hooks):
        return f"Did you mean `{meant}`?", "warning"
    # A plain word, such as `name`, may only be a label on the returned object.
    return "Move the code into a hook that exists, or remove it.", (
        "note" if hook in ("name", "id", "version", "description") else "warning"
    )


@check(
    id="personal-path",
    title="A path works on one machine",
    topic="staleness",
    severity="warning",
    about="An enabled MCP server whose `command` holds a path such as `/Users/NAME/bin/server`. "
    "The config is shared, and that folder is not. Such a path in a prompt, or in a text that is "
    "always loaded, is a note.",
    summarise=likewise,
)
def personal_path(analysis: Analysis) -> Iterator[Finding]:
    if not analysis.harness.folder:  # a bare config folder is one person's own
        return
    for server in analysis.harness.mcp.values():
        # Only a drive's letter may precede it: later in a word, it may be a container's.
        is_personal = any(
            one and one.start() < 2 for one in map(_HOME_FOLDER.search, server.command)
        )
        if server.enabled and server.source and is_personal:
            yield Finding(
                subject=f"mcp/{server.name}",
                message=f"The command of the MCP server `{server.name}` holds a path in one "
                "person's home folder, so the server fails for everyone else.",
                fix="Name the program alone, start paths at the project, or use `{env:HOME}`.",
                evidence=(Evidence(server.source),),
                blocks=(server.key,),
                cause="home folder",
            )
    for block in blocks(analysis).values():
        text = block.text if is_prompt(block) else None
        for found in _home_folders_in(text.content) if text else ():
            if text and not _ANYONE.search(found[0]):
                source = text.source_of(found.start())
                yield Finding(
                    subject=f"{block.kind}/{block.key.id}",
                    message=f"`{source.path}` gives the model a path in one person's home folder.",
                    fix="Start paths at the project.",
                    evidence=(Evidence(source),),
                    blocks=(block.key,),
                    severity="note",
                    cause="prompt",
                )
                break


@by_content
def _home_folders_in(text: str) -> list[re.Match[str]]:
    return list(_HOME_FOLDER.finditer(text))
