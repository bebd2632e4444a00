"""Files and folders of the project that prompts rely on, and that are not there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.names.project_paths import DeadPath, dead_paths
from mkdocs_harness.analysis.names.written_paths import exists
from mkdocs_harness.analysis.scope import is_prompt
from mkdocs_harness.checks.dead_tasks import undefined_tasks
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check, joined
from mkdocs_harness.checks.wording import quotation, quoted
from mkdocs_harness.model import Key, Source
from mkdocs_harness.text.words import listed

_MOST_NAMED = 6
_SCRIPT = re.compile(r"(?:\./)?((?:\.?\w[\w.-]*/)+[\w.-]+\.(?:[cm]?[jt]s|py|sh))")


def _sum_up(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    cause = findings[0].cause
    names = quoted((one.subject for one in findings), _MOST_NAMED)
    if cause == "undefined":
        message = f"Prompts give commands that the project does not define: {names}."
    elif cause == "moved":
        pairs = (f"`{one.subject}` (there is `{one.facts.meant}`)" for one in findings)
        message = f"Some paths lead nowhere, and may be out of date: {listed(pairs, _MOST_NAMED)}."
    else:
        message = f"{cause} name {names}, which are not in this repository."
    return joined(findings)._replace(message=message)


@check(
    id="dead-path",
    title="A prompt relies on a file that is not there",
    topic="names",
    severity="note",
    about="A path in a prompt, rule or skill, or in one of its shell lines, that is evidently of "
    "this project and leads nowhere. It says where a file of that name is. Also a script or a "
    "target that no `package.json` or `Makefile` has, and the script of an MCP server, the shell, "
    "a formatter or a language server. "
    "It is only a note, since a program may make the file. Samples, paths with a placeholder, "
    "files that git ignores or a step makes, and copied skills are left alone.",
    summarise=_sum_up,
)
def dead_path(analysis: Analysis) -> Iterator[Finding]:
    if not analysis.harness.folder:  # a bare config folder is used with other projects
        return
    yield from _of_servers(analysis)
    yield from _of_settings(analysis)
    yield from undefined_tasks(analysis)
    # What every request is given comes first.
    for one in sorted(dead_paths(analysis), key=lambda one: one.origin.kind != "instructions"):
        yield _finding(one)


def _of_servers(analysis: Analysis) -> Iterator[Finding]:
    for server in analysis.harness.mcp.values():
        starts_elsewhere = "cwd" in server.fields or "--directory" in server.command
        if server.enabled and server.source and not starts_elsewhere:
            starter = f"The MCP server `{server.name}`"
            for one in _absent_scripts(analysis, server.command, starter, server.source):
                yield one._replace(blocks=(server.key,), cause="MCP servers")


def _of_settings(analysis: Analysis) -> Iterator[Finding]:
    """The shell, and the program of a formatter or a language server."""
    for keys, fact in analysis.harness.config.items():
        is_a_program = keys[0] in ("formatter", "lsp") and keys[-1] == "command"
        if fact.source and (keys == ("shell",) or is_a_program):
            words = fact.value if isinstance(fact.value, list | tuple) else [fact.value]
            for one in _absent_scripts(analysis, words, f"`{'.'.join(keys)}`", fact.source):
                yield one._replace(cause="Settings")


def _absent_scripts(
    analysis: Analysis, command: Sequence[object], starter: str, source: Source
) -> Iterator[Finding]:
    tree = analysis.tree
    for path in (one[1] for word in command if (one := _SCRIPT.fullmatch(str(word)))):
        if tree and not (exists(analysis, path) or tree.why_left_out(path)):
            yield Finding(
                subject=path,
                message=f"{starter} starts `{path}`, which is not in this repository.",
                fix="Mend the path, or say in the README what makes the file.",
                evidence=(Evidence(source),),
            )


def _finding(dead: DeadPath) -> Finding:
    path, origin, mention, elsewhere = dead
    said = quotation(mention.source, mention.statement.sentence)
    hint = f" There is `{elsewhere}`." if elsewhere else ""
    return Finding(
        subject=path,
        message=f"`{mention.source.path}` names `{path}`, which is not in this repository.{hint}",
        fix="Mend the path, add what is missing, or take the pointer out.",
        evidence=(said,),
        blocks=(origin.key,),
        cause="moved" if elsewhere else "Prompts" if is_prompt(origin) else "Skills and rules",
        facts=Facts(
            missing=Key("file", path),
            meant=elsewhere,
            quotation=said,
            certain=f"This repository has no `{path}`.{hint}",
        ),
    )
