"""The report: what does not work as its authors think, and how to mend it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.analysis.versions import version_ties
from mkdocs_harness.cache import forgetting
from mkdocs_harness.checks.finding import Check
from mkdocs_harness.checks.report import Group, report
from mkdocs_harness.checks.structure import is_held_back
from mkdocs_harness.checks.table import CHECKS
from mkdocs_harness.checks.waivers import waivers_text
from mkdocs_harness.fixes.offers import offers
from mkdocs_harness.formats.findings_text import tally
from mkdocs_harness.formats.patch import patch
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Block
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.pages.blocks import Context
from mkdocs_harness.site.pages.home_lead import risk_of
from mkdocs_harness.text.progress import status
from mkdocs_harness.text.words import count

_LONGEST_OPEN_PATCH = 16  # lines
_MOST_OF_A_CHECK = 25  # so that the page stays light, and no check buries the rest


def pages(book: Handbook) -> Iterator[PagePlan]:
    yield PagePlan("report/index.md", "Report", "report/index.md", lambda: _context(book))


def prepare(book: Handbook) -> None:
    with status("Checking"):
        found = report(book.analysis)
    if book.has_patches and found.groups:
        with status("Trying patches"), forgetting():
            offers(book.analysis)


class CheckResult(NamedTuple):
    """How one check came out."""

    check: Check
    groups: list[Group]
    waived: list[Group]
    is_off: bool
    has_run: bool
    is_held_back: bool


class Remedy(NamedTuple):
    """The two ways to be rid of a finding. Each is empty where there is none to show."""

    waiver: str = ""
    patch: str = ""
    effect: str = ""
    safety: str = ""

    @property
    def command(self) -> str:
        return "mkdocs-harness check --fix" + " --unsafe-fixes" * (self.safety != "safe")

    @property
    def is_short(self) -> bool:
        return self.patch.count("\n") <= _LONGEST_OPEN_PATCH


def _context(book: Handbook) -> Context:
    found, chosen = report(book.analysis), book.analysis.settings.checks
    groups, waived_groups = book.quotable(found.groups), book.quotable(found.waived)
    standing, waived = _by_check(found.groups), _by_check(found.waived)
    outcomes = [
        CheckResult(
            check,
            standing.get(check.id, []),
            waived.get(check.id, []),
            chosen.get(check.id) == "off",
            check not in found.not_run,
            is_held_back(book.analysis, check.id),
        )
        for check in sorted(CHECKS, key=lambda check: check.classic or 0)
    ]
    shown, shown_waived = _capped(groups), _capped(waived_groups)
    return {
        "risk": risk_of(book),
        "tally": tally(found),
        "pages_of": partial(_pages_of, book),
        "remedy_of": partial(_remedy_of, book),
        "first": found._replace(groups=groups).first_to_fix(),
        "groups": [group for group in shown if not group.is_advice],
        "advice": [group for group in shown if group.is_advice],
        "waived": shown_waived,
        "left_off": len(found.groups) + len(found.waived) - len(shown) - len(shown_waived),
        "classics": [outcome for outcome in outcomes if outcome.check.classic],
        "others": [outcome for outcome in outcomes if not outcome.check.classic],
        "ties": None if found.not_run else version_ties(book.analysis),
    }


def _remedy_of(book: Handbook, group: Group) -> Remedy:
    if group.waiver:
        return Remedy()
    waiver = waivers_text(group.check, (one.finding for one in group.members))
    offer = offers(book.analysis).get(group.fingerprint) if book.has_patches else None
    if offer is None or not all(map(book.quotes_all_of, offer.fix.edits)):
        return Remedy(waiver)
    effect, left = offer.effect, len(group.members) - offer.mended
    if left:
        effect += f" It leaves {count(left, 'place')} as {'they are' if left > 1 else 'it is'}."
    return Remedy(waiver, patch(offer.fix).replace("\r", ""), effect, offer.safety)


def _pages_of(book: Handbook, group: Group) -> list[Block]:
    return [blocks(book.analysis)[key] for key in group.finding.blocks if key in book.paths]


def _capped(groups: Sequence[Group]) -> list[Group]:
    seen: Counter[str] = Counter()
    kept = []
    for group in groups:
        seen[group.check.id] += 1
        if seen[group.check.id] <= _MOST_OF_A_CHECK:
            kept.append(group)
    return kept


def _by_check(groups: Sequence[Group]) -> dict[str, list[Group]]:
    return group_by(groups, lambda group: group.check.id)
