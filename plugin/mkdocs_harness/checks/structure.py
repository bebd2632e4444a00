"""Classic anti-patterns six to eight: agents, models and routes that are all alike."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.commands import model_of, runner
from mkdocs_harness.analysis.models import model_uses, second_opinion
from mkdocs_harness.analysis.names.pointers import named_skills
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.analysis.security.abilities import visible_agents
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.analysis.skills import skill_kind
from mkdocs_harness.checks.finding import Evidence, Finding, check, joined
from mkdocs_harness.checks.loading import lost_frontmatter
from mkdocs_harness.checks.wording import quoted
from mkdocs_harness.model import Agent, Block, Skill
from mkdocs_harness.text.words import count, uncapitalised

_SHOWN = 5
_FEWEST_AGENTS = 3
_RESULT = (
    "The model must guess from a description when to load one, and a skill's own slash command "
    "runs on whichever agent is selected."
)
_FIX = "Add a command that loads the skill, and set its `agent`."
_SETTINGS = {
    "no-restricted-agent": re.compile(r"^\W*(?:permissions?|tools)\W*:", re.MULTILINE),
    "no-model-tiering": re.compile(r"^\W*model\W*:", re.MULTILINE),
}


def is_held_back(analysis: Analysis, check_id: str) -> bool:
    """Whether what a check asks for may stand in lost frontmatter, which is the thing to mend."""
    if check_id not in _SETTINGS:
        return False
    lost = (analysis.harness.agents.get(name) for name in lost_frontmatter(analysis))
    texts = (agent.text.content for agent in lost if agent and agent.text)
    # UTF-16, read as UTF-8, has a NUL after each letter.
    plain = (text.replace("\0", "").replace("\r", "\n") for text in texts)
    return any(map(_SETTINGS[check_id].search, plain))


@check(
    id="no-restricted-agent",
    title="No agent is restricted",
    topic="structure",
    severity="note",
    about="Two or more agents, none with a limit of its own, and all with open edit and shell. A "
    "permission is the only thing that holds an agent to its role.",
    classic=6,
)
def no_restricted_agent(analysis: Analysis) -> Iterator[Finding]:
    agents = [agent for agent in visible_agents(analysis) if not agent.builtin]
    if len(agents) < 2 or any(_is_restricted(analysis, agent) for agent in agents):
        return
    if is_held_back(analysis, "no-restricted-agent"):
        return
    reviewers = [agent for agent in second_opinion(analysis).reviewers if not agent.builtin]
    shown = (reviewers or agents)[:_SHOWN]
    names = quoted((agent.name for agent in shown), _SHOWN)
    start = f", starting with {names}" if reviewers else ""
    yield Finding(
        subject="agents",
        message=f"None of the {count(len(agents), 'agent')} is restricted: each may edit files "
        "and run shell commands, so only its prompt keeps it to its role.",
        fix=f"Deny `edit` and `{analysis.harness.toolset.shell}` to the agents that only read"
        f"{start}.",
        evidence=tuple(
            Evidence(agent.source, f"`{agent.name}`") for agent in shown if agent.source
        ),
    )


def _is_restricted(analysis: Analysis, agent: Agent) -> bool:
    limits = (rule for rule in agent.permissions if rule.action != "allow")
    has_own_limit = any(rule.origin == "agent" for rule in limits)
    return has_own_limit or tier(analysis, agent)[:2] != ("open", "open")


@check(
    id="no-model-tiering",
    title="No model tiering",
    topic="structure",
    severity="note",
    about="Three or more agents that all run on one model. Routine work is cheaper on a small "
    "model, and a review is worth more from a model that did not write the code.",
    classic=7,
)
def no_model_tiering(analysis: Analysis) -> Iterator[Finding]:
    # OpenCode's own agents count only where the team gave them a model.
    in_use = [
        (use.model, agents)
        for use in model_uses(analysis)
        for agents in [[*use.agents, *(each for each in use.inheriting if not each.builtin)]]
        if agents or use.commands
    ]
    if len(in_use) != 1 or is_held_back(analysis, "no-model-tiering"):
        return
    model, agents = in_use[0]
    if len(agents) < _FEWEST_AGENTS:
        return
    setting = model_of(analysis, agents[0])[0]
    source = (setting and setting.source) or agents[0].source
    which = f"`{model}`" if model else "whichever model each person has selected"
    yield Finding(
        subject="models",
        message=f"All {count(len(agents), 'agent')} run on {which}, so a search or a test "
        "run costs as much for each token as design and review do.",
        fix="Set `model` on each agent: a small one for routine work, and a strong one "
        "for judgement.",
        evidence=(Evidence(source),) if source else (),
    )


def _sum_up_skill_without_command(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted(finding.subject for finding in findings)
    return joined(findings)._replace(
        message=f"No command leads to {count(len(findings), 'workflow skill')}: {names}. {_RESULT}",
        fix=f"For each one that people start themselves: {uncapitalised(_FIX)}",
    )


@check(
    id="skill-without-command",
    title="A workflow skill that no command leads to",
    topic="structure",
    severity="note",
    about="A skill made of steps that no command names, directly or through its agent or another "
    "skill. A command fixes the agent and the model; without one, the model must guess the route. "
    "If the skill is really a reference, say so under `skills` in the settings file.",
    summarise=_sum_up_skill_without_command,
    classic=8,
)
def skill_without_command(analysis: Analysis) -> Iterator[Finding]:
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
