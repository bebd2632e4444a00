"""One model for every job."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.commands import model_of
from mkdocs_harness.analysis.models import model_uses
from mkdocs_harness.checks.finding import Check, Evidence, Finding
from mkdocs_harness.checks.shared.restricting import lost_frontmatter
from mkdocs_harness.text.words import count

_FEWEST_AGENTS = 3


def find(analysis: Analysis) -> Iterator[Finding]:
    # OpenCode's own agents count only where the team gave them a model.
    in_use = [
        (use.model, agents)
        for use in model_uses(analysis)
        for agents in [[*use.agents, *(each for each in use.inheriting if not each.builtin)]]
        if agents or use.commands
    ]
    if len(in_use) != 1 or lost_frontmatter(analysis):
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


CHECK = Check(
    id="no-model-tiering",
    title="No model tiering",
    topic="structure",
    severity="note",
    about="Three or more agents that all run on one model. Routine work is cheaper on a small "
    "model, and a review is worth more from a model that did not write the code.",
    find=find,
    classic=7,
)
