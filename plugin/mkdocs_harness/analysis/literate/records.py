"""A guided script, whichever way it is written."""

from __future__ import annotations

from typing import NamedTuple

from mkdocs_harness.model import Source


class Variable(NamedTuple):
    name: str
    type: str
    prompt: str  # what the user is asked
    source: Source
    declared: bool = True  # False: a step uses it, and nothing is seen to set it


class Branch(NamedTuple):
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
    branches: tuple[Branch, ...] = ()  # none: the command ends here
    problem: str = ""  # a sentence, when its config cannot be read


class Script(NamedTuple):
    variables: tuple[Variable, ...]
    steps: tuple[ScriptStep, ...]


def onward(at: int, count: int) -> tuple[Branch, ...]:
    """The way to the next step, if there is one."""
    return (Branch("", at + 1),) if at + 1 < count else ()


def as_text(value: object) -> str:
    """A YAML scalar as it would be typed; "" for anything else."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else ""
