"""Which files a project has."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable


def holds(folder: str, path: str) -> bool:
    """Whether a path is the folder or lies below it. The empty folder holds every path."""
    return not folder or f"{path}/".startswith(folder.rstrip("/") + "/")


class PathIndex:
    """Sorted paths, so that a look-up stays cheap in a repository of any size."""

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self.paths = sorted(paths)

    def has_file(self, path: str) -> bool:
        at = bisect_left(self.paths, path)
        return self.paths[at : at + 1] == [path]

    def has_folder(self, path: str) -> bool:
        start, end = self._span(path)
        return start < end

    def below(self, folder: str) -> list[str]:
        """The files at any depth in a folder."""
        start, end = self._span(folder)
        return self.paths[start:end]

    def _span(self, folder: str) -> tuple[int, int]:
        folder = folder.rstrip("/")
        if folder in ("", "."):
            return 0, len(self.paths)
        # "0" is the character after "/".
        return bisect_left(self.paths, folder + "/"), bisect_left(self.paths, folder + "0")
