import pytest
from hypothesis import given
from hypothesis import strategies as st
from mkdocs_harness.prose import parse


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use `deploy`.", [("deploy", "code", None)]),
        ("Load the **deploy** skill.", [("deploy", "phrase", "skill")]),
        ("Ask subagent `critic`", [("critic", "phrase", "agent")]),
        ("Load `a` and `b` skills", [("a", "phrase", "skill"), ("b", "phrase", "skill")]),
        (
            "Run /ship, or `/git/sync now`",
            [("ship", "slash", "command"), ("git/sync", "slash", "command")],
        ),
        ("Ask @critic.", [("critic", "at", "agent")]),
        ("请使用@critic进行审查", [("critic", "at", "agent")]),
        ("`a b`和`审查`", [("审查", "code", None)]),
        ('`skill({ name: "deploy" })`', [("deploy", "call", "skill")]),
        ('```\nTask(subagent_type="critic")\n```', [("critic", "call", "agent")]),
        ("Delegate the work to critic", [("critic", "delegation", "agent")]),
        ("Delegate to the `deploy` skill", [("deploy", "phrase", "skill")]),
        ("See .opencode/rules/git.md.", [(".opencode/rules/git.md", "path", None)]),
        ("See `@docs/my notes.md`", [("docs/my notes.md", "path", None)]),
        ("See [this](../my%20notes.md#top)", [("../my notes.md", "link", None)]),
        ("Tell code-critic", [("code-critic", "word", None)]),
        ("Mail a@b.org or see https://b.org/x.md", []),
        ("Either `a b`/c", []),
        ("```python\n@cache\ndef f(): return a /b\n```", []),
    ],
)
def test_forms(text, expected):
    assert [mention[:3] for mention in parse(text).mentions] == expected


def test_a_mention_knows_its_line_sentence_and_topic():
    first, second = parse("# Help\n\nOne. Then\nask @critic now. Three.\n\n    see a/b.md").mentions
    assert (first.line, first.sentence, first.topic) == (4, "Then ask @critic now.", "Help")
    assert (first.in_code, second.in_code, second.line) == (False, True, 6)


PIECES = ["a", "b-c", " skill", "x.md", "é", "- ", "# ", "&amp;", *"`/@ \n|*<>.[]()"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_a_mention_is_where_it_says(text):
    for mention in parse(text).mentions:
        assert 1 <= mention.line <= text.count("\n") + 1
        if mention.form != "link":
            assert mention.passage.text[mention.start : mention.end].endswith(mention.name)
