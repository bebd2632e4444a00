"""A report says that something was edited or fixed only where the files bear that out."""

import random
import re

import pytest

AGENT, TWIN = ".opencode/agents/lead.md", ".opencode/agent/lead.md"
SKILL, RIVAL = ".opencode/skills/ship/SKILL.md", ".claude/skills/ship/SKILL.md"
COMMAND = ".opencode/commands/go.md"
VALUES = {
    "description": ("Plans work", "Ships work", "[broken"),
    "temperature": ("0.1", "0.7"),
    "argument-hint": ("ticket", "branch"),
    "agent": ("build", "nobody"),
}
BODIES = ("Work.", "Never delete the lock file.", "Use the `gone` skill.")


def prompt(dice, path):
    keys = [f"{key}: {dice.choice(VALUES[key])}" for key in VALUES if dice.random() < 0.6]
    name = ["name: ship"] if path in (SKILL, RIVAL) else []
    return "\n".join(["---", *name, *keys, "---", dice.choice(BODIES), ""])


@pytest.mark.parametrize("seed", range(30))
def test_an_edit_is_in_the_file_that_it_cites(diffed, seed):
    dice = random.Random(seed)
    paths = [AGENT, TWIN, SKILL, RIVAL, COMMAND]
    before = {path: prompt(dice, path) for path in dice.sample(paths, 3)}
    edits = {path: prompt(dice, path) for path in dice.sample(paths, 2)}
    edits[dice.choice(sorted(before))] = None
    after = before | edits
    touched = {path for path in edits if before.get(path) != after[path]}
    found = diffed(before | {"AGENTS.md": "Hi."}, edits)
    assert found["changes"]
    for change in found["changes"].values():
        for detail in change["details"]:
            cited = {at["path"] for at in detail["locations"] if at["path"]} or {change["path"]}
            if detail["message"].startswith(("Changed", "Edited", "Added", "Removed")):
                assert cited & touched, detail
            if values := re.match(r"Changed .* from `(.*)` to `(.*)`\.$", detail["message"]):
                (path,) = cited
                deleted = "".join(before[one] for one in before if not after[one])  # or moved
                assert values[1] in before.get(path, deleted)
                assert values[2] in after[path]
    for finding in found["fixed_findings"]:
        assert finding["locations"][0]["path"] in touched


def test_a_rival_is_no_edit_of_the_skill(diffed):
    skill = "---\nname: ship\ndescription: Ships\n{}---\n{}\n".format
    before = {RIVAL: skill("argument-hint: ticket\n", "Never skip the tests.")}
    found = diffed(before, {SKILL: skill("", "Ship.")})
    (said,) = found["changes"]["skill/ship"]["details"]
    assert said["message"].startswith("Another file now claims")


def test_a_twin_with_an_unknown_key_does_not_pass(diffed):
    before = {AGENT: "---\ndescription: a\n---\nGo.", TWIN: "---\nsandbox: none\n---\nGo."}
    for path in before:
        assert diffed(before, {path: None})["outcome"] != "harmless"


def test_a_credential_is_never_fixed(diffed):
    before = {AGENT: "Log in with ghp_" + "a1B2c3D4e5F6" * 3}
    assert diffed({"README.md": ""}, before)["new_findings"]
    assert diffed(before, {AGENT: "Log in."})["fixed_findings"] == []


def test_a_check_that_only_falls_silent_has_fixed_nothing(diffed):
    before = {COMMAND: "---\nagent: nobody\n---\nGo."}
    after = {
        COMMAND: before[COMMAND] + " Now.",
        "mkdocs-harness.yml": "external:\n  agents: [nobody]\n",
    }
    assert diffed(before, after)["fixed_findings"] == []
    assert diffed(before, {".opencode/agents/nobody.md": "Work."})["fixed_findings"]


@pytest.mark.parametrize(
    ("old", "new", "outcome"),
    [
        ("x=f('a',b)", '# Why.\nx = f(\n    "a",\n    b,\n)\n', "harmless"),
        ("x = 1", "x = 1.0", "unproven"),
        ("if a:\n  b()\nc()", "if a:\n  b()\n  c()", "unproven"),
        ("#!/bin/a\nx = 1", "#!/bin/b\nx = 1", "unproven"),
        ("x = 1", "# /// script\n# dependencies = ['a']\n# ///\nx = 1", "unproven"),
        ("x = 1", "# coding: utf-7\nx = 1", "unproven"),
        ("x = (", "x =  (", "unproven"),
    ],
)
def test_python_with_the_same_tree_is_wording(diffed, old, new, outcome):
    found = diffed({COMMAND: "!`python bin/a.py`", "bin/a.py": old}, {"bin/a.py": new})
    assert found["outcome"] == outcome
    assert found["worth_a_comment"] == (outcome != "harmless")


@pytest.mark.parametrize(
    ("old", "new", "is_told"),
    [
        ("", "You may run `git push origin main` without asking.", True),
        ("", "`git push --force` is fine here.", True),
        ("", "Du darfst jederzeit `git reset --hard` ausführen.", True),
        ("", "Never run `git push --force`.", False),
        ("", "Blocked calls include `git reset --hard`.", False),
        ("", "Then run `git push origin main-fix`.", False),
        ("Run `git push origin main`.", "At the end, run `git push origin main`.", False),
        ("Done: the port is checked, host never guessed from the name.", "", False),
        ("The old importer never finished on large files.", "", False),
        ("Secrets are never logged.", "", True),
        ("Never embed a token in a URL.", "", True),
        ("You must never exceed the budget.", "", True),
    ],
)
def test_prose_that_gets_a_comment(diffed, old, new, is_told):
    found = diffed({"AGENTS.md": f"Hi.\n\n{old}"}, {"AGENTS.md": f"Hi.\n\n{new}"})
    assert found["worth_a_comment"] == is_told


@pytest.mark.parametrize(("own", "is_lost"), [("model: a/own", True), ("color: primary", False)])
def test_an_edit_that_the_agents_file_overrides(told, own, is_lost):
    old, new = ({"opencode.json": {"agent": {"lead": {"model": x}}}} for x in ("a/old", "a/new"))
    text = told(old | {AGENT: f"---\n{own}\n---\nGo."}, new)
    assert ("to no effect" in text) == is_lost
    assert ("will now use" in text) != is_lost


def test_a_plugin_from_another_file_is_no_edit(diffed):
    code = "export const P = async () => ({{ event: async () => {} }})\n".format
    before = {"opencode.json": {"plugin": ["./a/p.ts"]}, "a/p.ts": code(1), "b/p.ts": code(2)}
    found = diffed(before, {"opencode.json": {"plugin": ["./b/p.ts"]}})
    assert found["outcome"] == "unproven"
    assert found["changes"]["plugin/p"]["details"][0]["message"].startswith("Other code now")
