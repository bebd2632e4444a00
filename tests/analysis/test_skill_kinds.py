import pytest
from mkdocs_harness.analysis.skills import skill_kind, triggers

STEPS = "## Step 1: Look\nx\n## Step 2: Act\ny\n"


def with_skill(analysed, description, body, settings=""):
    text = f"---\nname: s\ndescription: >\n  {description}\n---\n{body}"
    analysis = analysed({".opencode/skills/s/SKILL.md": text, "mkdocs-harness.yml": settings})
    return analysis, analysis.harness.skills["s"]


@pytest.mark.parametrize(
    ("description", "body", "kind"),
    [
        ("Investigates a failed build.", STEPS, "workflow"),
        ("Step-by-step guide to upgrades.", STEPS, "workflow"),
        ("Failed builds.", STEPS, "workflow"),
        ("Prepares a release.", "1. Tag\n2. Build\n3. Publish", "workflow"),
        ("Conventions for SQL.", STEPS, "reference"),
        ("Failed builds.", STEPS + "## Facts\n" + "fact\n" * 40, "reference"),
        ("Caching.", "## 1. Keys\n## 2. Expiry", "reference"),
        ("Old keys.", "<Steps>\n\n### 1. Backup\nx\n### 2. Swap\ny\n\n</Steps>", "workflow"),
        ("Old keys.", "## Procedure\n### 1. Backup\nx\n### 2. Swap\ny", "workflow"),
        ("Creates tables.", "Facts.", "reference"),
    ],
)
def test_the_kind_is_inferred(analysed, description, body, kind):
    assert skill_kind(*with_skill(analysed, description, body))[:2] == (kind, True)


def test_the_settings_win(analysed):
    found = skill_kind(*with_skill(analysed, "Facts.", "", "skills: {s: workflow}"))
    assert found[:2] == ("workflow", False)


def test_triggers(analysed):
    description = (
        'Ships. Use when the user says "ship it" or "cut a release". Use when a tag is due. '
        'Do not use for "rollback".'
    )
    body = (
        "## When to use\nUse it when:\n- CI is green\n- 'Ship it'\n\nNot for:\n- docs\n# Notes\n- a"
    )
    _, skill = with_skill(analysed, description, body)
    assert triggers(skill) == ["ship it", "cut a release", "when a tag is due", "CI is green"]
