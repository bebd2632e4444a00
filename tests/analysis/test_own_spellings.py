import pytest
from mkdocs_harness.analysis.security.acts import ACTS, EVERYDAY
from mkdocs_harness.analysis.security.who_can import attempt

BY_ID = {**ACTS, **{act.id: act for act in EVERYDAY}}


@pytest.mark.parametrize("opencode", [1, 2])
@pytest.mark.parametrize(
    ("pattern", "act", "line"),
    [
        ("git -C docs *", "push", "git -C docs push"),
        ("git -C docs *", "commit", "git -C docs commit -m update"),
        ("git -C docs *", "force-push", "git -C docs push --force"),
        ("git -C docs*", "discard-work", "git -C docs reset --hard"),
        ("git --no-pager *", "push", "git --no-pager push"),
        ("git -C docs push *", "force-push", "git -C docs push --force"),
        ("git push origin topic*", "force-push", "git push origin topic --force"),
        ("gh -R a/b *", "merge", "gh -R a/b pr merge"),
        ("sudo /bin/rm *", "delete-tree", "sudo /bin/rm -rf src"),
        ("git -C docs status *", "push", None),
        ("git -C docs push", "force-push", None),
        ("git push --dry-run *", "force-push", None),
        ("git clean -n*", "discard-work", None),
        ("echo git *", "push", None),
    ],
)
def test_an_allow_admits_an_act_in_its_own_spelling(analysed, opencode, pattern, act, line):
    agent = {"permission": {"bash": {"*": "ask", pattern: "allow"}}}
    analysis = analysed({"opencode.json": {"agent": {"a": agent}}}, opencode)
    found = attempt(analysis, analysis.harness.agents["a"], BY_ID[act])
    assert found.calls("allow")[:1] == ([(analysis.harness.toolset.shell, line)] if line else [])
