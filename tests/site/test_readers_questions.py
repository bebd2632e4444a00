"""What a new engineer, a reviewer and a lead ask is answered on the page where they look."""

import json

import pytest
from support import write_files

PROMPT = """# Critic

You judge **each** change.

## Style

- Open the logs in the viewer, after the build, as a guest (read-only).
- Never write code yourself.
"""
HARNESS = {
    "opencode.json": """{
  "model": "",
  "permission": {"bash": {"rm *": "deny"}},
  "command": {"ship": {"template": "Never used."}},
  "agent": {"critic": {"description": "{file:.opencode/agents/critic.md}"}}
}""",
    "AGENTS.md": "Start with @zed.",
    ".opencode/commands/ship.md": "---\ndescription: Ships\n---\nShip.",
    ".opencode/agents/critic.md": PROMPT,
    ".opencode/agents/auditor.md": (
        "---\ndescription: A read-only auditor\nmode: subagent\n"
        "permission:\n  edit: deny\n  bash: deny\n---\nAudit."
    ),
    ".opencode/agents/boss.md": (
        "---\ndescription: A read-only planner\nmode: primary\n"
        "permission:\n  edit: deny\n  bash: deny\n---\nPlan."
    ),
    ".opencode/agents/zed.md": "---\nmode: primary\npermission:\n  bash: allow\n---\n"
    + "Go. " * 400,
    **{f".opencode/agents/extra-{n}.md": "---\ndescription: Helps\n---\nHelp." for n in range(9)},
    ".junie/guidelines.md": "Be brief.",
}


@pytest.mark.parametrize(
    ("page", "answer"),
    [
        ("", "This handbook describes OpenCode 1: npm install -g opencode-ai@1"),
        ("", "Tab switches to zed,"),
        ("", "for zed. A new session starts with"),
        ("budget/", "A new session, with build, starts with"),
        ("agents/zed/", "Model None is set"),
        ("config/", 'that names none. ""'),
        ("agents/", "critic You judge each change. all"),
        ("agents/auditor/", "edit: deny .opencode/agents/auditor.md:5 Can delegate"),
        ("security/", "no built-in tool lets it change a source file: auditor."),
        ("security/who-can/", "boss not itself"),
        ("assistants/", "OpenCode neither loads it nor is told to read it."),
        ("upgrade/", "Which 1"),
    ],
)
def test_an_answer(book, page, answer):
    assert answer in book[page].text


def test_each_generation_has_its_package(site):
    assert (
        "npm install -g @opencode/cli@2" in site({"AGENTS.md": "Hi."}, "--opencode", "2")[""].text
    )


def test_a_description_that_is_the_prompt_is_shown_and_read_once(book):
    text = book["agents/critic/"].text
    assert "# Critic" not in text
    assert "critic seems to be told to change no code" in text
    assert ".opencode/agents/critic.md:8 Never write" in text
    assert "opencode.json:5 Never write" not in text


def test_a_limit_that_fails_is_mended_before_text_that_is_never_used(book):
    text = book["report/"].text
    assert text.index("A deny or an ask is erased") < text.index("One name has two definitions")


def test_an_agent_of_both_modes_can_be_mentioned(site):
    text = site({".opencode/agents/helper.md": "Help."})["lifecycle/"].text
    assert "by typing @ and its name: helper" in text


def test_no_answer_reassures_without_ground(site):
    def agent(permission, prompt="Go.", mode="subagent"):
        return f"---\nmode: {mode}\npermission: {permission}\n---\n{prompt}"

    built = site(
        {
            "opencode.json": {
                "permission": {"read": {"*.key": "deny"}, "bash": {"cat *": "deny"}},
                "mcp": {"disk": {"type": "local", "command": ["disk-server"]}},
            },
            ".opencode/agents/careful.md": agent("{edit: ask, bash: ask}", mode="primary"),
            ".opencode/agents/reader.md": agent("{edit: deny, bash: deny}"),
            ".opencode/agents/scribe.md": agent("{edit: allow}", "Do NOT modify any files."),
        }
    )
    assert "but it can have another agent do so unasked" in built["agents/careful/"].text
    assert "Not with built-in tools. Whether disk_* can is unknown" in built["agents/reader/"].text
    assert "it can still run head" in built[""].text.split("Reading *.key")[1].split("asks")[0]
    assert "not read-only" not in built["security/"].text
    assert "scribe: Do NOT modify any files" in built["security/"].text


def test_who_may_push_is_told_apart_from_who_may_commit(site):
    config = {"permission": {"bash": {"git push*": "deny"}}}
    text = site({"opencode.json": config})["security/who-can/"].text
    assert (
        "yes yessome ways, as git -C . push yes Change a" in text.split("Commit, push and merge")[1]
    )
    config["permission"]["bash"] = {"*": "ask", "git push origin feature/*": "allow"}
    text = site({"opencode.json": config})["security/who-can/"].text
    assert (
        "asks yessome ways, as git push origin feature/" in text.split("Commit, push and merge")[1]
    )


def test_a_search_snippet_keeps_the_cells_of_a_table_apart(site):
    built = site({"AGENTS.md": "| Job | Who |\n|---|---|\n| Review | Ann |\n| Ship | Bo |"})
    docs = json.loads(built.files()["search/search_index.json"])["docs"]
    assert any("Job · Who | Review · Ann | Ship · Bo" in one["text"] for one in docs)
    assert not any("Fact" in one["text"] for one in docs if "AGENTS" in one["title"])


def skill(name, body="Do it."):
    text = f"---\nname: {name}\ndescription: Audits a shop\n---\n{body}"
    return {f".opencode/skills/{name}/SKILL.md": text}


def test_the_set_up_says_what_it_was_drawn_from(site):
    config = {
        "permission": {"bash": {"taskr *": "allow", "xxd *": "allow"}},
        "references": {"sdk": {"path": "/home/kim/sdk"}},
    }
    files = {"opencode.json": config, "AGENTS.md": "- **Lint**: `taskr lint`", "api/go.mod": ""}
    text = site(files)[""].text
    assert "the harness may run: taskr." in text
    assert "its files suggest go (api/go.mod)." in text
    assert "one person's machine: /home/kim/sdk" in text
    assert "and the names of build files." in text
    assert "No set-up guide was found" in text


def test_skills_that_the_team_says_to_type_come_first(site):
    files = {
        "AGENTS.md": "## Getting started\n\nRun `/welcome`, and later `/plan-it`.",
        ".opencode/commands/ship.md": "Ship.",
        **skill("audit"),
        **skill("plan-it"),
        **skill("welcome"),
    }
    text = site(files)[""].text
    assert "Or use a skill" not in text
    assert text.index("/welcome") < text.index("/plan-it") < text.index("/audit")


def test_an_agent_that_only_tab_reaches_is_introduced(site):
    files = {".opencode/agents/lead.md": "---\ndescription: Runs the work\nmode: primary\n---\nGo."}
    assert "the team's own agent: lead: Runs the work" in site(files)[""].text


def test_a_skill_whose_steps_are_not_recognised_gives_its_sections(site):
    files = {
        **skill("audit", "## Before\nx\n## After\ny"),
        "mkdocs-harness.yml": "skills: {audit: workflow}",
    }
    assert "These are its sections: Before line 5 After line 7" in site(files)["skills/audit/"].text


def test_the_agents_that_a_command_hands_work_to_do_not_pass_for_all(site):
    files = {
        ".opencode/commands/go.md": "Delegate to @tester.\n\nThe last word is that of @judge.",
        **{
            f".opencode/agents/{one}.md": "---\nmode: subagent\n---\nGo."
            for one in ("tester", "judge")
        },
    }
    assert "Also names judge. The text may hand work to it too." in site(files)["commands/go/"].text


def test_a_previews_home_page_names_what_changes(site, project):
    root = project({"AGENTS.md": "Be brief."}, commit=True)
    write_files(root, {".opencode/commands/ship.md": "Ship."})
    assert "Added the command /ship" in site(root, "--base", "HEAD")[""].text


def test_a_new_rule_goes_above_the_folders_of_topics(site):
    files = {"opencode.json": {"instructions": ["docs/ai/**/*.md"]}, "docs/ai/git/a.md": "Rebase."}
    assert "A rule, in docs/ai/<name>.md" in site(files)["guide/"].text
