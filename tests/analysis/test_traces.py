"""Who runs a request, and the steps that it goes through."""

import pytest
from mkdocs_harness.analysis.commands import commands_of, runner
from mkdocs_harness.analysis.routes import routes
from mkdocs_harness.analysis.traces import command_trace, message_trace, route_trace
from mkdocs_harness.analysis.traces.build import MOST_STAGES
from mkdocs_harness.analysis.traces.roles import programs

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
HARNESS = {
    "opencode.json": {"agent": AGENTS, "instructions": [".opencode/rules/loaded.md"]},
    "AGENTS.md": "| Request | Agent | Skill |\n|---|---|---|\n"
    '| "save my work" | `tester` | `commit` |\n| "look it over" | `reviewer` | |\n',
    ".opencode/rules/loaded.md": "Be kind.\n",
    ".opencode/rules/release.md": "## Step 1: Tag\n\nTag.\n\n## Step 2: Publish\n\nPublish.\n",
    ".opencode/skills/commit/SKILL.md": SKILL,
    ".opencode/skills/commit/message-template.md": "Why:\n",
}


@pytest.fixture
def traced(analysed):
    def of(text, files=()):
        analysis = analysed({**HARNESS, ".opencode/commands/c.md": text, **dict(files)})
        return command_trace(analysis, analysis.harness.commands["c"])

    return of


def titles(trace):
    return [stage.title for stage in trace.stages if stage.title]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, ("build", True, False, "p/default", "config")),
        ({"subtask": True}, ("build", True, True, "p/default", "config")),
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
    trace = traced(
        "1. Load the `commit` skill.\n2. Follow `.opencode/rules/release.md`.\n3. Report.\n"
    )
    assert titles(trace) == [
        "Load the `commit` skill",
        "Test",
        "Decide",
        "Follow `.opencode/rules/release.md`",
        "Tag",
        "Publish",
        "Report",
    ]
    assert [one.path for one in trace.instructions] == ["AGENTS.md", ".opencode/rules/loaded.md"]
    assert [one.path for one in trace.templates] == [".opencode/skills/commit/message-template.md"]
    assert programs(trace.deeds) == ["make", "git"]


def test_a_step_has_its_loop_and_its_branches(traced):
    _, test, decide = traced("Load the `commit` skill.").stages
    assert test.loop == "For each package"
    assert [(b.condition, [d.need.call.input for d in b.deeds]) for b in decide.branches] == [
        ("If the tests pass (e.g., in CI)", ["git commit"]),
        ("If they fail", ["git stash"]),
    ]


def test_an_orchestrator_shows_its_dispatch_its_policies_and_its_delegates_breaks(analysed):
    lead = (
        "When invoked:\n\n1. Delegate to `explore`.\n"
        "2. Dispatch `tester` and `reviewer` in parallel.\n\n"
        "## Retries\n\nTwo.\n\n## Tone\n\nCalm.\n"
    )
    prompts = {
        ".opencode/agents/lead.md": lead,
        ".opencode/agents/reviewer.md": "Write your findings to `notes/review.md`.\n",
    }
    analysis = analysed({**HARNESS, **prompts})
    trace = message_trace(analysis, analysis.harness.agents["lead"])
    assert [(deed.need.call.input, deed.need.parallel) for deed in trace.deeds] == [
        ("explore", False),
        ("tester", True),
        ("reviewer", True),
    ]
    assert [policy.title for policy in trace.policies] == ["Retries"]
    assert [(one.kind, one.performer.name) for one in trace.breaks] == [("edit-denied", "reviewer")]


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
    firings = traced("Go.", plugins).firings
    assert sorted((one.plugin.name, one.moment, one.can_block) for one in firings) == [
        ("bell", "end", False),
        ("empty", "unknown", False),
        ("guard", "call", True),
    ]


def test_a_plugin_that_fails_to_load_never_fires(traced):
    code = 'export const P = async () => ({"tool.execute.before": async () => { throw 1 }})\n'
    assert traced("Go.", {".opencode/plugins/guard.ts": code}).firings
    assert not traced("Go.", {".opencode/plugins/guard.ts": code + "export const N = 1"}).firings


def test_a_better_agent_is_named_only_when_the_default_cannot_do_the_steps(traced):
    config = {"opencode.json": {"default_agent": "plan"}}
    assert traced("Save it to `docs/a.md`.", config).better_agent.name == "build"
    assert traced("Run `git log`.", config).better_agent is None


@pytest.mark.parametrize(
    ("permission", "performer", "steps", "kinds"),
    [
        ({}, "tester", ["Test", "Decide"], []),
        ({"tester": "deny"}, "build", [], ["delegation-denied"]),
    ],
)
def test_a_route_goes_as_far_as_permissions_let_it(analysed, permission, performer, steps, kinds):
    config = {"agent": {**AGENTS, "build": {"permission": {"task": permission}}}}
    analysis = analysed({**HARNESS, "opencode.json": config})
    [route] = [route for route in routes(analysis) if route.conversational and route.skill]
    trace = route_trace(analysis, route)
    assert (trace.request, trace.router.name) == ("save my work", "build")
    assert (trace.runner.name, titles(trace)) == (performer, steps)
    assert [one.kind for one in trace.breaks] == kinds


def test_a_trace_is_bounded_and_texts_may_point_at_each_other(traced):
    steps = "".join(f"## Step {n}: Go\n\nFollow `.opencode/rules/b.md`.\n\n" for n in range(1, 201))
    rules = {
        ".opencode/rules/a.md": steps,
        ".opencode/rules/b.md": "Follow `.opencode/rules/a.md`.",
    }
    trace = traced("Follow `.opencode/rules/a.md`.", rules)
    assert (len(trace.stages), trace.steps) == (MOST_STAGES, 200)
