import json


def test_prints_the_resolved_harness(cli, project):
    prompt = "Send ghp_" + "Zq8Lm3Vt6Rw1Yk9Hd4Bn7Xc2Js5Gf0PaUe\r\nas written."
    root = project(
        {
            ".opencode/agents/a.md": f"---\npermission:\n  edit: deny\n---\n{prompt}\n",
            ".opencode/commands/c.md": "---\nagent: a\n---\nGo.\n",
            "AGENTS.md": "Text.",
        }
    )
    found = json.loads(cli("dump", root).stdout)
    agent = found["agents"]["a"]
    assert (found["loads"], found["default_agent"]) == (True, "build")
    assert (agent["prompt"], agent["description"]) == (prompt, None)
    assert (agent["tools"]["write"], agent["tools"]["bash"]) == (False, True)
    assert agent["tier"] == {"edit": "none", "shell": "open", "skills": True}
    assert (agent["permission"][-1]["action"], agent["permission"][-1]["line"]) == ("deny", 3)
    assert {name: one["agent"] for name, one in found["commands"].items()} == {"c": "a"}
    assert found["instructions"] == ["AGENTS.md"]


def test_a_name_that_looks_like_a_credential_is_masked_everywhere_else(cli, project, analysed):
    model, agent = "local/sk-coder-32b-instruct-q4-2025", "sk-learn-pipeline-builder"
    command = {"template": "Go.", "model": model, "agent": agent}
    files = {"opencode.json": {"agent": {"a": {"model": model}}, "command": {"c": command}}}
    found = json.loads(cli("dump", project(files)).stdout)
    assert found["agents"]["a"]["model"] == found["commands"]["c"]["model"] == model
    assert found["commands"]["c"]["agent"] == agent
    assert model not in repr(analysed(files).harness)


def test_says_why_a_config_is_refused(cli, project):
    found = json.loads(cli("dump", project({"opencode.json": "{"})).stdout)
    assert (found["loads"], found["problems"][0]["code"]) == (False, "json-syntax")


def test_with_no_harness_prints_the_built_in_agents(cli, project):
    agents = json.loads(cli("dump", project({"a.txt": "a"})).stdout)["agents"]
    assert [name for name, agent in agents.items() if not agent["hidden"]] == [
        *("build", "plan", "general", "explore")
    ]
