"""The steps on the home page that come before the first message."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, lost_variables
from mkdocs_harness.analysis.models import model_uses
from mkdocs_harness.analysis.names.provided import is_provided, supplier
from mkdocs_harness.analysis.plugins import loaded_plugins
from mkdocs_harness.analysis.programs import (
    build_tools,
    named_add_ons,
    program_uses,
    started_programs,
)
from mkdocs_harness.analysis.set_up_guides import SetUpGuide, on_own_config, set_up_guides
from mkdocs_harness.analysis.supplies import Supply, required_files, supplies
from mkdocs_harness.checks.finding import Finding
from mkdocs_harness.checks.report import report
from mkdocs_harness.grouping import group_by
from mkdocs_harness.language.launch_lines import is_script
from mkdocs_harness.language.shell import is_known
from mkdocs_harness.markdown.render import anchor_of
from mkdocs_harness.model import Block, Plugin, Problem, Source, Tool
from mkdocs_harness.outsiders.view import unless_withheld
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.site.markup import Safe, escaped
from mkdocs_harness.site.pages.blocks import Context
from mkdocs_harness.text.secrets import is_secret_name

_NOUNS = {"mcp": "MCP server", **{one: one for one in ("plugin", "tool", "agent", "setting")}}
# The steps that only list things: their verb, and the words before the list.
_STEPS = {
    "env": ("Set", ""),
    "read": ("See whether to set", ""),
    "script": ("Build or fetch", "what no clone has: "),
    "file": ("Supply your own", ""),
    "path": ("Replace the paths", "that suit only one person's machine: "),
    "repository": ("See that git can clone", ""),
    "service": ("Start", "the server at "),
    "network": ("Join the network", "of the server at "),
}
_FAILING = ("unusable-model", "agent-fails")
_MOST_NEEDS = 3  # in a step. The table below has them all
_MOST_GUIDES = 3
_MOST_SECTIONS = 3
_MOST_USERS = 3  # of one thing, in the table


class Need(NamedTuple):
    """Things of one kind that the same blocks or settings need."""

    names: list[str]
    noun: str  # for its users, such as "the plugins ". Empty if they are of several kinds
    users: tuple[Block | str, ...]


class Needs(NamedTuple):
    first: list[Need]
    more: int  # things


class SupplyRow(NamedTuple):
    name: str
    remark: str  # why it may not be needed
    uses: Sequence[Supply]  # the first few
    more: int  # users


class GuideLinks(NamedTuple):
    file: Safe
    sections: list[Safe]


def set_up(book: Handbook) -> Context:
    analysis = book.analysis
    finders = (supplies, required_files, lost_variables.personal_values)
    found = [one for find in finders for one in _shown(book, find)]
    by_name = group_by(found, lambda one: (one.kind, one.name))
    uses = [one for (kind, _), one in by_name.items() if kind not in ("provider", "unplaced")]
    required = [one for one in uses if not all(use.is_optional for use in one)]
    optional = [one for one in uses if one not in required]
    by_step = group_by(required, partial(_step_of, found))
    programs = [one for one in _programs(book) if ("program", one[0].name) not in by_name]
    unpassed = unless_withheld(lost_variables.unpassed_variables, analysis) or ()
    keys = _shown(book, lost_variables.unnamed_keys)
    run = [one for one in programs if one[0].needed_by]
    allowed = (one[0].name for one in programs if not one[0].needed_by)
    builders = unless_withheld(build_tools, analysis) or ()
    named = _shown(book, named_add_ons) if book.is_ranked else ()
    add_ons = [one for one in named if book.quotes(one.source)]
    listed = {one.name for all in (*programs, builders, keys, found) for one in all}
    return {
        "builders": [one for one in builders if book.quotes(one.source)],
        "undefined": [
            one
            for one in book.harness.mcp.values()
            if one.enabled and not one.type and one in book.kinds
        ],
        "add_ons": [all[0] for all in group_by(add_ons, lambda one: one.name).values()],
        "providers": [name for kind, name in by_name if kind == "provider"],
        "enabled": enabled.value if (enabled := book.harness.setting("enabled_providers")) else (),
        "unplaced": [name for kind, name in by_name if kind == "unplaced"],
        "unpassed": [one for one in unpassed if one.server in book.kinds],
        "unfilled": _shown(book, lost_variables.unfilled_values),
        "likely_keys": [one for one in keys if book.quotes(one.source)],
        "to_install": _needs(by_step.get("program", [])),
        "steps": [
            (*words, _needs(by_step[one])) for one, words in _STEPS.items() if one in by_step
        ],
        "supplies": [
            *(_row(one, "") for one in required),
            *(_row(one, "optional") for one in optional),
            *(_row(one, "for some work") for one in run),
        ],
        "unfit_default": _unfit_default(book),
        "served": _served(book, found),
        "stoppers": _stoppers(book),
        "optional": len(optional),
        "run": [one[0].name for one in run],
        "allowed": sorted(allowed, key=lambda name: not is_known(name)),
        **_unread(book),
        **guide_links(book, listed),
    }


def _step_of(found: Sequence[Supply], uses: Sequence[Supply]) -> str:
    """A script also reads its switches, and what its own caller sets. With a key, it means it."""
    users = {one.needed_by for one in uses}
    if uses[0].kind == "env" and all(isinstance(one, Plugin | Tool) for one in users):
        has_key = any(is_secret_name(one.name) for one in found if one.needed_by in users)
        return "env" if has_key else "read"
    return "script" if uses[0].kind == "file" and is_script(uses[0].name) else uses[0].kind


def _row(uses: Sequence[Supply], remark: str) -> SupplyRow:
    return SupplyRow(uses[0].name, remark, uses[:_MOST_USERS], len(uses[_MOST_USERS:]))


def _shown(book: Handbook, find: Callable[[Analysis], Sequence[Supply]]) -> list[Supply]:
    unique = dict.fromkeys(unless_withheld(find, book.analysis) or ())
    return [one for one in unique if isinstance(one.needed_by, str) or one.needed_by in book.kinds]


def _programs(book: Handbook) -> list[list[Supply]]:
    """Each with its first use in each file. First those that are run with no model deciding,
    then those of the most prompts."""
    found = _shown(book, program_uses) if book.is_ranked else ()
    shown = group_by((one for one in found if book.quotes(one.source)), lambda one: one.name)
    in_files = (
        group_by(uses, lambda one: one.source and one.source.path) for uses in shown.values()
    )
    started = {one.name for one in _shown(book, started_programs)}
    firsts = ([all[0] for all in one.values()] for one in in_files)
    return sorted(firsts, key=lambda uses: (uses[0].name not in started, -_weight(uses)))


def _weight(uses: Sequence[Supply]) -> int:
    """Skills are often a stock for any language, and the instructions are about this project."""
    kinds = (one.needed_by.kind if isinstance(one.needed_by, Block) else "" for one in uses)
    return sum({"skill": 1, "instructions": 20}.get(kind, 5) for kind in kinds)


def _unread(book: Handbook) -> Context:
    """What may need more than is seen here."""
    keyless = unless_withheld(lost_variables.keyless_servers, book.analysis) or ()
    packages = (one for one in loaded_plugins(book.analysis) if not one.readable)
    return {
        "keyless": [one for one in keyless if one in book.kinds],
        "packages": [one for one in packages if one in book.kinds],
    }


def guide_links(book: Handbook, listed: Collection[str] = ()) -> Context:
    found = unless_withheld(set_up_guides, book.analysis) or ()
    guides = [one for one in found if book.quotes(Source(one.path, 1))]
    guides = sorted(guides, key=lambda one: not one.titles)[:_MOST_GUIDES]
    programs = dict.fromkeys(name for one in guides for name in one.programs)
    variables = dict.fromkeys(name for one in guides for name in one.variables)
    return {
        "guides": [_links(book, one) for one in guides],
        "own_config": [*filter(book.quotes, unless_withheld(on_own_config, book.analysis) or ())],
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
