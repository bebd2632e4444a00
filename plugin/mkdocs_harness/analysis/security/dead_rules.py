"""Rules that cannot match the calls that they were evidently written for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.language.shell import is_shell
from mkdocs_harness.model import Block, Permission
from mkdocs_harness.model.paths import is_personal
from mkdocs_harness.opencode.mistakes import EDITING
from mkdocs_harness.permissions.examples import cannot_occur, example_input
from mkdocs_harness.permissions.globs import Filler, OutOfSteps, general_texts
from mkdocs_harness.permissions.wildcards import is_literal
from mkdocs_harness.text.words import nearest

FlawKind = Literal[
    "name", "operator", "unchecked", "colon", "outside", "path", "top", "search", "label", "glob"
]

OPERATOR = re.compile(r"(\|\|?|&&|;)")
RETIRED_TOOLS = ("todoread", "ls", "list")  # earlier versions had them
_SHELL_WORDS = ("shell", "terminal", "exec")
_HEADINGS = ("tool", "tools", "mcp")  # people list tools under these
_NOT_IN_A_NAME = re.compile(r"[.:/]")  # of an MCP tool, where OpenCode writes `_`
_FOREIGN_TOOL = re.compile(r"mcp__(?P<server>[\w.-]+?)(?:__(?P<tool>.+))?")
_FOREIGN_RULE = re.compile(r"(?P<tool>[A-Za-z]+)\((?P<pattern>.+?)(?P<prefix>:\*)?\)")
# `{a,b}`, `[Aa]` or `[a-z]`, with the first choice. Some frameworks have folders such as `[id]`.
_CHOICE = re.compile(r"\{([^{},]+),[^{}]*\}|\[([A-Z])[a-z]\]|\[(\w)-\w\]")
_FILE_PATTERN = re.compile(r"/|\.(?:\w{2,8}|\*)")
# Their arguments hold no colon, as those of `npm run` do.
_WITH_PLAIN_SUBCOMMANDS = ("git", "gh", "rm", "docker", "kubectl", "cargo", "go", "terraform")
_STEPS_FOR_A_PATTERN = 200


class Flaw(NamedTuple):
    kind: FlawKind
    why: str  # a clause
    meant: Permission  # the rule that would work or, if none would, one for the calls in mind
    is_guess: bool = False  # `meant` is only the nearest spelling


def flaw_of(analysis: Analysis, rule: Permission) -> Flaw | None:
    return _flaw(analysis, Permission(*rule[:3])) if rule.source else None


@derived
def _flaw(analysis: Analysis, rule: Permission) -> Flaw | None:
    name, shell = rule.permission, analysis.harness.toolset.shell
    if meant := _renamed(analysis, rule):
        why = f"OpenCode has no permission called `{name}`"
        if analysis.harness.generation.number > 1 and name in analysis.harness.toolset.aliases:
            why = f"OpenCode 2 calls it `{meant.permission}`, and translates no name in a list"
        typed = name.partition("(")[0]
        is_near = meant.permission == _real_name(analysis, typed) != typed.lower()
        return Flaw("name", why, meant, is_near and typed.lower() not in _other_names(analysis))
    if rule.pattern == "*":
        return None
    if name == shell:
        return _of_shell_pattern(analysis, rule)
    if name in ("read", "edit"):
        return _of_path_pattern(analysis, rule)
    if rule.action != "allow" and (real := real_id(analysis, name, rule.pattern)):
        why = f"`{rule.pattern}` is only a label, and rules see the id `{real}`"
        return Flaw("label", why, rule._replace(pattern=real))
    if name == "grep" and _FILE_PATTERN.search(rule.pattern):
        why = "`grep` rules are matched against the text that is searched for, and not the files"
        return Flaw("search", why, rule._replace(pattern="*"))
    return None


def real_id(analysis: Analysis, tool: str, label: str) -> str | None:
    """Of the skill or the agent whose frontmatter has a `name` that does not identify it."""
    return _ids_by_label(analysis, tool).get(label)


@derived
def _ids_by_label(analysis: Analysis, tool: str) -> dict[str, str]:
    harness = analysis.harness
    kinds: dict[str, Mapping[str, Block]] = {
        "skill": harness.skills,
        harness.toolset.delegate: harness.agents,
    }
    blocks = kinds.get(tool, {})
    labels = {
        str(one.fields["name"].value): name for name, one in blocks.items() if "name" in one.fields
    }
    return {label: name for label, name in labels.items() if label not in blocks}


def _renamed(analysis: Analysis, rule: Permission) -> Permission | None:
    """Only a sure slip: any other name may be a tool of each person's own MCP servers."""
    harness, name = analysis.harness, rule.permission
    if name in harness.tools:
        return None
    if name in _HEADINGS:
        servers = harness.mcp
        tool = f"{servers[rule.pattern].tool_prefix}*" if rule.pattern in servers else rule.pattern
        return Permission("SERVER_*" if tool == "*" else tool, "*", rule.action)
    if (server := harness.mcp.get(name)) and name not in harness.toolset.known:
        return rule._replace(permission=f"{server.tool_prefix}*")
    spelt = _NOT_IN_A_NAME.sub("_", name)
    if any(spelt.startswith(server.tool_prefix) for server in harness.mcp.values()):
        return rule._replace(permission=spelt) if spelt != name else None
    for server in harness.mcp.values():  # a hyphen in its name stays in those of its tools
        prefix = server.tool_prefix
        if "-" in prefix and name.replace("*", "_").startswith(prefix.replace("-", "_")):
            return rule._replace(permission=prefix[:-1] + name[len(prefix) - 1 :])
    if foreign := _FOREIGN_TOOL.fullmatch(name):
        return rule._replace(permission=f"{foreign['server']}_{foreign['tool'] or '*'}")
    if (foreign := _FOREIGN_RULE.fullmatch(name)) and (
        tool := _real_name(analysis, foreign["tool"])
    ):
        return Permission(tool, foreign["pattern"] + " *" * bool(foreign["prefix"]), rule.action)
    if real := _real_name(analysis, name):
        return rule._replace(permission=real) if real != name else None
    if is_shell(name, told_to_run=True):
        line = name if rule.pattern == "*" else f"{name} {rule.pattern.removeprefix(f'{name} ')}"
        return Permission(harness.toolset.shell, line if "*" in line else f"{line} *", rule.action)
    return None


@derived
def _real_name(analysis: Analysis, name: str) -> str:
    toolset = analysis.harness.toolset
    real = [one for one in toolset.known if toolset.permission_of(one) == one]
    if name in real or name in RETIRED_TOOLS:
        return name
    other_names = _other_names(analysis)
    if name.lower() in other_names or not is_literal(name):
        return other_names.get(name.lower(), "")
    close = nearest(name[:60], real) or ""
    return close if abs(len(close) - len(name)) <= 1 and close[:1] == name[:1].lower() else ""


def _other_names(analysis: Analysis) -> dict[str, str]:
    toolset = analysis.harness.toolset
    return {
        **dict.fromkeys((*EDITING, toolset.patch), "edit"),
        **dict.fromkeys(_SHELL_WORDS, toolset.shell),
        "fetch": "webfetch",
        "ls": "list",
        **{other: toolset.permission_of(own) for other, own in toolset.aliases.items()},
    }


def _of_shell_pattern(analysis: Analysis, rule: Permission) -> Flaw | None:
    toolset, pattern = analysis.harness.toolset, rule.pattern
    words = pattern.removesuffix(":*").split()
    if pattern.endswith(":*") and words and (words[0] in _WITH_PLAIN_SUBCOMMANDS or not words[1:]):
        why = "`:*` is Claude Code's way to write a prefix, and here the colon must be in the line"
        return Flaw("colon", why, rule._replace(pattern=f"{' '.join(words)} *"))
    # A star may open a quote, in which an operator is only text. That is not what was meant.
    is_split = pattern.startswith("*") and OPERATOR.search(pattern)
    if not (is_split or _is_impossible(analysis, rule)):
        return None
    if is_split or toolset.scan(example_input(toolset, rule.permission, pattern)).commands:
        why = "OpenCode splits a line at `|`, `&&` and `;`, and checks each command alone"
        return Flaw("operator", why, rule)
    why = "OpenCode never checks such a line, since it holds no command that it looks at"
    return Flaw("unchecked", why, rule)


def _of_path_pattern(analysis: Analysis, rule: Permission) -> Flaw | None:
    pattern, from_root = rule.pattern, analysis.harness.toolset.paths_from_root
    if is_personal(pattern) or pattern.startswith("$HOME"):
        if from_root:
            return None
        why = "paths are matched from the git root, so none starts with `/` or the home folder"
        return Flaw(
            "outside", why, rule._replace(pattern="*" + pattern.removeprefix("$HOME").lstrip("~/"))
        )
    if _is_impossible(analysis, rule):
        if from_root and pattern.startswith("../"):
            why = "a path outside the project is matched whole, from `/`"
            return Flaw("outside", why, rule._replace(pattern=re.sub(r"^(\.\./)+", "*/", pattern)))
        start = "where OpenCode starts" if from_root else "the git root"
        why = f"paths are matched from {start}, with no `./` before them or `/` after"
        meant = pattern.removeprefix("./") + "*" * pattern.endswith("/")
        return Flaw("path", why, rule._replace(pattern=meant))
    if (first := _CHOICE.sub(lambda one: one[1] or one[2] or one[3], pattern)) != pattern:
        why = "only `*` and `?` are wildcards, so braces and brackets must be in the path"
        return Flaw("glob", why, rule._replace(pattern=first))
    rest = pattern.removeprefix("**/")
    if rest != pattern and "/" not in rest.rstrip("/*") and not analysis.harness.rule_prefix:
        return Flaw(
            "top", "it needs a slash, so it misses the top folder", rule._replace(pattern=rest)
        )
    return None


def _is_impossible(analysis: Analysis, rule: Permission) -> bool:
    if rule.permission == analysis.harness.toolset.shell and rule.pattern.startswith("*"):
        return False
    texts = general_texts(rule.pattern, Filler([rule.pattern]), _STEPS_FOR_A_PATTERN)
    try:
        return all(cannot_occur(analysis.harness, rule.permission, text) for text in texts)
    except OutOfSteps:
        return False
