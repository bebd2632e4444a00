"""The report, findings on a block's page, and new ones under `serve`."""

import logging

from mkdocs_harness.site.reading import log_new_findings, read_handbook
from support import write_files

AGENT = {".opencode/agents/dev.md": "---\nmodel: sonnet\ntools: {edit: false}\n---\nWork.\n"}
SKILL = {".opencode/skills/a/SKILL.md": "---\nname: a\n---\nA fact.\n"}


def test_the_report_opens_with_what_to_fix_and_keeps_waived_findings(site):
    waiver = "waivers: [{check: skill-undescribed, reason: Kept for people.}]"
    built = site(AGENT | SKILL | {"mkdocs-harness.yml": waiver})
    text = built["report"].text
    assert "Fix these first error A model cannot be used" in text
    assert "5. A giant skill not found" in text
    assert "Waived: Kept for people." in text
    assert "The model sonnet cannot be used" in built.block("agent", "dev").text
    assert "sonnet" not in built.block("skill", "a").text
    assert built.dead_links() == []


def test_outsiders_see_no_finding(site):
    assert site(AGENT, "--public").holding("has no slash") == []


def test_what_is_tied_to_a_version_is_listed(site):
    hook = 'export const P = async () => ({ "experimental.text.complete": async () => {} })'
    built = site(
        AGENT
        | {".opencode/plugins/p.ts": hook, "mkdocs-harness.yml": "opencode_version: 1.20.0"}
        | {"opencode.json": {"plugin": ["fixed@1.2.3", "@scope/loose"]}}
    )
    upgrading = built["report"].text.rpartition("Upgrading OpenCode")[2]
    assert "The experimental hook experimental.text.complete" in upgrading
    assert "The pinned plugin fixed@1.2.3" in upgrading
    assert "The unpinned plugin @scope/loose" in upgrading
    assert "The legacy key tools" in upgrading
    assert "The team runs OpenCode 1.20.0" in built["index.html"].text


def test_one_check_cannot_fill_the_page(site):
    files = {f".opencode/commands/c{n}.md": f"---\nagent: gone{n}\n---\nGo." for n in range(30)}
    page = site(files)["report"]
    assert page.html.count('data-facet="error"') == 25
    assert "5 more findings did not fit" in page.text


def test_a_new_finding_is_one_line_when_the_harness_is_read_again(project, caplog):
    root = project(SKILL)
    with caplog.at_level(logging.INFO):
        first = read_handbook(root)
        write_files(root, AGENT)
        second = read_handbook(root, previous=first)
        log_new_findings(first.analysis, second.analysis)
        log_new_findings(second.analysis, read_handbook(root, previous=second).analysis)
    (record,) = caplog.records
    assert record.levelno == logging.INFO
    assert record.message.startswith(
        "harness: error: .opencode/agents/dev.md:2: The model `sonnet`"
    )


def test_so_is_a_finding_that_has_gone(project, caplog):
    root = project(SKILL | AGENT)
    first = read_handbook(root)
    (root / ".opencode/agents/dev.md").unlink()
    with caplog.at_level(logging.INFO):
        log_new_findings(first.analysis, read_handbook(root, previous=first).analysis)
    assert caplog.messages == ["harness: fixed 1 finding."]
