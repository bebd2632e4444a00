"""Tools and MCP servers that a text names in a form that needs no other context."""

from __future__ import annotations

import re

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.tokens import has_word

# Those of Claude Code's that OpenCode does not have under the same name in small letters.
_FOREIGN = re.compile(
    r"\b(?:mcp__[\w-]+__[\w*-]+|AskUserQuestion|(?:Enter|Exit)PlanMode|NotebookEdit"
    r"|Task(?:Create|Update|List)|TeamCreate|SlashCommand|MultiEdit|BashOutput"
    r"|(?<=`)Agent(?=` tool))(?![\w(])"
)
_SERVER = re.compile(
    r"\b(?:[Uu]s(?:e|ing)|via|through|with|[Cc]all|[Qq]uery|[Pp]refer|access to|(?<=MCP )and)"
    r" (?:the )?[`'\"*]*+"
    r"(?P<name>[A-Za-z][\w-]++)(?P<mark>[`'\"*]*+) MCP\b(?! tool\b)"
)
# "The `x` MCP server", and "MCP server `x`", need no verb.
_LABELLED = re.compile(
    r"`([\w-]*[^\W_])_?` MCP (?:server|tools)\b|\bMCP (?:server )?`([a-z][a-z\d-]+)`"
)
# Much used, and nothing but MCP servers, so that prompts do not call them so.
_WELL_KNOWN = re.compile(
    r"\b(?:[Uu]s(?:e|ing)|via|through|with|[Cc]all|[Qq]uery|[Cc]onsult) (?:the )?[`'\"*]*+"
    r"([Cc]ontext7|[Ss]erena|[Dd]eep[Ww]iki|gh_grep)(?![a-z/]|\.\w)"
)


@by_content
def foreign_tools(text: str) -> list[str]:
    return _FOREIGN.findall(text)


@by_content
def servers_to_use(text: str) -> list[str]:
    """As in "use the Figma MCP". A name has a capital, a digit or quotes: "any" has none."""
    names = []
    for found in _SERVER.finditer(text) if "MCP" in text else ():
        name = found["name"]
        is_a_name = found["mark"] or not (name.isalpha() and name.islower())
        if is_a_name and not has_word(name, "article"):
            names.append(name)
    names += map("".join, _LABELLED.findall(text) if "MCP" in text else ())
    if any(sign in text for sign in ("ontext7", "erena", "iki", "gh_grep")):
        names += _WELL_KNOWN.findall(text)
    return names
