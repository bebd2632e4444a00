"""In which order the commands are used, and the files through which they hand work on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis.commands import Runner, runner
from mkdocs_harness.analysis.lifecycle import FileFlow, FileUse, Workflow, file_flows, workflows
from mkdocs_harness.analysis.literate import LiterateScript, literate, script_plugins
from mkdocs_harness.analysis.skills import skill_kind
from mkdocs_harness.model import Block, Command, Skill
from mkdocs_harness.outsiders.view import unless_withheld
from mkdocs_harness.site.diagrams.diagram import Diagram
from mkdocs_harness.site.diagrams.lifecycle import flow_diagrams, script_diagram, workflow_diagram
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.pages.blocks import Context


class ShownWorkflow(NamedTuple):
    facts: Workflow
    picture: Diagram | None
    rows: list[tuple[str, Command, Runner]]  # the name of a phase stands beside its first command


def pages(book: Handbook) -> Iterator[PagePlan]:
    path, context = "lifecycle/index.md", _overview(book)
    listed = any(context[part] for part in ("ordered", "flows", "scripts"))
    yield PagePlan(path, "Workflows", path, lambda: context, listed=listed)


def _overview(book: Handbook) -> Context:
    analysis = book.analysis
    flows = _flows(book)
    ordered = [one for workflow in workflows(analysis) if (one := _shown(book, workflow))]
    placed = {command for one in ordered for _, command, _ in one.rows}
    commands = book.own_commands
    others = [(one, runner(analysis, one)) for one in commands if one not in placed]
    agents = [agent for agent in book.agents if not agent.hidden]
    skills = [skill for skill in book.blocks_of("skill") if isinstance(skill, Skill)]
    return {
        "ordered": ordered,
        "others": sorted(others, key=lambda row: (row[1].is_current, row[1].name.casefold())),
        "flows": flows,
        "example": next(filter(None, map(_hand_over, flows)), None),
        "flow_pictures": flow_diagrams(book, flows),
        "scripts": [command for command in commands if _script(book, command)],
        "workflows": [s for s in skills if skill_kind(analysis, s).kind == "workflow"],
        "subagents": [agent for agent in agents if agent.mode.value != "primary"],
        "primaries": [agent for agent in agents if agent.mode.value != "subagent"],
    }


def _shown(book: Handbook, workflow: Workflow) -> ShownWorkflow | None:
    """Without hidden commands."""
    phases = tuple(
        phase._replace(commands=commands)
        for phase in workflow.phases
        if (commands := tuple(one for one in phase.commands if one in book.kinds))
    )
    rows = [
        ("" if at else phase.name, command, runner(book.analysis, command))
        for phase in phases
        for at, command in enumerate(phase.commands)
    ]
    workflow = workflow._replace(phases=phases)
    is_shown = phases and book.quotes(workflow.source)
    return ShownWorkflow(workflow, workflow_diagram(book, workflow), rows) if is_shown else None


def script_section(book: Handbook, command: Command) -> Context | None:
    """What `lifecycle/literate.md` expects; None for an ordinary command."""
    script = _script(book, command)
    if script is None:
        return None
    return {
        "variables": script.variables,
        "asks": any(variable.prompt for variable in script.variables),
        "steps": script.steps,
        "picture": script_diagram(script),
        "plugins": script_plugins(book.analysis),
    }


def _script(book: Handbook, command: Command) -> LiterateScript | None:
    return unless_withheld(literate, book.analysis, command)


def _flows(book: Handbook) -> list[FileFlow]:
    """Without hidden blocks. Those that join most commands come first."""

    def shown(uses: Sequence[FileUse]) -> tuple[FileUse, ...]:
        return tuple(
            one for one in uses if one.actor in book.kinds and book.quotes(one.link.source)
        )

    def commands(flow: FileFlow) -> int:
        return len(
            {one.actor for one in (*flow.writers, *flow.readers) if one.actor.kind == "command"}
        )

    flows = (
        FileFlow(f.path, shown(f.writers), shown(f.readers)) for f in file_flows(book.analysis)
    )
    return sorted((one for one in flows if one.writers and one.readers), key=commands, reverse=True)


def _hand_over(flow: FileFlow) -> tuple[Block, str, list[Block]] | None:
    """Its first writer, its path, and the others who read it."""
    writer = flow.writers[0].actor
    readers = [one.actor for one in flow.readers if one.actor is not writer]
    return (writer, flow.path, readers) if readers else None
