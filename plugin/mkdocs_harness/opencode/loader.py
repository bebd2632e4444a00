"""One pass over a project: its files, `{env:}` and `{file:}`, and the notes taken on the way."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from mkdocs_harness.cache import by_identity
from mkdocs_harness.files.limits import check_inserted
from mkdocs_harness.files.tree import Tree, WhyLeftOut
from mkdocs_harness.model import (
    Effect,
    Key,
    LeftOut,
    Problem,
    Secret,
    Source,
    Span,
    Supplied,
    Text,
    Unread,
)
from mkdocs_harness.model.paths import as_written_in, beside, holds, inside, is_personal
from mkdocs_harness.opencode.credentials import scrub
from mkdocs_harness.opencode.credentials.lost_frontmatter import without_lost_settings
from mkdocs_harness.opencode.credentials.private_files import without_values
from mkdocs_harness.opencode.credentials.values import PLACEHOLDER
from mkdocs_harness.opencode.dialect import Dialect
from mkdocs_harness.opencode.layout import PACKAGE_FILES, ConfigLayout, find_layout
from mkdocs_harness.opencode.personal import Account, ConfigLayer, OwnLayers, files_in
from mkdocs_harness.syntax.jsonc import Insert, ParsedJson, parse_jsonc
from mkdocs_harness.syntax.nodes import Node, as_text, trimmed
from mkdocs_harness.text.encoding import BOM
from mkdocs_harness.text.secrets import find_secrets, mask
from mkdocs_harness.text.words import shorten

P = ParamSpec("P")
R = TypeVar("R")

# The traps of every generation, and what OpenCode does about each. A dialect adds its own.
EFFECTS: dict[str, Effect] = {
    # One file or entry is dropped.
    "frontmatter-skipped": "skipped",
    "entry-invalid": "skipped",  # a mode file, or an entry under a version 2 key
    "skill-invalid": "skipped",
    "plugin-syntax": "skipped",
    "plugin-export": "skipped",
    "plugin-missing": "skipped",
    "duplicate-name": "skipped",  # two files, or a key in both versions' forms
    # The file loads, and its frontmatter is only text.
    "frontmatter-unparsed": "unparsed",
    "frontmatter-misplaced": "unparsed",  # it does not start at the file's first character
    # It loads, though not always the same way.
    "frontmatter-code": "fragile",
    "not-utf8": "fragile",
    # It has no effect.
    "misspelt-key": "ignored",  # OpenCode has a key for what was meant
    "unknown-key": "ignored",
    "restriction-ignored": "ignored",  # a key that is meant to limit tools
    "prompt-path-key": "ignored",  # "agent": "path.md"
    "repeated-key": "ignored",
    "switch-superseded": "ignored",  # `true`, and then the same key with its settings
    "prompt-overridden": "ignored",
    "prompt-superseded": "ignored",  # by a body that says as much
    "split-definition": "ignored",  # a JSON entry and a file that were meant to be one
    "frontmatter-unclosed": "ignored",
    "near-miss-file": "ignored",
    "skill-path-missing": "ignored",
}

# OpenCode writes these into each config folder, and has git ignore them.
_INSTALLED = (".gitignore", *PACKAGE_FILES)

_ENV = re.compile(r"\{env:([^{}\n]++)\}")


@dataclass
class Loader:
    tree: Tree
    dialect: Dialect
    masks: bool = True  # False: for comparing, and no value that is read may be shown
    problems: list[Problem] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    supplied: list[Supplied] = field(default_factory=list)
    secrets: list[Secret] = field(default_factory=list)
    left_out: dict[str, LeftOut] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)  # files whose text a block holds
    passed_over: dict[str, str] = field(default_factory=dict)  # why OpenCode drops a file
    why_no_instructions: str = ""  # a sentence, if the config turns all instruction files off
    failed_texts: dict[str, str] = field(default_factory=dict)  # bad frontmatter: its first file

    @cached_property
    def layout(self) -> ConfigLayout:
        return find_layout(self.tree)

    @cached_property
    def own(self) -> OwnLayers:
        """Less any layer that is the project's own."""
        if self.tree.environment is None:
            return OwnLayers()
        own = self.dialect.own_layers(Account(self.tree))
        folders = self.layout.folders
        files = {path for one in (*self.layout.levels, *folders) for path in files_in(one)}

        def apart(layers: tuple[ConfigLayer, ...]) -> tuple[ConfigLayer, ...]:
            return tuple(
                one for one in layers if one.folder not in folders and files.isdisjoint(one.files)
            )

        return own._replace(
            under=apart(own.under), between=apart(own.between), over=apart(own.over)
        )

    @cached_property
    def folders(self) -> tuple[str, ...]:
        """Every config folder, the project's first."""
        own = (one.folder for one in self.own.layers if one.folder is not None)
        return tuple(dict.fromkeys((*self.layout.folders, *own)))

    def layers(self, folders: Iterable[str]) -> tuple[ConfigLayer, ...]:
        """Lowest first, given the project's config folders in that order."""
        outer = (ConfigLayer(files_in(level)) for level in self.layout.outer_levels)
        inner = (ConfigLayer(files_in(folder), folder) for folder in folders)
        return (*self.own.under, *outer, *self.own.between, *inner, *self.own.over)

    def is_out_of_reach(self, path: str) -> bool:
        """Whether it differs for each person, and none has asked for their own."""
        return self.tree.environment is None and is_personal(path)

    def report(
        self,
        code: str,
        at: Node | Source,
        cause: str,
        remedy: str,
        subject: str = "",
        block: Key | None = None,
        related: tuple[Source, ...] = (),
        dropped: str = "",
        meant: object = None,
    ) -> None:
        effect = self.dialect.traps.get(code) or EFFECTS[code]
        source, span = (at.source, at.span) if isinstance(at, Node) else (at, None)
        found = Problem(
            code,
            effect,
            source,
            mask(cause),
            mask(remedy),
            mask(subject),
            block,
            related,
            span,
            mask(dropped),
            meant,
        )
        self.problems.append(found)
        if found.effect == "skipped" or code == "near-miss-file":
            self.passed_over.setdefault(source.path, found.cause)

    def note_unread(self, agent: str | None = None) -> None:
        """The problem just reported leaves one agent's permissions unknown, or everyone's."""
        last = self.problems[-1]
        self.unread.append(Unread(agent, last.source, last.cause, last.code == "frontmatter-code"))

    def read(self, path: str, named_at: Source | None = None) -> str | None:
        """A file's text, for a page to show."""
        text = self.read_as_written(path, named_at)
        return text and without_values((path, self.tree.real(path) or path), text)

    def read_as_written(self, path: str, named_at: Source | None = None) -> str | None:
        text = None if self.is_out_of_reach(path) else self.tree.read(path)
        if text is None:
            if named_at or path in self.tree.left_out:
                self.leave_out(path, named_at)
        elif "\0" in text[:4] or ("\ufffd" in text and not self.tree.is_utf8(path)):
            # UTF-16 with no BOM passes for UTF-8, with a NUL beside each letter.
            line = text.count("\n", 0, max(text.find("\ufffd"), 0)) + 1
            cause = f"`{path}` is not UTF-8, so OpenCode reads some or all of it garbled."
            self.report("not-utf8", Source(path, line), cause, "Save the file as UTF-8.", path)
        return text

    def walk(self, folder: str) -> list[str]:
        """The files at any depth in a folder, noting those that are left out."""
        paths = self.tree.walk(folder)
        for path in list(self.tree.left_out):
            if holds(folder, path) and posixpath.basename(path) not in _INSTALLED:
                self.leave_out(path)
        return paths

    def why_left_out(self, path: str) -> WhyLeftOut | None:
        return "outside" if self.is_out_of_reach(path) else self.tree.why_left_out(path)

    def leave_out(self, path: str, named_at: Source | None = None) -> None:
        reason = self.why_left_out(path)
        if reason and (named_at or path not in self.left_out):
            self.left_out[path] = LeftOut(path, reason, named_at)

    def leave_remote(self, url: str, named_at: Source) -> None:
        self.left_out[url] = LeftOut(url, "remote", named_at)

    def note_secrets(self, path: str, text: str) -> None:
        """For a file, or the start of one, that no Text holds."""
        found = find_secrets(text)
        self.secrets += [Secret(one.kind, Source(path, one.line), one.certain) for one in found]

    def text(self, node: Node) -> Text:
        """A node's text for the model, noting where credentials stood in it."""
        text, secrets = as_text(node)
        self.secrets += secrets
        typed = node.written or node.value
        if (shown := without_lost_settings(typed)) != typed:
            text, _ = as_text(node._replace(written=shown))
        self.used.update(source.path for _, source in text.runs)
        return text


def once_per_file(
    function: Callable[Concatenate[Loader, P], R],
) -> Callable[Concatenate[Loader, P], R]:
    """Keep a result, and the notes taken on the way, for as long as a file stays as it is.

    For a function of that file's text or parse alone. Its loader has no tree to read.
    """

    @by_identity
    def with_notes(dialect: Dialect, *args: Any) -> tuple[R, Loader | None]:
        notes = Loader(cast(Tree, None), dialect)
        result = cast(Callable[..., R], function)(notes, *args)
        return result, None if notes == Loader(notes.tree, dialect) else notes  # most take none

    @wraps(function)
    def remembered(loader: Loader, /, *args: P.args, **kwargs: P.kwargs) -> R:
        result, notes = with_notes(loader.dialect, *args, **kwargs)
        if notes:
            loader.problems += notes.problems
            loader.unread += notes.unread
            loader.secrets += notes.secrets
            loader.used |= notes.used
            for path, cause in notes.passed_over.items():
                loader.passed_over.setdefault(path, cause)
        return result

    return remembered


def config_files(loader: Loader, layer: ConfigLayer) -> Iterator[str]:
    for path in layer.files:
        if loader.read(path) is not None:
            yield path
        elif loader.why_left_out(path) == "unreadable":
            loader.unread.append(Unread(None, Source(path), "The file could not be opened."))


def read_config(loader: Loader, path: str, if_broken: str = "") -> Node | None:
    """A file's settings, with only what may be shown of each. None if it sets nothing.

    `if_broken` is what becomes of a file that is no JSON object, unless OpenCode refuses it.
    """
    text = loader.read_as_written(path) or ""
    if text in ("", BOM) and not if_broken:
        return None
    loader.note_secrets(path, text)
    parsed = parse_config(loader, path, text)
    if parsed.root and parsed.root.is_map:
        for key, lost, kept in parsed.repeated:
            cause = (
                f"`{shorten(key, 60)}` is set twice in one object, and only the last value counts."
            )
            remedy = "Join the two into one."
            code = "switch-superseded" if lost.value is True and kept.is_map else "repeated-key"
            loader.report(code, lost, cause, remedy, key, related=(kept.source,))
        return _scrubbed(loader, parsed.root) if loader.masks else parsed.root
    code, at = "config-not-object", Source(path)
    cause, remedy = f"`{path}` must hold one JSON object.", "Put the settings in `{ }`."
    if mistake := parsed.mistake:
        code, at = "json-syntax", Source(path, mistake.line)
        cause, remedy = mistake.cause, mistake.remedy
    loader.report(
        code, at, f"{cause} {if_broken}".strip(), remedy, dropped="$" if if_broken else ""
    )
    if not if_broken:
        loader.note_unread()
    return None


@once_per_file
def _scrubbed(loader: Loader, root: Node) -> Node:
    return scrub(root, loader.secrets)


def parse_config(loader: Loader, path: str, text: str) -> ParsedJson:
    """A config file's own text, parsed with what OpenCode puts in for each placeholder."""
    inserts = []
    supplied: list[tuple[int, Supplied]] = []
    offset = inserted = 0
    for number, line in enumerate(text.split("\n"), start=1):
        # OpenCode knows only this one form of comment here.
        is_comment = line.removeprefix(BOM).lstrip().startswith("//")
        for match in () if is_comment else PLACEHOLDER.finditer(text, offset, offset + len(line)):
            content, source, needed = _content(loader, match, Source(path, number))
            supplied += [(match.start(), one) for one in needed]
            escaped = json.dumps(content, ensure_ascii=False)[1:-1]
            inserts.append(Insert(*match.span(), match[0], escaped, source))
            inserted += len(escaped)
            check_inserted(f"{path}:{number}", inserted)
        offset += len(line) + 1
    parsed = parse_jsonc(path, text, *inserts)
    loader.supplied += [one._replace(keys=_keys_at(parsed.root, at)) for at, one in supplied]
    return parsed


def _keys_at(node: Node | None, offset: int) -> tuple[str, ...]:
    for key, member in node.members.items() if node else ():
        if member.span and member.span.start <= offset < member.span.end:
            return mask(key), *_keys_at(member, offset)
    return ()


def _content(
    loader: Loader, match: re.Match[str], at: Source
) -> tuple[str, Source | None, list[Supplied]]:
    """What a placeholder stands for, where that comes from, and what each person must supply."""
    variables = _ENV.findall(match[0])
    supplied = [Supplied("env", name, at) for name in variables]
    written = match["path"]
    if written is None:
        return "", None, supplied
    path = beside(at.path, written)
    text = None if variables else loader.read(path, named_at=at)
    if text is not None:
        content, skipped = trimmed(text)
        return content, Source(path, 1 + skipped.count("\n")), supplied
    reason = loader.why_left_out(path)
    is_lacking = reason == "ignored" and loader.tree.environment is not None  # for this person
    if variables or (reason and not is_lacking):
        supplied.append(Supplied("file", written, at))
    else:
        _report_missing(loader, match, path, at)
    return "", None, supplied


def _report_missing(loader: Loader, match: re.Match[str], path: str, at: Source) -> None:
    typed, written = match[0], match["path"]
    remedy = f"Create `{path}`, or correct the path, which starts at the folder of `{at.path}`."
    from_root = inside("", written)
    if from_root != path and loader.tree.is_file(from_root):
        mended = as_written_in(at.path, from_root)
        remedy = f"The path starts at the folder of `{at.path}`, from where it is `{mended}`."
    cause = f"`{typed}` names `{path}`, and there is no such file."
    placeholder = Node(typed, at, span=Span(at.path, *match.span()))
    loader.report("file-missing", placeholder, cause, remedy, subject=written)
