"""From a text that rules might match back to the calls, if any, that OpenCode makes it from."""

from __future__ import annotations

import posixpath
import re

from mkdocs_harness.model import Call
from mkdocs_harness.opencode.calls.decide import (
    BUILTIN_TOOLS,
    GUARDS,
    PATH_TOOLS,
    TEXT_TOOLS,
    checks_of,
)
from mkdocs_harness.opencode.calls.machine import ANY_MACHINE
from mkdocs_harness.opencode.calls.shell import commands_in, split

# Stands for the rules on MCP tools. Their text is always `*`, so the tool's name is what varies.
MCP = "MCP tools"
# A glob cannot hold a literal star. This does as well, since only a wildcard matches either.
_STAR = "\0"
# Patterns see a backslash as a slash, so this one may be the escape in `find -exec rm {} \;`.
_SLASH_BEFORE_OPERATOR = re.compile(r"/(?=[;|&()])")


def shapes(permission: str) -> tuple[str, ...]:
    """Globs that hold each text that a permission's rules can be shown."""
    if permission == "external_directory":
        return (f"/*/{_STAR}", f"/{_STAR}")
    if permission == MCP:
        return ("*_*",)
    return ("*",) if permission in ("bash", "doom_loop", *PATH_TOOLS, *TEXT_TOOLS) else (_STAR,)


def calls_with(permission: str, text: str, prefix: str) -> list[Call]:
    """The calls that show this text to the permission's rules: none, if it cannot occur."""
    if permission == MCP:
        is_name = text.replace("-", "_").replace("_", "a").isalnum()
        return [Call(text)] if is_name and text not in (*BUILTIN_TOOLS, *GUARDS) else []
    if permission == "bash":
        lines = dict.fromkeys([text, _SLASH_BEFORE_OPERATOR.sub(r"\\", text)])
        whole = (line for line in lines if split(line).well_formed and line in commands_in(line))
        return [Call(permission, line) for line in whole]
    text = text.replace(_STAR, "*")
    check = (permission, text)
    candidates = _candidates(permission, text, prefix) if text else []
    return [call for call in candidates if check in checks_of(call, prefix, ANY_MACHINE)]


def cannot_occur(permission: str, general_text: str, prefix: str) -> bool:
    """Whether a glob's own characters rule it out, as in `./src/*`, `cd *` or `a | b`."""
    if permission == "bash" and not split(general_text).well_formed:
        return False  # another filling may close what the glob opens
    return not calls_with(permission, general_text, prefix)


def _candidates(permission: str, text: str, prefix: str) -> list[Call]:
    if permission in PATH_TOOLS:
        return [Call(permission, _from_root(text, prefix))]
    if permission == "external_directory":
        folder = ANY_MACHINE.abbreviate(text).removesuffix("*")
        file = f"{folder}notes.txt"
        return [Call("read", file), Call("edit", file), Call("bash", f"cd '{folder}'")]
    return [Call(permission, text)]


def _from_root(path: str, prefix: str) -> str:
    top = ANY_MACHINE.project
    return posixpath.relpath(posixpath.join(top, path), posixpath.join(top, prefix))
