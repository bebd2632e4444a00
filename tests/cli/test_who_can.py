import json

import pytest

CONFIG = {
    "permission": {"bash": {"git push --force*": "deny"}},
    "agent": {
        "lead": {"permission": {"bash": "deny", "task": {"*": "deny", "general": "allow"}}},
        "seat": {"mode": "subagent", "permission": {"bash": "deny"}},
    },
}


@pytest.fixture
def root(project):
    return project({"opencode.json": CONFIG})


def answers(cli, root, *call):
    agents = json.loads(cli("who-can", *call, "--root", root, "--json").stdout)["agents"]
    return {agent["name"]: (agent["action"], agent["via"]) for agent in agents}


def test_each_visible_agent_gets_its_own_action_and_looser_delegates(cli, root):
    assert answers(cli, root, "bash", "git push origin main --force") == {
        **dict.fromkeys(["build", "plan", "general", "explore"], ("allow", [])),
        "lead": ("deny", ["general"]),
        "seat": ("deny", []),
    }


def test_a_spelling_that_is_denied_for_all_has_no_way_through(cli, root):
    assert all(a == ("deny", []) for a in answers(cli, root, "bash", "git push --force").values())


def test_an_absolute_path_in_the_project_is_no_outside_path(cli, root):
    assert answers(cli, root, "edit", root / "a.py") == answers(cli, root, "edit", "a.py")


def test_the_text_answers_first_and_names_each_rule_s_line(cli, root):
    text = cli("who-can", "bash", "ls", "--root", root).stdout
    assert text.startswith("4 of 6 agents may run `ls`. 1 can get further by delegating.\n")
    assert "lead, but it can delegate to general  opencode.json:10" in text


def test_a_misspelt_tool_gets_a_suggestion(cli, root):
    assert "Did you mean `bash`?" in cli("who-can", "bsah", "ls", "--root", root).stderr


def test_a_missing_input_is_an_error(cli, root):
    assert cli("who-can", "bash", "--root", root).exit_code == 2
