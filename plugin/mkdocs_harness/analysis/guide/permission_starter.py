"""The starter that stops force-pushes: global denies, repeated in each agent that undoes them."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.abilities import lookalike, visible_agents
from mkdocs_harness.analysis.acts import FORCE_PUSH
from mkdocs_harness.analysis.guide import conventions
from mkdocs_harness.analysis.guide.edits import Edit, Setting, Starter, config_edits, in_each
from mkdocs_harness.analysis.guide.text_starters import loading_of
from mkdocs_harness.analysis.who_can import attempt
from mkdocs_harness.model import Agent, Harness, Permission
from mkdocs_harness.opencode.decide import decide
from mkdocs_harness.text.words import count

# The leading stars also catch `git -C . push` and `A=1 git push`.
_DENIES = dict.fromkeys(
    ("*git *push* --force*", "*git *push* -f*", "*git *push* -uf*", "*git *push* +*"), "deny"
)
_RULE = """\
# Pushing

Never force-push: it can destroy other people's commits. If a push is rejected, stop and say so.
"""


def no_force_push(analysis: Analysis) -> Starter:
    harness = analysis.harness
    agents = visible_agents(analysis)
    path = conventions.rule_path(harness, "no-force-push")
    undoing = [agent for agent in agents if _undoes(analysis, lookalike(analysis, agent))]
    edits = (
        *config_edits(harness, [*_denies(harness), *loading_of(harness, path)]),
        *in_each(undoing, "bash", _DENIES),
        Edit("create", path, _RULE),
    )
    able = sum(attempt(analysis, agent, FORCE_PUSH).action == "allow" for agent in agents)
    here = (
        f"Today {count(able, 'agent')} can force-push without asking."
        if able
        else "No agent can force-push without asking, so take this as a pattern for other limits."
    )
    return Starter(edits, here)


def _denies(harness: Harness) -> list[Setting]:
    """Where the denies go, given what `permission` and `permission.bash` hold now."""
    keys = ("permission", "bash")
    shell = [rule for rule in harness.permissions if rule.permission == "bash"]
    if any(rule.pattern != "*" for rule in shell):
        there = {rule.pattern for rule in shell}
        new = {pattern: action for pattern, action in _DENIES.items() if pattern not in there}
        return [Setting(keys, new, _file(shell[-1]), 2)] if new else []
    # A plain action and a map replace each other, so the action becomes the map's first entry.
    rules = {rule.pattern: rule.action for rule in shell} | _DENIES
    if shell and not shell[0].legacy_key:
        return [Setting(keys, rules, _file(shell[0]), 2, replaces=True)]
    written = [rule for rule in harness.permissions if not rule.legacy_key]
    if not written:
        return [Setting(keys, rules)]
    if [rule[:2] for rule in written] == [("*", "*")]:
        both = {"*": written[0].action, "bash": rules}
        return [Setting(keys[:1], both, _file(written[0]), 1, replaces=True)]
    return [Setting(keys, rules, _file(written[-1]), 1)]


def _file(rule: Permission) -> str | None:
    return rule.source.path if rule.source else None


@derived
def _undoes(analysis: Analysis, agent: Agent) -> bool:
    """Whether its own rules, which come after the global ones, would let a force-push through."""
    own = (rule for rule in agent.permissions if rule.origin == "agent")
    rules = (Permission("bash", "*", "deny", "global"), *own)
    calls = (call for spellings in FORCE_PUSH.ways for call in spellings)
    return any(decide(rules, call).action != "deny" for call in calls)
