"""What differs from the base, with marked diagrams and each changed text; and on OpenCode 2."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mkdocs_harness.analysis.hiding import is_unpublished
from mkdocs_harness.analysis.security.abilities import known_agents
from mkdocs_harness.changes.diff import Diff
from mkdocs_harness.changes.items import ChangeStatement, label
from mkdocs_harness.changes.records import RISKS, WHO, Change, Subject
from mkdocs_harness.changes.texts import TextDiff, settings_diff
from mkdocs_harness.changes.upgrade.report import upgrade
from mkdocs_harness.checks.report import Group
from mkdocs_harness.grouping import group_by
from mkdocs_harness.site import markup
from mkdocs_harness.site.addresses import FOLDERS
from mkdocs_harness.site.diagrams.routing import routing_diagrams
from mkdocs_harness.site.diagrams.tiers import tiers_diagram
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.markup import Safe
from mkdocs_harness.site.pages.blocks import Context, frontmatter

_TEXTS_ON_A_PAGE = 20
_HEADLINES = 3


def pages(book: Handbook) -> Iterator[PagePlan]:
    if book.changes is None:
        return
    # A hidden block's change is reported, and its text is not published.
    found = (*_frontmatters(book, book.changes), *book.changes.texts)
    by_block = group_by((one for one in found if one.block in book.kinds), lambda one: one.block)
    texts = [text for both in by_block.values() for text in both]
    batches = [texts[at : at + _TEXTS_ON_A_PAGE] for at in range(0, len(texts), _TEXTS_ON_A_PAGE)]
    further = [
        PagePlan(
            f"changes/texts-{number}.md",
            f"Changed texts, part {number}",
            "changes/more_texts.md",
            partial(dict, texts=batch),
            listed=False,
        )
        for number, batch in enumerate(batches[1:], 2)
    ]
    context = partial(_summary, book, book.changes, texts[:_TEXTS_ON_A_PAGE], further)
    yield PagePlan("changes/index.md", "Changes", "changes/index.md", context)
    yield from further


def _frontmatters(book: Handbook, diff: Diff) -> Iterator[TextDiff]:
    for old, new in (*diff.pairing.kept, *((None, block) for block in diff.pairing.added)):
        if book.before and new.key in diff.effects:
            sides = old and frontmatter(book.before, old), frontmatter(book.analysis, new)
            was, now = (one.yaml if one else "" for one in sides)
            if was != now and new.path:
                yield settings_diff(new, was, now)


def _summary(
    book: Handbook, diff: Diff, texts: Sequence[TextDiff], further: Sequence[PagePlan]
) -> Context:
    changed = {*diff.effects, *book.reached}
    agents = {key.id for key in changed if key.kind == "agent"}
    routes = routing_diagrams(book, changed) if changed else []
    return {
        **_item_context(_without_hidden_text(book, diff)),
        "diff": diff,
        "new_findings": [_worded(book, group) for group in diff.new_findings],
        "fixed_findings": [_worded(book, group) for group in diff.fixed_findings],
        "reaches": book.reaches,
        "everyone": known_agents(book.analysis),
        "has_settings": any(one.subject.kind == "config" for one in diff.changes),
        "tiers": tiers_diagram(book, agents) if agents else None,
        "routes": [picture for picture in routes if "changed" in picture.roles.values()],
        "texts": texts,
        "further": further,
    }


def headlines(book: Handbook, link: Callable[..., Safe]) -> list[Safe]:
    """The weightiest changes, since a verdict on permissions says nothing of what else changes."""
    sections = _without_hidden_text(book, book.changes).sections(*RISKS) if book.changes else ()
    items = [item for _, some in sections for item in some]
    return [_statement(item.statements[0], link) for item in items[:_HEADLINES]]


def _without_hidden_text(book: Handbook, diff: Diff) -> Diff:
    """Each change keeps its weight and its lines, since it must not be able to hide itself."""
    hidden = {one.key for one in book.harness.blocks() if one not in book.kinds}
    # A site excludes pages, and a removed block has none to tell by.
    hidden.update(
        one.key
        for one in diff.pairing.removed
        if book.excluded or not book.shows(FOLDERS[one.kind]) or is_unpublished(book.analysis, one)
    )

    def shown(change: Change) -> Change:
        if change.witness:  # it quotes rules, and no text
            return change
        is_hidden = change.subject.key in hidden
        if is_hidden and "`" in change.wording:
            change = change._replace(wording=f"Changed {WHO}, whose text is not published.")
        details = (
            one._replace(text="")
            if one.source and (is_hidden or not book.quotes(one.source))
            else one
            for one in change.details
        )
        return change._replace(details=tuple(details))

    return replace(diff, changes=list(map(shown, diff.changes)))


def _worded(book: Handbook, group: Group) -> Group:
    """A finding that would quote a hidden text gives only its title and its places."""
    if book.quotable([group]):
        return group
    places = tuple(one._replace(note="") for one in group.finding.evidence)
    message, fix = f"{group.check.title}.", "Run `mkdocs-harness check` to read it."
    return group._replace(finding=group.finding._replace(message=message, fix=fix, evidence=places))


def upgrade_pages(book: Handbook) -> Iterator[PagePlan]:
    context = partial(_upgrade, book)
    yield PagePlan("upgrade/index.md", "Moving to OpenCode 2", "changes/upgrade.md", context)


def _upgrade(book: Handbook) -> Context:
    """The verdict is of the whole harness. The items leave out the blocks that the team hides."""
    whole = upgrade(book.analysis)
    shown = [
        change
        for change in whole.changes
        if (change.subject.key is None or change.subject.key in book.paths)
        and all(book.quotes(detail.source) for detail in change.details)
    ]
    items = _item_context(replace(whole, changes=shown))
    return {**items, "verdict": whole.verdict, "unread": book.harness.unread_for()}


def _item_context(diff: Diff) -> Context:
    """What `changes/items.md` needs. It passes its own `link`, which is Markdown in an export."""
    return {"diff": diff, "sections": diff.sections(*RISKS), "name": _name, "worded": _statement}


def _name(subject: Subject, link: Callable[..., Safe]) -> Safe:
    text = markup.code(label(subject))
    return link(subject.key, text) if subject.key else text


def _statement(statement: ChangeStatement, link: Callable[..., Safe]) -> Safe:
    return Safe(statement.worded(markup.sentence, lambda subject: _name(subject, link)))
