"""The home page leads to the team's own words, and no summary claims more than is known."""

from urllib.parse import unquote

import pytest
from mkdocs_harness.analysis.security.prohibitions import worded_bans_in
from mkdocs_harness.language import read

RULES = """# Shop

## Git workflow

Rebase.

## Roles & 角色

> **Workflow:** `/triage` first, and `/design` after that.

## For the Developer agent (v2)

Never run `make deploy`.

## Retries

On exhaustion → hand off to `@developer`.
"""
README = """# Shop

## Install

Run it.

A part: `/design` → `/build` → `/ship`

## Folders

@developer, @planner and `/ship` have one each.

## History

### v3.0.4 - Installation is quicker
"""
SKILL = """---
name: doubt
description: Doubts. Use when the user says "check me" or "go on".
---
## When to use

- About to claim a fact ("this is safe")
"""
HARNESS = {
    "opencode.json": {
        "mcp": {
            "brain": {"type": "remote", "url": "http://localhost:5888/mcp"},
            "old": {"type": "remote", "url": "http://localhost:5999/mcp", "enabled": False},
            "notes": {"type": "local", "command": ["python3", "/Users/kim/notes/server.py"]},
        },
        "provider": {"home": {"options": {"baseURL": "http://127.0.0.1:11434/v1"}}},
        "small_model": "home/tiny:1b",
        "agent": {
            "developer": {
                "model": "default",
                "prompt": "1. **NEVER merge PRs** - wait for a review",
                "permission": {"bash": {"gh pr merge*": "deny"}},
            },
            "planner": {
                "prompt": "Plan. Do not merge pull requests.",
                "permission": {"bash": {"*": "ask", "gh pr*": "allow"}},
            },
        },
    },
    "AGENTS.md": RULES,
    "README.md": README,
    ".opencode/skills/doubt/SKILL.md": SKILL,
    ".opencode/skills/push/SKILL.md": '---\nname: push\ndescription: Triggers on "go on"\n---\nGo.',
    **{f".opencode/commands/{name}.md": "Go." for name in ("build", "design", "ship", "triage")},
}


@pytest.mark.parametrize(
    ("page", "answer"),
    [
        (
            "",
            "Start the server at http://127.0.0.1:11434/v1 for the setting provider.home; http://localhost",
        ),
        ("", "5888/mcp for the MCP server brain. The config expects the model tiny:1b there."),
        ("", "one person's machine: /Users/kim/notes/server.py for the MCP server notes."),
        ("", "Mend this first. The model default cannot be used"),
        ("", "Also read “Install” in README.md."),
        ("", "Start with the team's own words: “Roles & 角色” in AGENTS.md"),
        ("", "This list is not a sequence of steps. README.md:7 gives an order for 3 of them."),
        ("", "Type this To Run by /triage"),
        ("", "or say check me"),
        ("security/defences/", "gh pr merge developer"),
        ("security/defences/", "“Plan. Do not merge pull requests.”"),
        ("security/who-can/", "Merge a pull request"),
        ("report/", "Prose forbids gh pr merge and make deploy"),
    ],
)
def test_an_answer(book, page, answer):
    assert answer in book[page].text


@pytest.mark.parametrize(
    "claim",
    [
        "5999",
        "v3.0.4",
        "Folders",
        "Git workflow",
        "order of the work",
        "this is safe",
        "in use",
        "me go on",
    ],
)
def test_the_home_page_does_not_say(book, claim):
    assert claim not in book[""].text


def test_a_ban_under_an_agents_name_binds_that_agent_alone(book):
    row = book["security/defences/"].text.partition("Never run make deploy")[2]
    assert row.partition("always loaded ")[2].startswith("developer ")


def test_the_teams_section_is_a_link_to_its_heading(book):
    assert '#text-roles--角色"' in unquote(book[""].html)


@pytest.mark.parametrize(
    ("sentence", "banned"),
    [
        ("Never merge PRs.", ["gh pr merge"]),
        ("Do not merge a pull request without human approval", ["gh pr merge"]),
        ("Test it. You must not publish.", ["npm publish"]),
        ("Never merge your own PRs.", []),
        ("Never publish on a Friday.", []),
        ("Never merge.", []),
        ("If it is red, do not publish.", []),
    ],
)
def test_a_ban_in_a_commands_own_words(sentence, banned):
    found = worded_bans_in(read(sentence), ("gh pr merge", "npm publish", "sudo"))
    assert [one.command for one in found] == banned
