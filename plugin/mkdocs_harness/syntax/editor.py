"""Edits JSONC, YAML or a Markdown file's frontmatter, by the keys that lead to a value.

Comments, the order of keys, indentation, brackets, trailing commas, line ends and a BOM all stay.
The result is read again, and an edit counts only if that gives exactly the intended settings.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from mkdocs_harness.model import Edit, EditError, Fix, Source, Span
from mkdocs_harness.model.fix import line_end_of
from mkdocs_harness.syntax.excerpt import Excerpt, Replacement
from mkdocs_harness.syntax.frontmatter import parse_markdown
from mkdocs_harness.syntax.jsonc import parse_jsonc
from mkdocs_harness.syntax.layouts import Collection, TypedFile, WrittenEntry, span_of
from mkdocs_harness.syntax.nodes import KeyPath, Node, in_key_order
from mkdocs_harness.syntax.writing import (
    Entries,
    json_entries,
    json_text,
    yaml_quoted,
    yaml_text,
)
from mkdocs_harness.syntax.yaml import YamlError, read_like_opencode, read_yaml
from mkdocs_harness.text.encoding import BOM
from mkdocs_harness.text.words import shorten

_PLACEHOLDER = re.compile(r"\{(?:env|file):")
_JSON_FRONTMATTER = re.compile(rf"{BOM}?---\s*json\s", re.IGNORECASE)
_PAIR = re.compile(r"[ \t]*+(?:- +)?(?P<key>[^\s#].*?):(?:[ \t]++(?P<value>.*?))?[ \t\r]*")
_COLOUR = re.compile(r"[ \t]*+(#\S+)")


class Snippet(NamedTuple):
    """An edit as a person would make it by hand. It quotes nothing but what is new.

    create: a file. append: lines at its end. add: entries at the end of the map or list at `keys`.
    replace: the entry at `keys`.
    """

    how: Literal["create", "append", "add", "replace"]
    path: str
    text: str
    language: str = "markdown"
    keys: KeyPath = ()


class _Parse(NamedTuple):
    file: TypedFile | None  # None: it cannot be read
    body: str = ""  # what follows the frontmatter
    error_line: int = 0  # of what is not valid, even if OpenCode's second try reads it


class _Pending(NamedTuple):
    """An edit that is not yet verified."""

    keys: KeyPath  # of the map or list that it changes
    replacements: list[Replacement]
    change: Callable[[Any], object]  # does the same to that map or list, as plain data


class Editor:
    """Each method sees the edits before it, and raises EditError for one that is not safe.

    Edits to separate places are verified together, so the error may come as late as `fix`.
    """

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.snippets: list[Snippet] = []  # for each `set`, `insert` and `into_map`
        self._text = text
        self._newline = line_end_of(text)
        self._parse = _read(path, text, self._newline)
        self._fix = Fix()
        self._pending: list[_Pending] = []
        self._changed: set[KeyPath] = set()  # the keys of those edits
        self._around: set[KeyPath] = set()  # and of all that holds them

    def fix(self) -> Fix:
        """All the edits so far, as edits of the original text."""
        self._verify()
        return self._fix

    def get(self, keys: KeyPath) -> Node | None:
        """A value as it is typed: unmasked, and with no placeholder replaced."""
        if keys in self._around:
            self._verify()
        return self._peek(keys)

    def is_map(self, keys: KeyPath) -> bool:
        """Unlike `get`, this need not read the file again after an edit within the map."""
        node = self._peek(keys)
        return node is not None and node.is_map

    def is_alone(self, keys: KeyPath) -> bool:
        """Whether its map or list holds nothing else."""
        return not self._stands_apart(keys) and len(self.require(keys[:-1]).parts) == 1

    def _peek(self, keys: KeyPath) -> Node | None:
        """As `get`, but what it holds may be out of date."""
        if not self._changed.isdisjoint(_prefixes(keys)):
            self._verify()
        node: Node | None = self._file.root
        for key in keys:
            node = node and node.parts.get(key)
        return node

    def require(self, keys: KeyPath) -> Node:
        if node := self.get(keys):
            return node
        raise EditError("The setting is no longer there.")

    def set(self, keys: KeyPath, value: Any) -> None:
        """Replace a value or, if it is missing, add it and any maps that lead to it."""
        old = self.get(keys)
        if old is None:
            self.insert(keys[:-1], {str(keys[-1]): value})
            return
        is_supplied = self._file.is_json and _PLACEHOLDER.search(str(_data(old)))
        if is_supplied and not _PLACEHOLDER.search(str(value)):
            raise self._refusal(keys, "it takes a value from `{file:}` or `{env:}`")
        collection, part = self._entry(keys)
        self._assign(keys, value, collection.replace(part, value))
        self._note("replace", keys, {keys[-1]: value} if part.key_span else [value])

    def insert(self, keys: KeyPath, entries: Entries, before: str | int | None = None) -> None:
        """Add entries to a map or a list: at its end, or before the one with that key or index."""
        if not entries:
            return
        node = self.get(keys)
        if keys and (node is None or node.value is None):
            self.set(keys, entries)
            return
        if node and node.span is None:
            first = _first_settings(self.path, self._file, entries)
            self._record((), [first], lambda old: old.update(_as_read(entries)))
        else:
            self._add(keys, entries, before)
        self._note("add", keys, entries)

    def into_map(
        self, keys: KeyPath, key: str = "*", more: Mapping[str, Any] | None = None
    ) -> None:
        """Make a scalar the first entry of a map, as `ask` becomes `{"*": "ask"}`."""
        _, part = self._entry(keys)
        if isinstance(part.value, dict | list):
            raise self._refusal(keys, "it is not a single value")
        self.set(keys, {key: part.value, **(more or {})})

    def rename(self, keys: KeyPath, name: str) -> None:
        _, part = self._entry(keys)
        if not part.key_span or self.get((*keys[:-1], name)):
            raise self._refusal(keys, f"it cannot take the key `{shorten(name, 60)}`")

        def change(members: dict[Any, Any]) -> None:
            for key in list(members):
                members[name if key == keys[-1] else key] = members.pop(key)

        text = self._file.scalar(name, part.key_span, in_flow=True)
        self._record(keys[:-1], [(part.key_span.start, part.key_span.end, text)], change)

    def remove(self, keys: KeyPath) -> None:
        """With the comment beside it. Those above it stay, since they may be about more."""
        if collection := self._stands_apart(keys):
            lines = collection.remove(collection.node.members[str(keys[-1])], with_above=False)
            self._record(keys[:-1], lines, lambda old: old.pop(keys[-1]), only=keys)
        else:
            self._remove(keys, with_above=False)

    def move(
        self, keys: KeyPath, before: str | int | None = None, into: KeyPath | None = None
    ) -> None:
        """With its comments: to the end of its map or list, or of the one at `into`.

        `before` and `into` name places as they are before the move, and `into` must exist.
        """
        collection, part = self._entry(keys)
        if into is None:
            if before == keys[-1] or (before is None and part is collection.parts[-1]):
                return
            if isinstance(before, int) and before > int(keys[-1]):
                before -= 1
        entry, data = collection.copy(part), _data(part)
        self._remove(keys, with_above=True)
        entries = {keys[-1]: data} if part.key_span else [data]
        self._add(keys[:-1] if into is None else into, entries, before, entry)

    def copy_from(self, other: Editor, key: str) -> None:
        """Add a top-level entry of another file in the same language, as it is typed there."""
        collection, part = other._entry((key,))
        entry = collection.copy(part)._replace(above=())
        self._add((), {key: _data(part)}, None, entry)

    def quote(self, keys: KeyPath) -> None:
        """Make text of what YAML takes for something else, such as `1.20`, `[file]` or `#fff`."""
        node = self.get(keys)
        if node is None:
            raise self._refusal(keys, "it is not there")
        _, start, end = span_of(node)
        if start == end and (comment := _COLOUR.match(self._text, start)):
            start, end = comment.span(1)
        text = node.value if isinstance(node.value, str) else self._text[start:end]
        if not self._text.startswith(("'", '"'), start):
            quoted = json_text(text) if self._file.is_json else yaml_quoted(text)
            self._assign(keys, text, [(start, end, quoted if start < end else f" {quoted}")])

    def quote_invalid(self) -> None:
        """Quote each key and value that keeps frontmatter from being YAML."""
        self._verify()
        while line := self._parse.error_line:
            members = self._parse.file.root.members if self._parse.file else {}
            if retried := [key for key, node in members.items() if node.source.line == line]:
                self.quote((retried[0],))
                self._verify()
            else:
                self._apply(_quoted_line(self._text, line))
            if 0 < self._parse.error_line <= line:
                raise EditError(f"Quotes do not mend the frontmatter of `{self.path}`.")

    @property
    def _file(self) -> TypedFile:
        if self._parse.file is None:
            raise EditError(f"`{self.path}` cannot be edited until its settings can be read.")
        return self._parse.file

    def _entry(self, keys: KeyPath) -> tuple[Collection, Node]:
        """A value, and the map or list that holds it."""
        collection = self._collection(keys[:-1])
        part = self.get(keys)
        if part is None:
            raise self._refusal(keys, "it is not there")
        if not collection.holds(part) or self._is_indirect(part):
            raise self._refusal(keys, "it is written with a YAML anchor, alias or tag")
        return collection, part

    def _collection(self, keys: KeyPath) -> Collection:
        node = self.get(keys)
        if node is None or node.span is None or not isinstance(node.value, dict | list):
            raise self._refusal(keys, "it is not a map or a list")
        if self._is_indirect(node):
            raise self._refusal(keys, "it is written with a YAML anchor, alias or tag")
        return self._file.collection(node)

    def _stands_apart(self, keys: KeyPath) -> Collection | None:
        """Its map, if that is JSON and the entry can go without a change to any other."""
        part, holder = self.get(keys), self._peek(keys[:-1])
        if not (self._file.is_json and part and holder and holder.is_map):
            return None
        collection = self._file.collection(holder)
        return collection if collection.has_own_lines(part) else None

    def _is_indirect(self, node: Node) -> bool:
        return self._text.startswith(("&", "*", "!"), span_of(node).start)

    def _add(
        self, keys: KeyPath, data: Any, before: str | int | None, copy: WrittenEntry | None = None
    ) -> None:
        """`data` holds the entries. `copy` is the only one of them, as it is typed elsewhere."""
        collection = self._collection(keys)
        if isinstance(data, Mapping) != collection.node.is_map:
            raise self._refusal(keys, f"it is a {'map' if collection.node.is_map else 'list'}")
        for key in collection.node.members.keys() & data if collection.node.is_map else ():
            raise self._refusal((*keys, key), "it is there already")
        successor = None if before is None else self._entry((*keys, before))[1]
        entries = [copy] if copy else collection.written(data, successor)
        read = data if copy else _as_read(data)
        self._record(
            keys, collection.insert(entries, successor), lambda old: _insert(old, read, before)
        )

    def _remove(self, keys: KeyPath, with_above: bool) -> None:
        collection, part = self._entry(keys)
        if keys[1:] and len(collection.parts) == 1 and not self._file.is_flow(collection.node):
            # With no line left it would be null, which is not the same as empty.
            outer, owner = self._entry(keys[:-1])
            replacements = outer.replace(owner, type(owner.value)())
        else:
            replacements = collection.remove(part, with_above)
        self._record(keys[:-1], replacements, lambda old: old.pop(keys[-1]))

    def _assign(self, keys: KeyPath, value: Any, replacements: list[Replacement]) -> None:
        def change(owner: Any) -> None:
            owner[keys[-1]] = _as_read(value)

        self._record(keys[:-1], replacements, change)

    def _record(
        self,
        keys: KeyPath,
        replacements: list[Replacement],
        change: Callable[[Any], object],
        only: KeyPath | None = None,
    ) -> None:
        """`only`: the one entry that it touches, so that the others can be edited meanwhile."""
        self._pending.append(_Pending(keys, replacements, change))
        self._changed.add(only or keys)
        self._around.update(_prefixes(keys))

    def _verify(self) -> None:
        steps, self._pending = self._pending, []
        self._changed, self._around = set(), set()
        if not steps:
            return
        old, intended = self._parse, _data(self._file.root)
        for step in steps:
            owner = intended
            for key in step.keys:
                owner = owner[key]
            step.change(owner)
        before = self._text, self._fix, old
        self._apply([one for step in steps for one in step.replacements])
        new = self._parse
        is_sound = new.body == old.body and bool(new.error_line) <= bool(old.error_line)
        if not (new.file and is_sound and _is_same(_data(new.file.root), intended)):
            self._text, self._fix, self._parse = before
            reason = "the edit would change more than that, as with an anchor or a repeated key"
            raise self._refusal(steps[0].keys if len(steps) == 1 else (), reason)

    def _apply(self, replacements: list[Replacement]) -> None:
        changing = (one for one in replacements if self._text[one[0] : one[1]] != one[2])
        edits = [Edit(Span(self.path, start, end), text) for start, end, text in changing]
        if fix := Fix.editing(self._text, edits):
            self._fix = self._fix.then(fix)
            self._text = fix.edited(self.path)
            self._parse = _read(self.path, self._text, self._newline)

    def _note(self, how: Literal["add", "replace"], keys: KeyPath, entries: Any) -> None:
        if self._file.is_json:
            self.snippets.append(
                Snippet(how, self.path, json_entries(entries) + "\n", "json", keys)
            )
        else:
            self.snippets.append(Snippet(how, self.path, yaml_text(entries), "yaml", keys))

    def _refusal(self, keys: KeyPath, reason: str) -> EditError:
        place = f"`{shorten('.'.join(map(str, keys)), 120)}` in " if keys else ""
        return EditError(f"Cannot edit {place}`{self.path}`: {reason}.")


def _is_plain_yaml(path: str) -> bool:
    return path.lower().endswith((".yml", ".yaml"))


def _read(path: str, text: str, newline: str) -> _Parse:
    """A file with no settings yet has an empty map with no span."""
    root: Node | None = Node({}, Source(path))
    is_json, body, error_line = path.lower().endswith((".json", ".jsonc")), "", 0
    if is_json:
        root = parse_jsonc(path, text).root if text.removeprefix(BOM).strip() else root
    elif _is_plain_yaml(path):
        try:
            found, _ = read_yaml(path, text)
            root = found if found and found.value is not None else root
        except YamlError:
            root = None
    elif not path.lower().endswith(".md"):
        root = None
    else:
        markdown = parse_markdown(path, text)
        root = markdown.settings if markdown.outcome in ("none", "parsed", "retried") else None
        is_json, body = bool(_JSON_FRONTMATTER.match(text)), markdown.body.value
        error_line = markdown.error_line if markdown.error else 0
    return _Parse(root and TypedFile(text, root, is_json, newline), body, error_line)


def _first_settings(path: str, file: TypedFile, entries: Entries) -> Replacement:
    text = file.text
    at, added = len(text), yaml_text(entries)
    if file.is_json:
        added = json_text(entries) + "\n"
    elif _is_plain_yaml(path):
        added = added if file.starts_line(at) else f"\n{added}"
    elif parse_markdown(path, text).outcome == "none":
        at, added = file.line_start(0), f"---\n{added}---\n"
    else:
        at = text.index("\n---") + 1
    return at, at, added.replace("\n", file.newline)


def _quoted_line(text: str, line: int) -> list[Replacement]:
    rows = text.split("\n")
    start = sum(len(row) + 1 for row in rows[: line - 1])
    pair = _PAIR.fullmatch(text, start, start + len(rows[line - 1]))
    trials = {"key": "{}: a", "value": "a: {}"}
    return [
        (*pair.span(part), yaml_quoted(pair[part]))
        for part, trial in trials.items()
        if pair and pair[part] and not _is_yaml(trial.format(pair[part]))
    ]


def _is_yaml(text: str) -> bool:
    try:
        read_like_opencode(Excerpt("", text))
    except YamlError:
        return False
    return True


def _prefixes(keys: KeyPath) -> list[KeyPath]:
    return [keys[:length] for length in range(len(keys) + 1)]


def _data(node: Node) -> Any:
    data = node.value
    if node.is_map:
        data = {key: _data(member) for key, member in node.members.items()}
    elif isinstance(node.value, list):
        data = [_data(element) for element in node.value]
    return (node.tag, data) if node.tag else data


def _as_read(value: Any) -> Any:
    """What a reader gives for a value."""
    if isinstance(value, Mapping):
        return {key: _as_read(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_as_read(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _insert(owner: Any, data: Any, before: Any) -> None:
    if isinstance(owner, list):
        at = len(owner) if before is None else before
        owner[at:at] = data
        return
    later = [] if before is None else list(owner)[list(owner).index(before) :]
    owner.update(data)
    for key in later:
        owner[key] = owner.pop(key)


def _is_same(found: Any, intended: Any) -> bool:
    """Unlike `==`, this tells the order of keys, and `1` from `true`."""
    if isinstance(found, dict) and isinstance(intended, dict):
        in_order = list(in_key_order(found)) == list(in_key_order(intended))
        return in_order and all(_is_same(found[key], intended[key]) for key in found)
    if isinstance(found, list) and isinstance(intended, list):
        return len(found) == len(intended) and all(map(_is_same, found, intended))
    return repr(found) == repr(intended)
