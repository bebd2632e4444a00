"""The home page's few lines for whoever answers for the harness: risk, cost, and what was read."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.models import model_uses
from mkdocs_harness.analysis.security.abilities import known_agents
from mkdocs_harness.analysis.security.acts import EDIT_HARNESS, Act
from mkdocs_harness.analysis.security.defences import defence, opaque_plugins
from mkdocs_harness.analysis.security.openings import DESTRUCTIVE, HARMFUL, Opening, openings
from mkdocs_harness.analysis.security.policy import policy_states
from mkdocs_harness.analysis.security.unbounded import unjudged_in_reach
from mkdocs_harness.analysis.security.who_can import handing_on
from mkdocs_harness.changes.items import NOUNS
from mkdocs_harness.checks.report import report
from mkdocs_harness.files.hosting import Checkout
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Agent, Block
from mkdocs_harness.opencode.layout import CONFIG_FILES, INSTRUCTION_FILES, READ_FOLDERS
from mkdocs_harness.outsiders.view import unless_withheld
from mkdocs_harness.settings import SETTINGS_FILE
from mkdocs_harness.site.addresses import FOLDERS
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.site.markup import Badge
from mkdocs_harness.site.pages.blocks import Context
from mkdocs_harness.site.pages.budget import at_start, shown_budgets, unloaded_count
from mkdocs_harness.text.words import count


class RiskSummary(NamedTuple):
    label: Badge
    open_to: list[tuple[str, list[Act]]]  # how many agents can do these unasked, the most first
    first: Agent | None  # with which a session starts, if it can do harm and not every agent can
    unjudged: tuple[str, ...]  # tools, unless every agent can do each of the acts anyway
    handed: list[Act]  # which more agents can get done through another
    openings: list[Opening]
    acts: tuple[Act, ...] = HARMFUL


def for_the_lead(book: Handbook) -> Context:
    analysis = book.analysis
    policies = unless_withheld(policy_states, analysis) if book.shows("security") else None
    return {
        "risk": risk_of(book),
        "policies": policies,
        "broken_policies": sum(not one.holds for one in policies or ()),
        "findings": report(analysis) if book.shows("report") and book.is_complete else None,
        "costs": [pair for pair in shown_budgets(book) if pair[1].tokens],
        "at_start": at_start(book),
        "models": [use for use in model_uses(analysis) if use.model],
        "counts": list(_counts(book)),
        "checkout": _checkout(book) if book.is_complete else None,
    }


def risk_of(book: Handbook) -> RiskSummary | None:
    is_known = book.shows("security") and not book.harness.unread_for()
    return unless_withheld(_risk, book.analysis) if is_known else None


def _risk(analysis: Analysis) -> RiskSummary:
    """Green only if each of the acts is closed to every agent, and nothing unread may open one."""
    harness, agents = analysis.harness, len(known_agents(analysis))
    by_number = group_by(HARMFUL, lambda act: len(defence(analysis, act).exposed))
    open_to = sorted(((n, acts) for n, acts in by_number.items() if n), key=lambda one: -one[0])
    unjudged = unjudged_in_reach(analysis, known_agents(analysis))
    first = _harmful_first(analysis)
    if first or any(2 * number > agents and acts != [EDIT_HARNESS] for number, acts in open_to):
        label = Badge("high", "danger")
    elif open_to:
        label = Badge("some, at least" if unjudged else "some", "warning")
    elif harness.unread or unjudged or opaque_plugins(analysis):
        label = Badge("not fully known", "muted")
    else:
        label = Badge("low", "ok")
    shares = [(_share(n, agents, is_first=not at), acts) for at, (n, acts) in enumerate(open_to)]
    is_news = any(number < agents for number, _ in open_to)
    return RiskSummary(
        label,
        shares,
        first if is_news else None,
        () if [*by_number] == [agents] else unjudged,
        [act for act in HARMFUL if handing_on(analysis, act)],
        openings(analysis),
    )


def _share(number: int, agents: int, *, is_first: bool) -> str:
    if number == agents:
        return f"all {count(number, 'agent')}" if number > 1 else "1 agent"
    return f"{number} of {agents} agents" if is_first else f"{number} of {agents}"


def _harmful_first(analysis: Analysis) -> Agent | None:
    """Strict agents beside it are little comfort, since most work goes through this one."""
    first = default_agent(analysis)
    able = ((*defence(analysis, act).exposed, *handing_on(analysis, act)) for act in DESTRUCTIVE)
    return first if any(first in agents for agents in able) else None


def _counts(book: Handbook) -> Iterator[tuple[str, str, str]]:
    """Of the project's own blocks: "3 rules", the page that lists them, and a remark."""
    for kind, folder in FOLDERS.items():
        if kind != "file" and (number := sum(map(_is_own, book.blocks_of(kind)))):
            unloaded = unloaded_count(book) if kind == "rule" else 0
            loaded = "none" if unloaded == number else f"{unloaded} not"
            remark = f" ({loaded} loaded)" if unloaded else ""
            yield count(number, NOUNS.get(kind, kind)), f"{folder}/index.md", remark


def _is_own(block: Block) -> bool:
    """A built-in agent stays OpenCode's, whatever the config changes in it."""
    return not block.builtin if isinstance(block, Agent) else block.source is not None


def _checkout(book: Handbook) -> Checkout | None:
    if book.hosting is None:
        return None
    harness = book.harness
    files = {*harness.config_files, SETTINGS_FILE}
    for block in harness.blocks():
        files.update(source.path for source in block.sources)
        files.update(source.path for _, source in (block.text.runs if block.text else ()))
    folders = [harness.folder + name for name in READ_FOLDERS]
    return book.hosting.checkout([*files, *CONFIG_FILES, *INSTRUCTION_FILES], folders)
