"""The form with `variables` and `conditions` in frontmatter, "Step N" headings and `{{name}}`."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any

from mkdocs_harness.analysis.literate.records import Branch, ScriptStep, Variable, as_text, onward
from mkdocs_harness.model import Command, Text
from mkdocs_harness.prose import parse

_VARIABLE = re.compile(r"\{\{ ?([^\W\d][\w-]*+) ?\}\}")
_NUMBER = re.compile(r"\d++[a-z]?\b")


def declared_variables(command: Command) -> Iterator[Variable]:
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
        if name := as_text(keys.get("name")):
            prompt = as_text(keys.get("prompt") or keys.get("description"))
            yield Variable(name, as_text(keys.get("type")), prompt, fact.source)


def headed_steps(command: Command, text: Text) -> list[ScriptStep]:
    lines = text.content.split("\n")
    steps = [
        ScriptStep(
            f"Step {step.label}" if step.label[:1].isdigit() else step.label,
            "" if step.title == step.label else step.title,
            text.source_at(step.first),
            variables_in("\n".join(lines[step.first - 1 : step.last])),
        )
        for step in parse(text.content).steps
    ]
    forks = _forks(command, steps)
    return [
        step._replace(branches=_with_fallback(forks.get(at, []), at, len(steps)))
        for at, step in enumerate(steps)
    ]


def variables_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_VARIABLE.findall(text)))


def _forks(command: Command, steps: list[ScriptStep]) -> dict[int, list[Branch]]:
    """A condition applies after the last step that uses its variable, ahead of its targets."""
    fact = command.fields.get("conditions")
    conditions = fact.value if fact and isinstance(fact.value, Mapping) else {}
    positions = {_key(step.title): at for at, step in enumerate(steps) if step.title}
    positions |= {_key(step.name): at for at, step in enumerate(steps)}
    users: dict[str, list[int]] = {}
    for at, step in enumerate(steps):
        for name in step.uses:
            users.setdefault(name, []).append(at)
    forks: dict[int, list[Branch]] = {}
    for name, by_value in conditions.items():
        if not isinstance(by_value, Mapping):
            continue
        branches = [
            Branch(f"{name} is {value}", positions.get(_key(as_text(target))), as_text(target))
            for value, target in by_value.items()
        ]
        first = min((each.to for each in branches if each.to is not None), default=len(steps))
        using = users.get(name, [])
        earlier = bisect_left(using, first)
        fork = using[earlier - 1] if earlier else max(first - 1, 0)
        forks.setdefault(fork, []).extend(branches)
    return forks


def _with_fallback(branches: list[Branch], at: int, count: int) -> tuple[Branch, ...]:
    """Any other value goes on to the next step, which needs no second arrow."""
    goes_on = any(branch.to == at + 1 for branch in branches)
    return (*branches, *(() if goes_on else onward(at, count)))


def _key(name: str) -> str:
    """The same for `3`, `step3`, `step_3` and `Step 3`."""
    number = _NUMBER.search(name.lower())
    return number[0] if number and len(name) - len(number[0]) <= len("phase ") else name.casefold()
