"""Needs against the permissions of whoever would meet them."""

import pytest
from mkdocs_harness.analysis.traces import breaks

SKILL = {
    ".opencode/skills/triage/SKILL.md": "---\nname: triage\ndescription: Investigates faults\n---\n"
    "## Step 1: Look\n\nRun `kubectl get pods`.\n\n## Step 2: Report\n\nSay why.\n"
}


@pytest.fixture
def broken(analysed):
    """The breaks when `/c` gives `text` to `worker`."""

    def of(text, permission=None, *, worker=(), command=(), config=(), files=()):
        agents = {
            "worker": {"mode": "primary", "permission": permission or {}, **dict(worker)},
            "helper": {"mode": "subagent"},
        }
        commands = {"c": {"template": text, "agent": "worker", **dict(command)}}
        settings = {"agent": agents, "command": commands, **dict(config)}
        return breaks(analysed({"opencode.json": settings, **SKILL, **dict(files)}))

    return of


@pytest.mark.parametrize(
    ("text", "permission", "kind"),
    [
        ("Load the `triage` skill.", {"skill": "deny"}, "skill-denied"),
        ("Load the `triage` skill.", {"bash": {"kubectl *": "deny"}}, "shell-denied"),
        ("Run `git log | head`.", {"bash": {"*": "deny", "git *": "allow"}}, "shell-denied"),
        ("Delegate to `helper`.", {"task": {"helper": "deny"}}, "delegation-denied"),
        ("Delegate to `helper`.", {"task": "deny"}, "cannot-delegate"),
        ("Save it to `docs/a.md`.", {"edit": {"*": "deny", "notes/*": "allow"}}, "edit-denied"),
        ("Fetch it using `webfetch`.", {"webfetch": "deny"}, "tool-withheld"),
    ],
)
def test_a_denied_order_breaks_and_names_the_rule(broken, text, permission, kind):
    [one] = broken(text, permission)
    assert (one.kind, one.entry.name, one.performer.name) == (kind, "c", "worker")
    assert one.certain
    assert one.rule.source.path == "opencode.json"
    assert broken(text) == ()


def test_a_line_that_asks_does_not_stop_the_flow(broken):
    [one] = broken("Run `make test`.", {"bash": "ask"})
    assert (one.kind, one.stops, one.certain) == ("asks", False, False)


def test_a_denied_skill_is_not_read_further(broken):
    found = broken("Load the `triage` skill.", {"skill": "deny", "bash": "deny"})
    assert [one.kind for one in found] == ["skill-denied"]


def test_a_subtask_cannot_delegate_until_depth_and_a_rule_allow_it(broken):
    text, subtask = "Spawn three `helper` subtasks.", {"subtask": True}
    [one] = broken(text, command=subtask)
    assert (one.kind, one.certain) == ("cannot-delegate", True)
    assert "`subagent_depth` is 1" in one.cause
    deeper = {"subagent_depth": 2}
    assert [one.kind for one in broken(text, command=subtask, config=deeper)] == ["cannot-delegate"]
    assert broken(text, {"task": "allow"}, command=subtask, config=deeper) == ()


def test_a_prompt_that_delegates_breaks_under_a_subtask_command(broken):
    worker = {"prompt": "Delegate to `helper`."}
    assert broken("Go.", worker=worker) == ()
    [one] = broken("Go.", worker=worker, command={"subtask": True})
    assert (one.kind, one.entry.name, one.block.name) == ("cannot-delegate", "c", "worker")


def test_a_subagent_that_is_given_the_main_session_may_delegate(broken):
    worker = {"mode": "subagent", "prompt": "Delegate to `helper`."}
    assert [one.entry.name for one in broken("Go.", worker=worker)] == ["worker"]
    assert broken("Go.", worker=worker, command={"subtask": False}) == ()


def test_an_agents_own_prompt_is_checked_once(broken):
    [one] = broken("Go.", worker={"prompt": "Get a sign-off using the `question` tool."})
    assert (one.kind, one.entry.name, one.certain) == ("tool-withheld", "worker", True)


def test_a_missing_agent_breaks_unless_it_is_declared_external(broken):
    [one] = broken("Go.", command={"agent": "ghost"})
    assert (one.kind, one.performer, one.certain) == ("missing-agent", None, True)
    files = {"mkdocs-harness.yml": "external:\n  agents: [ghost]\n"}
    assert broken("Go.", command={"agent": "ghost"}, files=files) == ()
    assert [one.kind for one in broken("Delegate to `ghost`.")] == ["missing-agent"]
    assert broken("Delegate to `ghost`.", files=files) == ()


def test_a_delegates_steps_are_checked_against_the_delegate(broken):
    assert broken("Delegate to `helper` to run `make test`.", {"bash": "deny"}) == ()


def test_a_command_with_no_agent_is_never_certain_to_break(analysed):
    command = {"c": {"template": "Save it to `docs/a.md`."}}
    [one] = breaks(analysed({"opencode.json": {"default_agent": "plan", "command": command}}))
    assert (one.kind, one.performer.name, one.certain) == ("edit-denied", "plan", False)
