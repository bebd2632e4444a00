"""Names that work with no file in the repository."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.opencode import builtins
from mkdocs_harness.opencode.calls.wildcard import matches
from mkdocs_harness.prose import NamedKind

_INTERFACE_COMMANDS = (
    "agents clear compact connect continue copy details editor exit export fork help mcp mcps "
    "model models new q quit redo rename resume session sessions share skills status summarize "
    "theme themes thinking timeline timestamps undo unshare variants"
)
_OPENCODE_NAMES = {
    "skill": builtins.SKILLS,
    "command": (*builtins.COMMANDS, *builtins.SKILLS, *_INTERFACE_COMMANDS.split()),
}


def is_provided(analysis: Analysis, kind: NamedKind, name: str) -> bool:
    """Whether OpenCode has this name itself, or the team says that it comes from elsewhere."""
    external = analysis.settings.external
    patterns = {
        "agent": external.agents,
        "skill": external.skills,
        "command": external.commands + external.skills,
    }[kind]
    is_built_in = name in _OPENCODE_NAMES.get(kind, ())
    return is_built_in or any(matches(pattern, name) for pattern in patterns)
