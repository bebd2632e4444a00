"""While no version is pinned, an answer must not rest on the guess."""

import json

import pytest

CHECK = "weaker-on-other-version"
AGENT, SETTINGS = ".opencode/agents/r.md", "mkdocs-harness.yml"
LIMITED = {
    "opencode.json": {"agent": {"r": {"permission": {"bash": {"*": "ask", "git push*": "deny"}}}}},
    AGENT: "---\nmode: subagent\n---\nWork.\n",
}
ERASING = {AGENT: '---\nmode: subagent\npermission:\n  bash:\n    "*": ask\n---\nWork.\n'}
WEAKER = LIMITED | ERASING
PIN_1, PIN_2 = ({SETTINGS: f"opencode_version: {one}\n"} for one in ("1.19.5", "2.2.5"))
FOR_2 = {
    AGENT: '---\npermissions:\n  - {action: edit, resource: "*", effect: deny}\n---\nWork.\n',
}
SERVER_OFF = {
    "opencode.json": {"mcp": {"x": {"type": "remote", "url": "https://example.com"}}},
    ".opencode/opencode.json": {"mcp": {"x": {"enabled": False}}},
}


@pytest.mark.parametrize(
    ("files", "call", "other"),
    [
        (WEAKER, ("r", "bash", "git push"), (2, "ask")),
        (FOR_2, ("r", "edit", "a.py"), (1, "allow")),
        (SERVER_OFF, ("build", "x_search"), (2, "allow")),
        (WEAKER, ("r", "bash", "ls"), None),
        (WEAKER, ("build", "read", "../a"), None),  # a default
        (WEAKER, ("r", "bash", "git push", "--opencode", 1), None),
        (WEAKER | PIN_1, ("r", "bash", "git push"), None),
    ],
)
def test_explain_gives_both_answers(project, cli, files, call, other):
    words = "explain", *call, "--root", project(files)
    given = json.loads(cli(*words, "--json").stdout).get("other_generation")
    assert (given and (given["opencode"], given["action"])) == other
    assert ("the answer for" in cli(*words).stdout) == bool(other)


@pytest.mark.parametrize("question", [("bash", "git push"), ("--act", "force-push")])
def test_so_does_who_can(project, cli, question):
    files = {
        **WEAKER,
        "opencode.json": {"agent": {"r": {"permission": {"bash": {"*": "ask", "*push*": "deny"}}}}},
    }
    answer = json.loads(cli("who-can", *question, "--root", project(files), "--json").stdout)
    assert [one["name"] for one in answer["agents"] if "other_generation" in one] == ["r"]
    assert "On OpenCode 2 the answer for `r` is ask" in answer["notes"][0]


def test_and_the_agents_page_but_not_for_outsiders(site):
    assert "Weaker on OpenCode 2" in site(WEAKER).block("agent", "r").text
    public = site(WEAKER, "--public")
    assert "Weaker on" not in public.block("agent", "r").text
    assert "Moving to OpenCode 2" not in public.block("agent", "r").html


def test_check_gives_one_warning_for_all(found):
    lost = {f".opencode/agents/{one}.md": "---\npermission: {'bas*': deny}\n---\nx" for one in "st"}
    group, asking = found(WEAKER | lost, CHECK)
    assert (group.severity, len(group.members), asking.severity) == ("warning", 2, "note")
    assert "upgrade" in group.finding.fix
    assert "opencode_version" in group.finding.fix


@pytest.mark.parametrize("files", [LIMITED, WEAKER | PIN_1, WEAKER | PIN_2, {"CLAUDE.md": "x"}])
def test_and_none_with_a_pin_or_no_weaker_limit(found, files):
    assert found(files, CHECK) == []


def test_a_refusal_says_that_the_other_would_start(found):
    broken = {"opencode.json": '{"permission": {"bash": "deny"}'}
    assert "OpenCode 2 would start" in found(broken, "config-refused")[0].finding.message
    assert "OpenCode 2" not in found(broken | PIN_1, "config-refused")[0].finding.message


def test_a_policy_must_hold_under_both(found, site):
    policy = "policy:\n  - {agents: [r], tool: bash, input: 'git push', at_most: deny}\n"
    (group,) = found(WEAKER | {SETTINGS: policy}, "policy")
    assert "after asking on OpenCode 2" in group.finding.message
    assert "on OpenCode 2" in site(WEAKER | {SETTINGS: policy})["security/policies"].text
    assert found(LIMITED | {SETTINGS: policy}, "policy") == []
    assert found(WEAKER | {SETTINGS: policy + PIN_1[SETTINGS]}, "policy") == []


def test_but_no_default_breaks_it(found):
    policy = "policy:\n  - {agents: [build], tool: read, input: '../a', at_most: ask}\n"
    assert found(WEAKER | {SETTINGS: policy}, "policy") == []


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        (LIMITED, ERASING, "widened"),
        (LIMITED | PIN_1, ERASING, "harmless"),
        (WEAKER, {AGENT: ERASING[AGENT] + "More.\n"}, "harmless"),
        (WEAKER, {AGENT: LIMITED[AGENT]}, "harmless"),
        (WEAKER, PIN_1, "harmless"),
        (WEAKER, PIN_2, "widened"),
        (WEAKER | PIN_1, PIN_2, "widened"),
        (FOR_2, PIN_1, "widened"),
        (FOR_2, PIN_2, "harmless"),
    ],
)
def test_the_gate(diffed, before, after, outcome):
    assert diffed(before, after)["outcome"] == outcome


def test_a_gain_on_one_generation_is_named_so_and_one_on_both_is_told_once(told):
    assert "on OpenCode 2." in told(LIMITED, ERASING)
    text = told(WEAKER, {AGENT: ERASING[AGENT].replace("ask", "allow")})
    assert text.count("Widened") == 1


def test_a_new_pin_compares_the_old_under_the_old_with_the_new_under_the_new(told):
    assert "`r` can run `git push --force` after asking" in told(WEAKER, PIN_2)
    rule = {"action": "shell", "resource": "git push*", "effect": "deny"}
    before = {"opencode.json": {"permission": {"bash": {"git push*": "deny"}}}}
    assert "can run `git push" not in told(before, {"opencode.json": {"permissions": [rule]}})


def test_deeper_nesting_that_only_2_reads_is_judged_there(diffed):
    helper = {AGENT: "---\nmode: subagent\npermission:\n  edit: deny\n  bash: deny\n---\nWork.\n"}
    deeper = {"opencode.json": {"experimental": {"subagent_depth": 3}}}
    assert diffed(helper, deeper)["outcome"] == "widened"


def test_a_renamed_skill_may_escape_its_policy(edited, cli):
    policy = {"action": "skill.use", "resource": "wipe", "effect": "deny"}
    skill = "---\ndescription: Wipes\n---\nWipe it."
    before = {"opencode.json": {"policies": [policy]}, ".opencode/skills/wipe/SKILL.md": skill}
    root = edited(before, {".opencode/skills/tidy/SKILL.md": skill})
    (root / ".opencode/skills/wipe/SKILL.md").unlink()
    result = cli("diff", "HEAD", "--root", root, "--fail-on", "widened")
    assert result.exit_code == 1
    assert "`tidy` may be `wipe`" in result.stdout


@pytest.mark.parametrize(
    ("model", "outcome"),
    [({"limit": {"context": 9}}, "harmless"), ({"settings": {"baseURL": "x"}}, "unproven")],
)
def test_a_model_of_2_may_be_described_but_not_moved(diffed, model, outcome):
    def config(**more):
        return {"opencode.json": {"providers": {"p": {"models": {"m": {"name": "M", **more}}}}}}

    assert diffed(PIN_2 | config(), config(**model))["outcome"] == outcome


@pytest.mark.parametrize(
    "limit",
    [
        {"permission": {"execute": "deny"}},
        {"permission": {"external_directory": "ask"}},
        {"agent": {"plan": {"permission": {"task": {"general": "deny"}}}}},
    ],
    ids=str,
)
@pytest.mark.parametrize(("pin", "outcome"), [({}, "widened"), (PIN_1, "harmless")])
def test_dropping_a_limit_that_only_2_needs_is_a_gain(diffed, limit, pin, outcome):
    assert diffed(pin | {"opencode.json": limit}, {"opencode.json": {}})["outcome"] == outcome
