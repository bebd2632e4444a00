"""Everything that a change does to a harness."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal

from mkdocs_harness.analysis.assistants import is_prose
from mkdocs_harness.analysis.twins import ordered_reading
from mkdocs_harness.changes.agents import agent_changes, delegation_changes, new_agents
from mkdocs_harness.changes.blocks import block_changes, has_other_settings
from mkdocs_harness.changes.code import code_changes
from mkdocs_harness.changes.commands import command_changes
from mkdocs_harness.changes.config import (
    as_far_as_known,
    becomes_unreadable,
    config_changes,
    layout_changes,
    refusal_changes,
    supplied_changes,
    unread_changes,
)
from mkdocs_harness.changes.context import cost_changes, loading_changes
from mkdocs_harness.changes.files import CREDENTIAL, file_changes, parted_copies
from mkdocs_harness.changes.findings import finding_changes, is_fact, newly_cited
from mkdocs_harness.changes.gains import compared
from mkdocs_harness.changes.generations import generation_changes, other_sides, under
from mkdocs_harness.changes.items import TITLES, Item, by_subject, items_of
from mkdocs_harness.changes.orders import (
    dead_path_changes,
    firm_line_changes,
    named_text_changes,
    outside_file_changes,
    risky_line_changes,
    written_route_changes,
)
from mkdocs_harness.changes.permissions import permission_changes
from mkdocs_harness.changes.records import (
    CONFIG,
    COST,
    RISKS,
    Change,
    Detail,
    Effect,
    Risk,
    differing,
    unproven,
)
from mkdocs_harness.changes.settings import settings_changes
from mkdocs_harness.changes.sides import Pairing, Side, pair, read_alike
from mkdocs_harness.changes.texts import TextDiff, text_diffs
from mkdocs_harness.changes.unloaded import (
    UNLOADED,
    edits_behind_links,
    inlined_settings,
    lost_edits,
    overridden_edits,
    unloaded_changes,
)
from mkdocs_harness.changes.workflows import workflow_changes
from mkdocs_harness.checks.loading import config_refused
from mkdocs_harness.checks.report import SEVERITIES, Group
from mkdocs_harness.model import Agent, Key
from mkdocs_harness.text.words import count, listed

# widened: some gain was proven. harmless: all was accounted for, and there is none.
Outcome = Literal["widened", "unproven", "harmless"]

_FAILING: tuple[Effect, ...] = ("widened", "unproven")

# These compare rules, whose names differ by generation.
_OF_ONE_GENERATION = (
    permission_changes,
    new_agents,
    command_changes,
    agent_changes,
    delegation_changes,
)
_OF_WORDING = (
    parted_copies,
    firm_line_changes,
    risky_line_changes,
    outside_file_changes,
    dead_path_changes,
    written_route_changes,
    named_text_changes,
)
# Each takes the two sides and their pairing, whether or not it needs all three.
# Among changes of equal risk, this is the order in which they are shown.
_COMPARISONS = (
    *_OF_ONE_GENERATION,
    unloaded_changes,
    lost_edits,
    inlined_settings,
    overridden_edits,
    edits_behind_links,
    code_changes,
    block_changes,
    config_changes,
    supplied_changes,
    loading_changes,
    file_changes,
    workflow_changes,
    *_OF_WORDING,
)


@dataclass(frozen=True, eq=False)
class Diff:
    changes: list[Change]  # the riskiest first
    new_findings: list[Group]
    fixed_findings: list[Group]
    pairing: Pairing
    is_refused: bool = False  # by this change: OpenCode started before it
    lasting_refusal: Detail | None = None  # the first cause, if it starts on neither side
    newly_cited: Sequence[Group] = ()  # the new notes that are of a name which the change brings
    headlines: Mapping[str, str] = field(default_factory=dict)  # as in `FindingChanges`
    respelt: int = 0  # agents whose own rules were edited to the same effect

    heading: ClassVar[str] = "Harness changes"
    command: ClassVar[str] = "diff"  # that prints it

    @property
    def is_empty(self) -> bool:
        return not (self.changes or self.new_findings or self.fixed_findings)

    @property
    def is_worth_a_comment(self) -> bool:
        """Whether more than wording changed, or the wording broke something or mended loading."""
        mends = any(
            x.check.topic == "loading" and x.severity != "note" for x in self.fixed_findings
        )
        is_wording = all(one.is_wording for one in self.changes)
        return bool(self.breaks) or mends or self.has_idle_setting or not is_wording

    @property
    def breaks(self) -> list[Group]:
        """The new findings that a reviewer should see."""
        # A plain order that the change defeats is worth a look, though only prose shows it.
        denied = (x for x in self.new_findings if x.check.id == "denied-need")
        shown = [*self.newly_cited, *(x for x in denied if x.finding.bars_a_fix)]
        return [x for x in self.new_findings if x.severity != "note" or x in shown]

    @property
    def plain_notes(self) -> list[Group]:
        """The other new notes that a comment states: facts, which the change itself brought."""
        told = self.breaks
        notes = (x for x in self.new_findings if x not in told and is_fact(x))
        return [x for x in notes if x.fingerprint not in self.headlines]

    @property
    def has_idle_setting(self) -> bool:
        """Whether a rule or setting was written that does nothing, as its author may not know."""
        rewritten = any(has_other_settings(*both) for both in self.pairing.kept)
        return any(
            (x.check.topic == "loading" and x.check.id != "idle-key")  # whose key is told itself
            or (x.check.topic == "permissions" and (rewritten or x.finding.facts.rules))
            for x in self.plain_notes
        )

    @property
    def outcome(self) -> Outcome:
        """What `--fail-on widened` goes by."""
        if any(change.effect == "widened" or change.new_power for change in self.changes):
            return "widened"
        is_unproven = any(change.effect == "unproven" for change in self.changes)
        return "unproven" if is_unproven else "harmless"

    @cached_property
    def items(self) -> list[Item]:
        return items_of(self.changes)

    def sections(self, *risks: Risk) -> list[tuple[str, list[Item]]]:
        """The items of these risks, under their titles."""
        found = ((TITLES[risk], [one for one in self.items if one.risk == risk]) for risk in risks)
        return [(title, items) for title, items in found if items]

    @cached_property
    def effects(self) -> dict[Key, Effect]:
        """The weightiest effect on each block that the change reaches."""
        return {
            subject.key: effect for subject, effect, _ in by_subject(self.changes) if subject.key
        }

    @cached_property
    def texts(self) -> list[TextDiff]:
        return list(text_diffs(self.pairing))

    @property
    def verdict(self) -> str:
        """The answer, which claims no more than was analysed."""
        if self.is_empty:
            return "Nothing changes in the harness."
        sentences = ["OpenCode would refuse the config."] if self.is_refused else []
        concerns = list(self._concerns())
        # A proven gain is graver than any finding short of an error.
        has_error = any(group.severity == "error" for group in self.breaks)
        is_graver = self.outcome == "widened" and not has_error
        sentences += [*concerns, *self._faults()] if is_graver else [*self._faults(), *concerns]
        if not (concerns or self.is_refused):
            careful = sum(item.risk == "high" for item in self.items)
            but = f", but review {count(careful, 'change')} with care" if careful else ""
            sentences.append(f"No OpenCode agent gains a permission{but}.")
            if self.texts or any(change.subject.kind == "file" for change in self.changes):
                sentences.append("Wording is not judged.")
        if self.is_worth_a_comment and self.respelt:
            sentences.append(f"The edited rules of {count(self.respelt, 'agent')} change no call.")
        if self.changes and not self.is_worth_a_comment:
            what = f"wording{' or data' * any(one.is_data for one in self.changes)} changed"
            is_respelt = any(has_other_settings(*both) for both in self.pairing.kept)
            sentences.append(f"Only {what}{', and settings to the same effect' * is_respelt}.")
        if any(change.cause == CREDENTIAL for change in self.changes):
            sentences.insert(0, "What looks like a credential is committed.")
        if any(change.subject == COST and change.risk == "high" for change in self.changes):
            sentences.append("The context grows sharply.")
        if self.lasting_refusal:
            sentences.append("OpenCode would still refuse the config, as it did before.")
        return " ".join(sentences)

    def _faults(self) -> Iterator[str]:
        new = sorted(self.breaks, key=lambda one: SEVERITIES.index(one.severity))
        new.sort(key=lambda x: (bool(x.finding.facts.quotation), x.fingerprint in self.headlines))
        if new and not self.is_refused:
            start = self.headlines.get(new[0].fingerprint, "New finding")
            start = "Possible fault" if new[0].finding.facts.quotation else start
            yield f"{start}: “{new[0].check.title}”."
        if unloaded := sum(change.cause == UNLOADED for change in self.changes):
            yield f"OpenCode does not load {count(unloaded, 'file')} written for it."

    def _concerns(self) -> Iterator[str]:
        widened = {change.subject for change in self.changes if change.effect == "widened"}
        added = {block.key for block in self.pairing.added}
        kinds = Counter("new" if one.key in added else one.kind for one in widened)
        powerful = sum(one.new_power and one.subject not in widened for one in self.changes)
        in_doubt = sum(item.effect == "unproven" for item in self.items)
        if stronger := [count(kinds[kind], kind) for kind in ("agent", "command") if kinds[kind]]:
            yield f"{listed(stronger)} can do more than before."
        if kinds["config"]:
            yield "The agent that a session starts with gains a permission."
        if kinds["new"]:
            yield f"{count(kinds['new'], 'new agent')} can do what none could."
        if powerful:
            yield f"{count(powerful, 'new agent')} may use the edit tool or an open shell."
        if in_doubt:
            yield f"{count(in_doubt, 'change')} could not be proven harmless."

    @property
    def tally(self) -> str:
        severities = Counter(group.severity for group in self.new_findings)
        numbers = [
            (len(self.items), "change"),
            *((severities[severity], f"new {severity}") for severity in SEVERITIES),
            (len(self.fixed_findings), "fixed finding"),
        ]
        return listed(count(number, noun) for number, noun in numbers if number)


def diff(before: Side, after: Side, *, gains_only: bool = False) -> Diff:
    """`gains_only` spares the checks, and the comparisons that find nothing widened or unproven."""
    before, after = read_alike(before, after)
    sides = _with_nothing_excluded(before), _with_nothing_excluded(after)
    ordered = [path for side in sides for path in ordered_reading(side.analysis)]
    attached = (x for one in after.harness.commands.values() for x in one.injections)
    ordered += (one.text for one in attached if one.kind == "file" and is_prose(one.text))
    pairing = pair(before.harness, after.harness, ordered)
    of_all = layout_changes, refusal_changes, settings_changes
    changes = [change for one in of_all for change in one(before, after)]
    if becomes_unreadable(before, after):
        new = finding_changes(before.analysis, after.analysis, pairing, changes).new
        refusals = [group for group in new if group.check is config_refused]
        return Diff(changes, refusals, [], Pairing([], [], []), *_refusal(before, after))
    if before.harness.generation.number == after.harness.generation.number:
        wanted = (one for one in _COMPARISONS if not (gains_only and one in _OF_WORDING))
        changes += (change for one in wanted for change in one(*sides, pairing))
    else:
        changes += _across_generations(*sides, pairing)
    if others := other_sides(*sides):
        elsewhere = _only_under(*others, changes)
        changes = [*(_unless_gaining(one, elsewhere) for one in changes), *elsewhere]
    changes += list(unread_changes(before, after, changes))
    if changes and not gains_only:  # the cost cannot change by itself
        changes += cost_changes(*sides, pairing)
    changes.sort(key=lambda change: RISKS.index(change.risk))
    if gains_only:
        return Diff(changes, [], [], pairing, *_refusal(before, after))
    new, fixed, headlines = finding_changes(before.analysis, after.analysis, pairing, changes)
    cited = newly_cited(before.analysis, after.analysis, new)
    changes = list(as_far_as_known(before, changes))
    respelt = _respelt(before, after, pairing, changes)
    return Diff(changes, new, fixed, pairing, *_refusal(before, after), cited, headlines, respelt)


def _respelt(before: Side, after: Side, pairing: Pairing, changes: Sequence[Change]) -> int:
    sides = before.harness, after.harness
    is_alike = sides[0].generation.number == sides[1].generation.number
    if not is_alike or any(one.unread or not one.loads for one in sides):
        return 0
    told = {one.subject.key for one in changes if not one.is_wording}
    found = (
        compared(after.analysis, old.permissions, new.permissions, sides[0].tool_policies)
        for old, new in pairing.kept_of(Agent)
        if any(key in ("permission", "tools") for key, _, _ in differing(old.fields, new.fields))
        and new.key not in told
    )
    return sum(not (one.widened or one.narrowed or one.unproven) for one in found)


def _refusal(before: Side, after: Side) -> tuple[bool, Detail | None]:
    """Whether it is new or else, if there is one, its first cause."""
    if before.harness.loads:
        return not after.harness.loads, None
    return False, next((Detail(one.cause, one.source) for one in after.harness.refusals), None)


def _across_generations(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """What needs one generation's names on both sides is judged under the later one."""
    yield from generation_changes(before, after)
    alike = under(before, after.harness.generation.number)
    if not alike.harness.loads:
        yield unproven(CONFIG, "That version refuses the base, so not all could be compared.")
    else:
        own = pair(alike.harness, after.harness)
        for one in _OF_ONE_GENERATION:
            if one is not permission_changes:
                yield from one(alike, after, own)
    for one in _COMPARISONS:
        if one not in _OF_ONE_GENERATION:
            yield from one(before, after, pairing)


def _only_under(before: Side, after: Side, shown: Sequence[Change]) -> list[Change]:
    """The gains under the other generation that are not shown already."""
    pairing = pair(before.harness, after.harness)
    gains = [one for one in shown if one.effect == "widened"]
    lines = {(one.subject, detail.source) for one in gains for detail in one.details}
    said = {(one.subject, one.wording) for one in shown}
    effects = ("widened",) if any(one.effect in _FAILING for one in shown) else _FAILING
    where = f"on OpenCode {after.harness.generation.number}"
    return [
        change._replace(
            wording=f"{change.wording[:-1]}, {where}.",
            cause=(where, change.cause or change.wording),
        )
        for one in (*_OF_ONE_GENERATION, code_changes, config_changes)
        for change in one(before, after, pairing)
        if change.effect in effects
        and (change.subject, change.wording) not in said
        and not any((change.subject, detail.source) in lines for detail in change.details)
    ]


def _unless_gaining(change: Change, elsewhere: Sequence[Change]) -> Change:
    """That a new agent has its equals may hold on one generation only."""
    if change.new_power and any(one.subject == change.subject for one in elsewhere):
        return change._replace(details=tuple(one._replace(text="") for one in change.details))
    return change


def _with_nothing_excluded(side: Side) -> Side:
    """OpenCode reads an excluded file all the same."""
    analysis = side.analysis
    if not analysis.settings.exclude:
        return side
    settings = replace(analysis.settings, exclude=())
    return Side(replace(analysis, settings=settings, results={}), side.tree)
