"""Skills that the model is never told of."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.finding import Check, Evidence, Finding
from mkdocs_harness.checks.shared.grouping import likewise


def find(analysis: Analysis) -> Iterator[Finding]:
    for skill in analysis.harness.skills.values():
        if skill.source and not skill.description.strip():
            yield Finding(
                subject=f"skill/{skill.name}",
                message=f"The skill `{skill.name}` has no `description`, so the model is not told "
                "of it and never loads it by itself.",
                fix="Add a `description` that says what it does and when to use it.",
                evidence=(Evidence(skill.source),),
                blocks=(skill.key,),
                cause="description",
            )


CHECK = Check(
    id="skill-undescribed",
    title="A skill has no description",
    topic="names",
    severity="warning",
    about="The model chooses skills by their descriptions. OpenCode loads a skill without one, and "
    "leaves it out of the list that the model sees.",
    find=find,
    summarise=likewise,
)
