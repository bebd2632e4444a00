"""Files of this project to try risky acts on."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.patterns import matching
from mkdocs_harness.opencode.comparing.examples import example_input
from mkdocs_harness.settings import MANIFEST

_SOURCE_SUFFIXES = (
    *(".py", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".vue", ".svelte", ".go", ".rs", ".java", ".kt"),
    *(".scala", ".cs", ".c", ".cc", ".cpp", ".h", ".rb", ".php", ".swift", ".dart", ".ex", ".zig"),
)
_MOST_TRIED = 2000  # so that the size of the repository does not matter


@derived
def source_file(analysis: Analysis) -> str:
    """One source file to stand for them all: a short name, from `src/` if there is one."""
    found = _sources_in(analysis, "src") or _sources_in(analysis, "")
    return min(found, key=len, default="src/main.py")


@derived
def source_matching(analysis: Analysis, pattern: str) -> str | None:
    """`docs/*` opens no source file unless the folder has one, while `*.py` always does."""
    pattern = pattern.removeprefix(analysis.harness.prefix)
    folder = pattern.partition("*")[0].rpartition("/")[0]
    imagined = [example_input(pattern, "edit")] if pattern.endswith(_SOURCE_SUFFIXES) else []
    candidates = (*matching(pattern, _sources_in(analysis, folder)), *imagined)
    return next(filter(_is_source, candidates), None)


def harness_files(analysis: Analysis) -> list[str]:
    """One of each kind. A new file changes the harness as much as an edit does."""
    return [
        next(filter(_is_plain, analysis.harness.config_files), "opencode.json"),
        "AGENTS.md",
        ".opencode/agents/helper.md",
        ".opencode/commands/helper.md",
        ".opencode/skills/helper/SKILL.md",
        ".opencode/plugins/helper.ts",
    ]


@derived
def _sources_in(analysis: Analysis, folder: str) -> list[str]:
    paths = analysis.harness.paths.below(folder)
    manifests = (path for path in paths if path.endswith(f"/{MANIFEST}"))
    if ours := tuple(path.removesuffix(MANIFEST) for path in manifests):  # a built handbook
        paths = [path for path in paths if not path.startswith(ours)]
    return list(filter(_is_source, paths[:: len(paths) // _MOST_TRIED + 1]))


def _is_source(path: str) -> bool:
    """Hidden folders hold tooling."""
    return path.endswith(_SOURCE_SUFFIXES) and "/." not in f"/{path}" and _is_plain(path)


def _is_plain(path: str) -> bool:
    """Whether it can stand in a shell line with no quotes."""
    return all(character.isalnum() or character in "/._-+" for character in path)
