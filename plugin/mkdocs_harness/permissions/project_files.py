"""The project's own files, as examples of what a rule on paths does."""

from __future__ import annotations

import re
from functools import lru_cache

from mkdocs_harness.cache import at_each_load, by_content
from mkdocs_harness.model import Harness
from mkdocs_harness.model.paths import PathIndex
from mkdocs_harness.permissions.wildcards import fits
from mkdocs_harness.settings import MANIFEST

SOURCE_SUFFIXES = (
    *(".py", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".vue", ".svelte", ".go", ".rs", ".java", ".kt"),
    *(".scala", ".cs", ".c", ".cc", ".cpp", ".h", ".rb", ".php", ".swift", ".dart", ".ex", ".zig"),
    *(".cjs", ".mts", ".hpp", ".lua", ".erl", ".hs", ".clj", ".fs", ".ml", ".jl", ".pl", ".sol"),
)
MADE_UP_FILE = "src/example"  # where the project has none to show
_TOOLING = (".", "node_modules/", "vendor/")
_PLAIN = re.compile(r"[\w/.+-]*")
_MOST_TRIED = 2000  # in a folder, so that the size of the repository does not matter


def files_to_show(harness: Harness, glob: str) -> list[str]:
    """Some that a glob matches: source files first, from `src/` if it has any, and short names."""
    folder = glob.partition("*")[0].partition("?")[0].rpartition("/")[0]
    return _matching(_sample(harness.paths, folder or "src") + _sample(harness.paths, folder), glob)


@by_content
def _matching(paths: tuple[str, ...], glob: str) -> list[str]:
    found = (path for path in dict.fromkeys(paths) if fits(glob, path))
    return sorted(found, key=lambda path: not is_source(path))


@lru_cache(maxsize=64)
def _sample(index: PathIndex, folder: str) -> tuple[str, ...]:
    paths = files_in(index, folder)
    plain = filter(is_plain, paths[:: len(paths) // _MOST_TRIED + 1])
    return tuple(sorted(plain, key=lambda path: (path.startswith(_TOOLING), len(path))))


at_each_load(_sample.cache_clear)


def files_in(index: PathIndex, folder: str) -> list[str]:
    paths = index.below(folder)
    manifests = (path for path in paths if path.endswith(f"/{MANIFEST}"))
    if ours := tuple(path.removesuffix(MANIFEST) for path in manifests):  # a built handbook
        return [path for path in paths if not path.startswith(ours)]
    return paths


def is_source(path: str) -> bool:
    """Hidden folders hold tooling."""
    return path.endswith(SOURCE_SUFFIXES) and "/." not in f"/{path}"


def is_plain(path: str) -> bool:
    """Whether it can stand in a shell line with no quotes."""
    return _PLAIN.fullmatch(path) is not None
