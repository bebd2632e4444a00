"""The analysis as outsiders see it. Pages ask it what they would ask the team's own.

Its harness holds no text, comment or problem. A result that neither list below names is withheld,
so a new analysis is private until someone decides otherwise.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.security.delegation import Delegation
from mkdocs_harness.outsiders.records import Copier, WithheldError

P = ParamSpec("P")
R = TypeVar("R")

# Packages, modules and functions. These read no prompt, and are worked out from the view itself.
_FROM_THE_VIEW = (
    "analysis.commands",
    "analysis.models",
    "analysis.plugins",
    "analysis.scope",
    "analysis.security.abilities",
    "analysis.security.defences.interceptors",
    "analysis.security.delegation",
    "analysis.security.tiers",
    "analysis.security.unbounded",
    "analysis.supplies.supplies",
    "site",
)
# These need the team's analysis. Outsiders get a copy of the result, as `records` allows.
_COPIED = (
    "analysis.commands.runner",
    "analysis.context.budget.always_loaded",
    "analysis.context.budget.budget",
    "analysis.context.budget.budgets",
    "analysis.context.budget.text_tokens",
    "analysis.guide.advice",
    "analysis.lifecycle",
    "analysis.links",
    "analysis.names.pointers",
    "analysis.names.reach",
    "analysis.routes",
    "analysis.security.tiers.badges",
    "analysis.skills",
    "analysis.traces",
)


@dataclass(frozen=True, eq=False)
class PublicView(Analysis):
    copier: Copier = field(kw_only=True, repr=False)

    def work_out(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        name = f"{function.__module__}.{function.__name__}".removeprefix("mkdocs_harness.")
        if _is_in(name, _COPIED):
            return self.copier.result(function, *args, **kwargs)
        if not _is_in(name, _FROM_THE_VIEW):
            raise WithheldError(name)
        result = function(self, *args, **kwargs)
        # An allow-list stays, but not the finding that one of its entries names no agent.
        return result._replace(missing=()) if isinstance(result, Delegation) else result


def public_view(analysis: Analysis) -> PublicView:
    copier = Copier(analysis)
    return PublicView(copier.copy(analysis.harness), copier.copy(analysis.settings), copier=copier)


def unless_withheld(function: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R | None:
    """For a part that a page can do without. None is not "nothing found", so say nothing."""
    try:
        return function(*args, **kwargs)
    except WithheldError:
        return None


def _is_in(name: str, places: tuple[str, ...]) -> bool:
    return any(f"{name}.".startswith(f"{place}.") for place in places)
