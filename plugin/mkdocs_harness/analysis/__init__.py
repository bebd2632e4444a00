"""Pure functions of a harness: links, tiers, routing, traces, context cost."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from inspect import unwrap
from typing import Any, Concatenate, ParamSpec, TypeVar

from mkdocs_harness.files.tree import Tree
from mkdocs_harness.model import Harness
from mkdocs_harness.opencode.dialect import Dialect, dialect_of
from mkdocs_harness.permissions.decide import ANY_MACHINE, Machine
from mkdocs_harness.settings import Settings

P = ParamSpec("P")
R = TypeVar("R")
_UNKNOWN: Any = object()

# Called before each new result. There `serve` answers a request, or drops the work for an edit.
interlude: ContextVar[Callable[[], None]] = ContextVar("interlude", default=lambda: None)


@dataclass(frozen=True, eq=False)
class Analysis:
    """A harness, its settings, and whatever has been worked out about them so far."""

    harness: Harness
    settings: Settings = field(default_factory=Settings)
    tree: Tree | None = None  # the files that it was read from, for which a fix is drafted
    # By function, and then by its arguments.
    results: dict[Any, dict[Any, Any]] = field(default_factory=dict, repr=False)
    machine: Machine = ANY_MACHINE  # only a call that someone types can name their own folders

    @property
    def dialect(self) -> Dialect:
        return dialect_of(self.harness.generation.number)

    def work_out(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Each `@derived` result is made here, where the outsiders' view can withhold it."""
        return function(self, *args, **kwargs)

    def forget(self, *functions: Callable[..., Any]) -> None:
        """Frees the results of some `@derived` functions."""
        for function in functions:
            self.results.pop(unwrap(function), None)

    def keep_only(self, kept: Callable[..., Any]) -> None:
        """Frees the results of every other `@derived` function."""
        for function in self.results.keys() - {unwrap(kept)}:
            del self.results[function]


def derived(
    function: Callable[Concatenate[Analysis, P], R],
) -> Callable[Concatenate[Analysis, P], R]:
    """Work a result out once for each analysis, however many pages and checks ask for it."""
    defaults = function.__defaults__ or ()  # one that is left out is the same as one that is given
    required = function.__code__.co_argcount - len(defaults) - 1

    @wraps(function)
    def remembered(analysis: Analysis, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if kwargs:
            key: object = (args, *kwargs.items())
        else:
            key = args + defaults[len(args) - required :] if defaults else args
        known = analysis.results.get(function) or analysis.results.setdefault(function, {})
        result: R = known.get(key, _UNKNOWN)
        if result is _UNKNOWN:
            interlude.get()()
            result = known[key] = analysis.work_out(function, *args, **kwargs)
        return result

    return remembered
