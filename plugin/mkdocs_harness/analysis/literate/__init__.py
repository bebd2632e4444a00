"""Literate commands: guided scripts that a plugin runs one step at a time."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.literate.headed import declared_variables, headed_steps
from mkdocs_harness.analysis.literate.records import Branch, Script, ScriptStep, Variable
from mkdocs_harness.analysis.literate.separated import separated_steps
from mkdocs_harness.model import Command, Plugin
from mkdocs_harness.prose import parse

__all__ = [
    "Branch",
    "Script",
    "ScriptStep",
    "Variable",
    "is_literate",
    "literate",
    "script_plugins",
]


def is_literate(command: Command) -> bool:
    marked = command.fields.get("literate")
    return marked is not None and marked.value is True


@derived
def literate(analysis: Analysis, command: Command) -> Script | None:
    """None for an ordinary command."""
    text = command.text
    if not is_literate(command) or text is None:
        return None
    variables = list(declared_variables(command))
    parsed, steps = separated_steps(text)
    in_frontmatter = "variables" in command.fields or "conditions" in command.fields
    if parse(text.content).steps and not parsed and (in_frontmatter or len(steps) < 2):
        steps = headed_steps(command, text)
    known = {variable.name: variable for variable in (*variables, *parsed)}
    for step in steps:
        for name in step.uses:
            known.setdefault(name, Variable(name, "", "", step.source, declared=False))
    return Script(tuple(known.values()), tuple(steps))


@derived
def script_plugins(analysis: Analysis) -> tuple[Plugin, ...]:
    """The plugins that seem to run literate commands, going by their names and code."""
    return tuple(
        plugin
        for plugin in analysis.harness.plugins.values()
        if "literate" in f"{plugin.name} {plugin.spec}".lower()
        or (plugin.code and "literate" in plugin.code.content)
    )
