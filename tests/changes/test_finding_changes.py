"""New and fixed findings, and the ways in which a change might excuse itself."""

import pytest

SETTINGS = "mkdocs-harness.yml"
COMMAND = ".opencode/commands/go.md"
GOOD, BAD = ({COMMAND: f"---\nagent: {name}\n---\nGo."} for name in ("build", "biuld"))
POLICY = "policy:\n  - agents: [a]\n    tool: edit\n"
LOCKED = {"opencode.json": {"agent": {"a": {"permission": {"edit": "deny"}}}}}
OPEN = {"opencode.json": {"agent": {"a": {}}}}


def serious(findings):
    return [finding["id"] for finding in findings if finding["severity"] != "note"]


def test_new_and_fixed(diffed):
    assert serious(diffed(GOOD, BAD)["new_findings"]) == ["missing-target"]
    assert serious(diffed(BAD, GOOD)["fixed_findings"]) == ["missing-target"]


def test_a_finding_that_only_moves_is_neither(diffed):
    for after in (
        {COMMAND: BAD[COMMAND].replace("agent", "\n\nagent")},
        {COMMAND: None, ".opencode/commands/start.md": BAD[COMMAND]},
    ):
        found = diffed(BAD, after)
        assert found["new_findings"] == found["fixed_findings"] == []


@pytest.mark.parametrize(
    ("key", "settings"),
    [
        ("waivers", "waivers:\n  - check: missing-target\n    reason: Fine.\n"),
        ("checks", "checks:\n  missing-target: off\n"),
        ("checks", "checks:\n  missing-target: note\n"),
        ("exclude", "exclude: [.opencode/commands]\n"),
        ("external", "external:\n  agents: [biuld]\n"),
    ],
)
def test_a_change_cannot_excuse_itself(diffed, key, settings):
    found = diffed(GOOD, BAD | {SETTINGS: settings})
    assert serious(found["new_findings"]) == ["missing-target"]
    assert found["changes"][f"settings/{key}"]["effect"] == "added"


def test_waiving_is_not_fixing_and_dropping_a_spent_waiver_is_quiet(diffed):
    waiver = {SETTINGS: "waivers:\n  - check: missing-target\n    reason: Later.\n"}
    assert diffed(BAD, waiver)["fixed_findings"] == []
    assert serious(diffed(BAD | waiver, GOOD | {SETTINGS: None})["new_findings"]) == []


def test_the_policy_of_the_base_still_judges(diffed):
    found = diffed(LOCKED | {SETTINGS: POLICY}, OPEN | {SETTINGS: None})
    assert "policy" in serious(found["new_findings"])
    assert found["changes"]["settings/policy"]["effect"] == "removed"


def test_excluding_and_hiding_do_not_hide_a_widening(diffed):
    found = diffed(LOCKED, OPEN | {SETTINGS: "exclude: [opencode.json]\nhide: [agent/a]\n"})
    assert found["changes"]["agent/a"]["effect"] == "widened"


def test_a_newly_ignored_file_is_unproven_and_a_personal_one_is_no_change(diffed):
    agent = {".opencode/agents/mine.md": "Mine."}
    ignore = {".gitignore": "mine.md\n"}
    found = diffed(GOOD, agent | ignore)
    assert found["changes"]["file/.opencode/agents/mine.md"]["effect"] == "unproven"
    assert diffed(GOOD | ignore, agent)["changes"] == {}


def test_broken_settings_can_be_mended(diffed):
    found = diffed(LOCKED | {SETTINGS: "polcy: []\n"}, {SETTINGS: POLICY})
    assert found["changes"]["settings/policy"]["effect"] == "added"


@pytest.mark.parametrize(("bar", "status"), [("error", 1), ("warning", 1), ("widened", 0)])
def test_fail_on_counts_only_what_is_new(compared, bar, status):
    assert compared(GOOD, BAD, "--fail-on", bar).exit_code == status
    assert compared(BAD, {"AGENTS.md": "Hi."}, "--fail-on", bar).exit_code == 0


def test_only_new_findings_are_annotated(compared):
    other = ".opencode/commands/other.md"
    result = compared(BAD, {other: "---\nagent: nobody\n---\nRun."}, "--format", "github")
    (line,) = result.stdout.splitlines()
    assert line.startswith(f"::error file={other},line=2")
