"""Settings, waivers, grouping and order."""

import runpy

import pytest
from mkdocs_harness.checks.report import findings_of, report
from mkdocs_harness.checks.table import CHECKS
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.model import Key
from mkdocs_harness.project import analyse
from mkdocs_harness.settings import Settings
from support import EXAMPLE, REPOSITORY

UNDESCRIBED = {
    f".opencode/skills/{name}/SKILL.md": f"---\nname: {name}\n---\nA fact.\n" for name in ("a", "b")
}
BAD_MODEL = {"opencode.json": {"model": "sonnet"}}


def settings(text):
    return {"mkdocs-harness.yml": text}


def waiver(scope):
    return settings(f"waivers:\n  - {{check: skill-undescribed, reason: Old., {scope}}}\n")


def summary(groups):
    return [(g.check.id, g.severity, [m.finding.subject for m in g.members]) for g in groups]


def test_errors_lead_and_one_cause_is_one_group(analysed):
    assert summary(report(analysed(UNDESCRIBED | BAD_MODEL)).groups) == [
        ("unusable-model", "error", ["model: sonnet"]),
        ("skill-undescribed", "warning", ["skill/a", "skill/b"]),
    ]


def test_a_check_can_be_turned_off_or_given_another_severity(analysed):
    chosen = settings("checks: {unusable-model: off, skill-undescribed: error}")
    found = report(analysed(UNDESCRIBED | BAD_MODEL | chosen))
    assert summary(found.groups) == [("skill-undescribed", "error", ["skill/a", "skill/b"])]


@pytest.mark.parametrize("scope", ["name: a", "path: .opencode/skills/a/", "path: '**/a/*.md'"])
def test_a_waiver_covers_its_subject_alone(analysed, scope):
    found = report(analysed(UNDESCRIBED | waiver(scope)))
    assert summary(found.groups) == [("skill-undescribed", "warning", ["skill/b"])]
    assert summary(found.waived) == [("skill-undescribed", "warning", ["skill/a"])]
    assert found.waived[0].waiver.reason == "Old."


def test_a_waiver_that_matches_nothing_is_reported(analysed):
    found = report(analysed(UNDESCRIBED | waiver("name: a, path: .opencode/skills/b")))
    assert [group.check.id for group in found.groups] == ["skill-undescribed", "unused-waiver"]
    assert found.groups[1].finding.evidence[0].source == ("mkdocs-harness.yml", 2)


def test_an_excluded_file_has_no_finding(analysed):
    found = report(analysed(UNDESCRIBED | settings("exclude: .opencode/skills/a")))
    assert summary(found.groups) == [("skill-undescribed", "warning", ["skill/b"])]


@pytest.mark.parametrize(
    "text", ["checks:\n  idle-keys: off", "waivers:\n  - {check: idle-keys, reason: x}"]
)
def test_an_unknown_check_is_an_error_with_a_suggestion(analysed, text):
    with pytest.raises(HarnessError, match=r"mkdocs-harness.yml:2: .*Did you mean `idle-key`"):
        report(analysed(BAD_MODEL | settings(text)))


def test_another_sides_settings_can_judge(analysed):
    analysis = analysed(BAD_MODEL | settings("checks: {unusable-model: off}"))
    assert report(analysis).findings == ()
    assert [one.check.id for one in report(analysis, Settings()).findings] == ["unusable-model"]


def test_identity_survives_moved_lines(analysed):
    text = '{"permission": {"bash": {"rm *": "deny", "*": "allow"}}, "model": "x", "rules": []}'
    before, after = (report(analysed({"opencode.json": pad + text})) for pad in ("", "// a\n\n"))
    assert len(before.findings) == 3
    assert [one.identity for one in before.findings] == [one.identity for one in after.findings]
    assert [one.fingerprint for one in before.groups] == [one.fingerprint for one in after.groups]


def test_a_block_has_its_own_share_of_a_cause(analysed):
    own = findings_of(analysed(UNDESCRIBED), Key("skill", "b"))
    assert summary(own) == [("skill-undescribed", "warning", ["skill/b"])]


def test_the_example_has_no_error_or_warning():
    assert summary(report(analyse(WorkingTree(EXAMPLE))).first_to_fix()) == []


def test_ids_are_unique_and_each_classic_has_a_check():
    assert len({check.id for check in CHECKS}) == len(CHECKS)
    assert sorted(check.classic for check in CHECKS if check.classic) == list(range(1, 10))


def test_the_manual_lists_the_checks_as_they_are():
    tool = runpy.run_path(str(REPOSITORY / "tools/write_checks_page.py"))
    assert tool["PAGE"].read_text("utf-8") == tool["page"](), "run tools/write_checks_page.py"
