"""The steps on the home page that come before the first message."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from mkdocs_harness.analysis.first_day import asked_programs
from mkdocs_harness.analysis.lost_variables import unfilled_values, unpassed_variables
from mkdocs_harness.analysis.models import model_uses
from mkdocs_harness.analysis.names.provided import is_provided, supplier
from mkdocs_harness.analysis.set_up_guides import SetUpGuide, set_up_guides
from mkdocs_harness.analysis.supplies import Supply, required_files, supplies
from mkdocs_harness.checks.finding import Finding
from mkdocs_harness.checks.report import report
from mkdocs_harness.grouping import group_by
from mkdocs_harness.markdown.render import anchor_of
from mkdocs_harness.model import Block, Command, Problem, Source
from mkdocs_harness.outsiders.view import unless_withheld
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.site.markup import Safe, escaped
from mkdocs_harness.site.pages.blocks import Context

_NOUNS = {"mcp": "MCP server", **{one: one for one in ("plugin", "tool", "agent", "setting")}}
# The steps that only list things: their verb, and the words before the list.
_STEPS = {
    "env": ("Set", ""),
    "file": ("Supply your own", ""),
    "service": ("Start", "the server at "),
    "network": ("Join the network", "of the server at "),
}
_FAILING = ("unusable-model", "agent-fails")
_MOST_NEEDS = 3  # in a step. The table below has them all
_MOST_GUIDES = 3
_MOST_SECTIONS = 3


class Need(NamedTuple):
    """Things of one kind that the same blocks or settings need."""

    names: list[str]
    noun: str  # for its users, such as "the plugins ". Empty if they are of several kinds
    users: tuple[Block | str, ...]


class Needs(NamedTuple):
    first: list[Need]
    more: int  # things


class GuideLinks(NamedTuple):
    file: Safe
    sections: list[Safe]


def set_up(book: Handbook, commands: Sequence[Command]) -> Context:
    analysis = book.analysis
    found = [*supplies(analysis), *(unless_withheld(required_files, analysis) or ())]
    by_name = group_by(_shown(book, found), lambda one: (one.kind, one.name))
    uses = [one for (kind, _), one in by_name.items() if kind not in ("provider", "unplaced")]
    required = [one for one in uses if not all(use.is_optional for use in one)]
    optional = [one for one in uses if one not in required]
    needs = {kind: _needs(all) for kind, all in group_by(required, lambda one: one[0].kind).items()}
    asked = asked_programs(analysis, commands, book.quotes)
    unpassed = unless_withheld(unpassed_variables, analysis) or ()
    return {
        "providers": [name for kind, name in by_name if kind == "provider"],
        "unplaced": [name for kind, name in by_name if kind == "unplaced"],
        "unpassed": [one for one in unpassed if one.server in book.kinds],
        "unfilled": _shown(book, unless_withheld(unfilled_values, analysis) or ()),
        "to_install": needs.get("program"),
        "steps": [(*words, needs[kind]) for kind, words in _STEPS.items() if kind in needs],
        "supplies": [*((one, False) for one in required), *((one, True) for one in optional)],
        "unfit_default": _unfit_default(book),
        "served": _served(book, found),
        "stoppers": _stoppers(book),
        "optional": len(optional),
        "programs": [name for name in asked if ("program", name) not in by_name],
        **guide_links(book, {*asked, *(one[0].name for one in uses)}),
    }


def _shown(book: Handbook, found: Sequence[Supply]) -> list[Supply]:
    unique = dict.fromkeys(found)
    return [one for one in unique if isinstance(one.needed_by, str) or one.needed_by in book.kinds]


def guide_links(book: Handbook, listed: Collection[str] = ()) -> Context:
    found = unless_withheld(set_up_guides, book.analysis) or ()
    guides = [one for one in found if book.quotes(Source(one.path, 1))]
    guides = sorted(guides, key=lambda one: not one.titles)[:_MOST_GUIDES]
    programs = dict.fromkeys(name for one in guides for name in one.programs)
    variables = dict.fromkeys(name for one in guides for name in one.variables)
    return {
        "guides": [_links(book, one) for one in guides],
        "guides_name": [
            names
            for all in (programs, variables)
            if (names := [name for name in all if name not in listed])
        ],
    }


def host_link(book: Handbook, path: str, text: str, fragment: str = "") -> Safe:
    """To the page as the host shows it. With no line number, an edit leaves an export fresh."""
    url = book.hosting and book.hosting.file_url(path, fragment)
    return Safe(f'<a href="{url}">{escaped(text)}</a>') if url else escaped(text)


def _links(book: Handbook, guide: SetUpGuide) -> GuideLinks:
    link = partial(host_link, book, guide.path)
    titles = dict.fromkeys(title.replace("`", "") for title in guide.titles[:_MOST_SECTIONS])
    return GuideLinks(link(guide.path), [link(f"“{one}”", anchor_of(one)) for one in titles])


def _served(book: Handbook, found: Sequence[Supply]) -> list[str]:
    """The models that each person's own server must have."""
    users = {one.needed_by for one in found if one.kind == "service"}
    uses = (one for one in model_uses(book.analysis) if f"provider.{one.provider}" in users)
    return [one.model.partition("/")[2] for one in uses if one.model]


def _stoppers(book: Handbook) -> list[Finding]:
    """The errors with which the config loads and requests fail. The default agent has its step."""
    if not (book.shows("report") and book.is_complete):
        return []
    places = {one.source for one in book.harness.problems if one.code == "default-agent"}
    return [
        group.finding
        for group in book.quotable(report(book.analysis).groups)
        if group.check.id in _FAILING and group.severity == "error"
        if places.isdisjoint(one.source for one in group.finding.evidence)
    ]


def _unfit_default(book: Handbook) -> tuple[Problem, bool, str] | None:
    """Why the default agent cannot start, whether it is missing, and what may supply it."""
    problem = next((one for one in book.harness.problems if one.code == "default-agent"), None)
    if problem is None:
        return None
    name = problem.subject
    if not name or name in book.harness.agents or name in book.harness.disabled_agents:
        return problem, False, ""
    doubt = supplier(book.analysis, "agent", name)
    if not doubt and is_provided(book.analysis, "agent", name):
        doubt = "It comes from outside what was read here."
    return problem, True, doubt and f"{doubt} Ask your team how to install it."


def _needs(things: list[list[Supply]]) -> Needs:
    alike = group_by(things, lambda uses: tuple(dict.fromkeys(use.needed_by for use in uses)))
    needs = [Need([uses[0].name for uses in all], _noun(who), who) for who, all in alike.items()]
    return Needs(needs[:_MOST_NEEDS], sum(len(one.names) for one in needs[_MOST_NEEDS:]))


def _noun(users: Sequence[Block | str]) -> str:
    kind, *others = {"setting" if isinstance(one, str) else one.kind for one in users}
    return "" if others or kind not in _NOUNS else f"the {_NOUNS[kind]}{'s' * (len(users) > 1)} "
