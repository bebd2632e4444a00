"""What a new engineer, a reviewer and a lead ask is answered on the page where they look."""

import json

import pytest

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
    assert "yes yessome ways yes Change a" in text.split("Commit, push and merge")[1]
    config["permission"]["bash"] = {"*": "ask", "git push origin feature/*": "allow"}
    text = site({"opencode.json": config})["security/who-can/"].text
    assert "asks yessome ways asks Change a" in text.split("Commit, push and merge")[1]


def test_a_search_snippet_keeps_the_cells_of_a_table_apart(site):
    built = site({"AGENTS.md": "| Job | Who |\n|---|---|\n| Review | Ann |\n| Ship | Bo |"})
    docs = json.loads(built.files()["search/search_index.json"])["docs"]
    assert any("Job · Who | Review · Ann | Ship · Bo" in one["text"] for one in docs)
    assert not any("Fact" in one["text"] for one in docs if "AGENTS" in one["title"])
