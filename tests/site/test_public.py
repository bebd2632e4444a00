"""What a team keeps back, by `audience: public`, `hide` or `exclude`, is nowhere in the output."""

import re

import pytest
from built_site import Site
from mkdocs_harness.checks.report import report
from mkdocs_harness.site.sections import SECTIONS

# Each word of a prompt that a page might quote starts with "zq", and then says whose it is.
FILES = {
    "opencode.jsonc": """{
  "default_agent": "lead",
  "instructions": [".opencode/rules/routing.md"],
  "permission": {
    "bash": {
      "*": "allow",
      "git push *": "deny" // zqcomment: the hook is easy to skip
    }
  },
  "agent": {"inline": {"prompt": "zqinlineprompt"}},
  "command": {"quick": {"template": "zqquicktemplate $ARGUMENTS"}}
}""",
    "AGENTS.md": """# zqagentstitle
zqagentsfirst line. You MUST NEVER run `git push` zqagentsnever.
See `docs/style.md` zqagentspointer.
""",
    "docs/style.md": "# zqstyle",
    ".opencode/rules/routing.md": """# zqroutingtitle
| When the user asks for | Delegate to |
|---|---|
| zqroutingrequest, "zqroutingphrase please" | `auditor` |
| zqroutingother | `builder` |
| zqroutinglost | @zqroutingghost |
""",
    ".opencode/rules/unloaded.md": "# zqunloadedtitle\nAlways use @builder zqunloadedask.",
    ".opencode/reference/facts.md": "# zqfactstitle\nzqfactstext",
    ".opencode/agents/lead.md": """---
description: Leads the work
mode: primary
permission: {edit: deny}
---
zqleadintro. You are read-only zqleadpromise.

## Step 1: zqleadplan
If zqleadcondition, delegate to `auditor` zqleadsentence.
## Step 2: zqleadbuild
For each zqleadloop, delegate to `builder` and load the `audit` skill.
## Step 3: zqleadfinish
Edit `zqleadfile.md`, then run `zqleadprogram --now`.
Read `.opencode/reference/facts.md` zqleadread.
Delegate to the `zqleadghost` agent. Then run `/ship` zqleadnext.

## Retries zqleadpolicy
Retry at most 3 times zqleadretries.
""",
    ".opencode/agents/auditor.md": """---
description: Audits the code
mode: subagent
permission: {edit: deny, bash: {"*": deny, "git diff*": allow}}
---
zqauditorintro. Never edit files zqauditornever.

## Step 1: zqauditorlook
Run `zqauditorprogram`.
## Step 2: zqauditorreport
When zqauditorwhen, delegate to `builder`.
""",
    ".opencode/agents/builder.md": "---\nmode: subagent\n---\nzqbuilderintro has no description.",
    ".opencode/commands/check.md": """---
description: Checks the work
agent: auditor
---
zqcheckintro $ARGUMENTS !`zqcheckshell` @docs/style.md
Load the `audit` skill zqchecksentence. Write `report.md`. Next, run `/ship` zqchecknext.
""",
    ".opencode/commands/ship.md": """---
agent: lead
---
Usage: `/ship <zqshipargument>`

Read `report.md` zqshipreads. Run `/check` first zqshipfirst.
""",
    ".opencode/skills/audit/SKILL.md": """---
name: audit
description: Audits a change
---
# zqaudittitle
Use when asked to "zqauditphrase this".

## Step 1: zqauditgather
Run `zqauditprogram`. See `notes.md` zqauditpointer.
## Step 2: zqauditjudge
Delegate to `builder` zqauditsentence.
""",
    ".opencode/skills/audit/notes.md": "# zqnotestitle\nzqnotestext",
    ".opencode/plugins/guard.js": """export const Guard = async () => ({
  "tool.execute.before": async (input) => {
    if (input.tool === "bash") throw new Error("zqguardmessage") // zqguardcomment
  },
})""",
    "mkdocs-harness.yml": "policy: [{agents: [lead], act: force-push, reason: zqpolicyreason}]",
}


@pytest.fixture
def published(site, cli):
    """All that is written of a project: the site with its search index, and the export."""

    def publish(root, *options):
        book = site(root, *options)
        export = Site(root.parent / "export")
        assert cli("export", root, "-o", export.folder, *options).exit_code == 0
        assert book.dead_links() == []
        files = {**book.files(), **export.files()}
        texts = (name for name in files if name.endswith((".html", ".md", ".json", ".xml")))
        return {name: files[name].decode() for name in texts}

    return publish


def markers(files, pattern=r"zq\w+"):
    """Each marker that got out, and one file that holds it."""
    return {word: name for name, text in files.items() for word in re.findall(pattern, name + text)}


def test_the_team_sees_every_marker(project, published):
    assert markers(FILES).keys() - markers(published(project(FILES))).keys() == {"zqstyle"}


def test_outsiders_see_no_word_of_a_prompt(project, published):
    files = published(project(FILES), "--public")
    assert markers(files) == {}
    assert "Audits the code" in files["agents/auditor.md"]


def test_outsiders_see_no_finding_and_no_way_round(project, published, analysed):
    checks = {group.check.id for group in report(analysed(FILES)).groups}
    phrases = ["way round a", "ways round", "get round", "flow breaks", "may break", "still write"]
    pattern = "(?i)" + "|".join([*(rf"\b{check}\b" for check in checks), *phrases, "git -C"])
    assert len(markers(published(project(FILES)), pattern)) > len(checks) > 2
    assert markers(published(project(FILES), "--public"), pattern) == {}


def test_outsiders_see_no_cause_of_a_refusal(project, published):
    files = published(project({**FILES, "opencode.json": {"zqtypo": 1}}), "--public")
    assert markers(files, r"zq\w+|would refuse") == {}


def test_outsiders_see_no_changes_and_no_prompt_in_an_embed(team_site):
    embeds = "```harness\ntiers\nrouting\ntrace /check\ntrace lead\nagent builder\n```"
    plugins = ["search", {"harness": {"audience": "public", "base": "HEAD"}}]
    site = team_site({**FILES, "pages/index.md": embeds}, plugins=plugins, docs_dir="pages")
    assert "starts auditor as a subtask" in site["."].text
    assert markers({page.path.parent.name: page.html for page in site.pages()}) == {}
    assert not (site.folder / "harness/changes").exists()


@pytest.mark.parametrize(
    ("settings", "owners"),
    [
        ("hide: [agent/lead]", "lead"),
        ("hide: [agent/auditor, rule/routing]", "auditor|routing"),
        ("hide: [skill/audit, command/check]", "audit(?!or)|notes|check"),
        ("hide: [agents, instructions, plugins]", "lead|auditor|builder|inline|agents|guard"),
        (
            "exclude: [.opencode/agents/lead.md, .opencode/skills/, .opencode/rules/]",
            "lead|audit(?!or)|notes|routing|unloaded",
        ),
    ],
)
def test_a_hidden_blocks_text_is_nowhere(project, published, settings, owners):
    files = published(project({**FILES, "mkdocs-harness.yml": settings}))
    assert markers(files, rf"zq(?:{owners})\w+") == {}
    assert "zqfactstext" in markers(files)


@pytest.mark.parametrize("half", [0, 1])
def test_hidden_sections_leave_no_dead_link(project, site, half):
    hidden = [one.folder for one in SECTIONS if one.folder not in ("index", "changes")][half::2]
    book = site(project({**FILES, "mkdocs-harness.yml": {"hide": hidden}}))
    assert book.dead_links() == []
    assert [folder for folder in hidden if (book.folder / folder).exists()] == []
