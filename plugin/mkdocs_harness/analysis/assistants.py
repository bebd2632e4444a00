"""The files of other coding assistants: whose each is, and whether it is only prose."""

from __future__ import annotations

import posixpath
import re
from typing import Literal, NamedTuple

from mkdocs_harness.opencode.layout import SKILL_FILE

# prose: only a model reads it. prompt: prose whose frontmatter or shell lines may grant or run
# something. settings: settings, hooks, code and whatever else is not known to be prose.
FileRole = Literal["prose", "prompt", "settings"]


class Assistant(NamedTuple):
    name: str
    prose: tuple[str, ...]  # files
    places: tuple[str, ...]  # files and folders, which hold settings unless a suffix says prose


SHARED_SETTINGS = ".vscode/settings.json"  # which serves the editor too
ASSISTANTS = (
    Assistant(
        "Claude Code", ("CLAUDE.md", "CLAUDE.local.md"), (".claude", ".claude-plugin", ".mcp.json")
    ),
    Assistant("Codex", ("AGENTS.override.md",), (".codex", ".codex-plugin", ".agents")),
    Assistant("Cursor", (".cursorrules",), (".cursor", ".cursor-plugin", ".cursorignore")),
    Assistant(
        "Copilot",
        (".github/copilot-instructions.md",),
        (
            *(".github/agents", ".github/chatmodes", ".github/instructions", ".github/prompts"),
            *(".github/skills", ".github/hooks", ".github/copilot", ".github/mcp.json"),
            *(".github/workflows/copilot-setup-steps.yml", ".copilot"),
            *(".vscode/mcp.json", SHARED_SETTINGS),
        ),
    ),
    Assistant(
        "Gemini",
        ("GEMINI.md",),
        (".gemini", ".geminiignore", ".aiexclude", ".agent", ".antigravity"),
    ),
    Assistant("Windsurf", (".windsurfrules",), (".windsurf", ".codeiumignore")),
    Assistant("Cline", (".clinerules",), (".clinerules", ".cline", ".clineignore")),
    Assistant("Roo Code", (".roorules",), (".roo", ".roomodes", ".rooignore")),
    Assistant("Kilo Code", (), (".kilo", ".kilocode", ".kilocodemodes", "kilo.json", "kilo.jsonc")),
    Assistant("Kiro", (), (".kiro",)),
    Assistant("Amazon Q", (), (".amazonq",)),
    Assistant("Continue", (), (".continue",)),
    Assistant("Junie", (), (".junie", ".aiignore")),
    Assistant("Qwen Code", ("QWEN.md",), (".qwen",)),
    Assistant("Factory", (), (".factory",)),
    Assistant("Augment", (".augment-guidelines",), (".augment",)),
    Assistant("Aider", (), (".aider.conf.yml", ".aiderignore")),
    Assistant("Crush", ("CRUSH.md",), ("crush.json", ".crush.json")),
)

_PROSE = (".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst", ".adoc")
_PROMPT_FOLDERS = {"agent", "agents", "command", "commands", "prompts", "chatmodes", "droids"}
_OWNERS = {place: one for one in ASSISTANTS for place in (*one.prose, *one.places)}
_PLACE = re.compile(rf"(?:^|/)({'|'.join(map(re.escape, _OWNERS))})(?=/|$)")


class AssistantFile(NamedTuple):
    assistant: str
    role: FileRole
    folder: str  # where that assistant would be started to read it
    is_main: bool  # it is to that assistant what AGENTS.md is to OpenCode


def assistant_file(path: str) -> AssistantFile | None:
    """At any depth, since an assistant may be started in a subfolder."""
    found = _PLACE.search(path)
    if found is None:
        return None
    owner, within = _OWNERS[found[1]], path[found.start(1) :]
    return AssistantFile(
        owner.name, _role(owner, within), path[: found.start(1)], within in owner.prose
    )


def is_prose(path: str) -> bool:
    name = posixpath.basename(path).lower()
    is_build_file = name.endswith(".txt") and name.startswith(("requirements", "cmakelists"))
    return name.endswith(_PROSE) and not is_build_file


def _role(owner: Assistant, path: str) -> FileRole:
    *folders, name = path.split("/")
    if name.endswith(".toml") and "commands" in folders:
        return "prompt"
    if not (path in owner.prose or is_prose(name)):
        return "settings"
    is_prompt = name == SKILL_FILE or not _PROMPT_FOLDERS.isdisjoint(folders)
    return "prompt" if is_prompt else "prose"
