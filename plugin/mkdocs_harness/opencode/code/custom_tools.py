"""Reads the custom tools that a script defines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mkdocs_harness.model import Key, Problem, Source, Tool
from mkdocs_harness.opencode.code.typescript.exports import exports
from mkdocs_harness.opencode.code.typescript.faults import syntax_fault
from mkdocs_harness.opencode.code.typescript.names import MAX_DEPTH
from mkdocs_harness.opencode.code.typescript.script import DATA, Member, Members, Script, is_blank
from mkdocs_harness.opencode.code.typescript.syntax import FUNCTIONS, arguments, field, method, text
from mkdocs_harness.opencode.paths import stem
from mkdocs_harness.opencode.problems import problem
from mkdocs_harness.text.secrets import mask

if TYPE_CHECKING:
    from tree_sitter import Node

_REQUIRED = ("description", "args", "execute")


def read_tools(path: str, code: str) -> tuple[tuple[Tool, ...], tuple[Problem, ...]]:
    """In `calc.ts`, the default export is the tool `calc` and the export `add` is `calc_add`."""
    file_name = stem(path)
    unknown = Tool(
        kind="tool", name=file_name, source=Source(path), sources=(Source(path),), readable=False
    )
    if is_blank(code):
        return (unknown,), ()
    script = Script(path, code)
    tools, problems = [], []
    for export, member in exports(script).found.items():
        name = file_name if export == "default" else f"{file_name}_{export}"
        value = script.resolve(member.value)
        definition = script.members(value)
        missing = [key for key in _REQUIRED if key not in definition.found]
        if not missing or (not definition.complete and _may_be_tool(export, value, definition)):
            tools.append(read_tool(script, name, member))
        elif "execute" in definition.found:
            problems.append(_incomplete(name, missing[0], script.source(member.place)))
    if fault := syntax_fault(script):
        tools = tools or [unknown]
        cause = f"The script has a syntax error, so every prompt fails: {fault.what}."
        remedy = "Mend the script, or move it out of the tools folder."
        name = tools[0].name
        problems = [problem("tool-syntax", fault.source, cause, remedy, name, Key("tool", name))]
    return tuple(tools), tuple(problems)


def read_tool(script: Script, name: str, member: Member, plugin: str | None = None) -> Tool:
    """One definition: an export of a tool file, or an entry in a plugin's `tool` map."""
    definition = script.members(member.value).found
    declared = script.members(definition["args"].value).found if "args" in definition else {}
    source = script.source(member.place)
    return Tool(
        kind="tool",
        name=name,
        source=source,
        sources=(source,),
        description=_description(script, definition),
        arguments=tuple((key, _described(script, arg.value)) for key, arg in declared.items()),
        plugin=plugin,
        readable=bool(definition),
        code=script.shown,
    )


def _may_be_tool(export: str, value: Node, definition: Members) -> bool:
    """For a value that is made elsewhere, go by how it is exported or made."""
    if value.type in FUNCTIONS or value.type in DATA or value.type.startswith("class"):
        return False
    return (
        export == "default"
        or "execute" in definition.found
        or value.type == "export_specifier"
        or "tool" in text(field(value, "function")).lower()
    )


def _description(script: Script, definition: dict[str, Member]) -> str:
    return _prose(script, definition["description"].value) if "description" in definition else ""


def _described(script: Script, schema: Node) -> str:
    """From `.describe("...")` anywhere in a chain of calls, or from a JSON schema."""
    link = script.resolve(schema)
    for _ in range(MAX_DEPTH):
        receiver, name = method(link)
        if name == "describe" and (given := arguments(link)):
            return _prose(script, given[0])
        if receiver is None:
            break
        link = script.resolve(receiver)
    return _description(script, script.members(link).found) if link.type == "object" else ""


def _prose(script: Script, node: Node) -> str:
    return mask(script.string(node) or "").strip()


def _incomplete(name: str, key: str, source: Source) -> Problem:
    return problem(
        "tool-incomplete",
        source,
        f"`{name}` has no `{key}`, so OpenCode does not take it as a tool.",
        "Give it `description`, `args` (which may be `{}`) and `execute`.",
        name,
    )
