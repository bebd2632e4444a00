"""The example does what it says, both below this repository's root and as a project of its own."""

import shutil

import pytest
from mkdocs_harness.analysis.security.policy import policy_states
from mkdocs_harness.analysis.security.tiers import tiers
from mkdocs_harness.analysis.security.who_can import who_can
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.model import Call
from mkdocs_harness.project import analyse
from support import EXAMPLE


@pytest.fixture(params=[".", "example"])
def example(request, project):
    root = project({}) / request.param
    shutil.copytree(EXAMPLE, root, dirs_exist_ok=True)
    return analyse(WorkingTree(root))


def test_it_keeps_its_policies(example):
    assert [state.holds for state in policy_states(example)] == [True] * 4


def test_its_agents_stand_in_four_tiers(example):
    assert [[agent.name for agent in agents] for agents in tiers(example).values()] == [
        ["developer"],
        ["docs-writer", "investigator", "lead", "planner"],
        ["reviewer", "test-runner"],
        ["security-auditor", "explore"],
    ]


@pytest.mark.parametrize(
    ("path", "writer"),
    [
        (".work/state.md", "lead"),
        (".work/plans/waiting-lists.md", "planner"),
        (".work/incidents/timeouts.md", "investigator"),
        ("docs/refunds.md", "docs-writer"),
    ],
)
def test_each_hand_off_file_has_one_writer_besides_the_developer(example, path, writer):
    answers = who_can(example, Call("edit", path))
    allowed = {answer.agent.name for answer in answers if answer.verdict.action == "allow"}
    assert allowed == {"developer", writer}
