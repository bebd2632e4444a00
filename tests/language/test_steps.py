import pytest
from mkdocs_harness.language import read
from mkdocs_harness.language.branches import conditions_in, loop_of
from mkdocs_harness.language.steps import steps_in
from mkdocs_harness.markdown import parse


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
        ("## Paso 1: Leer\n## Paso 2: Escribir", [("Leer", 1, 1), ("Escribir", 2, 2)]),
        ("## Fluxo\n1. Ler\n2. Gravar", [("Ler", 2, 2), ("Gravar", 3, 3)]),
        ("Steps:\n1. Read\n2. Write", [("Read", 2, 2), ("Write", 3, 3)]),
        (
            "## Step 1: A\n## Step 2: B\n## Summary\n### Step 1: A\n### Step 2: B",
            [("A", 1, 1), ("B", 2, 2)],
        ),
        (
            "## Step 1: A\nx\n## Step 2: B\n# Again\n## Step 1: A\n## Step 2: B",
            [("A", 1, 2), ("B", 3, 3)],
        ),
        ("## Workflow summary\n1. X\n2. Y\n## Workflow\n1. A\n2. B", [("A", 5, 5), ("B", 6, 6)]),
        ("## Phase 0: A\n## Phase 1..N: B", [("A", 1, 1), ("B", 2, 2)]),
        ("## Step 1: A\n## Step 2: B\n## Phase 3: [Name]", [("A", 1, 1), ("B", 2, 2)]),
        (
            "## Steps\n### 1. Read\n### 2. Report\n## The report\n### 3. Ask",
            [("Read", 2, 2), ("Report", 3, 3), ("Ask", 5, 5)],
        ),
        (
            "## Overview\n### Step 1: A\nx\ny\n### Step 2: B\nz\n## Notes",
            [("A", 2, 4), ("B", 5, 6)],
        ),
        ("## 1. Purpose\nKeep it small.\n## 2. Modes\nPick one.\n## 3. Gates\nRun them.", []),
        ("**1. Read**\n\nx\n\n**2. Write**\n# End", [("Read", 1, 4), ("Write", 5, 5)]),
        ("1. Read\n2. Plan\n\n**3. Write**", [("Read", 1, 1), ("Plan", 2, 2), ("Write", 4, 4)]),
        ("## A\n1. Read\n## B\n2. Write", [("Read", 2, 2), ("Write", 4, 4)]),
        ("## Plan\n### Phase 1: [A]\n### Phase 2: [B]\n### Phase 3: C\n### Phase 4: D", []),
        ("## Workflow integration\n1. Research\n2. Delivery", []),
        ("## Principles\n1. Be kind\n2. Be brief", []),
        ("## Step 1\n## Stepping stones\n## Stage a release", []),
        ("## 1.2 Old\n## 1.3 New", []),
    ],
)
def test_steps(text, steps):
    assert [step[:3] for step in steps_in(parse(text))] == steps


def test_the_long_procedure_wins_over_a_short_setup():
    text = "## Step 1\n## Step 2\n## Procedure\n### 1. A\n" + "text\n" * 9 + "### 2. B"
    assert [step.title for step in steps_in(parse(text))] == ["A", "B"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("1. Read the diff\n2. Write a note", 2),
        ("1. **Lint**: `ruff check .`\n2. **Types**: `mypy src`", 2),
        ("1. Değişiklikleri gözden geçir\n2. Sonucu kullanıcıya yaz", 2),
        ("Look for:\n\n1. Dead code\n2. Missing tests", 0),
        ("Focus on:\n\n1. **Style**\n   - Check names\n2. **Speed**\n   - Check loops", 0),
        ("Rules while coding:\n\n1. Read first\n2. Test often", 0),
        ("## Key workflows\n\n### 1. Repos\nCreate one.\n### 2. Issues\nOpen one.", 0),
        ("- Phase 1: read the diff\n- Be brief\n- Phase 2: write a note", 2),
        ("- Phase 1: Setup\n- Phase 2: Foundations", 0),
        ("```\n## Phase 1: Audit\n```\n\nPhase 1: Cut it (day 1)\n\nPhase 2: Move it (day 2)", 0),
        ("**Step 1: A**\n\n**Step 2: B**\n\n**Step 3: C**\n\n**Phase 1: D**", 3),
        ("1. Is it tested?\n2. Is it short?", 0),
        ("1. Do not touch the lock file\n2. Never push", 0),
        ("## Hard rules\n\n1. Keep it short\n2. Use tabs", 0),
        ("## Output\n\n1. List the faults\n2. Give a verdict", 0),
        ('Send this: """\n\n1. Read the diff\n2. Write a note\n\n"""', 0),
    ],
)
def test_a_commands_numbered_list_is_its_steps_if_it_gives_orders(text, count):
    assert len(steps_in(parse(text), is_command=True)) == count


def test_a_short_list_in_a_long_prompt_is_not_its_procedure():
    assert not steps_in(parse("Be kind.\n\n" * 9 + "## Files\n\n1. Read it\n2. Write it"))


@pytest.mark.parametrize(
    ("text", "conditions", "loop"),
    [
        ("If it fails, stop. Otherwise go on.", ["If it fails, stop.", "Otherwise go on."], ""),
        ("For each file: lint it.", [], "For each file"),
        ("Lint. For each fault, say why.", [], ""),
        ("Если упало, то откати.", ["Если упало, то откати."], ""),
        ("如果失败，停止。", ["如果失败，停止。"], ""),
        ("See if it fails.", [], ""),
    ],
)
def test_the_conditions_and_the_loop_of_a_step(text, conditions, loop):
    reading = read(f"## Step 1\n\n{text}\n\n## Step 2\n\nIf so, wait.")
    first, _ = steps_in(reading.markdown)
    assert (list(conditions_in(reading, first)), loop_of(reading, first)) == (conditions, loop)


@pytest.mark.parametrize(
    "text",
    [
        "## Tasks\n1. Read\n" + "   - a\n" * 9 + "2. Fix\n## Workflow\n### Phase 1\n### Phase 2",
        "## Outline\n1. Read\n2. Fix: do Phase 1, Phase 2\n## Parts\n### Phase 1\n### Phase 2",
        '## Overview\n<do>\n<step name="Read">\na\n</step>\n<step name="Fix">\nb\n</step>\n</do>',
    ],
)
def test_the_main_list_of_a_command(text):
    assert [step.title for step in steps_in(parse(text), is_command=True)] == ["Read", "Fix"]


def test_chapters_that_open_with_who_the_reader_is_are_no_steps():
    text = "## 1. {}\nCheck pages.\n## 2. Browser\nUse one tab.\n## 3. Recovery\nRetry once.\n"
    assert not steps_in(parse(text.format("Identity")))
    assert len(steps_in(parse(text.format("Pages")))) == 3


@pytest.mark.parametrize(("main", "side"), [("Steps", "Recovery"), ("Procedure", "On a timeout")])
def test_a_longer_side_path_does_not_replace_the_steps(main, side):
    text = (
        f"## {main}\n### Step 1: A\n### Step 2: B\n### Step 3: C\n"
        f"## {side}\n### Step 1: X\nx\nx\nx\n### Step 2: Y\ny\ny\ny"
    )
    assert [step.title for step in steps_in(parse(text))] == ["A", "B", "C"]


def test_a_branch_of_a_numbered_section_is_not_the_procedure():
    branch = "If a draft exists:\n\n1. Read it.\n2. Extract its goals.\n"
    titles = ["2. Background", "3. Choose a form", "4. Wording", "5. Last look"]
    rest = "".join(f"\n## {title}\n\nText.\n" for title in titles)
    assert not steps_in(parse(f"## 1. The idea\n\n{branch}{rest}"), is_command=True)
    assert len(steps_in(parse(branch), is_command=True)) == 2
