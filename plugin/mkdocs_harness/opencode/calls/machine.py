"""Where a project stands on someone's machine, which only paths outside it depend on."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from mkdocs_harness.model.paths import holds
from mkdocs_harness.opencode.calls.wildcard import slashed


class Machine(NamedTuple):
    """The defaults stand for anyone's machine, so that a handbook is the same wherever built."""

    project: str = "/path/to/project"  # the git root
    home: str = "/home/user"
    has_folder: Callable[[str], bool] | None = None  # without it, only a path's form can tell

    def expand(self, pattern: str) -> str:
        """A rule's pattern, with a leading `~` or `$HOME` as the home folder."""
        if pattern == "~" or pattern.startswith("~/"):
            return self.home + pattern[1:]
        if pattern.startswith("$HOME"):
            return self.home + pattern.removeprefix("$HOME")
        return pattern

    def abbreviate(self, path: str) -> str:
        return "~" + path.removeprefix(self.home) if path.startswith(self.home + "/") else path

    def absolute(self, path: str, prefix: str) -> str:
        """A path as typed in the folder where OpenCode starts."""
        return posixpath.normpath(posixpath.join(self.project, prefix, self.expand(slashed(path))))

    def from_project(self, absolute: str) -> str:
        """The text that `read` and `edit` rules see."""
        if holds(self.project, absolute):
            return absolute[len(self.project) :].lstrip("/")
        return posixpath.relpath(absolute, self.project)

    def outside_folder(self, path: str, prefix: str) -> str | None:
        """The text that `external_directory` rules see, or None for a path in the project."""
        absolute = self.absolute(path, prefix)
        if holds(self.project, absolute):
            return None
        is_folder = (
            posixpath.basename(path) in ("", ".", "..")
            or holds(absolute, self.project)
            or holds(absolute, self.home)
            or (self.has_folder is not None and self.has_folder(absolute))
        )
        return posixpath.join(absolute if is_folder else posixpath.dirname(absolute), "*")


ANY_MACHINE = Machine()
