"""A tree with a fix laid over it, so that the fix can be tried before it is written."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping

from mkdocs_harness.files.disk import EntryKind
from mkdocs_harness.files.repository import Location
from mkdocs_harness.files.tree import Destination, Tree
from mkdocs_harness.model import EditError, Fix


class EditedTree(Tree):
    """Any tree as it would be after a fix, which leaves what git ignores as it was.

    Raises EditError if the fix was made for other files.
    """

    def __init__(self, base: Tree, fix: Fix) -> None:
        super().__init__(Location(base.top, base.prefix, in_git=False))
        self._base = base
        self.environment = base.environment
        self._texts: dict[str, bytes] = {}  # by place
        # By folder and name. None: it is gone.
        self._added: dict[str, dict[str, EntryKind | None]] = {}
        self._former: dict[str, str] = {}  # the old place of each renamed file, by its new
        for path, original in fix.originals.items():
            if base.read_bytes(path) != original.encode():
                raise EditError(f"`{path}` is not UTF-8, or not as the fix found it.")
            edited = fix.edited(path).encode()
            if self._texts.setdefault(base._locate(path).place, edited) != edited:
                raise EditError(f"`{path}` is also edited through a link, and differently.")
        for old, new in fix.renamed.items():
            self._rename(old, new)
        for path, text in fix.created.items():
            self._texts[self._add(path, "file")] = text.encode()
        if not self._added:  # so each path leads where it did
            self._ends = base._ends

    def is_own(self, path: str) -> bool:
        return self._base.is_own(path)

    def _outside(self, path: str) -> Destination | None:
        return self._base._outside(path)

    def _path(self, place: str) -> str:
        return self._base._path(place)

    def _rename(self, old: str, new: str) -> None:
        if not self._base.is_file(old):
            raise EditError(f"There is no file `{old}` to rename.")
        folder, name = self._base._locate(posixpath.dirname(old)).place, posixpath.basename(old)
        self._added.setdefault(folder, {})[name] = None
        place = self._add(new, self._base._kind(folder, name))
        former = self._former[place] = posixpath.join(folder, name)
        if former in self._texts:
            self._texts[place] = self._texts.pop(former)

    def _add(self, path: str, kind: EntryKind | None) -> str:
        """Returns the new file's place."""
        end = self._base._locate(path)
        folder, name = posixpath.split(end.place)
        is_vacated = self._added.get(folder, {}).get(name, kind) is None
        if not end.place or (end.exists and not is_vacated):
            raise EditError(f"`{path}` is taken, or is not among the files that the team shares.")
        self._added.setdefault(folder, {})[name] = kind
        while not (outer := self._base._follow(folder)).exists:
            folder, name = posixpath.split(folder)
            self._added.setdefault(folder, {})[name] = "folder"
        if outer.kind != "folder":
            raise EditError(f"A file stands where `{path}` needs a folder.")
        return end.place

    def _scan(self, place: str) -> Mapping[str, EntryKind] | None:
        if place not in self._added:
            return self._base._entries(place)
        old = self._base._entries(place) if self._base._follow(place).exists else {}
        entries = {**(old or {}), **self._added[place]}
        return {name: kind for name, kind in entries.items() if kind}

    def _content(self, place: str) -> bytes | None:
        if place in self._texts:
            return self._texts[place]
        old = self._former.get(place, place)
        return self._base._contents.get(old) or self._base._content(old)

    def _link_target(self, place: str) -> str | None:
        return self._base._link_target(self._former.get(place, place))

    def _object_id(self, place: str) -> str | None:
        return self._base._object_id(self._former.get(place, place))

    def _ignores(self, place: str, kind: EntryKind) -> bool:
        return self._base._ignores(place, kind)

    def _would_ignore(self, place: str) -> bool:
        return self._base._would_ignore(place)

    def _list_files(self) -> list[str]:
        places = dict.fromkeys(self._base._every_file, True)
        for folder, entries in self._added.items():
            for name, kind in entries.items():
                place = posixpath.join(folder, name)
                places[place] = kind in ("file", "link") and not self._ignores(place, "file")
        return [place for place, is_there in places.items() if is_there]
