"""A candidate passes only if the edited harness bears it out, whatever it says of itself."""

import pytest
from mkdocs_harness.fixes import prover
from mkdocs_harness.fixes.objections import Task
from mkdocs_harness.fixes.offers import offers
from mkdocs_harness.fixes.prover import mend, prove_each
from mkdocs_harness.fixes.steps import Candidate, Scope, set_value
from mkdocs_harness.fixes.trial import Trial

AGENT = ".opencode/agents/a.md"
FILES = {
    AGENT: "---\nmode: subagent\n---\nRun `make lint`.",
    "opencode.json": {"permission": {"bash": {"sudo *": "deny"}}},
}
WHOLE = Scope("a", may_widen=True)


def rule(pattern, action):
    return set_value(AGENT, ("permission", "bash", pattern), action)


def passed(analysis, *candidates, unsafe=True):
    def tasks(_):
        return [Task(at, [one], lambda trial: True) for at, one in enumerate(candidates)]

    proofs = mend(analysis, tasks, unsafe=unsafe).proofs
    return sorted(task.key for proof in proofs for task in proof.tasks)


@pytest.mark.parametrize(
    ("step", "scope", "passes"),
    [
        (rule("kill 1", "deny"), Scope("a", "bash", "kill 1"), True),
        (rule("kill *", "deny"), Scope("a", "bash", "kill 1"), False),
        (rule("sudo ls", "allow"), Scope("a", "bash", "sudo ls", may_widen=True), True),
        (rule("sudo ls", "allow"), Scope("a", "bash", "sudo ls"), False),
        (rule("make *", "deny"), Scope("a", "bash", "make *"), False),
        (set_value(AGENT, ("color",), "teal"), WHOLE, False),
        (set_value(AGENT, ("model",), "fast"), WHOLE, False),
    ],
    ids=["as said", "more", "wider, as said", "wider", "ordered", "refused", "new error"],
)
def test_a_candidate(analysed, step, scope, passes):
    assert bool(passed(analysed(FILES), Candidate((step,), (scope,)))) == passes


def test_the_other_generation_counts_unless_one_is_pinned(analysed):
    ignored_by_2 = Candidate((set_value("opencode.json", ("subagent_depth",), 0),))
    assert passed(analysed(FILES), ignored_by_2) == []
    assert passed(analysed(FILES, 1), ignored_by_2) == [0]


def test_what_claims_to_be_safe_and_widens_is_not(analysed):
    candidate = Candidate((rule("sudo ls", "allow"),), (WHOLE,), is_safe=True)
    assert passed(analysed(FILES), candidate, unsafe=False) == []
    assert passed(analysed(FILES), candidate) == [0]


def test_one_bad_candidate_does_not_sink_its_batch(analysed):
    candidates = [
        Candidate(
            (rule(f"tool{n} {'*' if n == 3 else 'x'}", "ask"),), (Scope("a", "bash", f"tool{n} x"),)
        )
        for n in range(6)
    ]
    assert passed(analysed(FILES), *candidates) == [0, 1, 2, 4, 5]


@pytest.fixture
def trials(monkeypatch):
    made = []
    monkeypatch.setattr(prover, "Trial", lambda *args: made.append(Trial(*args)) or made[-1])
    return made


@pytest.mark.parametrize("prompt", ["Help.", "Run `cat .env`."], ids=["mendable", "in conflict"])
def test_many_agents_behind_one_finding_take_no_more_trials_than_few(analysed, trials, prompt):
    """Restoring the deny on reading uncovers `cat .env`, which names one agent as its witness."""

    def proved(size):
        text = f"---\nmode: subagent\ntools: {{read: true, bash: true}}\n---\n{prompt}"
        files = {f".opencode/agents/a{n:02}.md": text for n in range(size)}
        files["opencode.json"] = {
            "permission": {"read": {"*.env": "deny"}, "bash": {"*": "ask", "sudo *": "deny"}}
        }
        trials.clear()
        return sum(one.mended for one in offers(analysed(files, 1)).values()), len(trials)

    (_, for_few), (mended, for_many) = proved(5), proved(12)
    assert for_many == for_few < 20
    assert mended == (24 if prompt == "Help." else 12)


def test_a_report_takes_a_bounded_number_of_trials(analysed, trials):
    steps = [rule(f"tool{n} *", "ask") for n in range(30)]
    tasks = [
        Task(at, [Candidate((step,), (Scope("a", "bash"),))], lambda trial: True, offer=at)
        for at, step in enumerate(steps)
    ]
    proofs = list(prove_each(analysed(FILES, 1), tasks, lambda analysis, finding: ()))
    assert len(proofs) == len(trials) == 24


def test_a_new_text_is_checked_though_no_rule_changes(analysed):
    files = FILES | {"opencode.json": {"agent": {"b": {"prompt": "Help."}}}}

    def prompt(text):
        return Candidate((set_value("opencode.json", ("agent", "b", "prompt"), text),))

    assert passed(analysed(files), prompt("Help more.")) == [0]
    assert passed(analysed(files), prompt("Delegate to the `code-reviewer` agent.")) == []


def test_the_rule_at_fault_shows_which_of_many_candidates_is_to_blame(analysed, trials):
    own = "description: Read-only reviewer.\npermission: {edit: deny, bash: {'*': deny}}"
    analysis = analysed({AGENT: f"---\nmode: subagent\n{own}\n---\nReview."}, 1)
    lines = [*(f"tool{n} status" for n in range(7)), "echo *"]
    candidates = [
        Candidate((rule(line, "allow"),), (Scope("a", "bash", line, may_widen=True),))
        for line in lines
    ]
    tasks = [Task(at, [one], lambda trial: True, offer="all") for at, one in enumerate(candidates)]
    (proof,) = prove_each(analysis, tasks, lambda analysis, finding: ())
    assert ([one.key for one in proof.tasks], len(trials)) == (list(range(7)), 2)
