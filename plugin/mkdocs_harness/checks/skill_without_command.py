"""A workflow skill that no command leads to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.names.links import named_skills
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.analysis.skills import skill_kind
from mkdocs_harness.checks.finding import Check, Evidence, Finding, Paste, joined
from mkdocs_harness.checks.shared.setting_lines import setting_lines
from mkdocs_harness.checks.shared.wording import quoted
from mkdocs_harness.model import Block, Skill
from mkdocs_harness.text.words import count

_RESULT = (
    "The model must guess from a description when to load one, and a skill's own slash command "
    "runs on whichever agent is selected."
)
_FIX = "Add a command that loads the skill, and set its `agent`."


def find(analysis: Analysis) -> Iterator[Finding]:
    led_to = _led_to(analysis)
    for skill in blocks(analysis).values():
        if not isinstance(skill, Skill) or skill in led_to or not skill.source:
            continue
        nature = skill_kind(analysis, skill)
        if nature.kind == "workflow" and skill.name not in analysis.harness.commands:
            yield Finding(
                subject=skill.name,
                message=f"No command leads to the workflow skill `{skill.name}`. {_RESULT}",
                fix=_FIX,
                evidence=(Evidence(skill.source, f"`{skill.name}`: {nature.reason}"),),
                blocks=(skill.key,),
                paste=_command_for(analysis, skill),
                cause="no command",
            )


def _led_to(analysis: Analysis) -> set[Block]:
    """The skills named by a command, by the agent that it names, or by such a skill."""
    waiting: list[Block] = []
    for command in analysis.harness.commands.values():
        run = runner(analysis, command)
        waiting += [command, run.agent] if run.agent and not run.is_current else [command]
    found: set[Block] = set()
    while waiting:
        if (block := waiting.pop()) not in found:
            found.add(block)
            waiting += named_skills(analysis, block)
    return found


def _command_for(analysis: Analysis, skill: Skill) -> Paste:
    default = analysis.harness.default_agent
    # Steps change things, which the default agent is often chosen not to do.
    agent = default.value if default and "build" not in analysis.harness.agents else "build"
    path = f"{analysis.harness.folder}commands/{skill.name}.md"
    head = setting_lines(path, {"agent": agent}).text
    text = f"---\n{head}\n---\nLoad the `{skill.name}` skill and follow it.\n\n$ARGUMENTS"
    return Paste(path, text, "markdown")


def summarise(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted(finding.subject for finding in findings)
    return joined(findings)._replace(
        message=f"No command leads to {count(len(findings), 'workflow skill')}: {names}. {_RESULT}",
        fix=f"For each one that people start themselves: {_FIX[0].lower()}{_FIX[1:]}",
    )


CHECK = Check(
    id="skill-without-command",
    title="A workflow skill that no command leads to",
    topic="structure",
    severity="note",
    about="A skill made of steps that no command names, directly or through its agent or another "
    "skill. A command fixes the agent and the model; without one, the model must guess the route. "
    "If the skill is really a reference, say so under `skills` in the settings file.",
    find=find,
    summarise=summarise,
    classic=8,
)
