"""Changes as a pull-request comment."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mkdocs_harness.changes.diff import Diff
from mkdocs_harness.changes.items import ChangeStatement, Item, label
from mkdocs_harness.changes.records import Detail, Risk, quoted
from mkdocs_harness.changes.texts import TextDiff
from mkdocs_harness.checks.report import Group
from mkdocs_harness.formats.comment_text import code, code_line, sentence
from mkdocs_harness.model import Source
from mkdocs_harness.text import escape
from mkdocs_harness.text.words import count, listed

MARKER = "<!-- mkdocs-harness -->"  # by which a workflow finds its earlier comment

SourceUrl = Callable[[Source], str | None]

_ROOM = 60_000  # bytes; GitHub refuses more than 65,536 characters, and a workflow may add a link
_ROOM_FOR_ITEM = 5_000
_ROOM_FOR_TEXT = 4_000
_IN_VIEW = 10  # entries of a section; the rest are folded
_DETAILS_IN_VIEW = 2
_PLACES_IN_VIEW = 3
_MOST_DETAILS = 10
_MOST_NAMES = 40
_MOST_BACKED = 5  # further statements of the same subjects go without their lines
_SIGNS = {"error": "🔴", "warning": "🟠", "note": "🔵"}


class _Section(NamedTuple):
    title: str
    size: int
    entries: Iterable[str]
    is_folded: bool


def diff_markdown(diff: Diff, source_url: SourceUrl = lambda source: None) -> str:
    """Riskiest first. No section takes more than half of the room that is left."""
    parts = [MARKER] if diff.command == "diff" else []  # no other report may replace that comment
    parts.append(f"## {diff.heading}")
    if diff.is_empty:
        return "\n\n".join([*parts, diff.verdict])
    answer = f"{_sign(diff)} **{diff.verdict}**"
    # Advice, and a lesser doubt about what was meant, are for whoever runs `check`.
    new = [*diff.breaks, *diff.plain_notes]
    others = len(diff.new_findings) - len(new)
    fixed = list(filter(_is_certain, diff.fixed_findings))
    diff = replace(diff, new_findings=new, fixed_findings=fixed)
    parts.append(answer + (diff.tally and f" In all: {diff.tally}."))
    if diff.lasting_refusal:
        parts.append(f"Why it is refused: {_detail(diff.lasting_refusal, source_url)}")
    for section in _sections(diff, source_url):
        if section.size:
            parts.append(_section(section, (_ROOM - sum(map(_size, parts))) // 2, diff.command))
    if others:
        parts.append(f"Not shown: {count(others, 'note')}. See `mkdocs-harness check --all`.")
    return "\n\n".join(parts)


def _sign(diff: Diff) -> str:
    severities = {group.severity for group in diff.new_findings}
    if diff.outcome == "widened" or diff.is_refused or "error" in severities:
        return "🔴"
    is_risky = diff.outcome == "unproven" or any(item.risk == "high" for item in diff.items)
    return "🟠" if is_risky or diff.breaks or diff.lasting_refusal else "🟢"


def _sections(diff: Diff, url: SourceUrl) -> Iterator[_Section]:
    def changes(risk: Risk, *, is_folded: bool) -> Iterator[_Section]:
        for title, items in diff.sections(risk):
            yield section(title, [one for one in items if not one.is_wording], is_folded=is_folded)

    def section(title: str, items: Sequence[Item], *, is_folded: bool) -> _Section:
        return _Section(title, len(items), (_item(one, url) for one in items), is_folded)

    def findings(title: str, groups: Sequence[Group], *, is_folded: bool) -> _Section:
        return _Section(title, len(groups), (_finding(one, url) for one in groups), is_folded)

    serious = diff.breaks
    fixed = [f"- {sentence(group.finding.message)}" for group in diff.fixed_findings]
    leading = [
        *changes("high", is_folded=False),
        findings("New findings", serious, is_folded=False),
    ]
    # What is known to fail stands before what is only not known to be harmless.
    fails = any(group.severity == "error" for group in serious)
    is_graver = diff.outcome == "widened" or diff.is_refused
    yield from leading[::-1] if fails and not is_graver else leading
    yield from changes("medium", is_folded=False)
    yield from changes("low", is_folded=any(item.risk != "low" for item in diff.items))
    yield findings("New notes", diff.plain_notes, is_folded=not diff.has_idle_setting)
    yield _Section("Findings that are no longer reported", len(fixed), fixed, is_folded=True)
    wording = [item for item in diff.items if item.is_wording]
    yield section("Wording", wording, is_folded=diff.is_worth_a_comment)
    added = set(diff.pairing.added)  # which the pull request itself shows whole
    texts = [text for text in diff.texts if text.block not in added]
    yield _Section("Changed texts", len(texts), map(_text, texts), is_folded=True)


def _is_certain(group: Group) -> bool:
    return not (group.is_advice or group.finding.facts.quotation)


def _section(section: _Section, room: int, command: str) -> str:
    entries = _fitting(section.entries, room)
    if rest := section.size - len(entries):
        entries.append(f"\n{rest:,} more did not fit. `mkdocs-harness {command} --all` lists them.")
    if section.is_folded:
        return _fold(f"{section.title} ({section.size:,})", entries)
    shown = "\n".join([f"### {section.title}", "", *entries[:_IN_VIEW]])
    if entries[_IN_VIEW:]:
        return f"{shown}\n\n{_fold(f'{section.size - _IN_VIEW:,} more', entries[_IN_VIEW:])}"
    return shown


def _fitting(entries: Iterable[str], room: int) -> list[str]:
    kept = []
    for entry in entries:
        room -= _size(entry) + 1
        if room < 0:
            break
        kept.append(entry)
    return kept


def _size(text: str) -> int:
    return len(text.encode())


def _fold(summary: str, lines: Iterable[str]) -> str:
    return "\n".join([f"<details><summary>{summary}</summary>", "", *lines, "", "</details>"])


def _item(item: Item, url: SourceUrl) -> str:
    """Its headline and the line that did it, with the rest folded."""
    first, *others = (_without_bare_files(one, url) for one in item.statements)
    tag = item.tag and f"**{item.tag.capitalize()}:** "
    headline = f"- {tag}{sentence(first.sentence)}"
    headline += "".join(f" {_detail(one, url)}" for one in first.details if not one.text)
    first = first._replace(details=tuple(one for one in first.details if one.text))
    nested = [f"- {_detail(one, url)}" for one in first.details[:_DETAILS_IN_VIEW]]
    if item.remedy:
        nested.append(f"- {sentence(item.remedy)}")
    rest = list(_backing(first, _DETAILS_IN_VIEW, url))
    if len(others) == 1 and not others[0].same_subjects and not (item.tag or item.remedy):
        # Under the first, it would read as a part of it.
        return "\n".join(_item(item._replace(statements=(x,)), url) for x in item.statements)
    for at, statement in enumerate(others[:_MOST_NAMES]):
        rest.append(f"- {sentence(statement.sentence)}")
        if at < _MOST_BACKED or not statement.same_subjects:
            rest += [f"  {line}" for line in _backing(statement, 0, url)]
    kept = _fitting(rest, _ROOM_FOR_ITEM)
    if len(kept) < len(rest) or others[_MOST_NAMES:]:
        kept.append("- and more")
    if len(kept) > _DETAILS_IN_VIEW or not first.names_its_subjects:
        summary = f"Details, and {len(others):,} more like it" if others else "Details"
        kept = [*_fold(summary, kept).split("\n"), ""]
    return "\n".join([headline, *(f"  {line}".rstrip() for line in (*nested, *kept))])


def _without_bare_files(statement: ChangeStatement, url: SourceUrl) -> ChangeStatement:
    """A list of names needs no second list of their files, nor a file its name again."""
    bare = [one for one in statement.details if one.source and not one.text]
    if len(bare) <= _PLACES_IN_VIEW:
        named = {Source(label(subject)) for subject in statement.subjects}
        bare = [one for one in bare if one.source in named and one.source and not url(one.source)]
    return statement._replace(details=tuple(x for x in statement.details if x not in bare))


def _backing(statement: ChangeStatement, skipped: int, url: SourceUrl) -> Iterator[str]:
    if not statement.names_its_subjects:
        names = [label(subject) for subject in statement.subjects]
        most = _MOST_DETAILS if statement.subjects[0].kind == "file" else _MOST_NAMES
        yield f"- {listed([*map(code, names[: most + 1]), *names[most + 1 :]], most)}"
    yield from (f"- {_detail(one, url)}" for one in statement.details[skipped:_MOST_DETAILS])
    if rest := len(statement.details[_MOST_DETAILS:]):
        yield f"- and {rest:,} more"


def _detail(detail: Detail, url: SourceUrl) -> str:
    if detail.source is None:
        return sentence(detail.text)
    where = (
        f"{code(str(detail.source))} in the base" if detail.in_base else _link(detail.source, url)
    )
    return f"{sentence(detail.text.removesuffix('.'))}, at {where}" if detail.text else where


def _link(source: Source, url: SourceUrl) -> str:
    href = url(source)
    return f'<a href="{escape.html(href)}">{code(str(source))}</a>' if href else code(str(source))


def _finding(group: Group, url: SourceUrl) -> str:
    finding = group.finding
    places = "".join(f" {_link(one.source, url)}" for one in finding.evidence[:1])
    if said := finding.facts.quotation:
        places = f"\n  - {_detail(Detail(quoted(said.note, 240), said.source), url)}"
    return (
        f"- {_SIGNS[group.severity]} **{group.severity.capitalize()}:** "
        f"{sentence(finding.message)}{places}\n  - Fix: {sentence(finding.fix)} ({group.check.id})"
    )


def _text(diff: TextDiff) -> str:
    lines = [
        row
        for at, hunk in enumerate(diff.hunks)
        for row in ["…"] * bool(at) + [line.sign + line.text for line in hunk]
    ]
    kept = _fitting(map(code_line, lines), _ROOM_FOR_TEXT)
    if rest := len(lines) - len(kept) + diff.not_shown:
        kept.append(f"… and {rest:,} more lines")
    title = f"{code(diff.path)} +{diff.count('+'):,} -{diff.count('-'):,}"
    return "\n".join([title, "", '<pre lang="diff">', *kept, "</pre>", ""])
