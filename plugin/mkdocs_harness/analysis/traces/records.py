"""What a text asks for, where that breaks, and the trace that strings both together.

A text has `Need`s. Checked against a `Performer`, each is a `Deed`, with a `Break` if it fails.
A `Stage` holds the deeds of one step, and a `Trace` the stages of one request.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

from mkdocs_harness.analysis.commands import Runner
from mkdocs_harness.model import Agent, Block, Call, Document, Permission, Plugin, Source


class Need(NamedTuple):
    """Something that a text asks its performer to do. An input of `*` leaves the object open."""

    call: Call
    line: int  # within the block's text
    source: Source
    sentence: str
    firm: bool  # a plain order, not an option or a passing mention
    conditional: bool = False  # under an "if" or a "when"
    target: Block | None = None  # the skill, agent, document or tool; None also when it is missing
    follow: bool = False  # the target's own steps are to be carried out
    parallel: bool = False
    by: Agent | None = None  # the text wants this delegate to do it


class Performer(NamedTuple):
    agent: Agent
    depth: int = 0  # 0 in the main session, 1 in a subtask


BreakKind = Literal[
    "missing-agent",
    "missing-skill",
    "cannot-delegate",  # it has no `task` tool here, whoever it asks for
    "delegation-denied",
    "skill-denied",
    "shell-denied",
    "edit-denied",
    "read-denied",
    "tool-withheld",
    "asks",  # the flow waits for a person, and goes on if they agree
]


class Break(NamedTuple):
    """A need that its performer cannot meet, or must ask about."""

    kind: BreakKind
    entry: Block  # the command that leads here, or the agent whose own prompt does
    performer: Agent | None  # None: the request names a missing agent, so nobody performs it
    block: Block  # whose text asks for it
    source: Source
    call: Call
    cause: str  # a sentence that quotes no prompt
    rule: Permission | None = None  # None: no rule decides it
    certain: bool = False  # a plain order, to an agent that is sure to get it, and it fails
    sentence: str = ""  # of the prompt

    @property
    def stops(self) -> bool:
        return self.kind != "asks"

    @property
    def wait(self) -> tuple[Agent | None, Permission | Call]:
        """The same for all calls that one rule makes one agent ask about."""
        return self.performer, self.rule or self.call


class Deed(NamedTuple):
    """A need, as one performer meets it."""

    need: Need
    broken: Break | None = None

    @property
    def stops(self) -> bool:
        return self.broken is not None and self.broken.stops


class Branch(NamedTuple):
    condition: str
    outcome: str
    deeds: tuple[Deed, ...] = ()


class Stage(NamedTuple):
    """One step. Without a title, it holds what a text asks for outside its steps."""

    block: Block
    source: Source
    label: str = ""  # "Step 1", "3"
    title: str = ""
    deeds: tuple[Deed, ...] = ()  # those that are in no branch
    branches: tuple[Branch, ...] = ()
    loop: str = ""  # "for each file", "until the tests pass"
    standing: bool = False  # it comes with the agent's own prompt, whatever the request

    @property
    def heading(self) -> str:
        if not self.label or self.label == self.title:
            return self.title
        return f"{self.label}{'.' if self.label[0].isdigit() else ':'} {self.title}"

    @property
    def all_deeds(self) -> tuple[Deed, ...]:
        if not self.branches:
            return self.deeds
        return (*self.deeds, *(deed for branch in self.branches for deed in branch.deeds))


# As the request begins, round each tool call, or once it is answered.
Moment = Literal["start", "call", "end", "unknown"]


class Firing(NamedTuple):
    """A plugin that runs during a trace."""

    plugin: Plugin
    moment: Moment
    hooks: tuple[str, ...] = ()  # the hooks and events that make it run then
    source: Source | None = None
    can_block: bool = False


class Policy(NamedTuple):
    """A section in which an orchestrator is told how to manage its delegates."""

    title: str
    position: int  # among the headings of the block's text
    block: Block
    source: Source


class Trace(NamedTuple):
    entry: Block  # the command, the agent that gets the message, or the text that has the route
    request: str  # what the person types
    runner: Runner
    router: Agent | None = None  # on a conversational route: the agent that reads the request
    route_source: Source | None = None
    instructions: tuple[Document, ...] = ()
    stages: tuple[Stage, ...] = ()
    left_out: int = 0  # steps past the limit
    templates: tuple[Document, ...] = ()  # beside a loaded skill, and not named by its text
    firings: tuple[Firing, ...] = ()
    policies: tuple[Policy, ...] = ()
    breaks: tuple[Break, ...] = ()
    better_agent: Agent | None = None  # for a command that names none, and breaks on the default

    @property
    def steps(self) -> int:
        return sum(bool(stage.title) for stage in self.stages) + self.left_out

    @property
    def loads_a_rule(self) -> bool:
        return any(document.kind == "rule" for document in self.instructions)

    @property
    def step_texts(self) -> list[Block]:
        return list(dict.fromkeys(stage.block for stage in self.stages if stage.title))

    @property
    def deeds(self) -> list[Deed]:
        return [deed for stage in self.stages for deed in stage.all_deeds]
