"""A harness with a fix laid over it, beside the harness as it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.breaks import orders_met
from mkdocs_harness.analysis.commands import commands_of
from mkdocs_harness.analysis.generations import under, under_other
from mkdocs_harness.analysis.refusals import sessions_of
from mkdocs_harness.analysis.security.abilities import action_of, visible_agents
from mkdocs_harness.changes.diff import Diff, diff
from mkdocs_harness.changes.sides import Side
from mkdocs_harness.checks.finding import Check
from mkdocs_harness.checks.report import Judged, is_at_least, judged_by
from mkdocs_harness.checks.running import found_by
from mkdocs_harness.files.edited import EditedTree
from mkdocs_harness.fixes.steps import Scope, tree_of
from mkdocs_harness.language.shell import filled_in
from mkdocs_harness.model import Agent, Block, Call, Command, Document, Fix, Permission
from mkdocs_harness.opencode.generations import GENERATIONS, generation_of
from mkdocs_harness.opencode.load import load_harness
from mkdocs_harness.permissions.compare import Comparison, compare
from mkdocs_harness.permissions.decide import rules_for

# No rule has a say in these, nor in advice on context. They are slow, since they read every text.
OF_TEXTS = ("unloaded-rule", "broken-mention", "wrong-default-agent")
SLOW = (*OF_TEXTS, "missing-target", "denied-need", "false-read-only", "weaker-on-other-version")


def generations_for(analysis: Analysis) -> list[int]:
    """Its own first. Unless that is pinned, also the other, if that one starts at all."""
    own = analysis.harness.generation
    others = () if own.is_pinned else (one for one in GENERATIONS if one != own.number)
    return [own.number, *(one for one in others if under(analysis, one).harness.loads)]


@derived
def ordered_calls(analysis: Analysis, agent: Agent) -> list[Call]:
    """What its prompt and its commands tell it to do, with a word for each placeholder."""
    shell = analysis.harness.toolset.shell
    calls = (
        order.call
        for entry in (agent, *commands_of(analysis, agent))
        for order in orders_met(analysis, entry, sessions_of(analysis, entry))
        if order.call
    )
    filled = (Call(shell, filled_in(one.input)) if one.tool == shell else one for one in calls)
    return list(dict.fromkeys(filled))


class Trial:
    """Each generation is analysed when it is first asked for. Raises EditError for a stale fix."""

    def __init__(self, analysis: Analysis, fix: Fix) -> None:
        self.analysis, self.fix = analysis, fix
        self._changed: dict[int, list[tuple[Agent, Agent | None]]] = {}
        self.own = analysis.harness.generation.number
        tree = EditedTree(tree_of(analysis), fix)
        harness = load_harness(tree, True, generation=analysis.harness.generation, is_variant=True)
        self.edited = Analysis(harness, analysis.settings, tree)

    def before(self, number: int) -> Analysis:
        return under(self.analysis, number)

    def after(self, number: int) -> Analysis:
        return under(self.edited, number)

    def diff(self, number: int) -> Diff:
        sides = self.before(number), self.after(number)
        return diff(*(Side(one, tree_of(one)) for one in sides), gains_only=True)

    def is_loaded_as_before(self, number: int) -> bool:
        """Whether OpenCode still starts and, unless one is pinned, the signs choose the same."""
        if self.before(number).harness.loads and not self.after(number).harness.loads:
            return False
        if number != self.own or self.analysis.harness.generation.is_pinned:
            return True
        return generation_of(tree_of(self.edited)).number == self.own

    def reads_as_before(self, number: int) -> bool:
        """Whether a model is given the same texts, among the same blocks and files."""
        if self.fix.created or self.fix.renamed:
            return False
        return _outline(self.before(number)) == _outline(self.after(number))

    def changes_rules_for(self, number: int, old: Agent, new: Agent | None, tool: str) -> bool:
        if new is None:
            return True
        sides = (self.before(number).harness, old), (self.after(number).harness, new)
        lists = (
            (*rules_for(one, agent.permissions, tool), *one.tool_policies) for one, agent in sides
        )
        return len(set(map(_contents, lists))) > 1

    def new_findings(self, number: int, checks: Sequence[Check]) -> list[Judged]:
        """The errors and warnings that were not there, or were milder."""
        found = self._serious(self.after(number), checks)
        firing = list(dict.fromkeys(one.check for one in found))
        was = {one.identity: one.severity for one in self._serious(self.before(number), firing)}
        return [
            one
            for one in found
            if one.identity not in was or not is_at_least(was[one.identity], one.severity)
        ]

    def _serious(self, side: Analysis, checks: Sequence[Check]) -> list[Judged]:
        """Only findings outlast the slow checks, or each side would add to the peak of memory."""
        every = (one for each in checks for one in standing(side, each))
        found = [one for one in every if one.severity != "note" or one.finding.bars_a_fix]
        if side is not self.analysis and any(one.id in SLOW for one in checks):
            side.keep_only(found_by)
        return found

    def changed_agents(self, number: int) -> Iterator[tuple[Agent, Agent | None]]:
        """Each whose rules differ. None: it is gone, or has another name."""
        if number not in self._changed:
            self._changed[number] = list(self._changed_agents(number))
        return iter(self._changed[number])

    def _changed_agents(self, number: int) -> Iterator[tuple[Agent, Agent | None]]:
        later = self.after(number).harness.agents
        sides = self.before(number), self.after(number)
        is_shared = len({_contents(one.harness.tool_policies) for one in sides}) > 1
        for old in visible_agents(self.before(number)):
            new = later.get(old.name)
            if is_shared or not new or _contents(old.permissions) != _contents(new.permissions):
                yield old, new

    def own_name(self, number: int, agent: Agent) -> str:
        """What the harness's own generation calls it: a `name` counts in only one of them."""
        if number == self.own or not (agent.path or "").endswith(".md"):
            return agent.name
        return _agents_by_path(self.analysis).get(agent.path, agent.name)

    def compared(
        self, number: int, old: Agent, new: Agent, but: Sequence[Scope] = ()
    ) -> Comparison:
        """The calls that differ outside some scopes: both lists end in the same rules for those."""
        harness = self.after(number).harness
        same = dict.fromkeys(
            Permission(harness.tool_named(one.tool), one.pattern, "ask") for one in but
        )
        lists = (*old.permissions, *same), (*new.permissions, *same)
        # Later trials repeat most comparisons, and a harness bears on one only through these.
        names = (*harness.tools, *harness.mcp, *harness.absent_tools)
        key = number, names, *map(_contents, (harness.tool_policies, *lists))
        known = _comparisons(self.analysis)
        if key not in known:
            known[key] = compare(harness, *lists)
        return known[key]

    def orders(self, number: int, old: Agent) -> list[Call]:
        """Its prompts read alike in both generations, so they are read in one."""
        agent = self.analysis.harness.agents.get(self.own_name(number, old))
        calls = (
            ordered_calls(self.analysis, agent)
            if agent
            else ordered_calls(self.before(number), old)
        )
        tool_named = self.before(number).harness.tool_named
        return [Call(tool_named(one.tool), one.input) for one in calls]

    def denied_orders(self, number: int, old: Agent, new: Agent) -> Iterator[Call]:
        before, after = self.before(number), self.after(number)
        for call in self.orders(number, old):
            if action_of(after, new, call) == "deny" != action_of(before, old, call):
                yield call


@derived
def _outline(analysis: Analysis) -> list[object]:
    """All that the checks of texts rest on. That is no rule, no model and no line number."""
    harness = analysis.harness
    return [
        *map(_block_outline, harness.blocks()),
        {keys: one.value for keys, one in harness.config.items()},
        harness.default_agent and harness.default_agent.value,
        harness.subagent_depth,
        (harness.disabled_agents.keys(), harness.absent_tools.keys()),
        [(one.pattern.value, one.matches) for one in harness.instructions],
        {name: one[1:] for name, one in harness.references.items()},
        [one[:2] for one in harness.left_out],
        [one.agent for one in harness.unread],
        [(one.code, one.source.path) for one in harness.problems if one.effect == "skipped"],
    ]


def _block_outline(block: Block) -> object:
    name = block.fields.get("name")
    words = block.key, name and name.value, block.description, block.text and block.text.content
    if isinstance(block, Agent):
        return words, block.mode.value, block.hidden
    if isinstance(block, Command):
        return words, block.agent and block.agent.value, block.subtask and block.subtask.value
    loading = isinstance(block, Document) and block.loading
    return words, loading, {key: one.value for key, one in block.fields.items()}


@derived
def _agents_by_path(analysis: Analysis) -> dict[str | None, str]:
    return {agent.path: agent.name for agent in analysis.harness.agents.values()}


@derived
def _comparisons(analysis: Analysis) -> dict[object, Comparison]:
    return {}


def forget_trials(analysis: Analysis) -> None:
    """Frees what they had in common."""
    analysis.forget(under_other, _comparisons)


def standing(analysis: Analysis, check: Check) -> list[Judged]:
    return [one for one in judged_by(analysis, check) if not one.waiver]


def _contents(rules: Sequence[Permission]) -> tuple[object, ...]:
    return tuple([rule[:3] for rule in rules])
