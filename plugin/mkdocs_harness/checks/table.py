"""Every check, the most urgent first."""

from __future__ import annotations

from importlib import import_module

from mkdocs_harness.checks.finding import Check

# Each is a module of this package that defines `CHECK`.
_MODULES: tuple[str, ...] = (
    # What OpenCode refuses, skips or ignores
    "unloaded_rule",
    # Permissions
    # Names that lead nowhere
    "broken_mention",
    # Promises against config
    "false_read_only",
    "denied_need",
    "wrong_default_agent",
    # The nine classic anti-patterns
    "long_instructions",
    "procedure_in_rule",
    "reference_in_rule",
    "manual_in_prompt",
    "giant_skill",
    "no_restricted_agent",
    "no_model_tiering",
    "skill_without_command",
    "hard_coded_id",
    # The settings file
)

CHECKS: tuple[Check, ...] = tuple(
    import_module(f"{__package__}.{name}").CHECK for name in _MODULES
)
