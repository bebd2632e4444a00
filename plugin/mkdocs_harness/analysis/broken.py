"""Mentions of a harness file, agent, skill or command that is not there."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.lookup import blocks, is_distinctive, named, texts_of
from mkdocs_harness.analysis.places import (
    PLACEHOLDER,
    block_at,
    existing,
    home_of,
    readings,
    skill_of,
)
from mkdocs_harness.model import Block, Source
from mkdocs_harness.opencode.wildcard import matches
from mkdocs_harness.prose import Mention, NamedKind, parse
from mkdocs_harness.text.words import nearest

MissingKind = NamedKind | Literal["file"]


class BrokenMention(NamedTuple):
    origin: Block
    kind: MissingKind
    name: str  # for a file, its path from the root
    source: Source
    sentence: str
    certain: bool  # False: it may be an example, or come from outside the repository
    nearest: str | None


class _Missing(NamedTuple):
    kind: MissingKind
    name: str
    certain: bool


_OPENCODE_NAMES: dict[NamedKind, frozenset[str]] = {
    "agent": frozenset(),
    "skill": frozenset({"customize-opencode"}),
    "command": frozenset(
        "agents clear compact connect continue copy details editor exit export fork help init mcp "
        "mcps model models new q quit redo rename resume review session sessions share skills "
        "status summarize theme themes thinking timeline timestamps undo unshare variants".split()
    ),
}
_BLOCK_FOLDER = re.compile(r"(?:agent|command|skill|rule|reference|prompt|plugin|tool)s?/")
_MADE_UP = re.compile(
    r"(?:^|[/_-])(?:my|your|some|foo|bar|baz|examples?|sample|name|new|other|xx+|yy+|nn+|[xyzn])"
    r"(?:$|[/_.-])",
    re.IGNORECASE,
)
# Words that make a mention something other than a pointer to what should be there.
_NOT_A_POINTER = re.compile(
    r"\b(?:e\.g|example|such as|like|if\b.{0,80}\b(?:exists?|present|available|installed|has|found)"
    r"|when (?:present|available)|optional|creat\w+|writ(?:e|es|ten|ing)|sav(?:e|es|ed)|generat\w+"
    r"|outputs?|append|mkdir|touch|add(?:ed)?|renamed?|removed|deleted|deprecated|former(?:ly)?"
    r"|legacy|no longer|replace[sd]|not exist|there is no|instead of|future|planned|todo|global)\b"
    r"|созда|сохран|запи[сш]|например|创建|生成|写入|保存|例如|crea[r ]|ejemplo",
    re.IGNORECASE,
)
_USE = re.compile(
    r"\b(?:load|use|using|invoke|run|call|see|follow|execute|apply|via|delegat|spawn|launch|dispatch)",
    re.IGNORECASE,
)
_SUGGESTIONS = 200  # each costs a pass over all names


@derived
def broken_mentions(analysis: Analysis) -> Sequence[BrokenMention]:
    """One for each line that names a missing thing, in the order of the blocks."""
    found: dict[tuple[str, str, Source], BrokenMention] = {}
    suggestions: dict[tuple[str, str], str | None] = {}
    for block in blocks(analysis).values():
        for text in texts_of(block):
            for mention in parse(text.content).mentions:
                if not (missing := _missing(analysis, block, mention)):
                    continue
                kind, name, certain = missing
                if (kind, name) not in suggestions and len(suggestions) < _SUGGESTIONS:
                    suggestions[kind, name] = _nearest(analysis, kind, name)
                source, near = text.source_at(mention.line), suggestions.get((kind, name))
                broken = BrokenMention(block, kind, name, source, mention.sentence, certain, near)
                found.setdefault((kind, name, source), broken)
    return tuple(found.values())


def is_provided(analysis: Analysis, kind: NamedKind, name: str) -> bool:
    """Whether OpenCode has this name itself, or the team says that it comes from elsewhere."""
    external = analysis.settings.external
    patterns = {
        "agent": external.agents,
        "skill": external.skills,
        "command": external.commands + external.skills,
    }[kind]
    return name in _OPENCODE_NAMES[kind] or any(matches(pattern, name) for pattern in patterns)


def _missing(analysis: Analysis, block: Block, mention: Mention) -> _Missing | None:
    if mention.form in ("path", "link"):
        missing = _missing_file(analysis, block, mention)
    elif mention.kind:
        missing = _missing_name(analysis, mention, mention.kind)
    else:
        return None
    if not missing or _MADE_UP.search(missing.name):
        return None
    if _NOT_A_POINTER.search(_words_around(mention)):
        return None
    return missing._replace(certain=missing.certain and not mention.in_code)


def _words_around(mention: Mention) -> str:
    return re.sub(r"`[^`]*`", "``", mention.sentence.replace(mention.name, ""))


def _missing_name(analysis: Analysis, mention: Mention, kind: NamedKind) -> _Missing | None:
    name, form = mention.name, mention.form
    if named(analysis, name) or "/" in name or is_provided(analysis, kind, name):
        return None
    if form == "call":
        return _Missing(kind, name, True)
    if mention.in_code or not re.fullmatch(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*", name):
        return None
    if form == "slash":
        return _Missing(kind, name, False) if mention.quoted else None
    if form == "at":
        return _Missing(kind, name, False)
    if kind == "command" or not mention.quoted:
        return None
    certain = form == "delegation" or _USE.search(mention.sentence) is not None
    return _Missing(kind, name, certain and (kind == "skill" or is_distinctive(name)))


def _missing_file(analysis: Analysis, block: Block, mention: Mention) -> _Missing | None:
    harness, written = analysis.harness, mention.name
    if "/" not in written and mention.form != "link" or PLACEHOLDER.search(written):
        return None
    path = _meant(analysis, block, mention)
    if path is None or block_at(analysis, block, written):
        return None
    if existing(analysis, block, written) is not None or _is_left_out(analysis, path):
        return None
    within = path.removeprefix(harness.folder)
    if skill := re.fullmatch(r"skills?/([^/.]+)(?:/SKILL\.md)?", within):
        return (
            None if is_provided(analysis, "skill", skill[1]) else _Missing("skill", skill[1], True)
        )
    if not path.endswith(".md"):
        return None
    return _Missing("file", path, _BLOCK_FOLDER.match(within) is not None or mention.form == "link")


def _meant(analysis: Analysis, block: Block, mention: Mention) -> str | None:
    """The place inside the harness that a path clearly means, if it does."""
    folder, written = analysis.harness.folder, mention.name
    if ".opencode/" in written or (not folder and "/.config/opencode/" in written):
        is_clear = True
    elif mention.form == "link":
        is_clear = True
    elif skill_of(analysis.harness, block) and re.match(r"(?:\./)?references?/", written):
        return posixpath.normpath(f"{home_of(analysis, block)[-1]}/{written}")
    elif _BLOCK_FOLDER.match(written):
        return (
            folder + written.rstrip("/")
            if analysis.harness.paths.has_folder(folder + written.partition("/")[0])
            else None
        )
    else:
        is_clear = False
    paths = readings(analysis, block, written) if is_clear else []
    return (
        paths[0]
        if paths and paths[0].startswith(folder) and not paths[0].startswith("..")
        else None
    )


def _is_left_out(analysis: Analysis, path: str) -> bool:
    left_out = _left_out(analysis)
    while path and path not in left_out:
        path = path.rpartition("/")[0]
    return bool(path)


@derived
def _left_out(analysis: Analysis) -> frozenset[str]:
    return frozenset(each.path.rstrip("/") for each in analysis.harness.left_out)


def _nearest(analysis: Analysis, kind: MissingKind, name: str) -> str | None:
    harness = analysis.harness
    if kind != "file":
        names: dict[str, Iterable[str]] = {
            "agent": harness.agents,
            "skill": harness.skills,
            "command": [*harness.commands, *harness.skills],
        }
        return nearest(name, names[kind])
    paths = _paths_by_stem(analysis)
    return paths.get(nearest(posixpath.basename(name).removesuffix(".md"), paths) or "")


@derived
def _paths_by_stem(analysis: Analysis) -> dict[str, str]:
    paths = (block.path for block in blocks(analysis).values() if block.path)
    return {posixpath.basename(p).removesuffix(".md"): p for p in paths if p.endswith(".md")}
