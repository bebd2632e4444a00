from pathlib import Path

import pytest
from built_site import Site
from support import git, write_files

HARNESS = {
    "opencode.jsonc": """{
  "model": "acme/large", // the team's contract
  "instructions": [".opencode/rules/style.md"],
  "mcp": {"tickets": {"type": "remote", "url": "https://tickets.example.com"}},
  "agent": {
    "reviewer": {
      "model": "acme/small",
      "permission": {
        // reviews never write
        "edit": "deny",
        "skill": {"*": "deny", "release": "allow"}
      }
    }
  }
}""",
    "AGENTS.md": "# Shop\n\nBefore a migration, read `.opencode/rules/database.md`.",
    "api/AGENTS.md": "# API",
    ".opencode/agents/reviewer.md": (
        "---\ndescription: Reviews a change\nmode: subagent\nmodel: acme/medium\n---\n"
        "<role>\n  Review <file>, with the `release` skill.\n</role>\n\n- a\n  - b\n"
    ),
    ".opencode/commands/check.md": "---\nagent: reviewer\n---\nCheck $1 and $2: !`git diff`",
    ".opencode/commands/ask.md": "Answer this.",
    ".opencode/skills/release/SKILL.md": (
        '---\nname: release\ndescription: Release a version. Use when asked to "ship it".\n---\n'
        "## Step 1: Tag\nSee `.opencode/reference/hosts.md`.\n## Step 2: Push\nUse [it](notes.md)."
    ),
    ".opencode/skills/release/notes.md": "# Notes",
    ".opencode/rules/CONTEXT.md": "About these rules.",
    ".opencode/rules/style.md": "Be brief.",
    ".opencode/rules/database.md": "Back up first.",
    ".opencode/rules/forgotten.md": "Nobody reads this.",
    ".opencode/reference/hosts.md": "# Hosts",
    ".opencode/plugins/guard.ts": (
        "export const Guard = async () => ({\n"
        '  "experimental.text.complete": async () => {},\n'
        '  "permission.ask": async () => {},\n})'
    ),
    ".opencode/tools/calc.ts": 'export default {description: "Adds", args: {}, execute() {}}',
    ".opencode/tools/helper.py": "",
}


def test_harness_json_lists_each_block(book):
    listed = {(page["kind"], page["name"], page["path"]) for page in book.listing}
    assert listed >= {
        ("agent", "reviewer", ".opencode/agents/reviewer.md"),
        ("agent", "build", None),
        ("agent", "title", None),
        ("rule", "CONTEXT", ".opencode/rules/CONTEXT.md"),
        ("command", "check", ".opencode/commands/check.md"),
        ("skill", "release", ".opencode/skills/release/SKILL.md"),
        ("rule", "forgotten", ".opencode/rules/forgotten.md"),
        ("plugin", "guard", ".opencode/plugins/guard.ts"),
        ("tool", "calc", ".opencode/tools/calc.ts"),
        ("mcp", "tickets", "opencode.jsonc"),
        ("reference", "hosts", ".opencode/reference/hosts.md"),
    }
    assert {path for kind, _, path in listed if kind == "instructions"} == {
        "AGENTS.md",
        "api/AGENTS.md",
    }
    assert all(book[page["url"]].text for page in book.listing)


def test_no_link_is_dead(book):
    assert book.dead_links() == []


@pytest.mark.parametrize(
    ("kind", "name", "said"),
    [
        ("agent", "reviewer", "Type @reviewer in a message."),
        ("agent", "reviewer", "Commands /check"),
        ("agent", "reviewer", "acme/medium .opencode/agents/reviewer.md:4replaces acme/small"),
        ("agent", "reviewer", "denied edit: deny opencode.jsonc:10 reviews never write"),
        ("agent", "reviewer", "Can load Every skill"),
        ("agent", "reviewer", "<role> Review <file>, with the release skill. </role>"),
        ("agent", "title", "You do not: OpenCode runs it by itself."),
        ("agent", "build", "A new session starts with it."),
        (
            "agent",
            "build",
            "acme/large, the project's default opencode.jsonc:2 the team's contract",
        ),
        ("command", "check", "Type /check <arg 1> <arg 2>"),
        ("command", "check", "Subtask Yes"),
        ("command", "check", "Shell line git diff .opencode/commands/check.md:4"),
        ("command", "ask", "Your current agent, which is build at first"),
        ("skill", "release", "A workflow: steps to follow (inferred)"),
        ("skill", "release", "Triggered by ship it"),
        ("rule", "style", "The instructions entry .opencode/rules/style.md matches it."),
        ("rule", "database", "Pointed to by AGENTS.md"),
        ("rule", "forgotten", "never reached"),
        ("reference", "hosts", "When to consult it See .opencode/reference/hosts.md"),
        ("plugin", "guard", "experimental.text.complete tied to a version"),
        ("plugin", "guard", "permission.ask never called"),
        ("mcp", "tickets", "Named tickets_*"),
    ],
)
def test_a_page_says(book, kind, name, said):
    assert said in book.block(kind, name).text


def test_a_name_in_a_prompt_is_a_link_and_its_target_lists_the_user(book):
    prompt = book.block("agent", "reviewer").html.partition('class="harness-prose"')[2]
    assert 'href="../../skills/release/"' in prompt
    assert "Where it is named Named in Where reviewer agent" in book.block("skill", "release").text


def test_a_skills_markdown_file_has_a_page(book):
    assert "../../files/release-notes/" in book.block("skill", "release").links


def test_a_script_beside_the_tools_is_not_a_tool(book):
    assert ".opencode/tools/helper.py" in book["tools"].text.partition("not tools")[2]


def test_config_says_what_a_setting_does(book):
    assert "The model of every agent that names none. acme/large" in book["config"].text


def test_a_source_links_to_the_commit_unless_the_file_has_changed(project, site):
    root = project({".opencode/agents/a.md": "A", ".opencode/agents/b.md": "B"}, commit=True)
    git(root, "remote", "add", "origin", "git@github.com:acme/shop.git")
    Path(root, ".opencode/agents/b.md").write_text("Changed")
    book, commit = site(root), git(root, "rev-parse", "HEAD")
    blob = f"https://github.com/acme/shop/blob/{commit}/.opencode/agents"
    assert f"{blob}/a.md?plain=1#L1" in book.block("agent", "a").links
    assert book.holding(f"{blob}/b.md") == []


def test_a_long_section_leaves_the_sidebar_for_its_index(site):
    book = site({f".opencode/commands/c{number}.md": "Go." for number in range(60)})
    assert "c59/" not in book.block("command", "c0").html
    assert "c59/" in book["commands"].links


def test_the_search_index_holds_a_prompts_words(book):
    assert "Back up first." in book.files()["search/search_index.json"].decode()


def test_a_blocks_own_text_comes_before_what_is_derived_from_it(book):
    text = book.block("agent", "reviewer").text
    assert text.index("Review <file>") < text.index("Decided by")
    assert book.block("plugin", "guard").html.count('<details class="harness-findings') == 1


def test_frontmatter_is_shown_as_written_less_what_may_be_secret(site):
    settings = (
        "tools: {write: false}\ngates: [lint, type-check]\nwhen: After each release.\n"
        "db: hunter\nflags: [-p, hunter]\nlogin: the password is hunter\nenv: {A: [hunter]}"
    )
    built = site({".opencode/agents/a.md": f"---\n{settings}\n---\nGo."})
    shown = "tools: write: false gates: - lint - type-check when: After each release."
    assert shown in built.block("agent", "a").text
    assert built.holding("hunter") == []


def test_a_tool_that_cannot_be_used_is_not_called_allowed(site):
    text = site({"AGENTS.md": "A shop."}).block("agent", "general").text
    assert "task unusable It runs as a subagent" in text
    assert "glob allowed OpenCode allows it by default" in text


def test_a_permission_leads_to_its_lines_history_but_not_in_an_export(project, site, cli):
    root = project({"opencode.json": '{\n"permission": {"edit": "ask"}}'}, commit=True)
    git(root, "remote", "add", "origin", "git@github.com:acme/shop.git")
    book, commit = site(root), git(root, "rev-parse", "HEAD")
    history = f"https://github.com/acme/shop/blame/{commit}/opencode.json#L2"
    assert history in book.block("agent", "build").links
    assert history in book["config"].links
    assert cli("export", root, "-o", root.parent / "md").exit_code == 0
    assert Site(root.parent / "md").holding(commit[:7]) == []


def test_a_preview_marks_the_home_page_the_indexes_and_the_config(project, site):
    rules = {"edit": "ask", "webfetch": "deny", "glob": "allow"}
    files = {
        "opencode.json": {"model": "a/b", "share": "manual", "permission": rules},
        **{f".opencode/commands/{name}.md": "Go." for name in ("same", "edited", "gone")},
    }
    root = project(files, commit=True)
    rules = {"edit": "allow", "glob": "allow", "grep": "deny"}
    write_files(root, {"opencode.json": {"model": "a/c", "permission": rules}})
    write_files(root, {".opencode/commands/edited.md": "Stop."})
    Path(root, ".opencode/commands/gone.md").unlink()
    book = site(root, "--base", "HEAD")
    assert "This is a preview of a change, compared with HEAD." in book[""].text
    for said in ("This change removes gone", "/edited changed", "/same Go. your current agent"):
        assert said in book["commands"].text
    for said in (
        "removes share and webfetch: deny",
        "model changed",
        "edit * allowed changed",
        "glob * allowed opencode.json",
        "grep * denied added",
    ):
        assert said in book["config"].text
    assert "preview" not in site(root)[""].text
