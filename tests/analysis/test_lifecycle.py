import pytest
from mkdocs_harness.analysis.lifecycle import file_flows, workflows


def commands(**texts):
    return {f".opencode/commands/{name}.md": text for name, text in texts.items()}


def flows(analysis):
    return {
        flow.path: ([p.actor.name for p in flow.writers], [p.actor.name for p in flow.readers])
        for flow in file_flows(analysis)
    }


def order(analysis):
    phases = [phase for workflow in workflows(analysis)[:1] for phase in workflow.phases]
    return [(phase.name, [command.name for command in phase.commands]) for phase in phases]


@pytest.mark.parametrize(
    ("writes", "reads", "path"),
    [
        ("Write it to `.work/plans/{name}.md`.", "Check `.work/plans/` first.", ".work/plans/"),
        ("Save plans/<slug>.md.", "Read plans/$1.md", "plans/"),
        ("Update STATE.json now.", "Read these:\n\n- `STATE.json`", "STATE.json"),
        ("Write `specs/{id}/spec.md`.", "Load `spec.md`.", "specs/*/spec.md"),
        ("Write `./out/YYYY-MM-DD-notes.md`.", "Read `out/*-notes.md`.", "out/*-notes.md"),
        ("Запиши итог в `план.md`.", "Прочитай `план.md`.", "план.md"),
        ("将结果写入plan.md。", "先读取plan.md再开始。", "plan.md"),
    ],
)
def test_one_command_hands_work_to_another(analysed, writes, reads, path):
    analysis = analysed(commands(z=writes, a=reads))
    assert flows(analysis) == {path: (["z"], ["a"])}
    assert order(analysis) == [("Phase 1", ["z"]), ("Phase 2", ["a"])]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Never write `plan.md`.", "Read `plan.md`."),
        ("Do not:\n\n- update `plan.md`", "Read `plan.md`."),
        ("Before writing, consider:\n\n- `plan.md`", "Read `plan.md`."),
        ("Update `README.md` and `package.json`.", "Read `README.md` and `package.json`."),
        ("Write `docs/a.md`.", "Read `docs/`."),
        ("Write `.work/a/x.md` and `.work/b/y.md`.", "Read `.work/`."),
        ("Write input/output notes.", "Read input/output notes."),
        ("Write `plan.md`, then read `plan.md`.", "Say hello."),
    ],
)
def test_what_is_no_flow(analysed, first, second):
    assert flows(analysed(commands(a=first, b=second))) == {}


def test_files_of_one_folder_stay_apart(analysed):
    files = commands(
        spec="Create `specs/{id}/` and write `specs/{id}/spec.md`.",
        design="Read `specs/{id}/spec.md`. Write `specs/{id}/design.md`.",
        code="Follow `specs/{id}/design.md`.",
    )
    assert [names for _, names in order(analysed(files))] == [["spec"], ["design"], ["code"]]


def test_a_command_acts_through_its_skill_or_its_agent(analysed):
    files = commands(draft="Follow the `drafting` skill.", run="---\nagent: maker\n---\n$ARGUMENTS")
    files[".opencode/skills/drafting/SKILL.md"] = "---\nname: drafting\n---\nWrite `plan.md`."
    files[".opencode/agents/maker.md"] = "Read `plan.md`."
    [flow] = file_flows(analysed(files))
    assert [(p.actor.name, p.link.origin.name) for p in flow.writers] == [("draft", "drafting")]
    assert (flow.readers[0].actor.name, flow.readers[0].link.origin.name) == ("run", "maker")


def test_agents_share_a_state_file(analysed):
    prompt = "1. Read STATE.md\n2. Work\n3. Update STATE.md"
    [flow] = file_flows(analysed({f".opencode/agents/{name}.md": prompt for name in "ab"}))
    assert flow.is_shared_state
    assert (flow.readers[0].link.source.line, flow.writers[0].link.source.line) == (1, 3)


@pytest.mark.parametrize(
    "files",
    [
        commands(a="Read `x.md`. Write `y.md`.", b="Read `y.md`. Write `x.md`."),
        commands(a="Write `x.md`.", b="Write `x.md`.", c="Read `x.md`."),
        commands(a="Read `x.md`. Update `x.md`.", b="Read `x.md`."),
        commands(a="Write `x.md`.", b="Read `x.md` if it exists."),
        {**commands(a="Update `NEWS.md`.", b="Read `NEWS.md`."), "NEWS.md": "Nothing."},
    ],
)
def test_a_flow_that_leaves_doubt_gives_no_order(analysed, files):
    analysis = analysed(files)
    assert file_flows(analysis)
    assert order(analysis) == []


FOUR = commands(scope="Read `s.md`.", plan="Write `s.md`.", make="Go.", check="Go.")


@pytest.mark.parametrize(
    "text",
    [
        "The flow is `/scope` → `/plan` → `/make`.",
        "Run /scope, then /plan, then /make.",
        "```\n/scope -> /plan <name> -> /make\n```",
        "```text\n/scope\n  ↓\n/plan\n  ↓\n/make\n```",
        "## Workflow\n\n1. `/scope`: what\n2. `/plan`: how\n3. Run `/make`.",
        "| Step | Command |\n|-|-|\n| 1 | `/scope` |\n| 2 | `/plan` |\n| 3 | `/make` |",
        "## Step 1: `/scope`\n\n## Step 2: `/plan`\n\n## Step 3: `/make`",
        "Порядок: `/scope` → `/plan` → `/make`.",
    ],
)
@pytest.mark.parametrize("path", ["AGENTS.md", "README.md"])
def test_a_stated_order_beats_one_from_files(analysed, text, path):
    analysis = analysed({**FOUR, path: text})
    assert [names for _, names in order(analysis)] == [["scope"], ["plan"], ["make"]]
    assert workflows(analysis)[0].source.path == path


@pytest.mark.parametrize(
    "text",
    [
        "We have `/scope`, `/make` and `/check`.",
        "## Commands\n\n1. `/scope`\n2. `/make`\n3. `/check`",
        "```\n/scope → says what\n/make → makes it\n```",
        "## Commands\n\n### 1. `/scope`\n```\nx\n```\n### 2. `/make`\n```\ny\n```",
        "Never do `/make` → `/scope`.",
        "```\n big      /scope\n  ↓         ↓\n/check     ...\n```",
    ],
)
def test_a_list_of_commands_states_no_order(analysed, text):
    assert [one.basis for one in workflows(analysed({**FOUR, "AGENTS.md": text}))] == ["files"]


def test_the_settings_beat_a_stated_order_and_frontmatter(analysed):
    files = {
        **FOUR,
        **commands(a="---\nphase: 10\n---\nGo.", b="---\nphase: 9\n---\nGo."),
        **commands(make="---\nphase: 1\n---\nGo."),
        "AGENTS.md": "`/scope` → `/plan` → `/make`",
        "mkdocs-harness.yml": "phases:\n  Early: [make]\n",
    }
    assert order(analysed(files)) == [("Early", ["make"]), ("Phase 9", ["b"]), ("Phase 10", ["a"])]


def test_phases_that_only_have_names_are_in_no_order(analysed):
    files = commands(a="---\nphase: Ship\n---\nGo.", b="---\nphase: Draft\n---\nGo.")
    assert [workflow.basis for workflow in workflows(analysed(files))] == ["grouped"]


@pytest.mark.parametrize(
    "text",
    [
        '```\n"What is it?" → /scope\n"How?" → /plan\n"Do it" → /make\n```',
        "A new idea → `/scope`, a big one → `/plan`; a small one → `/make`",
        "## Workflow commands\n\n1. `/scope`: what\n2. `/plan`: how\n3. `/make`: do",
    ],
)
def test_a_look_up_table_states_no_order(analysed, text):
    assert [one.basis for one in workflows(analysed({**FOUR, "AGENTS.md": text}))] == ["files"]
