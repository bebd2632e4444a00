"""Who runs a request, and the steps that it goes through."""

from pathlib import Path
from random import Random

import pytest
from mkdocs_harness.analysis.commands import commands_of, runner
from mkdocs_harness.analysis.links import links
from mkdocs_harness.analysis.routes import routes
from mkdocs_harness.analysis.traces import command_trace, message_trace, route_trace
from mkdocs_harness.site.diagrams.trace import verb_of

AGENTS = {
    "lead": {"mode": "primary"},
    "tester": {"mode": "subagent", "model": "p/small"},
    "reviewer": {"mode": "subagent", "permission": {"edit": "deny"}},
}
SKILL = """---
name: commit
description: Commits a change
---
## Step 1: Test

For each package, run `make test`.

## Step 2: Decide

- If the tests pass (e.g., in CI), run `git commit`.
- If they fail:
  - Run `git stash`.
"""
RELEASE = "".join(
    f"## Step {n}: {title}\n\nDo so.\n\n"
    for n, title in enumerate(["Tag the tree", "Sign the wheel", "Publish", "Announce"], 1)
)
ALL = ["Tag the tree", "Sign the wheel", "Publish", "Announce"]
HANDBOOK = (
    "# Handbook\n\n## Hotfix workflow\n\n1. Cut a branch.\n2. Merge it.\n\n"
    "## Rollback\n\n1. Find the tag.\n2. Deploy it.\n"
)
HARNESS = {
    "opencode.json": {"agent": AGENTS, "instructions": [".opencode/rules/loaded.md"]},
    "AGENTS.md": "| Request | Agent | Skill |\n|---|---|---|\n"
    '| "save my work" | `tester` | `commit` |\n| "look it over" | `reviewer` | |\n',
    ".opencode/rules/loaded.md": "Be kind.\n",
    ".opencode/rules/release.md": RELEASE,
    ".opencode/skills/commit/SKILL.md": SKILL,
    ".opencode/skills/ship/SKILL.md": f"---\nname: ship\ndescription: Publishes\n---\n{RELEASE}",
    "docs/release.md": RELEASE,
    "docs/handbook.md": HANDBOOK,
}


@pytest.fixture
def traced(analysed):
    def of(text, files=()):
        analysis = analysed({**HARNESS, ".opencode/commands/c.md": text, **dict(files)})
        return command_trace(analysis, analysis.harness.commands["c"])

    return of


def titles(trace, procedure=None):
    """In the order in which they are taken."""
    found = []
    for stage in (procedure or trace.procedure).stages:
        found += [stage.title] if stage.title else []
        found += [title for inner in stage.followed for title in titles(trace, inner)]
    return found


def unfollowed(trace):
    return [(one.why, one.name, one.steps) for one in trace.unfollowed]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, ("build", True, False, "p/default", "config")),
        ({"subtask": True}, ("build", True, True, "p/default", "caller")),
        ({"agent": "lead"}, ("lead", False, False, "p/default", "config")),
        ({"agent": "tester"}, ("tester", False, True, "p/small", "agent")),
        ({"agent": "tester", "subtask": False}, ("tester", False, False, "p/small", "agent")),
        ({"agent": "tester", "model": "p/big"}, ("tester", False, True, "p/big", "command")),
    ],
)
def test_who_runs_a_command(analysed, keys, expected):
    config = {"model": "p/default", "agent": AGENTS, "command": {"c": {"template": "Go.", **keys}}}
    analysis = analysed({"opencode.json": config})
    command = analysis.harness.commands["c"]
    run = runner(analysis, command)
    assert (
        run.agent.name,
        run.is_current,
        run.subtask,
        run.model.value,
        run.model_from,
    ) == expected
    assert (command in commands_of(analysis, run.agent)) == ("agent" in keys)


def test_steps_are_followed_into_skills_and_rules_in_order(traced):
    trace = traced("1. Load the `commit` skill.\n2. Follow `rules/release.md`.\n3. Report.\n")
    assert titles(trace) == [
        *("Load the `commit` skill", "Test", "Decide"),
        *("Follow `rules/release.md`", *ALL, "Report"),
    ]
    assert [one.path for one in trace.instructions] == ["AGENTS.md", ".opencode/rules/loaded.md"]


@pytest.mark.parametrize(
    "text",
    [
        "Follow `docs/release.md`.",
        "Carry out the procedure in [the guide](../../docs/release.md).",
        "Execute the workflow in @docs/release.md from start to end.",
        "Read `docs/release.md` and follow it.",
        "Read docs/release.md.\n\nThen execute each step in order.",
        "<context>\n@docs/release.md\n</context>\n\nRun the workflow end-to-end.",
        "Follow the steps in `~/.config/opencode/rules/release.md`.",
        "Run the `ship` skill.",
        "Sigue los pasos en `docs/release.md`.",
        "Выполни шаги из `docs/release.md`.",
    ],
)
def test_a_pointer_is_followed_to_the_steps(traced, text):
    trace = traced(text)
    assert (titles(trace), unfollowed(trace)) == (ALL, [])


@pytest.mark.parametrize("home", ["~", "$HOME", "${HOME}"])
def test_a_pointer_to_where_a_config_folder_is_installed(analysed, home):
    command = f"---\ndescription: Go\n---\nFollow @{home}/.config/opencode/flows/go.md."
    flow = "1. Weigh it.\n2. Delegate to `explore`.\n"
    analysis = analysed({"commands/go.md": command, "flows/go.md": flow})
    trace = command_trace(analysis, analysis.harness.commands["go"])
    assert titles(trace) == ["Weigh it", "Delegate to `explore`"]
    assert [str(link.source) for link in links(analysis)][-1] == "flows/go.md:2"


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("Follow step 2 of `docs/release.md`.", ["Sign the wheel"]),
        ("Follow `docs/release.md`, steps 2-3.", ["Sign the wheel", "Publish"]),
        ("Follow steps 2 to 3 of `docs/release.md`.", ["Sign the wheel", "Publish"]),
        ("Run steps 3 through 4 in `docs/release.md`.", ["Publish", "Announce"]),
        ("Run steps 1 and 4 from `docs/release.md`.", ["Tag the tree", "Announce"]),
        ("Follow `docs/release.md` from step 3.", ["Publish", "Announce"]),
        ('Follow `docs/release.md`, the "Publish" step.', ["Publish"]),
        ("Follow `docs/handbook.md#rollback`.", ["Find the tag", "Deploy it"]),
        ("Follow the Rollback section of `docs/handbook.md`.", ["Find the tag", "Deploy it"]),
        ("Follow the hotfix workflow in `docs/handbook.md`.", ["Cut a branch", "Merge it"]),
    ],
)
def test_only_the_part_that_is_named_is_followed(traced, text, steps):
    assert titles(traced(text)) == steps


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Follow step 9 of `docs/release.md`.", "unclear"),
        ("Follow the last step of `docs/release.md`.", "unclear"),
        ("Follow `docs/release.md` except step 2.", "unclear"),
        ("Read `docs/release.md` for background.", "consulted"),
        ("Follow the naming conventions in `docs/release.md`.", "consulted"),
        ("The details are in `docs/release.md`.", "named"),
    ],
)
def test_steps_that_are_not_followed_are_named_with_their_place(traced, text, why):
    trace = traced(text)
    assert (titles(trace), unfollowed(trace)) == ([], [(why, "release", 4)])
    assert str(trace.unfollowed[0].source) == "docs/release.md:1"


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"own/go.md": RELEASE, ".gitignore": "own/"},
        {"own/go.md": RELEASE, "mkdocs-harness.yml": "exclude: [own]"},
        {"own/go.md": Path("../../elsewhere.md"), "../elsewhere.md": RELEASE},
        {"own/go.md": RELEASE + "x" * 3_000_000},
    ],
)
def test_only_a_file_that_the_team_shares_is_read(traced, files):
    trace = traced("Follow `own/go.md`.", files)
    assert (titles(trace), unfollowed(trace)) == ([], [("unread", "own/go.md", 0)])


def test_a_file_that_is_followed_is_masked(traced):
    token = "ghp_" + "aB3dE6gH9j" * 3 + "K2mN5p"
    trace = traced("Follow `docs/go.md`.", {"docs/go.md": f"1. Use {token}\r\n2. Push.\r\n"})
    assert [token in title for title in titles(trace)] == [False, False]


@pytest.mark.parametrize(
    "text",
    [
        "Follow `docs/release.md`. The workflow is:\n\n1. Tag it.\n2. Sign it.\n3. Publish it.",
        "1. Tag it.\n2. Publish it.\n\nFollow `docs/release.md` for the whole of it.",
        "Follow `docs/release.md`.\n\n## Summary\n\n1. Mark it.\n2. Send it.",
    ],
)
def test_a_workflow_is_not_followed_by_its_summary(traced, text):
    assert titles(traced(text)) == ALL


@pytest.mark.parametrize(
    ("pointer", "more"),
    [("Follow `docs/release.md`.", []), ("Then follow `docs/release.md`.", ALL)],
)
def test_a_pointer_beside_other_steps_is_followed_only_if_it_is_placed(traced, pointer, more):
    trace = traced(f"1. Fetch.\n2. Rebase.\n\n{pointer}")
    assert (titles(trace), bool(trace.unfollowed)) == (["Fetch", "Rebase", *more], not more)


@pytest.mark.parametrize(
    "text",
    [
        "Load the `commit` skill or the `ship` skill, and follow it.",
        "If it is a draft, load the `commit` skill. Otherwise load the `ship` skill.",
        "## If it is new\n\n1. Test.\n2. Decide.\n\n## If it is old\n\n1. Tag.\n2. Publish.",
    ],
)
def test_alternatives_stay_alternatives(traced, text):
    [stage] = traced(text).procedure.stages
    assert [inner.is_conditional for inner in stage.followed] == [True, True]


def test_of_several_skills_that_are_only_loaded_none_gives_the_steps(traced):
    trace = traced("Load the `commit` skill. Load the `ship` skill.")
    assert unfollowed(trace) == [("consulted", "commit", 2), ("consulted", "ship", 4)]
    assert titles(trace) == []


def test_what_lies_outside_the_steps_is_listed(traced):
    text = (
        "## Steps\n\n1. Fetch.\n2. Push.\n\n## Rules\n\n1. Be kind.\n2. Be brief.\n\n## End\n\nGo."
    )
    passed = traced(text).procedure.passed
    assert [(one.title, one.source.line, one.is_numbered) for one in passed] == [
        ("Rules", 6, True),
        ("End", 11, False),
    ]


PIECES = [
    *("Tidy the tree.", "Then do so:", "- Be kind\n- Be brief", "| A |\n|-|\n| b |", "> Mind it"),
    *("1. Read it\n2. Fix it", "3. Push it\n4. Tag it", "- Step 1: read it\n- x\n- Step 2: fix it"),
    *("## Step 1: Plan", "## Step 2: Do", "### 1. Read", "### 2. Write", "## Workflow", "# Title"),
    *("**Phase 1: Read**", "**Phase 2: Fix**", "## If it is new", "## If it is old", "## Example"),
    *("```\nmake\n```", "<notes>\nSome notes.\n</notes>", "Follow `docs/release.md`.", "---"),
]


def test_each_line_is_in_a_step_or_is_listed_or_is_a_title(analysed):
    random = Random(12)
    texts = ["\n\n".join(["Go on with it.", *random.choices(PIECES, k=9)]) for _ in range(150)]
    commands = {f".opencode/commands/c{n}.md": text for n, text in enumerate(texts)}
    analysis = analysed({**HARNESS, **commands})
    for n, text in enumerate(texts):
        command = analysis.harness.commands[f"c{n}"]
        own = [one for one in command_trace(analysis, command).procedures if one.block is command]
        parts = [part for one in own for part in (*one.steps, *one.passed)]
        told = {line for one in parts for line in range(one.source.line, one.end.line + 1)}
        left = {line for at, line in enumerate(text.split("\n"), 1) if at not in told}
        assert {line for line in left if line[:1] != "#"} <= {"", "---"}, text


@pytest.mark.parametrize(
    "text",
    [
        "- Phase 1: Setup\n- Phase 2: Foundations",
        "Phase 1 is to look, and Phase 2 is to leap.",
        "```\nPHASE 1 (at once):\n```",
        "| Phase 1 | Look |\n|-|-|\n| Phase 2 | Leap |",
    ],
)
def test_numbered_parts_that_are_not_drawn_are_owned_to(traced, text):
    procedure = traced(text).procedure
    assert (procedure.steps, procedure.has_other_steps) == ([], True)


def test_steps_keep_the_condition_that_stands_over_them(traced):
    text = "## Checks\n\nIf a test fails:\n\n1. Find it.\n2. Fix it."
    assert traced(text).procedure.section == "Checks: If a test fails"


def test_an_order_keeps_the_case_that_it_stands_under(traced):
    text = "## Step 1: Go\n### For a fix:\nCall `tester`.\n### Also\nCall `reviewer`.\n## Step 2"
    assert [one.condition for one in traced(text).procedure.all_orders()] == ["For a fix", ""]


@pytest.mark.parametrize(("lead_in", "drawn"), [("## Pattern", []), ("Call this:", ["tester"])])
def test_a_fenced_call_in_a_prompt_is_drawn_if_words_lead_in_to_it(analysed, lead_in, drawn):
    prompt = f'{lead_in}\n```js\ntask(subagent_type="tester")\n```'
    analysis = analysed({**HARNESS, ".opencode/agents/lead.md": prompt})
    trace = message_trace(analysis, analysis.harness.agents["lead"])
    assert [one.name for one in trace.delegates] == drawn
    assert unfollowed(trace) == ([] if drawn else [("block", "tester", 0)])


def test_a_script_that_seems_to_be_read_is_only_listed(traced):
    trace = traced("Read `ci/scan.py`.", {"ci/scan.py": "pass"})
    assert (trace.procedure.all_orders(), unfollowed(trace)) == ([], [("file", "ci/scan.py", 0)])


def test_an_order_that_may_be_for_another_is_only_listed(traced):
    trace = traced("> Delegate to `tester`.")
    assert (trace.delegates, unfollowed(trace)) == ([], [("block", "tester", 0)])


def test_a_step_has_its_loop_and_its_conditions(traced):
    test, decide = traced("Load the `commit` skill.").procedures[1].steps
    assert test.loop == "For each package"
    assert [(order.condition, order.name) for order in decide.orders] == [
        ("If the tests pass (e.g., in CI)", "git commit"),
        ("If they fail", "git stash"),
    ]


@pytest.mark.parametrize(
    ("text", "own", "standing"),
    [
        ("$ARGUMENTS", [], ["Plan", "Call `tester`"]),
        ("1. Fetch.\n2. Push.", ["Fetch", "Push"], None),
        (
            "Say in three short lines what the branch changes, and whom that is likely to hurt.",
            [],
            None,
        ),
    ],
)
def test_standing_orders_are_kept_apart_from_a_commands_steps(traced, text, own, standing):
    lead = {
        ".opencode/agents/lead.md": "Call `reviewer`.\n\nWorkflow:\n\n1. Plan.\n2. Call `tester`."
    }
    trace = traced(f"---\nagent: lead\n---\n{text}", lead)
    assert (titles(trace), trace.standing and titles(trace, trace.standing)) == (own, standing)
    assert (trace.delegates, trace.standing_steps) == ([], 2)


def test_a_message_goes_through_the_agents_own_steps(analysed):
    lead = "When invoked:\n\n1. Delegate to `explore`.\n2. Dispatch `tester` and `reviewer`.\n"
    prompts = {".opencode/agents/lead.md": lead, ".opencode/agents/tester.md": RELEASE}
    analysis = analysed({**HARNESS, **prompts})
    trace = message_trace(analysis, analysis.harness.agents["lead"])
    assert [agent.name for agent in trace.delegates] == ["explore", "tester", "reviewer"]
    assert unfollowed(trace) == [("delegate", "tester", 4)]


def test_only_the_plugins_that_a_request_sets_off_fire(traced):
    def plugin(hooks):
        return f"export const P = async () => ({{{hooks}}})"

    idle = 'event: async ({event}) => { if (event.type === "session.idle") {} }'
    plugins = {
        ".opencode/plugins/guard.ts": plugin('"tool.execute.before": async () => { throw 1 }'),
        ".opencode/plugins/bell.ts": plugin(idle),
        ".opencode/plugins/dead.ts": plugin('"permission.ask": async () => {}'),
        ".opencode/plugins/empty.ts": "",
    }
    calls = traced("Go.", plugins).plugins
    assert sorted((one.plugin.name, one.moment, one.can_block) for one in calls) == [
        ("bell", "end", False),
        ("empty", "unknown", False),
        ("guard", "call", True),
    ]


def test_a_plugin_that_fails_to_load_never_fires(traced):
    code = 'export const P = async () => ({"tool.execute.before": async () => { throw 1 }})\n'
    assert traced("Go.", {".opencode/plugins/guard.ts": code}).plugins
    assert not traced("Go.", {".opencode/plugins/guard.ts": code + "export const N = 1"}).plugins


@pytest.mark.parametrize(
    ("permission", "performer", "steps"),
    [({}, "tester", ["Test", "Decide"]), ({"tester": "deny"}, "build", [])],
)
def test_a_route_goes_as_far_as_permissions_let_it(analysed, permission, performer, steps):
    config = {"agent": {**AGENTS, "build": {"permission": {"task": permission}}}}
    analysis = analysed({**HARNESS, "opencode.json": config})
    [route] = [route for route in routes(analysis) if route.is_conversational and route.skill]
    trace = route_trace(analysis, route)
    assert (trace.request, trace.runner.name, titles(trace)) == ("save my work", performer, steps)
    assert bool(trace.breaks) == bool(permission)


@pytest.mark.parametrize(
    ("mode", "is_subtask", "is_blocked"),
    [("primary", False, False), ("all", True, False), ("subagent", True, True)],
)
def test_a_route_breaks_where_its_agents_links_are_blocked(analysed, mode, is_subtask, is_blocked):
    steps = "## Step 1: Test\n\nDelegate to `tester`.\n\n## Step 2: Report\n\nSay so.\n"
    files = {
        "AGENTS.md": "| Request | Agent |\n|---|---|\n| Anything | `boss` |\n",
        ".opencode/agents/boss.md": f"---\nmode: {mode}\n---\n{steps}",
    }
    analysis = analysed({**HARNESS, **files})
    [route] = [route for route in routes(analysis) if route.trigger == "Anything"]
    [link] = [link for link in links(analysis) if link.origin.name == "boss"]
    trace = route_trace(analysis, route)
    assert (trace.runner.subtask, len(trace.standing.steps)) == (is_subtask, 2)
    assert bool(trace.breaks) == link.blocked == is_blocked


@pytest.mark.parametrize(
    "text",
    [
        '```\nbackground_task(agent="explore", prompt="Find it")\n```',
        '```js\nspawn({\n  prompt: "Find it",\n  agentName: "explore",\n})\n```',
        'Use `in_background(agent="explore")` first.',
        "Call in_background(wait=false, agent='explore') first.",
    ],
)
def test_an_agent_that_another_tool_is_given_is_listed(traced, text):
    trace = traced(text)
    assert (trace.delegates, unfollowed(trace)) == ([], [("block", "explore", 0)])


@pytest.mark.parametrize("path", ["skills/ship", "agents/night-owl.md"])
def test_to_create_a_block_is_not_to_start_it(traced, path):
    trace = traced(f"Create `.opencode/{path}`.", {".opencode/agents/night-owl.md": "Hoot."})
    assert [verb_of(order) for order in trace.procedure.all_orders()] == ["write"]
    assert trace.delegates == []


def test_texts_may_point_at_each_other(traced):
    steps = "".join(f"## Step {n}: Go\n\nFollow `docs/b.md`.\n\n" for n in range(1, 201))
    trace = traced("Follow `docs/a.md`.", {"docs/a.md": steps, "docs/b.md": "Follow `docs/a.md`."})
    assert trace.steps == 200


def test_a_wrapper_leads_to_the_shared_file_of_its_own_name(traced):
    assert titles(traced("Follow `commands/c.md`.", {"commands/c.md": RELEASE})) == ALL


def test_a_command_with_no_steps_names_each_text_that_it_points_to(traced):
    trace = traced("It all stands in `docs/how.md`.", {"docs/how.md": "Be careful."})
    assert [one.why for one in trace.unfollowed] == ["pointed"]


def test_each_of_several_lists_goes_by_the_words_before_it(traced):
    text = "New work:\n1. Plan it\n2. Write it\n3. Test it\n\nBugs:\n1. Find it\n2. Fix it\n"
    procedure = traced(text + "\nLast:\n```\n1. Tag\n2. Push\n```").procedure
    assert procedure.section == "New work"
    assert [(one.title, one.is_numbered) for one in procedure.passed] == [
        ("New work", False),
        ("Bugs", True),
        ("Last", True),
    ]


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [("1 2 3", False), ("0 1 1.5 2", False), ("1-2 3", False), ("1 3", True), ("2 3", True)],
)
def test_a_trace_knows_when_its_numbers_skip(traced, numbers, expected):
    text = "".join(f"## Step {number}: Work\n" for number in numbers.split())
    assert traced(text).procedure.has_gaps == expected


def test_a_sample_of_the_input_leaves_the_steps_in_force(traced):
    text = "When given a name like `a:b`:\n\n1. Parse it\n2. Fetch it"
    assert titles(traced(text)) == ["Parse it", "Fetch it"]


def test_a_step_that_loads_a_stock_of_skills_does_not_take_their_steps(traced):
    loads = "".join(f"- If need be, load the `{one}` skill.\n" for one in ("ship", "commit", "x"))
    files = {".opencode/skills/x/SKILL.md": "---\nname: x\ndescription: X\n---\nBe brief."}
    trace = traced(f"## Step 1: Get ready\n\n{loads}\n## Step 2: Think\n", files)
    assert titles(trace) == ["Get ready", "Think"]
    assert unfollowed(trace) == [("consulted", "ship", 4), ("consulted", "commit", 2)]


def test_each_arrow_under_one_verb_is_a_case_of_its_own(traced):
    orders = traced("Delegate:\n- Tests → `tester`\n- Diffs → `reviewer`").procedure.all_orders()
    assert [one.condition for one in orders] == ["Tests", "Diffs"]


def test_a_file_that_is_given_as_the_instructions_is_followed(traced):
    assert titles(traced("Your instructions are in this file:\n@docs/release.md")) == ALL
    assert titles(traced("Shorten the instructions in @docs/release.md")) == []


def test_a_pointer_that_is_not_followed_is_named(traced):
    text = "1. Read the diff.\n2. Fix it. See `docs/notes.md`.\n\n@docs/gone.md"
    trace = traced(text, {"docs/notes.md": "First look, and then leap."})
    assert unfollowed(trace) == [("pointed", "notes", 0), ("pointed", "docs/gone.md", 0)]


def test_an_example_within_a_lead_in_leaves_the_steps_as_they_are(traced):
    text = "When invoked with a name like `a:b`:\n\n1. Parse it.\n2. Fetch it.\n"
    assert titles(traced(text)) == ["Parse it", "Fetch it"]


def test_all_that_is_named_is_drawn_or_listed(traced):
    trace = traced(
        "1. Delegate to `tester`.\n2. Then it is over to `reviewer`, hence `out/a.json`.\n"
        "3. Write `out/b.json`.\n\nSome notes:\n\n- Be brief.\n\n| A | B |\n|-|-|\n| 1 | 2 |\n"
    )
    assert unfollowed(trace) == [("block", "reviewer", 0), ("file", "out/a.json", 0)]
    passed = [(one.title, one.source.line, one.end.line) for one in trace.procedure.passed]
    assert passed == [("Some notes", 5, 7), ("A", 9, 11)]


def test_of_a_part_only_its_own_names_are_listed(traced):
    text = "## Tag\n\nIt bears on `tester`.\n\n## Undo\n\nIt bears on `reviewer`.\n"
    trace = traced("Follow `docs/two.md#undo`.", {"docs/two.md": text})
    assert unfollowed(trace) == [("block", "reviewer", 0)]


@pytest.mark.parametrize(
    ("text", "is_either"),
    [
        ("Delegate to `tester` or `reviewer`.", True),
        ("If it is new, delegate to `tester`. Otherwise delegate to `reviewer`.", True),
        ("Delegate to `tester` / `reviewer`.", False),
        ("Delegate to `tester` and/or `reviewer`.", False),
        ("In parallel, delegate to `tester` or `reviewer`.", False),
        ("| Task | Agent |\n|-|-|\n| Tests | `tester` |\n| Style | `reviewer` |", False),
    ],
)
def test_alternatives_are_only_those_that_the_text_gives(traced, text, is_either):
    assert [one.is_either for one in traced(text).procedure.all_orders()] == [is_either] * 2


@pytest.mark.parametrize(("later", "expected"), [("Call @tester.", [0, 1]), ("Stop.", [1, 0])])
def test_a_sentence_that_looks_ahead_is_drawn_in_the_step_that_it_means(analysed, later, expected):
    text = f"## Step 1: Count\n\nYou will pass the sum to @tester.\n\n## Step 2: End\n\n{later}"
    analysis = analysed({"opencode.json": {"agent": AGENTS}, ".opencode/commands/c.md": text})
    trace = command_trace(analysis, analysis.harness.commands["c"])
    assert [len(step.orders) for step in trace.procedure.steps] == expected


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Rufe danach den **Tester** auf.", ["tester"]),
        ("Three testers, side by side.", ["tester"]),
        ("```\nRound 4: tester (on errors)\n```", ["tester"]),
        ("## The Night Reviewer's turn", ["night-reviewer"]),
        ("最後にtesterが確認する", ["tester"]),
        ("A general plan for a contester, as in tester.example.com", []),
    ],
)
def test_a_name_is_listed_though_its_sentence_is_not_understood(traced, text, named):
    trace = traced(text, {".opencode/agents/night-reviewer.md": "Hoot."})
    assert [one.name for one in trace.unfollowed] == named


@pytest.mark.parametrize(
    ("text", "is_conditional"),
    [
        ("When this command is run:\n\n1. Call `tester`.\n2. Stop.", False),
        ("When you are invoked, call `tester`.", False),
        ("Call `tester` before merging.", False),
        ("After the build, call `tester`.", False),
        ("When this command is run with no argument, call `tester`.", True),
        ("After a failure, call `tester`.", True),
        ("After 3 tries, call `tester`.", True),
    ],
)
def test_what_always_comes_is_no_condition(traced, text, is_conditional):
    assert [one.is_conditional for one in traced(text).procedure.all_orders()] == [is_conditional]
