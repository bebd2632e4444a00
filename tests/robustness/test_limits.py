"""Past a limit a command refuses, naming the file. Below them, floods cost little."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mkdocs_harness.opencode.code import tree
from mkdocs_harness.permissions.wildcards import OverlapIndex, PatternIndex, matches, overlaps
from processes import refusal, run_forked

AGENT, CONFIG = ".opencode/agents/a.md", "opencode.json"
MEGABYTE = "word " * 200_000
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50))
STARS = "*a" * 50 + "*b"
MANY = range(3000)

PAST_A_LIMIT = {
    "one file": ({AGENT: MEGABYTE * 3}, AGENT, "2 MB"),
    "all files": (
        {"big.md": MEGABYTE * 2}
        | {f".opencode/skills/{n}/SKILL.md": Path("../../../big.md") for n in range(60)},
        "SKILL.md",
        "100 MB",
    ),
    "links to links": (
        {f".opencode/agents/{n}/{to}": Path(f"../{n + 1}") for n in range(6) for to in range(40)},
        ".opencode/agents/",
        "20,000 files",
    ),
    "inserted files": (
        {CONFIG: {"username": "{file:big.md}" * 5000}, "big.md": MEGABYTE},
        f"{CONFIG}:2",
        "20 MB",
    ),
    "JSON nesting": ({CONFIG: "[" * 100_000}, CONFIG, "100"),
    "YAML nesting": ({AGENT: "---\na: " + "[" * 100_000 + "\n---\n"}, AGENT, "100"),
    "aliases": ({AGENT: f"---\n{ALIASES}---\n"}, AGENT, "100,000"),
    "aliases in settings": ({AGENT: "x", "mkdocs-harness.yml": ALIASES}, ".yml", "100,000"),
    "braces": ({CONFIG: {"instructions": ["{a,b}" * 50]}}, CONFIG, "1,000"),
}


def in_each_text(flood):
    return {
        AGENT: f"---\ndescription: {json.dumps(flood)}\n---\n## Workflow\n{flood}",
        ".opencode/commands/c.md": f"---\nagent: a\nliterate: true\n---\n```bash\n{flood}x\n```",
    }


FLOODS = {
    "fifty stars": {
        CONFIG: {"permission": {"bash": {STARS: "deny"}}, "instructions": [STARS, "**/" * 50]},
        "mkdocs-harness.yml": {"exclude": [STARS], "hide": [STARS]},
        f".opencode/rules/{'a' * 200}.md": f"Run `git {'a' * 200}`.",
    },
    "a long line": in_each_text("a" * 1_000_000),
    "runs of one sign": in_each_text("x".join(sign * 20_000 for sign in " /`|-1[(<*.")),
    "cue words": in_each_text("delegate to " * 8000 + "never run " * 8000),
    "names": in_each_text("@general " * 50_000),
    "steps": {AGENT: "".join(f"## Step {n}: Run `git c{n}`\n" for n in MANY)},
    "list levels": {AGENT: "".join(f"{'  ' * n}- a\n" for n in range(1000))},
    "short rows of a wide table": {AGENT: f"{'a|' * 5000}\n{'-|' * 5000}\n" + "a\n" * 5000},
    "rules": {
        CONFIG: {
            "permission": {"bash": {f"c{n} *": ("ask", "deny", "allow")[n % 3] for n in MANY}},
            "agent": {"a": {"permission": {"bash": {f"d{n}*": "allow" for n in MANY}}}},
        }
    },
    "constants": {
        ".opencode/plugins/p.ts": "".join(f"export const a{n + 1} = a{n}\n" for n in MANY)
    },
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit(project, name):
    files, path, limit = PAST_A_LIMIT[name]
    line = refusal(run_forked("check", project(files)))
    assert path in line
    assert limit in line


def test_past_the_time_for_syntax_errors(project, cli, monkeypatch):
    assert tree.MAX_PARSE_SECONDS == 5
    monkeypatch.setattr(tree, "MAX_PARSE_SECONDS", 0.1)
    result = cli("check", project({".opencode/plugins/p.ts": "a = " + "->" * 100_000}))
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 2
    assert "p.ts" in line
    assert "0.1 seconds" in line


@pytest.mark.parametrize("name", FLOODS)
def test_a_flood_gets_its_handbook(project, tmp_path, name):
    result = run_forked("build", project(FLOODS[name]), "-o", tmp_path / "out", "--strict")
    assert result.returncode == 0, result.stderr


PATTERN = st.text("ab *?\\/", max_size=5)


@given(st.lists(PATTERN, max_size=30), PATTERN)
def test_an_index_finds_what_trying_each_pattern_would(patterns, other):
    def positions(test):
        return [at for at, pattern in enumerate(patterns) if test(pattern, other)]

    assert PatternIndex(patterns).matching(other) == positions(matches)
    assert list(OverlapIndex(patterns).overlapping(other)) == positions(overlaps)
