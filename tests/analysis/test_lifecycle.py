import pytest
from mkdocs_harness.analysis.lifecycle import lifecycle, phases


def commands(**texts):
    return {f".opencode/commands/{name}.md": text for name, text in texts.items()}


def flows(analysis):
    return {
        flow.path: ([p.actor.name for p in flow.writers], [p.actor.name for p in flow.readers])
        for flow in lifecycle(analysis)
    }


def order(analysis):
    return [(phase.name, [c.name for c in phase.commands]) for phase in phases(analysis)]


@pytest.mark.parametrize(
    ("writes", "reads", "path"),
    [
        ("Write it to `.work/plans/{name}.md`.", "Check `.work/plans/` first.", ".work/plans/"),
        ("Save plans/<slug>.md.", "Build from plans/$1.md", "plans/"),
        ("Create `plans/new/first.md`.", "Read `plans/*.md`.", "plans/"),
        ("Update STATE.json now.", "Read these:\n\n- `STATE.json`", "STATE.json"),
        ("Write `specs/{id}/spec.md`.", "Load `spec.md`.", "specs/*/spec.md"),
        ("Write `./out/YYYY-MM-DD-notes.md`.", "Read `out/*-notes.md`.", "out/*-notes.md"),
        ("Append to TODO.md.", "@TODO.md", "TODO.md"),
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
    files = commands(draft="Use the `drafting` skill.", run="---\nagent: maker\n---\n$ARGUMENTS")
    files[".opencode/skills/drafting/SKILL.md"] = "---\nname: drafting\n---\nWrite `plan.md`."
    files[".opencode/agents/maker.md"] = "Read `plan.md`."
    [flow] = lifecycle(analysed(files))
    assert [(p.actor.name, p.through.name) for p in flow.writers] == [("draft", "drafting")]
    assert (flow.readers[0].actor.name, flow.readers[0].through.name) == ("run", "maker")


def test_an_edit_allow_list_is_evidence_of_writing(analysed):
    agent = "---\npermission:\n  edit: {'*': deny, 'notes/*': allow}\n---\nThink."
    [flow] = lifecycle(analysed({".opencode/agents/a.md": agent, **commands(b="Read `notes/`.")}))
    assert (flow.path, flow.writers[0].evidence) == ("notes/", "permission")


def test_agents_share_a_state_file(analysed):
    prompt = "1. Read STATE.md\n2. Work\n3. Update STATE.md"
    [flow] = lifecycle(analysed({f".opencode/agents/{name}.md": prompt for name in "ab"}))
    assert flow.is_shared_state
    assert (flow.readers[0].source.line, flow.writers[0].source.line) == (1, 3)


def test_a_cycle_opens_where_work_enters_it(analysed):
    files = commands(
        start="Write `brief.md`.",
        write="Read `brief.md` and `verdict.md`. Write `draft.md`.",
        judge="Read `draft.md`. Write `verdict.md`.",
    )
    assert [names for _, names in order(analysed(files))] == [["start"], ["write"], ["judge"]]


def test_a_closed_cycle_still_has_each_command_once(analysed):
    files = commands(a="Read `x.md`. Write `y.md`.", b="Read `y.md`. Write `x.md`.")
    assert [names for _, names in order(analysed(files))] == [["a"], ["b"]]


def test_a_chain_longer_than_the_stack_is_deep(analysed):
    texts = {f"c{n}": {"template": f"Read `f{n}.md`. Write `f{n + 1}.md`."} for n in range(600)}
    assert order(analysed({"opencode.json": {"command": texts}}))[-1] == ("Phase 600", ["c599"])


def test_a_named_phase_wins_and_the_settings_win_over_frontmatter(analysed):
    files = commands(
        a="---\nphase: Late\n---\nWrite `x.md`.",
        b="---\nphase: Late\n---\nRead `x.md`.",
        c="---\nphase: 10\n---\nGo.",
        d="---\nphase: 9\n---\nGo.",
    )
    files["mkdocs-harness.yml"] = "phases:\n  Early: [b]\n"
    assert order(analysed(files)) == [
        ("Early", ["b"]),
        ("Phase 9", ["d"]),
        ("Phase 10", ["c"]),
        ("Late", ["a"]),
    ]


def test_with_no_flow_commands_are_grouped_by_agent(analysed):
    files = commands(a="Go.", b="---\nagent: plan\n---\nGo.", c="---\nagent: plan\n---\nGo.")
    assert order(analysed(files)) == [("plan", ["b", "c"]), ("Your current agent", ["a"])]
