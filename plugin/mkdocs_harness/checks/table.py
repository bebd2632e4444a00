"""Every check, the most urgent first."""

from __future__ import annotations

from importlib import import_module

from mkdocs_harness.checks.finding import Check

# Each is a module of this package that defines `CHECK`.
_MODULES: tuple[str, ...] = (
    # What OpenCode refuses, skips or ignores
    # Permissions
    # Names that lead nowhere
    # Promises against config
    # The nine classic anti-patterns
    # The settings file
)

CHECKS: tuple[Check, ...] = tuple(
    import_module(f"{__package__}.{name}").CHECK for name in _MODULES
)
