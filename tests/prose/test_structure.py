import pytest
from mkdocs_harness.prose import parse

TEXT = """\
# Title

Some *words*
and `code`.

## Table

| Agent | Use |
|---|---|
| `a` | x \\| y |

## List

3. Run
   ```Bash
   make
   ```
   then `rest`
   - deeper
"""


def test_each_part_knows_its_line():
    prose = parse(TEXT)
    assert prose.sections == ((1, "Title", 1, 19), (2, "Table", 6, 11), (2, "List", 12, 19))
    assert prose.code_blocks == (("bash", "make\n", 16),)
    assert prose.code_spans == (("code", 4), ("a", 10), ("rest", 18))
    assert prose.tables == ((("Agent", "Use"), ((("`a`", "x | y"), 10),), 8),)
    assert prose.items == (("Run", 14, 19, 0, 3), ("deeper", 19, 19, 1, None))
    assert [passage[:3] for passage in prose.passages[1:5]] == [
        (3, "Some words\nand `code`.", "paragraph"),
        (6, "Table", "heading"),
        (8, "Agent | Use", "row"),
        (10, "`a` | x | y", "row"),
    ]


def test_windows_line_ends_change_nothing():
    assert parse(TEXT.replace("\n", "\r\n")).html == parse(TEXT).html


def test_what_tags_enclose_is_markdown_and_not_code():
    prose = parse(
        "<role>\n    Be **kind**.\n    <rules>\n        - one\n    </rules>\n</role>\nEnd"
    )
    assert not prose.code_blocks
    assert [(passage.line, passage.kind) for passage in prose.passages] == list(
        enumerate(["tag", "paragraph", "tag", "item", "tag", "tag", "paragraph"], 1)
    )


@pytest.mark.parametrize("margin", ["", "> "])
def test_tags_in_a_fence_are_left_alone(margin):
    lines = ["```xml", "<a>", "    <b>", "</a>", "```"]
    [block] = parse("\n".join(margin + line for line in lines)).code_blocks
    assert block.code == "<a>\n    <b>\n</a>\n"


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("## Step 1: Plan\nx\n## Step 2 — Do\ny\n## Notes", [("Plan", 1, 2), ("Do", 3, 4)]),
        ("## Phase A: X\n### Step 1\n### Step 2\n## Phase B: Y", [("X", 1, 3), ("Y", 4, 4)]),
        ("## Phase 1\n### Step 1: X\n### Step 2: Y", [("X", 2, 2), ("Y", 3, 3)]),
        ("## Шаг 1. План\n## Шаг 2. Код", [("План", 1, 1), ("Код", 2, 2)]),
        ("## 第一步：计划\n## 步骤2 执行", [("计划", 1, 1), ("执行", 2, 2)]),
        ("## 1. Read\n## 2. Write", [("Read", 1, 1), ("Write", 2, 2)]),
        ("**Step 1: Read**\n\nx\n\n**Step 2: Write**\n# End", [("Read", 1, 4), ("Write", 5, 5)]),
        ("## Workflow\n1. **Read**: all\n   - a\n2. Write.", [("Read", 2, 3), ("Write", 4, 4)]),
        ("<workflow>\n    1. Read\n    2. Write\n</workflow>", [("Read", 2, 2), ("Write", 3, 3)]),
        ('<step name="A">\n</step>\n<step name="B">\n</step>', [("A", 1, 2), ("B", 3, 4)]),
        ("## Principles\n1. Be kind\n2. Be brief", []),
        ("## Step 1\n## Stepping stones\n## Stage a release", []),
        ("## 1.2 Old\n## 1.3 New", []),
    ],
)
def test_steps(text, steps):
    assert [step[:3] for step in parse(text).steps] == steps


def test_the_long_procedure_wins_over_a_short_setup():
    text = "## Step 1\n## Step 2\n## Procedure\n### 1. A\n" + "text\n" * 9 + "### 2. B"
    assert [step.title for step in parse(text).steps] == ["A", "B"]
