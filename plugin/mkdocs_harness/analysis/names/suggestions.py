"""What a name or a path that leads nowhere was meant to be."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.language.references import is_distinctive
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model.paths import stem
from mkdocs_harness.text.words import nearest

_BEFORE_NAME = re.compile(r".*[:/]")
CLAUDE_COMMANDS = ".claude/commands"


def meant_name(analysis: Analysis, kind: str, name: str) -> str | None:
    names = _names(analysis, kind)
    prefixed = [one for one in names if one.partition("-")[2] == name]
    in_full = prefixed[0] if len(prefixed) == 1 else None
    return other_name(analysis, kind, name) or in_full or misspelt(name, names)


def other_name(analysis: Analysis, kind: str, name: str) -> str | None:
    """The real name of what is written with a prefix, without its suffix, or by its file."""
    if kind == "tool" and name == "Agent":  # Claude Code's name for it
        return analysis.harness.toolset.delegate
    names, bare = _names(analysis, kind), _BEFORE_NAME.sub("", name)
    exact = next((one for one in (bare, f"{name}-{kind}") if one in names), None)
    return exact or _names_by_file(analysis, kind).get(bare)


def meant_file(analysis: Analysis, path: str) -> str | None:
    """Of several files with that name, only one in a folder of the same name is a fair guess."""
    by_stem = _paths_by_stem(analysis)
    paths = [] if stem(path).isupper() else by_stem.get(misspelt(stem(path), by_stem) or "", [])
    if len(paths) > 1:
        paths = [other for other in paths if _folder_name(other) == _folder_name(path)]
    return paths[0] if len(paths) == 1 else moved_to(analysis, path) or None


@derived
def moved_to(analysis: Analysis, path: str) -> str:
    """The one file or folder of that name, if the name is rare or its folders are much the same."""
    name = posixpath.basename(path.rstrip("/"))
    # A file that was just deleted is still listed.
    namesakes = [one for one in by_name(analysis).get(name, ()) if one != path.rstrip("/")]
    others = [one for one in namesakes if not has_word(posixpath.dirname(one), "for_copying")]
    ours = _folders(path)
    shared = {one: len(ours & _folders(one)) for one in others}
    most = max(shared.values(), default=0)
    best = [one for one in others if shared[one] == most]
    if len(best) != 1:
        return ""
    is_rare = len(namesakes) == 1 and "." in name
    is_a_document = name.endswith(".md") and name.islower()  # not a README
    is_rare &= is_distinctive(name.partition(".")[0]) or (most > 0 and is_a_document)
    is_alike = 2 * most > len(ours)
    return best[0] + "/" * path.endswith("/") if is_rare or is_alike else ""


@derived
def by_name(analysis: Analysis) -> Mapping[str, Sequence[str]]:
    """Every file and folder of the project, by the last part of its path."""
    found: dict[str, list[str]] = {}
    folders = {""}
    for path in analysis.harness.paths.paths:
        while True:
            folder, _, name = path.rpartition("/")
            found.setdefault(name, []).append(path)
            if folder in folders:
                break
            folders.add(path := folder)
    return found


def unloaded_file(analysis: Analysis, kind: str, name: str) -> str | None:
    """Where the repository keeps a block of this name that OpenCode does not load."""
    found = _definitions(analysis)
    return found.get((kind, name)) or found.get((kind, name.removeprefix(f"{kind}-")))


def misspelt(name: str, names: Collection[str]) -> str | None:
    """`django-reviewer` is close to `go-reviewer` only by the word that they share."""
    close = name if name in names else nearest(name, names)
    if close is None:
        return None
    ours, theirs = name.casefold().split("-"), close.casefold().split("-")
    written = "-".join(word for word in ours if word not in theirs)
    real = "-".join(word for word in theirs if word not in ours)
    is_cut = written.startswith(real) or real.startswith(written)
    return close if is_cut or nearest(written, [real]) else None


def _names(analysis: Analysis, kind: str) -> Collection[str]:
    harness = analysis.harness
    if kind == "command":
        return {**harness.commands, **harness.skills}
    by_kind: dict[str, Collection[str]] = {
        "agent": harness.agents,
        "skill": harness.skills,
        "tool": harness.tools,
    }
    return by_kind.get(kind, ())


@derived
def _names_by_file(analysis: Analysis, kind: str) -> dict[str, str]:
    """Frontmatter can give a block another name than its file has."""
    owners: dict[str, list[str]] = {}
    for block in blocks(analysis).values():
        if block.kind == kind and block.path and block.path.endswith(".md"):
            file = _folder_name(block.path) if kind == "skill" else stem(block.path)
            owners.setdefault(file, []).append(block.name)
    return {file: names[0] for file, names in owners.items() if len(names) == 1}


@derived
def _paths_by_stem(analysis: Analysis) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in dict.fromkeys(block.path for block in blocks(analysis).values()):
        if path and path.endswith(".md"):
            found.setdefault(stem(path), []).append(path)
    return found


@derived
def _definitions(analysis: Analysis) -> dict[tuple[str, str], str]:
    loaded = {block.path for block in analysis.harness.blocks() if block.kind in ("agent", "skill")}
    loaded.update(one.path for one in analysis.harness.left_out)  # which it may well load
    found: dict[tuple[str, str], str] = {}
    flat: dict[tuple[str, str], str] = {}  # skills with no folder of their own
    for path in analysis.harness.paths.paths:
        if path.endswith(".md") and path not in loaded:
            if posixpath.basename(path) == "SKILL.md":
                found.setdefault(("skill", _folder_name(path)), path)
            elif _folder_name(path) in ("skill", "skills") and path.startswith("."):
                flat.setdefault(("skill", stem(path)), path)
            elif _is_among_agents(path):
                found.setdefault(("agent", stem(path)), path)
            elif posixpath.dirname(path) == CLAUDE_COMMANDS:
                found.setdefault(("command", stem(path)), path)
    return flat | found


def _is_among_agents(path: str) -> bool:
    """Kits sort theirs into subfolders. A skill's or the manual's may hold anything."""
    *above, folder = posixpath.dirname(path).split("/")
    return folder == "agents" or (above[-1:] == ["agents"] and not {"docs", "skills"} & {*above})


def _folders(path: str) -> set[str]:
    return {one.removesuffix("s") for one in path.rstrip("/").split("/")[:-1]}


def _folder_name(path: str) -> str:
    return posixpath.basename(posixpath.dirname(path))
