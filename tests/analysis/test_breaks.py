"""Orders against the permissions of whoever would carry them out."""

import pytest
from mkdocs_harness.analysis.breaks import better_agent, breaks
from mkdocs_harness.analysis.links import links
from mkdocs_harness.analysis.traces import command_trace

SKILL = {
    ".opencode/skills/triage/SKILL.md": "---\nname: triage\ndescription: Investigates faults\n---\n"
    "## Step 1: Look\n\nRun `kubectl get pods`.\n\n## Step 2: Report\n\nSay why.\n"
}
NOTES_ONLY = {"edit": {"*": "deny", "jobs/*/notes/*": "allow"}}


@pytest.fixture
def harness(analysed):
    """In which `/c` gives `text` to `worker`."""

    def of(text, permission=None, *, worker=(), command=(), config=()):
        agents = {
            "worker": {"mode": "primary", "permission": permission or {}, **dict(worker)},
            "helper": {"mode": "subagent"},
            "code-helper": {"mode": "subagent"},
        }
        commands = {"c": {"template": text, "agent": "worker", **dict(command)}}
        settings = {"agent": agents, "command": commands, **dict(config)}
        return analysed({"opencode.json": settings, **SKILL})

    return of


@pytest.fixture
def broken(harness):
    return lambda *words, **keys: breaks(harness(*words, **keys))


@pytest.mark.parametrize(
    ("text", "permission", "cause"),
    [
        ("Load the `triage` skill.", {"skill": "deny"}, "it has no `skill` tool"),
        ("Load the `triage` skill.", {"bash": {"kubectl *": "deny"}}, "run `kubectl get pods`"),
        ("Run `git log | head`.", {"bash": {"*": "deny", "git *": "allow"}}, "of its `head`"),
        ("Run `git push <remote>`.", {"bash": {"git push *": "deny"}}, "may not run"),
        ("Delegate to `helper`.", {"task": {"helper": "deny"}}, "may not delegate to `helper`"),
        ("If it is red, delegate to `helper`.", {"task": "deny"}, "cannot delegate"),
        ("Call `helper` or `explore`.", {"task": "deny"}, "cannot delegate"),
        ("Save it to `docs/a.md`.", NOTES_ONLY, "may not edit `docs/a.md`"),
        ("Fetch it using `webfetch`.", {"webfetch": "deny"}, "has no `webfetch` tool"),
    ],
)
def test_a_denied_order_breaks_and_names_the_rule(broken, text, permission, cause):
    one, *_ = broken(text, permission)
    assert (one.entry.name, one.refusal.agent.name) == ("c", "worker")
    assert cause in one.refusal.cause
    assert one.refusal.rule.source.path == "opencode.json"
    assert broken(text) == ()


@pytest.mark.parametrize(
    ("text", "permission"),
    [
        ("Look in `src/` for it.", {"read": "deny"}),
        ("Use the `code-helper` skill.", {"task": "deny"}),
        ("Run `make test`.", {"bash": "ask"}),
        ("Call `helper` or `explore`.", {"task": {"helper": "deny"}}),
        ("Delegate to `helper` to run `make test`.", {"bash": "deny"}),
        ("Delegate to `helper`. If it is unavailable, do the work yourself.", {"task": "deny"}),
        (
            "Call `helper`.\n\n## Notes\n\nIf you cannot start agents, go on alone.",
            {"task": "deny"},
        ),
        ("Run `make test` if available.", {"bash": "deny"}),
        ("Запусти `make test`. Если оболочка недоступна, пропусти.", {"bash": "deny"}),
        ("Run `npm run <script>`.", {"bash": {"*": "deny", "npm run test*": "allow"}}),
        ("Run `git diff $BASE`.", {"bash": {"*": "deny", "git diff main": "allow"}}),
        ("Run `grep -r TODO src`.", {"bash": "deny"}),
        ("Save it to `notes/a.md`.", NOTES_ONLY),
        ("Save it to `summary.md`.", NOTES_ONLY),
        ("Use LSP tools first.", {"lsp": "deny"}),
        ("Produce `summary.md`.", {"edit": "deny"}),
        ("Hand over to `plan`.", {"task": "deny"}),
        ("Delegate to `ghost`.", {"task": {"*": "deny", "helper": "allow"}}),
    ],
)
def test_in_doubt_nothing_breaks(broken, text, permission):
    assert broken(text, permission) == ()


@pytest.mark.parametrize(
    ("text", "blocked"),
    [("Call `helper`.", True), ("Call `helper`, or fall back on your own search.", False)],
)
def test_links_traces_and_breaks_agree(harness, text, blocked):
    analysis = harness(text, {"task": "deny"})
    trace = command_trace(analysis, analysis.harness.commands["c"])
    [link] = [one for one in links(analysis) if one.certainty == "asked"]
    assert (link.blocked, bool(trace.breaks), bool(breaks(analysis))) == (blocked,) * 3


def test_a_line_that_asks_holds_the_flow_up_once_for_each_rule(harness):
    analysis = harness("Run `make test`. Run `make lint`.", {"bash": "ask"})
    [wait] = command_trace(analysis, analysis.harness.commands["c"]).waits
    assert wait.refusal.cause == "`worker` must ask before it can run `make test`."


def test_a_denied_skill_is_not_read_further(broken):
    found = broken("Load the `triage` skill.", {"skill": "deny", "bash": "deny"})
    assert [one.call.tool for one in found] == ["skill"]


def test_a_subtask_cannot_delegate_until_depth_and_a_rule_allow_it(broken):
    text, subtask, deeper = (
        "Spawn three `helper` subtasks.",
        {"subtask": True},
        {"subagent_depth": 2},
    )
    [one] = broken(text, command=subtask)
    assert "`subagent_depth` is 1" in one.refusal.cause
    assert len(broken(text, command=subtask, config=deeper)) == 1
    assert broken(text, {"task": "allow"}, command=subtask, config=deeper) == ()


def test_a_standing_order_is_no_step_of_a_command(broken):
    assert broken("Go.", worker={"prompt": "Call `helper`."}, command={"subtask": True}) == ()


def test_the_steps_of_an_agent_break_under_a_command_that_only_forwards(broken):
    worker = {"prompt": "## Workflow\n\n1. Read it.\n2. Call `helper`."}
    [one] = broken("$ARGUMENTS", worker=worker, command={"subtask": True})
    assert (one.entry.name, one.origin.name) == ("c", "worker")
    assert broken("1. Read it.\n2. Report.", worker=worker, command={"subtask": True}) == ()


@pytest.mark.parametrize(
    ("worker", "command", "entries"),
    [
        ({"mode": "subagent"}, {}, ["worker"]),
        ({"mode": "subagent"}, {"subtask": False}, []),
        ({"mode": "all"}, {"subtask": True}, []),
    ],
)
def test_an_agent_that_may_have_the_main_session_may_delegate(broken, worker, command, entries):
    found = broken("Go.", worker={**worker, "prompt": "Delegate to `helper`."}, command=command)
    assert [one.entry.name for one in found] == entries


@pytest.mark.parametrize(
    "prompt",
    [
        "You do not style pages (delegate to `helper`).",
        "## Limitations\n\n- Styling: delegate to `helper`.",
        "For styling, use `helper`.",
        "If you find a leak, stop and escalate to `helper`.",
    ],
)
def test_where_a_subagents_job_ends_its_caller_goes_on(broken, prompt):
    assert broken("Go.", worker={"mode": "subagent", "prompt": prompt}) == ()


def test_a_command_with_no_agent_breaks_only_if_every_agent_is_denied(analysed):
    def harness_with(config):
        command = {"c": {"template": "Save it to `docs/a.md`."}}
        analysis = analysed({"opencode.json": {"command": command, **config}})
        return analysis, analysis.harness.commands["c"]

    analysis, command = harness_with({"default_agent": "plan"})
    agent, stop = better_agent(analysis, command)
    assert (breaks(analysis), agent.name, stop.refusal.agent.name) == ((), "build", "plan")
    analysis, command = harness_with({"permission": {"edit": "deny"}})
    assert (len(breaks(analysis)), better_agent(analysis, command)) == (1, None)


@pytest.mark.parametrize(
    ("description", "task", "count"),
    [
        ("An orchestrator", "allow", 0),
        ("The orchestrator", "deny", 1),
        ("Plans", "allow", 1),
    ],
)
def test_an_orchestrator_has_others_do_what_it_may_not(broken, description, task, count):
    permission, worker = {"bash": "deny", "task": task}, {"description": description}
    assert len(broken("Run `make test`.", permission, worker=worker)) == count


@pytest.mark.parametrize(("ban", "count"), [("Never use the `task` tool.", 0), ("", 1)])
def test_a_subagent_that_is_told_not_to_delegate_leaves_it_to_its_caller(broken, ban, count):
    worker = {"mode": "subagent", "prompt": f"Delegate the rest to `helper`.\n\n{ban}"}
    assert len(broken("Go.", worker=worker)) == count


def test_a_path_that_is_allowed_as_written_does_not_break(analysed):
    text = "---\npermission:\n  edit: {'*': deny, 'notes/*': allow}\n---\nWrite it to `notes/a.md`."
    assert not breaks(analysed({".opencode/agents/a.md": text, ".opencode/notes/a.md": "x"}))


@pytest.mark.parametrize(
    "text",
    [
        "| Kind | Agent |\n|---|---|\n| Web | `helper` |",
        "- Slow queries → `helper`",
        "> Delegate to `helper`.",
        "- [ ] Delegate to `helper`",
        "## Suggestions\n\n1. Delegate to `helper`.",
        "Write it up.\n\n# [Topic] notes\n\n1. Delegate to `helper`.",
        "Consult helper.",
        "## Routing\n\n- Slow queries → `helper`",
        "Route output to `helper` for review.",
        "Hand off to `@helper` for the fix.",
        "Send it to `helper`.",
        "Delegate the fix to `helper` via your findings.",
        "Invoke `helper` through `scripts/next.sh`.",
        "Call `helper` with the `mail` tool.",
        "```\nFound → Route to @helper\n```",
        "Output:\n\n- `docs/a.md`",
        "You never write code.\n\n1. Create `src/a.ts`.",
    ],
)
def test_a_doubtful_order_that_is_denied_is_neither_a_break_nor_a_link(harness, text):
    def asked(analysis):
        return [link for link in links(analysis) if link.certainty == "asked"]

    denied = harness(text, {"task": "deny", "edit": "deny"})
    assert (breaks(denied), asked(denied)) == ((), [])
    assert [link.blocked for link in asked(harness(text))] == [False]


@pytest.mark.parametrize(
    ("text", "permission"),
    [
        ("| Kind | Delegate to |\n|---|---|\n| Web | `helper` |", {"task": "deny"}),
        ("Delegate:\n\n- Slow queries → `helper`", {"task": "deny"}),
        ("| Kind | Agent |\n|---|---|\n| Web | `helper` |", {"task": {"helper": "deny"}}),
        ("You never write code.\n\n1. Create `docs/plan.md`.", {"edit": "deny"}),
        ("Hand off to `helper`.\n\nAll goes through the `task` tool.", {"task": "deny"}),
        ("Hand off to `helper`.", {"task": {"helper": "deny"}}),
        ("Call `helper` via a task.", {"task": "deny"}),
        ("Hand off to @helper.", {"task": "deny"}),
        ("# /c [topic]\n\nDelegate to `helper`.", {"task": "deny"}),
    ],
)
def test_a_verb_a_title_or_a_list_of_targets_removes_the_doubt(broken, text, permission):
    assert len(broken(text, permission)) == 1


CREW = {"mcp": {"crew": {"type": "local", "command": ["crew"]}}}
BY_CREW = "Start each worker session with `crew_open`."


@pytest.mark.parametrize(
    ("means", "order", "permission", "is_broken"),
    [
        (BY_CREW, "Spawn `helper`.", {}, False),
        (BY_CREW, "Spawn `helper`.", {"crew_*": "deny"}, True),
        (BY_CREW, "Spawn `helper` with the task tool.", {}, True),
        ("Look up prices with `crew_find`.", "Spawn `helper`.", {}, True),
        ("Workers come from `opencode run --agent NAME`.", "Spawn `helper`.", {}, False),
        ("Workers come from `opencode run --agent X`.", "Spawn `helper`.", {"bash": "deny"}, True),
    ],
)
def test_a_delegation_by_other_means_does_not_break(broken, means, order, permission, is_broken):
    found = broken(order, {"task": "deny", **permission}, worker={"prompt": means}, config=CREW)
    assert any(one.call.tool == "task" for one in found) == is_broken


@pytest.mark.parametrize(("description", "is_broken"), [("A dispatcher", False), ("Codes", True)])
def test_an_orchestrator_may_hand_an_order_to_a_server(broken, description, is_broken):
    worker = {"prompt": BY_CREW, "description": description}
    found = broken("Run `make all`.", {"task": "deny", "bash": "deny"}, worker=worker, config=CREW)
    assert bool(found) == is_broken


FORM = "Audit it.\n\n## Audit Report\n\nRisk: {0}\n\nOwner: {0}\n\nDue: {0}\n\n### Later\n\n{1}"


@pytest.mark.parametrize(
    ("text", "is_broken"),
    [
        (FORM.format("[fill in]", "- Run `make all`"), False),
        (FORM.format("none", "- Run `make all`"), True),
        (FORM.format("[fill in]", "").replace("Risk", "Run `make all`.\n\nRisk"), True),
        ("In a separate session, run `make all`.", False),
        ("Have this done in a child session:\n\n- Run `make all`", False),
        ("In this session, run `make all`.", True),
    ],
)
def test_a_form_or_another_sessions_step_does_not_break(broken, text, is_broken):
    assert bool(broken(text, {"bash": "deny"})) == is_broken


def test_reading_the_files_is_an_alternative_to_a_program(broken):
    assert not broken("Check `git show` or the files.", {"bash": "deny"})
    assert broken("Check `git show` and the files.", {"bash": "deny"})


@pytest.mark.parametrize(
    ("text", "permission", "is_broken"),
    [
        ("Create the `out/charts/` folder.", {"edit": "deny"}, False),
        ("Create the `out/charts/` folder.", {"edit": "deny", "bash": "deny"}, True),
        ("Create a report in `out/charts/`.", {"edit": "deny"}, True),
        ("To mend it, type `/mend` or invoke `@helper`.", {"task": "deny"}, False),
        ("To mend it, invoke `@helper`.", {"task": "deny"}, True),
    ],
)
def test_what_mkdir_or_a_person_can_do_is_no_break(broken, text, permission, is_broken):
    assert bool(broken(text, permission)) == is_broken


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Save it to `docs/a.md`.", 1),
        ("Save it to `docs/a.md` if useful.", 0),
        ("Where appropriate, run `make test`.", 0),
        ("## Suggested checks\n\n- Run `make test`", 0),
        ("Save it to `docs/a.md`, or print it.", 0),
        ("Save it to `docs/a.md`.\n\n## Notes\n\nIf you cannot write files, reply with it.", 0),
        ("Finish the review (and record it in `docs/a.md`).", 0),
        ("Scope → update `docs/a.md`.", 0),
    ],
)
def test_an_order_that_leaves_a_way_out_does_not_break(broken, text, count):
    assert len(broken(text, {"edit": "deny", "bash": "deny"})) == count


@pytest.mark.parametrize(("purpose", "count"), [("Propose checks", 0), ("Check a change", 1)])
def test_what_a_command_only_suggests_does_not_break(broken, purpose, count):
    text, command = "1. Run `make test`.", {"description": purpose}
    assert len(broken(text, {"bash": "deny"}, command=command)) == count


@pytest.mark.parametrize(("tool", "count"), [("session", 0), ("spawn_worker", 0), ("lint", 1)])
def test_a_granted_tool_may_hand_work_over(broken, tool, count):
    assert len(broken("Delegate to `helper`.", {"task": "deny", tool: "allow"})) == count


@pytest.mark.parametrize(
    "text",
    [
        "- Run `git push`.\n- If you have no permission for that, say so.",
        "- Ejecuta `git push`.\n- Si no hay permisos, avisa al usuario.",
    ],
)
def test_a_text_that_foresees_the_refusal_does_not_break(broken, text):
    assert broken(text, {"bash": "deny"}) == ()


@pytest.fixture
def in_own_prompt(analysed):
    """The links and the breaks of an agent that is given `text`."""

    def of(text, permission):
        agents = {
            "worker": {"mode": "primary", "permission": permission, "prompt": text},
            "helper": {"mode": "subagent"},
        }
        analysis = analysed({"opencode.json": {"agent": agents}})
        return [one.blocked for one in links(analysis)], len(breaks(analysis))

    return of


TAKEN = {"edit": "deny", "task": "deny", "bash": "deny"}


@pytest.mark.parametrize(
    "text",
    [
        "## Hosting\n\n- Copy the bundle to `www/`",
        "## Hosting\n\n- Copy the bundle to `www/`\n\nIf `www/` is unavailable, say so.",
        "## Leaks\n\nAdd the pattern to `scan.json`.",
        "## Troubleshooting\n\n1. Open the log.\n2. Update `conf/app.toml`.",
        "## Steps\n\n1. Read the diff.\n2. Option A: update `conf/app.toml`.",
        "## Steps\n\n1. Read the diff.\n2. Each route must be registered in `src/routes.go`.",
        "## Soluciones\n\n1. Lee el registro.\n2. Actualiza `conf/app.toml`.",
        "Invoke @helper before this agent.",
        "Order: invoke @helper first.",
        "1. Plan it.\n2. Invoke @helper.\n\nEach is a manual handoff.",
        "1. Plan it.\n2. Update `conf/app.toml`.\n\nAsk the user to edit any file.",
    ],
)
def test_what_may_be_for_another_does_not_outweigh_an_agents_own_rules(in_own_prompt, text):
    assert in_own_prompt(text, {}) == ([False], 0)
    assert in_own_prompt(text, TAKEN) == ([], 0)


@pytest.mark.parametrize(
    "text",
    [
        "## Steps\n\n1. Read the diff.\n2. Update `conf/app.toml`.",
        "## Steps\n\n1. Read the diff.\n2. Finish\n   - Invoke @helper",
        "## Output\n\nSave the verdict to `out/verdict.md`.",
        "## Rules\n\n- Always invoke @helper",
        "When you are done, invoke @helper.",
        "1. Plan it.\n2. Invoke @helper.\n\nAsk the user to run the tests.",
    ],
)
def test_an_order_to_the_agent_itself_outweighs_its_rules(in_own_prompt, text):
    assert in_own_prompt(text, TAKEN) == ([True], 1)


@pytest.mark.parametrize(
    ("prompt", "action", "is_broken"),
    [
        ("Write `state.yaml` only with the `ledger_*` tools.", "allow", False),
        ("Call ledger_put to save state.yaml.", "allow", False),
        ("Call ledger_put to save state.yaml.", "deny", True),
        ("Call ledger_put to save other.yaml.", "allow", True),
    ],
)
def test_a_file_may_be_written_with_a_tool_that_is_named_for_it(broken, prompt, action, is_broken):
    found = broken(
        "Write the result to `state.yaml`.",
        {"edit": "deny", "ledger_*": action},
        worker={"prompt": prompt},
        config={"mcp": {"ledger": {"type": "local", "command": ["ledger"]}}},
    )
    assert bool(found) == is_broken


@pytest.mark.parametrize(("prompt", "count"), [("Old maps lie in `memo/old/`.", 0), ("Map it.", 1)])
def test_a_path_may_start_from_the_folder_that_is_allowed(broken, prompt, count):
    permission = {"edit": {"*": "deny", "memo/**": "allow"}}
    assert len(broken("Save it to `old/map.md`.", permission, worker={"prompt": prompt})) == count
