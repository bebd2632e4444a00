"""Every check, the most urgent first."""

from __future__ import annotations

from importlib import import_module

from mkdocs_harness.checks import unused_waiver
from mkdocs_harness.checks.finding import Check

# Each is a module of this package that defines `CHECK`.
_MODULES: tuple[str, ...] = (
    # What OpenCode refuses, skips or ignores
    "config_refused",
    "frontmatter_lost",
    "file_skipped",
    "agent_fails",
    "script_broken",
    "committed_credential",
    "restriction_ignored",
    "split_agent",
    "frontmatter_fragile",
    "hook_never_called",
    "near_miss_file",
    "accidental_block",
    "path_matches_nothing",
    "defined_twice",
    "not_utf8",
    "unloaded_rule",
    # Permissions
    "policy",
    "permission_never_wins",
    "deny_erased",
    "open_allow_list",
    "unknown_permission",
    "pattern_cannot_match",
    "deny_misses_spelling",
    # Names that lead nowhere
    "missing_target",
    "unusable_model",
    "skill_undescribed",
    "skill_unloadable",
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
    # Leftovers
    "personal_path",
    "idle_key",
)

_OF_THE_HARNESS = tuple(import_module(f"{__package__}.{name}").CHECK for name in _MODULES)
CHECKS: tuple[Check, ...] = (*_OF_THE_HARNESS, unused_waiver.check_over(_OF_THE_HARNESS))
