"""MCP servers that start only on their author's machine."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.finding import Check, Evidence, Finding
from mkdocs_harness.checks.shared.grouping import likewise

_HOME_FOLDER = re.compile(r"(?:/home|/Users|[A-Za-z]:[\\/]Users)[\\/][^\\/{$]+[\\/]")


def find(analysis: Analysis) -> Iterator[Finding]:
    if not analysis.harness.folder:  # a bare config folder is one person's own
        return
    for server in analysis.harness.mcp.values():
        if server.enabled and server.source and any(map(_HOME_FOLDER.match, server.command)):
            yield Finding(
                subject=f"mcp/{server.name}",
                message=f"The command of the MCP server `{server.name}` holds a path in one "
                "person's home folder, so the server fails for everyone else.",
                fix="Name the program alone, start paths at the project, or use `{env:HOME}`.",
                evidence=(Evidence(server.source),),
                blocks=(server.key,),
                cause="home folder",
            )


CHECK = Check(
    id="personal-path",
    title="An MCP server works on one machine",
    topic="staleness",
    severity="warning",
    about="An enabled MCP server whose `command` holds a path such as `/Users/NAME/bin/server`. "
    "The config is shared, and that folder is not.",
    find=find,
    summarise=likewise,
)
