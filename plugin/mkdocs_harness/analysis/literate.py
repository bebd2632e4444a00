"""Literate commands: guided scripts that a plugin runs one step at a time.

They come in two forms. One has `variables` and `conditions` in its frontmatter, "Step N" headings
and `{{name}}`. The other has `---` between steps, `yaml {config}` and `{exec}` blocks, and `$name`.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.plugins import loaded_plugins
from mkdocs_harness.language.steps import steps_in
from mkdocs_harness.markdown import Element, parse
from mkdocs_harness.model import Command, Plugin, Source, Text
from mkdocs_harness.syntax.excerpt import Excerpt
from mkdocs_harness.syntax.nodes import Node
from mkdocs_harness.syntax.yaml import YamlError, read_like_opencode

_BRACED = re.compile(r"\{\{ ?([^\W\d][\w-]*+) ?\}\}")
_DOLLAR = re.compile(r"\$([a-z_]\w*+)")
_NUMBER = re.compile(r"\d++[a-z]?\b")
_OPTION = re.compile(r"\{(config|exec)\b")
_FALLBACK = "_"


class ScriptVariable(NamedTuple):
    name: str
    type: str
    prompt: str  # what the user is asked
    source: Source
    declared: bool = True  # False: a step uses it, and nothing is seen to set it


class Transition(NamedTuple):
    condition: str  # "" when no other branch applies
    to: int | None  # a position among the steps; None: no step is called `target`
    target: str = ""


class ScriptStep(NamedTuple):
    name: str  # as branches call it: "Step 2", "confirm"
    title: str
    source: Source
    uses: tuple[str, ...] = ()
    sets: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()  # the language of each script that the plugin executes
    branches: tuple[Transition, ...] = ()  # none: the command ends here
    problem: str = ""  # a sentence, when its config cannot be read


class LiterateScript(NamedTuple):
    variables: tuple[ScriptVariable, ...]
    steps: tuple[ScriptStep, ...]


class _Chunk(NamedTuple):
    """What stands between two separators."""

    first: int
    prose: list[str]
    configs: list[Element]
    scripts: list[Element]


@derived
def literate(analysis: Analysis, command: Command) -> LiterateScript | None:
    """None for an ordinary command."""
    text, marked = command.text, command.fields.get("literate")
    if not (marked and marked.value is True) or text is None:
        return None
    variables = list(_declared_variables(command))
    parsed, steps = _separated_steps(text)
    in_frontmatter = "variables" in command.fields or "conditions" in command.fields
    if steps_in(parse(text.content)) and not parsed and (in_frontmatter or len(steps) < 2):
        steps = _headed_steps(command, text)
    known = {variable.name: variable for variable in (*variables, *parsed)}
    for step in steps:
        for name in step.uses:
            known.setdefault(name, ScriptVariable(name, "", "", step.source, declared=False))
    return LiterateScript(tuple(known.values()), tuple(steps))


@derived
def script_plugins(analysis: Analysis) -> tuple[Plugin, ...]:
    """The plugins that seem to run literate commands, going by their names and code."""
    return tuple(
        plugin
        for plugin in loaded_plugins(analysis)
        if "literate" in f"{plugin.name} {plugin.spec}".lower()
        or (plugin.code and "literate" in plugin.code.content)
    )


def _declared_variables(command: Command) -> Iterator[ScriptVariable]:
    """From a list of names or of maps, or from a map of names."""
    fact = command.fields.get("variables")
    if fact is None or fact.source is None:
        return
    entries: list[Any] = list(fact.value) if isinstance(fact.value, list | tuple) else []
    if isinstance(fact.value, Mapping):
        entries = [
            {**rest, "name": name} if isinstance(rest, Mapping) else {"name": name, "type": rest}
            for name, rest in fact.value.items()
        ]
    for entry in entries:
        keys = entry if isinstance(entry, Mapping) else {"name": entry}
        if name := _as_text(keys.get("name")):
            prompt = _as_text(keys.get("prompt") or keys.get("description"))
            yield ScriptVariable(name, _as_text(keys.get("type")), prompt, fact.source)


def _headed_steps(command: Command, text: Text) -> list[ScriptStep]:
    lines = text.content.split("\n")
    steps = [
        ScriptStep(
            f"Step {step.label}" if step.label[:1].isdigit() else step.label,
            "" if step.title == step.label else step.title,
            text.source_at(step.first),
            _variables_in("\n".join(lines[step.first - 1 : step.last])),
        )
        for step in steps_in(parse(text.content))
    ]
    forks = _forks(command, steps)
    return [
        step._replace(branches=_with_fallback(forks.get(at, []), at, len(steps)))
        for at, step in enumerate(steps)
    ]


def _variables_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_BRACED.findall(text)))


def _forks(command: Command, steps: list[ScriptStep]) -> dict[int, list[Transition]]:
    """A condition applies after the last step that uses its variable, ahead of its targets."""
    fact = command.fields.get("conditions")
    conditions = fact.value if fact and isinstance(fact.value, Mapping) else {}
    positions = {_key(step.title): at for at, step in enumerate(steps) if step.title}
    positions |= {_key(step.name): at for at, step in enumerate(steps)}
    users: dict[str, list[int]] = {}
    for at, step in enumerate(steps):
        for name in step.uses:
            users.setdefault(name, []).append(at)
    forks: dict[int, list[Transition]] = {}
    for name, by_value in conditions.items():
        if not isinstance(by_value, Mapping):
            continue
        branches = [
            Transition(
                f"{name} is {value}", positions.get(_key(_as_text(target))), _as_text(target)
            )
            for value, target in by_value.items()
        ]
        first = min((each.to for each in branches if each.to is not None), default=len(steps))
        using = users.get(name, [])
        earlier = bisect_left(using, first)
        fork = using[earlier - 1] if earlier else max(first - 1, 0)
        forks.setdefault(fork, []).extend(branches)
    return forks


def _with_fallback(branches: list[Transition], at: int, count: int) -> tuple[Transition, ...]:
    """Any other value goes on to the next step, which needs no second arrow."""
    goes_on = any(branch.to == at + 1 for branch in branches)
    return (*branches, *(() if goes_on else _onward(at, count)))


def _key(name: str) -> str:
    """The same for `3`, `step3`, `step_3` and `Step 3`."""
    number = _NUMBER.search(name.lower())
    return number[0] if number and len(name) - len(number[0]) <= len("phase ") else name.casefold()


def _separated_steps(text: Text) -> tuple[list[ScriptVariable], list[ScriptStep]]:
    """The variables that steps take from the model's answers, and the steps."""
    parts = _parts(text.content)
    configs = [_config(text, part) for part in parts]
    names = [_as_text(config.value_of("step")) for config, _ in configs]
    positions = {name: at for at, name in enumerate(names) if name}
    variables, steps = [], []
    for at, (part, (config, problem)) in enumerate(zip(parts, configs, strict=True)):
        parsed = config.members_of("parse")
        variables += [
            ScriptVariable(k, _as_text(node.value), "", text.source_at(node.source.line))
            for k, node in parsed.items()
        ]
        prose = "\n".join(part.prose)
        step = ScriptStep(
            names[at] or f"Step {at + 1}",
            _title(prose),
            text.source_at(part.first),
            tuple(dict.fromkeys((*_DOLLAR.findall(prose), *_variables_in(prose)))),
            tuple(parsed),
            tuple(script.info.partition("{")[0] or "script" for script in part.scripts),
            _branches(config, positions, _onward(at, len(parts))),
            problem,
        )
        steps.append(step)
    return variables, steps


def _parts(content: str) -> list[_Chunk]:
    lines = content.split("\n")
    fences = {block.first: block for block in parse(content).of_kind("code")}
    parts: list[_Chunk] = []
    is_open, code_end = False, 0
    for number, line in enumerate(lines, 1):
        if number <= code_end:
            continue
        if line.rstrip() == "---":
            is_open = False
            continue
        if not is_open and line.strip():
            parts.append(_Chunk(number, [], [], []))
            is_open = True
        if number in fences and line.lstrip().startswith(("```", "~~~")):
            block = fences[number]
            code_end = block.last
            if option := _OPTION.search(line):
                (parts[-1].configs if option[1] == "config" else parts[-1].scripts).append(block)
        elif is_open:
            parts[-1].prose.append(line)
    return parts


def _config(text: Text, part: _Chunk) -> tuple[Node, str]:
    """A step's settings, and why they cannot be read, if so."""
    empty = Node({}, text.source_at(part.first))
    if not part.configs:
        return empty, ""
    block = part.configs[0]
    # The empty lines make each node's line the one that it has in the text.
    code = Excerpt(empty.source.path, "\n" * block.first + block.text)
    try:
        return read_like_opencode(code) or empty, ""
    except YamlError as error:
        return empty, f"Its config is not valid YAML: {error.problem}."


def _branches(
    config: Node, positions: dict[str, int], otherwise: tuple[Transition, ...]
) -> tuple[Transition, ...]:
    if config.value_of("stop") is True:
        return ()
    targets = {when: _as_text(node.value) for when, node in config.members_of("next").items()}
    if always := _as_text(config.value_of("next")):
        targets[_FALLBACK] = always
    branches = tuple(
        Transition("" if when == _FALLBACK else when, positions.get(target), target)
        for when, target in targets.items()
    )
    return branches if _FALLBACK in targets else branches + otherwise


def _title(prose: str) -> str:
    """The first sentence, passing over a line that only hands on the command's arguments."""
    for element in parse(prose).elements:
        if element.text and "$ARGUMENTS" not in element.text:
            start, end = next(element.sentences())
            return " ".join(element.text[start:end].split()).rstrip(".:")
    return ""


def _onward(at: int, count: int) -> tuple[Transition, ...]:
    """The way to the next step, if there is one."""
    return (Transition("", at + 1),) if at + 1 < count else ()


def _as_text(value: object) -> str:
    """A YAML scalar as it would be typed; "" for anything else."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else ""
