"""The guide's advice works: each starter loads, has its effect, and raises no finding."""

import json
from functools import cache
from pathlib import Path

import pytest
from mkdocs_harness.analysis.guide import advice
from mkdocs_harness.analysis.guide.questions import START, answers_below
from mkdocs_harness.analysis.security.abilities import action_of, visible_agents
from mkdocs_harness.checks.report import report
from mkdocs_harness.files.edited import EditedTree
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.model import Call
from mkdocs_harness.project import analyse
from starters import EFFECTS, loaded_files
from support import git, write_files

EXAMPLE = Path(__file__).parents[2] / "example"
SKILL = "---\nname: {}\ndescription: Facts about it.\n---\nFacts."
SERVER = {"type": "local", "command": ["db-server"]}

HARNESSES = {
    "only CLAUDE.md": {"CLAUDE.md": "A shop."},
    "singular folders, listed rules": {
        "AGENTS.md": "A shop.",
        "opencode.jsonc": """{
          // Order matters.
          "instructions": [".opencode/rules/git.md"],
          "permission": {"*": "allow", "bash": "ask", "read": {"secrets/*": "deny"}},
          "mcp": {"db": {"type": "local", "command": ["db-server"]}},
        }""",
        ".opencode/rules/git.md": "Rebase.",
        ".opencode/rules/small-commits.md": "Not loaded, and it has the starter's name.",
        ".opencode/agent/lead.md": (
            "---\nmode: primary\npermission:\n  task: {'*': deny, coder: allow}\n---\nYou lead."
        ),
        ".opencode/agent/coder.md": "---\nmode: subagent\ntools: {bash: true}\n---\nYou code.",
        ".opencode/agent/tester.md": "---\nmode: subagent\nmodel: acme/mini\n---\nYou test.",
        ".opencode/command/explain.md": "Explain.",
        ".opencode/skill/release-checklist/SKILL.md": SKILL.format("release-checklist"),
    },
    "all in JSON": {
        ".opencode/opencode.json": json.dumps(
            {
                "permission": "ask",
                "instructions": [".opencode/**/*.md"],
                "small_model": "acme/mini",
                "agent": {"coder": {"prompt": "You code.", "permission": {"bash": "allow"}}},
                "command": {"go": {"template": "Go.", "agent": "coder"}},
            }
        ),
    },
    "a bare config folder": {
        "opencode.json": json.dumps(
            {"tools": {"bash": False, "skill": False}, "mcp": {"db": SERVER}}
        ),
        "agents/coder.md": "---\nmode: primary\n---\nYou code.",
        "skills/db/SKILL.md": SKILL.format("db"),
    },
    "for 2": {
        "CLAUDE.md": "Not read.",
        "opencode.json": json.dumps(
            {
                "mcp": {"servers": {"db": SERVER}},
                "agents": {
                    "coder": {
                        "system": "You code.",
                        "permissions": [{"action": "shell", "resource": "*", "effect": "allow"}],
                    }
                },
                "commands": {"go": {"template": "Go.", "agent": "coder"}},
            }
        ),
    },
    "the example": {
        path.relative_to(EXAMPLE).as_posix(): path.read_text("utf-8")
        for path in EXAMPLE.rglob("*")
        if path.suffix in (".md", ".ts", ".jsonc", ".yml") and path.is_file()
    },
}
ON_2 = ("for 2", "singular folders, listed rules", "all in JSON")


@pytest.fixture(scope="module")
def unedited(tmp_path_factory):
    @cache
    def analysed(harness, opencode):
        root = tmp_path_factory.mktemp("unedited") / "project"
        write_files(root, HARNESSES[harness])
        git(root, "init", "-q")
        return analyse(WorkingTree(root), opencode)

    return analysed


def test_each_answer_is_tried_here():
    assert {answer.id for answer in answers_below(START)} == set(EFFECTS)


@pytest.mark.parametrize("answer", EFFECTS)
@pytest.mark.parametrize(
    ("harness", "opencode"),
    [*((name, 1) for name in HARNESSES if name != "for 2"), *((name, 2) for name in ON_2)],
)
def test_a_starter_works(unedited, harness, opencode, answer):
    before = unedited(harness, opencode)
    starter = advice(before)[answer].starter
    after = analyse(EditedTree(before.tree, starter.fix), opencode)

    assert after.harness.loads
    EFFECTS[answer](after, starter)
    known = {one.identity for one in report(before).findings}
    assert [
        one.finding.message for one in report(after).findings if one.identity not in known
    ] == []
    # Nothing else has changed.
    edited = set(starter.fix.created)
    assert loaded_files(before) <= loaded_files(after) <= loaded_files(before) | edited
    for agent in visible_agents(before):
        push = Call(before.harness.toolset.shell, "git push origin my-feature")
        for call in (push, Call("edit", "a.py")):
            now = after.harness.agents[agent.name]
            assert action_of(after, now, call) == action_of(before, agent, call)


@pytest.mark.parametrize(
    ("harness", "answer", "path"),
    [
        ("only CLAUDE.md", "instructions", "CLAUDE.md"),
        ("only CLAUDE.md", "agent", ".opencode/agents/code-reader.md"),
        ("only CLAUDE.md", "mcp", "opencode.json"),
        ("singular folders, listed rules", "agent", ".opencode/agent/code-reader.md"),
        ("singular folders, listed rules", "command", ".opencode/command/explain-2.md"),
        ("singular folders, listed rules", "rule", ".opencode/rules/small-commits-2.md"),
        (
            "singular folders, listed rules",
            "reference-skill",
            ".opencode/skill/query-tool/SKILL.md",
        ),
        ("all in JSON", "command", ".opencode/opencode.json"),
        ("all in JSON", "reference", "docs/error-codes.md"),
        ("a bare config folder", "workflow-skill", "skills/release-checklist/SKILL.md"),
    ],
)
def test_paths_are_in_the_repositorys_own_spelling(analysed, harness, answer, path):
    assert advice(analysed(HARNESSES[harness]))[answer].starter.path == path


def test_a_rule_goes_where_a_glob_already_loads_it(analysed):
    files = {"opencode.json": '{"instructions": ["docs/{ai,x}/*.md"]}', "docs/ai/git.md": "Rebase."}
    starter = advice(analysed(files))["rule"].starter
    assert [snippet.path for snippet in starter.snippets] == ["docs/ai/small-commits.md"]
    assert "is loaded by itself" in starter.here


def test_the_read_only_agent_keeps_the_limits_on_reading(analysed):
    before = analysed(HARNESSES["singular folders, listed rules"])
    after = analyse(EditedTree(before.tree, advice(before)["agent"].starter.fix))
    reader = after.harness.agents["code-reader"]
    actions = [action_of(after, reader, Call("read", p)) for p in ("a.py", ".env", "secrets/key")]
    assert actions == ["allow", "ask", "deny"]


def test_each_agent_is_told_what_its_own_file_needs(analysed):
    settings = {
        "a": "permission: {bash: allow}",
        "b": "permission:\n  bash: allow # why not",
        "c": "permission:\n  bash:\n    git *: allow",
        "d": "tools: {bash: true}",
        "e": "permission: &mine {bash: allow}",
    }
    files = {f".opencode/agents/{name}.md": f"---\n{one}\n---\n" for name, one in settings.items()}
    starter = advice(analysed(files))["permission"].starter
    assert [(s.how, s.keys, [one.name for one in agents]) for s, agents in starter.in_agents] == [
        ("replace", ("permission", "bash"), ["a", "b"]),
        ("add", ("permission", "bash"), ["c"]),
        ("add", (), ["d"]),
    ]
    assert "`.opencode/agents/e.md`: it is written with a YAML anchor" in starter.here
    assert ".opencode/agents/e.md" not in starter.fix.edits


def test_examples_are_blocks_that_work(analysed):
    found = advice(analysed(HARNESSES["singular folders, listed rules"]))
    assert [rule.name for rule in found["rule"].examples] == ["git"]
    assert found["command"].examples == []  # its one command names no agent
