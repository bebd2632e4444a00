"""Findings that a change brings, and those that it fixes."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.assistants import is_prose
from mkdocs_harness.analysis.names.lookup import named
from mkdocs_harness.analysis.names.missing import missing_in_config, missing_in_prose
from mkdocs_harness.analysis.names.provided import text_of
from mkdocs_harness.analysis.names.reach import is_heard
from mkdocs_harness.analysis.names.written_paths import skill_of
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.analysis.skills import is_copied
from mkdocs_harness.changes.context import handovers, is_always_loaded
from mkdocs_harness.changes.orders import is_still_said
from mkdocs_harness.changes.records import Change, quoted
from mkdocs_harness.changes.sides import Pairing, content_of
from mkdocs_harness.checks import waivers
from mkdocs_harness.checks.handoffs import ALLOWED_IN_VAIN
from mkdocs_harness.checks.loading import config_refused, frontmatter_lost
from mkdocs_harness.checks.policies import policy
from mkdocs_harness.checks.read_only import false_read_only
from mkdocs_harness.checks.report import SEVERITIES, Group, Judged, grouped, is_at_least, report
from mkdocs_harness.checks.running import can_run, found_by
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Block, Key
from mkdocs_harness.model.paths import holds, stem
from mkdocs_harness.syntax.frontmatter import parse_markdown
from mkdocs_harness.text.words import count, listed

Identity = tuple[str, str]

# OpenCode says nothing of these, and yet a file's text is not read.
_LOST_TEXT = ("frontmatter-unclosed", "near-miss-file")
# Their notes go by what a name, a sentence or the files around suggest that the author meant.
_OF_INTENT = {
    *("idle-delegation", "unreached-agent", "primary-as-subagent", "accidental-block"),
    *("agent-description", "broken-mention", "dead-path", "absent-tool", "unfilled-variable"),
}
_OF_AGENTS = re.compile(r"agent|delegat", re.IGNORECASE)


class FindingChanges(NamedTuple):
    new: list[Group]
    fixed: list[Group]
    # By fingerprint, what to call those of the new whose fault the base had, or may have had.
    headlines: dict[str, str]


def finding_changes(
    before: Analysis, after: Analysis, pairing: Pairing, changes: Sequence[Change]
) -> FindingChanges:
    """A finding that is now more severe is new. One that is gone may not be fixed."""
    renamed = {old.key: (old, new) for old, new in pairing.renamed}
    removed = {block.key for block in pairing.removed} | renamed.keys()
    moves = [(old.path, new.path) for old, new in (*pairing.kept, *handovers(pairing))]
    moved = {old: new for old, new in moves if old and new and old != new}
    standing = {
        identity: _if_still_cited(before, after, one, removed)
        for identity, one in _by_both_settings(before, after).items()
    }
    earlier: dict[Hashable, Judged] = {}
    gone = []
    for one in sorted(report(before).findings, key=lambda one: -SEVERITIES.index(one.severity)):
        identities = one.identity, _after_renames(one, renamed), _after_moves(one, moved)
        earlier |= dict.fromkeys(identities, one)
        if not any(identity in standing for identity in identities):
            gone.append(one)
    # What went in one place and came in another has only moved.
    left = group_by(gone, lambda one: _wherever(one, after))
    for identity, one in standing.items():
        if identity not in earlier and (alike := left.get(_wherever(one, before))):
            earlier[identity] = alike.pop()
    narrowed = {change.subject.key for change in changes if change.effect == "narrowed"}
    new = [
        _if_skill_taken(after, one, narrowed)
        for identity, one in standing.items()
        if identity not in earlier or not is_at_least(earlier[identity].severity, one.severity)
        if can_run(before, one.check) or one.severity != "note"
    ]
    outcome = _Outcome(before, after, pairing, changes, new)
    doubts = outcome.hides, outcome.worsens, outcome.outlives
    mended = (one for alike in left.values() for one in alike if outcome.mends(one, moved))
    fixed = [one for one in mended if not any(doubt(one) for doubt in doubts)]
    found = FindingChanges([], grouped(before, fixed), {})
    kept: dict[object, Key] = {new.key: old.key for old, new in pairing.kept}
    vacated = {(one.check.id, at) for alike in left.values() for one in alike for at in _about(one)}
    for group in map(_as_certain, grouped(after, new)):
        was = [earlier.get(one.identity) for one in group.members]
        places = ((x.check.id, kept.get(at, at)) for x in group.members for at in _about(x))
        is_opened = any(not outcome.opened.isdisjoint(x.finding.blocks) for x in group.members)
        past = _past(before, group, was, vacated.issuperset(places) and not is_opened)
        if not past and all(map(outcome.is_untouched, group.members)):
            past = "Finding", "This change does not edit that file."
        if past:
            found.headlines[group.fingerprint], remark = past
            message = f"{group.finding.message} {remark}"
            group = group._replace(finding=group.finding._replace(message=message))
        found.new.append(group)
    return found


def _wherever(one: Judged, other: Analysis) -> Hashable:
    """What a fault keeps when its sentence, or its file, goes to another place."""
    finding, subject = one.finding, one.finding.subject
    if finding.facts.quotation and finding.facts.missing:
        return finding.facts.missing, finding.facts.quotation.note
    for path in {place.source.path for place in finding.evidence}:
        if not other.harness.paths.has_file(path):
            subject = subject.replace(path, stem(path))
    for key in finding.blocks:
        if key not in blocks(other) and one.check is not policy:
            subject = subject.replace(key.id, key.id.rpartition("/")[2])
    return one.check.id, subject


def _past(
    before: Analysis, group: Group, earlier: Sequence[Judged | None], replaces: bool
) -> tuple[str, str] | None:
    """Why the change may not have brought the fault: a headline, and a sentence."""
    if not can_run(before, group.check):
        return "Finding", "The base could not be checked for this."
    if all(earlier) and earlier[0]:
        return "Now more severe", f"The base had this as a {earlier[0].severity}."
    had = {one.subject for one in found_by(before, group.check)}  # waived or muted, too
    if any(one.finding.subject in had for one in group.members):
        return "Finding", "The base had a like finding there."
    if replaces and not group.finding.facts.quotation:
        return "Finding", "The base had a like finding there."
    if group.check is not frontmatter_lost:
        return None
    for path in (one.finding.evidence[0].source.path for one in group.members):
        text = text_of(before, path) if before.harness.paths.has_file(path) else ""
        if not text or parse_markdown(path, text).outcome != "none":
            return None
    return "Finding", "OpenCode read no frontmatter there before this change either."


def _as_certain(group: Group) -> Group:
    """What a sentence means is a guess. A review gets what is certain, and then the sentence."""
    facts = group.members[0].finding.facts
    if not facts.quotation:
        return group
    message = f"{facts.certain} Compare what `{facts.quotation.source.path}` says."
    if rest := group.members[1:]:
        keys = (x.finding.facts.missing or next(iter(x.finding.blocks), None) for x in rest)
        own = (facts.missing, *group.members[0].finding.blocks[:1])
        others = (key for key in keys if key and key not in own)
        names = listed(dict.fromkeys(quoted("/" * (x.kind == "command") + x.id) for x in others), 4)
        message += f" {count(len(rest), 'more finding')} like it{names and f', about {names}'}."
    return group._replace(finding=group.finding._replace(message=message, facts=facts))


def is_fact(group: Group) -> bool:
    """Whether a note says only what the config does."""
    is_read = group.finding.facts.quotation or group.check.topic in ("promises", "context")
    is_meant = group.check.id in _OF_INTENT and group.finding.cause != ALLOWED_IN_VAIN
    return not (group.is_advice or is_read or is_meant)


def newly_cited(before: Analysis, after: Analysis, new: Sequence[Group]) -> list[Group]:
    """Notes of a name that the change first tells the model to use, and that nothing here has."""
    ordered = {
        one.key
        for one in (*missing_in_config(after), *missing_in_prose(after))
        if one.key.kind in ("agent", "skill", "command") and is_heard(after, one.origin)
        if one.use != "mention" or _calls_an_agent(after, one.key.id, one.sentence)
        if not ((skill := skill_of(after.harness, one.origin)) and is_copied(after, skill))
    }
    ordered -= {one.key for one in (*missing_in_config(before), *missing_in_prose(before))}
    notes = (group for group in new if group.severity == "note")
    return [one for one in notes if any(x.finding.facts.missing in ordered for x in one.members)]


def _calls_an_agent(analysis: Analysis, name: str, sentence: str) -> bool:
    """Packages, decorators and people are written with an `@` too."""
    called = set(re.findall(r"@([\w-]+)", sentence))
    agents = {one.rpartition("/")[2] for one in analysis.harness.agents}
    is_of_agents = not called.isdisjoint(agents) or _OF_AGENTS.search(sentence)
    is_titled = "-" in name and re.search(rf"{re.escape(name)}\W+(?:sub-?)?agent\b", sentence)
    return bool(is_titled or (f"@{name}" in sentence and is_of_agents))


class _Outcome:
    """The proof of a fix, and the other reasons for which a check may have fallen silent."""

    def __init__(
        self,
        before: Analysis,
        after: Analysis,
        pairing: Pairing,
        changes: Sequence[Change],
        new: Sequence[Judged],
    ) -> None:
        self._before, self._after, self._now_is = before, after, dict(pairing.kept)
        self._blocks = {block.key: block for block in before.harness.blocks()}
        self._now_called = {old.key: new.key for old, new in pairing.kept}
        self._broken, self._is_unreadable = _newly_broken(before, after)
        self._new = {(one.check.topic, place) for one in new for place in _about(one)}
        self._removed = {block.key for block in pairing.removed}
        self._changed = {change.subject.key for change in changes}
        self._narrowed = {change.subject.key for change in changes if change.effect == "narrowed"}
        self._new_checks = {one.check.id for one in new}
        self._lost_guards = self._removed & {
            change.subject.key for change in changes if change.effect == "unproven"
        }
        self.opened = {
            change.subject.key
            for change in changes
            if change.effect in ("widened", "unproven") and change.subject.kind == "agent"
        }

    def mends(self, one: Judged, moved: Mapping[str, str]) -> bool:
        """Whether the place at fault was edited, and the check has nothing left to say there."""
        check, finding, after = one.check, one.finding, self._after
        # Notes and advice cease for many reasons, and a credential stays in the history.
        is_soft = one.severity == "note" or check.gives_advice or check.topic == "context"
        if is_soft or check.id == "committed-credential" or not finding.evidence:
            return False
        places = [x.source for x in finding.evidence]
        path = places[0].path
        now_at = moved.get(path, path)
        own = {finding.subject, path, now_at, *(self._now_called.get(x, x) for x in finding.blocks)}
        for now in found_by(after, check):
            if own & {now.subject, *now.blocks, *(x.source.path for x in now.evidence)}:
                return False
        if finding.facts.missing in blocks(after).keys() - self._blocks.keys():
            return True
        old, new = _lines(self._before, path), _lines(after, now_at)
        if old == new and path == now_at:
            return False
        if problem := finding.facts.problem:
            return all(
                x.source.path != now_at or x.code != problem.code for x in after.harness.problems
            )
        if check.topic in ("permissions", "promises") and self._narrowed & own:
            return True
        lines = (old[at.line - 1 : at.line] for at in places if at.path == path)
        return all(line and line[0] not in new for line in lines)

    def hides(self, one: Judged) -> bool:
        """Whether a file that it rests on has broken. With no block, it rests on them all."""
        about = [self._blocks[key] for key in one.finding.blocks if key in self._blocks]
        sources = [place.source for place in one.finding.evidence]
        sources += [source for block in about for source in block.sources]
        if self._is_unreadable or (self._broken and not one.finding.blocks):
            return True
        return any(holds(path, source.path) for path in self._broken for source in sources)

    def outlives(self, one: Judged) -> bool:
        """Whether the fault is still written there, and the check only says no more of it."""
        if one.check is config_refused and not self._after.harness.loads:
            return True
        if not self._removed.isdisjoint(one.finding.blocks):  # turned off, or perhaps made anew
            path = one.finding.evidence[0].source.path if one.finding.evidence else ""
            is_there = is_prose(path) and self._after.harness.paths.has_file(path)
            if is_there or one.check.id in self._new_checks or one.check.topic != "loading":
                return True
        texts = list(self._kept(one))
        is_renamed = any(old.name != new.name for old, new in texts)
        if is_renamed and one.check.topic not in ("loading", "names"):  # it may go by the name
            return True
        if any(is_always_loaded(old) and not is_always_loaded(new) for old, new in texts):
            return one.check.topic not in ("context", "loading")
        missing, said = one.finding.facts.missing, one.finding.facts.quotation
        if said and not missing:  # in other words, it may only be read no longer
            edited = (content_of(b) for a, b in texts if content_of(a) != content_of(b))
            return any(is_still_said(said.note, text) for text in edited)
        if missing is None or any(x.key == missing for x in missing_in_config(self._before)):
            return False
        if named(self._after, missing.id) or self._after.harness.paths.has_file(missing.id):
            return False
        name = re.compile(rf"(?<![\w.-])(?<!\w/){re.escape(missing.id)}(?![\w-])")
        return any(new.text and name.search(new.text.content) for _, new in texts)

    def is_untouched(self, one: Judged) -> bool:
        """Whether a check may only now speak of what was there before."""
        finding = one.finding
        if finding.facts.missing or finding.facts.quotation or one.check is policy:
            return False
        paths = [place.source.path for place in finding.evidence]
        trees = [side.tree for side in (self._before, self._after) if side.tree]
        is_same = all(len({tree.fingerprint(path) for tree in trees}) == 1 for path in paths)
        return (
            bool(paths and finding.blocks) and is_same and self._changed.isdisjoint(finding.blocks)
        )

    def _kept(self, one: Judged) -> Iterator[tuple[Block, Block]]:
        for key in one.finding.blocks:
            if (old := self._blocks.get(key)) and old in self._now_is:
                yield old, self._now_is[old]

    def worsens(self, one: Judged) -> bool:
        """Whether a like finding took its place, or the limit that it found lacking is gone."""
        about = [self._now_called.get(key, key) for key in one.finding.blocks] or _about(one)
        if any((one.check.topic, place) in self._new for place in about):
            return True
        if not self._lost_guards.isdisjoint(one.finding.blocks):
            return True
        if one.check.topic != "permissions" and one.check is not false_read_only:
            return False
        return any(key in self.opened for key in about) or bool(
            self.opened and not one.finding.blocks
        )


def _if_still_cited(before: Analysis, after: Analysis, one: Judged, removed: set[Key]) -> Judged:
    """Once the change itself has removed a name, there is no doubt that it was this one."""
    missing = one.finding.facts.missing
    if missing is None or one.severity != "note" or one.check.id in after.settings.checks:
        return one
    citing = (after.harness.documents.get(place.source.path) for place in one.finding.evidence)
    if all(text and text.kind == "file" and not text.skill for text in citing):
        return one  # a ticket or a log may well name what has since gone
    is_gone = missing in removed or (
        missing.kind == "file" and before.harness.paths.has_file(missing.id)
    )
    return one._replace(severity="warning") if is_gone else one


def _if_skill_taken(after: Analysis, one: Judged, narrowed: set[Key | None]) -> Judged:
    """As with a removed name: the change itself takes a skill that a plain order names."""
    facts = one.finding.facts
    is_order = one.check.id == "denied-need" and one.finding.bars_a_fix
    is_taken = facts.agent and facts.agent.key in narrowed
    is_skill = any(x.tool == "skill" and x.input in after.harness.skills for x in facts.calls)
    is_raised = is_order and is_taken and is_skill and one.check.id not in after.settings.checks
    return one._replace(severity="warning") if is_raised else one


def _lines(analysis: Analysis, path: str) -> list[str]:
    text = text_of(analysis, path) if analysis.harness.paths.has_file(path) else ""
    return [line.strip().removesuffix(",") for line in text.split("\n")]


def _about(one: Judged) -> Sequence[object]:
    return one.finding.blocks or [place.source.path for place in one.finding.evidence[:1]]


def _newly_broken(before: Analysis, after: Analysis) -> tuple[set[str], bool]:
    """The files that are no longer read as written, and whether that is so of the whole config."""
    known = {(one.code, one.source.path, one.subject) for one in before.harness.problems}
    problems = [
        one
        for one in after.harness.problems
        if (one.code, one.source.path, one.subject) not in known
        and (one.effect != "ignored" or one.code in _LOST_TEXT)
    ]
    paths = {source.path for one in problems for source in (one.source, *one.related)}
    paths |= {one.path for one in after.harness.left_out if one.reason != "remote"}
    paths -= {one.path for one in before.harness.left_out}
    is_refused = any(one.effect == "refused" for one in problems)
    return paths, is_refused or after.harness.unread_for() is not None


def _by_both_settings(before: Analysis, after: Analysis) -> dict[Identity, Judged]:
    """The later findings, each as the stricter of the two settings files judges it."""
    found = {one.identity: one for one in report(after).findings}
    for one in report(after, before.settings).findings:
        own = found.get(one.identity)
        if own is None and one.check.id == waivers.UNUSED:
            continue  # the change has taken that waiver out
        if own is None or not is_at_least(own.severity, one.severity):
            found[one.identity] = one
    return found


def _after_moves(one: Judged, moved: dict[str, str]) -> Identity:
    check, subject = one.identity
    for path in {place.source.path for place in one.finding.evidence} & moved.keys():
        subject = subject.replace(path, moved[path])
    return check, subject


def _after_renames(one: Judged, renamed: dict[Key, tuple[Block, Block]]) -> Identity:
    check, subject = one.identity
    for old, new in (renamed[key] for key in one.finding.blocks if key in renamed):
        if old.path and new.path and old.path in subject:
            subject = subject.replace(old.path, new.path)
        else:
            subject = subject.replace(old.name, new.name)
    return check, subject
