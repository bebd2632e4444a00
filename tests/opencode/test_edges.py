"""Odd forms, each with what OpenCode 1.19.5 was seen to do with it."""

import json

import pytest
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.opencode.shell import commands_in
from mkdocs_harness.syntax.frontmatter import parse_markdown
from mkdocs_harness.syntax.nodes import plain


def model(**keys):
    return {"provider": {"p": {"models": {"m": keys}}}}


def remote(**keys):
    return {"mcp": {"a": {"type": "remote", "url": "u", **keys}}}


def policy(**keys):
    return {"experimental": {"policies": [{"action": "provider.use", **keys}]}}


@pytest.mark.parametrize(
    ("accepted", "refused"),
    [
        (model(interleaved=False), model(interleaved=3)),
        (model(interleaved={"field": "any"}), model(interleaved={})),
        (model(provider={"npm": "x"}), model(provider="x")),
        (
            model(cost={"input": 1, "output": 1, "context_over_200k": {"input": 2, "output": 2}}),
            model(cost={"input": 1, "output": 1, "context_over_200k": {"input": 2}}),
        ),
        (
            model(limit={"context": 1.5, "output": 0}),
            model(limit={"context": 1, "output": 1, "input": None}),
        ),
        (
            {"provider": {"p": {"options": {"chunkTimeout": False}}}},
            {"provider": {"p": {"options": {"chunkTimeout": 0}}}},
        ),
        (remote(oauth={"callbackPort": 1}), remote(oauth={"callbackPort": "1"})),
        (remote(oauth={"client_id": "a", "clientId": 3}), remote(oauth={"clientId": 3})),
        (
            remote(oauth={"callback_port": 1, "redirectUri": 3}),
            remote(oauth={"callback_port": 0, "redirectUri": 3}),
        ),
        ({"mcp": {"timeout": {"catalog": 5}}}, {"mcp": {"timeout": {"other": 5}}}),
        (policy(effect="deny", resource="*"), policy(effect="deny")),
        ({"media": {"image": {"max_width": 0}}}, {"attachment": {"image": {"max_width": 0}}}),
        (
            {"references": {"a": {"path": "x", "repository": 3, "branch": 3}}},
            {"references": {"a": {"path": "x", "hidden": "yes"}}},
        ),
        (
            {"lsp": {"a": {"command": ["x"], "extensions": [".a"], "initialization": {}}}},
            {"lsp": {"a": {"command": ["x"], "extensions": [".a"], "initialization": 3}}},
        ),
        ({"agent": {"a": {"steps": 3.0}}}, {"agent": {"a": {"steps": 1e20}}}),
    ],
)
def test_where_a_config_starts_to_be_refused(load, accepted, refused):
    assert load({"opencode.json": accepted}).loads
    assert not load({"opencode.json": refused}).loads


@pytest.mark.parametrize(
    "entry",
    [
        {"model": {"providerID": "a/b", "model": "c"}},
        {"model": {"providerID": "a", "model": ""}},
        {"request": {"headers": {"a": 1}}},
    ],
)
def test_a_malformed_version_2_agent_is_dropped(load, entry):
    harness = load({"opencode.json": {"agents": {"bad": entry, "good": {}}}})
    assert harness.loads
    assert {"bad", "good"} & harness.agents.keys() == {"good"}


@pytest.mark.parametrize(("typed", "meant"), [("10", 10), ("1\uff10", None), ("1\u0660", None)])
def test_only_ascii_digits_are_taken_for_a_quoted_number(load, typed, meant):
    [problem] = load({"opencode.json": {"agent": {"a": {"steps": typed}}}}).problems
    assert (problem.code, problem.meant) == ("bad-value", meant)


def test_keys_move_to_the_front_only_while_they_can_index_a_list(load):
    permission = {"a": "ask", "4294967295": "ask", "4294967294": "ask"}
    rules = load({"opencode.json": {"permission": permission}}).permissions
    assert [rule.permission for rule in rules] == ["4294967294", "a", "4294967295"]


def test_a_file_that_is_all_extension_keeps_it_as_its_name(load):
    assert ".md" in load({".opencode/agents/.md": "Prompt."}).agents


@pytest.mark.parametrize(
    ("pattern", "stems"),
    [
        ("!(a|1).md", ["02", "[x]", "aa", "b"]),
        ("@(a|b).md", ["a", "b"]),
        ("+(a).md", ["a", "aa"]),
        ("[[:digit:]].md", ["1"]),
        (r"\[x\].md", ["[x]"]),
        ("{1..3}.md", ["1"]),
        ("{01..03}.md", ["02"]),
        ("{b..a}.md", ["a", "b"]),
        ("{0..4..2}.md", []),
        ("{b,{1..2}}.md", ["1", "b"]),
        ("**/", []),
    ],
)
def test_the_rarer_globs(load, pattern, stems):
    files = {f"d/{stem}.md": "Rule." for stem in ("a", "aa", "b", "1", "02", "[x]")}
    [entry] = load({"opencode.json": {"instructions": [f"d/{pattern}"]}, **files}).instructions
    assert sorted(entry.matches) == [f"d/{stem}.md" for stem in stems]


def test_a_vast_range_is_past_the_limit(load):
    with pytest.raises(HarnessError, match="more than 1,000"):
        load({"opencode.json": {"instructions": ["{1..999999999999}.md"]}})


@pytest.mark.parametrize(
    ("matter", "settings"),
    [
        ('d: "Use on "go" or: "run""', None),
        ('d: "Use when "x" says: y"', {"d": "Use when ", 'x" says': 'y"'}),
        ('d: "a" mode: all', {"d": "a", "mode": "all"}),
        ("p:\n  a: [x] b: c", {"p": {"a": ["x"], "b": "c"}}),
        (r'd: "\ud83d\ude00 x"', {"d": "\U0001f600 x"}),
        ("hint: [a:]", {"hint": [{"a": None}]}),
        ("d: a: b\u2028c", None),
    ],
)
def test_yaml_that_only_opencode_takes(matter, settings):
    markdown = parse_markdown("a.md", f"---\n{matter}\n---\nBody.")
    assert markdown.outcome == ("parsed" if settings else "unparsed")
    assert plain(markdown.settings) == (settings or {})


def test_a_repair_moves_no_line():
    start = '---\na: "x" b: "y" c: z\n'
    settings = parse_markdown("a.md", f"{start}d: 1\n---\n").settings
    assert [node.source.line for node in settings.members.values()] == [2, 2, 2, 3]
    assert parse_markdown("a.md", f"{start}d: @\n---\n").error_line == 3
    assert parse_markdown("a.md", f"{start}c: 1\n---\n").error_line == 3


def test_empty_frontmatter_is_never_parsed_whatever_its_language():
    markdown = parse_markdown("a.md", "--- description: a\n---\nBody.")
    assert (markdown.outcome, markdown.body.value) == ("parsed", "Body.")


def test_arithmetic_is_checked_as_a_command():
    assert commands_in("while (( i < 3 )); do ls; done") == ("(( i < 3 ))", "ls")
    assert commands_in("((i++)); { ls; }") == ("ls",)


@pytest.mark.parametrize(("tool", "before"), [("bash", "cat "), ("read", "")])
def test_an_outside_folder_is_asked_about_itself(project, cli, tmp_path, tool, before):
    (tmp_path / "folder").mkdir()
    rules = {"*": "deny", f"{tmp_path}/folder/*": "allow", f"{tmp_path}/file/*": "allow"}
    root = project({"opencode.json": {"permission": {"external_directory": rules}}})

    def action(name):
        result = cli(
            "explain", "build", tool, f"{before}{tmp_path}/{name}", "--root", root, "--json"
        )
        return json.loads(result.stdout)["action"]

    assert (action("folder"), action("file")) == ("allow", "deny")


def test_nested_instructions_are_searched_for_only_when_wanted(load):
    files = {"AGENTS.md": "Top.", "src/AGENTS.md": "Below."}
    assert list(load(files).documents) == ["AGENTS.md", "src/AGENTS.md"]
    assert list(load(files, nested=False).documents) == ["AGENTS.md"]


@pytest.mark.parametrize(("text", "loading"), [("\ufeff", "never"), (" ", "always")])
def test_a_byte_order_mark_alone_is_an_empty_file(load, text, loading):
    assert load({"AGENTS.md": text}).documents["AGENTS.md"].loading == loading
