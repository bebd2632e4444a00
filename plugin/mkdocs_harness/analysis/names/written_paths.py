"""Where a path in a block's text leads. Authors start their paths from many places."""

from __future__ import annotations

import posixpath
import re

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.grouping import group_by
from mkdocs_harness.language import Reference
from mkdocs_harness.model import Block, Document, Harness, Skill
from mkdocs_harness.model.paths import from_root, holds, inside, is_personal
from mkdocs_harness.settings import MANIFEST

PLACEHOLDER = re.compile(r"[$*{}<>\[\]…]|\.\.\.")
_HARNESS_FOLDER = re.compile(
    r"(?:(?:~|\$\{?HOME\}?)/\.config|\$\{?XDG_CONFIG_HOME\}?)/opencode/|\.opencode/"
)
_VARIABLE_FOLDER = re.compile(
    r"(?!\W+HOME)(?:\$\w+|\$?\{[\w-]+\}|<[\w-]+>)/"
)  # {baseDir}/, $SKILL_DIR/
_BY_NAME = re.compile(r"(?:^|/)(skill|agent|command)s?/([\w/-]+?)(?:/SKILL\.md|\.md|/)?$")
COMMON_NAMES = frozenset({"README.md", "SKILL.md", "AGENTS.md", "CLAUDE.md", "index.md"})
BLOCK_FOLDERS = frozenset({"agent", "agents", "command", "commands", "skill", "skills"})
_LONGEST_PATH = 500


def possible_paths(analysis: Analysis, block: Block, written: str) -> list[str]:
    """The paths from the root that a written path may mean, the likeliest first."""
    paths = _possible_paths(analysis, home_of(analysis, block), written)
    if "/" not in written and written in paths and analysis.harness.paths.has_file(written):
        # A model reads from the root. Only a skill or a guide may mean the file beside it.
        is_a_prompt = block.kind in ("agent", "command")
        return [written] if is_a_prompt else paths[: paths.index(written) + 1]
    if block.kind in ("agent", "command") and block.path in paths[1:]:
        # A thin wrapper has the name of the shared file that it points to.
        return [one for one in paths if one != block.path and exists(analysis, one)] or paths
    return paths


@derived
def home_of(analysis: Analysis, block: Block) -> tuple[str, ...]:
    """The folder of a block's text and, for a file of a skill, the skill's folder."""
    path = block.text.source.path if block.text else block.path or ""
    skill = skill_of(analysis.harness, block)
    paths = (path, skill.path) if skill and skill.path else (path,)
    return tuple(dict.fromkeys(map(posixpath.dirname, paths)))


def skill_of(harness: Harness, block: Block) -> Skill | None:
    """The skill that a block is, or is a file of."""
    if isinstance(block, Document):
        return harness.skills.get(block.skill or "")
    return block if isinstance(block, Skill) else None


@derived
def _possible_paths(analysis: Analysis, home: tuple[str, ...], written: str) -> list[str]:
    harness = analysis.harness
    if len(written) > _LONGEST_PATH:
        return []
    if not harness.folder and (start := _HARNESS_FOLDER.match(written)):
        return [inside("", written[start.end() :])]
    if start := _VARIABLE_FOLDER.match(written):
        written = written[start.end() :]
        if written in COMMON_NAMES:  # any folder has one
            return [inside(one, written) for one in home if written == "SKILL.md"]
    elif written.startswith("/"):  # as on GitHub
        return [inside("", written.lstrip("/"))]
    if is_personal(written):
        return []
    starts = ["", *home] if written.startswith(".opencode/") else [*home, "", harness.folder]
    if posixpath.dirname(written) == ".":  # beside the text or in the working folder
        starts = [*home, ""]
    if harness.prefix:
        starts.append("../" * harness.prefix.count("/"))
    paths = (from_root(inside(start, written), harness.prefix) for start in starts)
    return list(dict.fromkeys(paths))


def existing(analysis: Analysis, block: Block, written: str) -> str | None:
    """The file or folder of the project that a written path means."""
    found = (path for path in possible_paths(analysis, block, written) if exists(analysis, path))
    return next(found, None)


def file_meant(analysis: Analysis, block: Block, written: str) -> str:
    """The path from the root, if something is there. Else as it is written, tidied."""
    path = existing(analysis, block, written)
    is_beside = "/" not in written and block.kind in ("agent", "command")
    if is_beside and path != written:  # a bare name there is a working file, not a neighbour
        return written
    if path is None and not analysis.harness.folder and (start := _HARNESS_FOLDER.match(written)):
        return written[start.end() :] or written
    if not path:  # `/docs/new.md` is in the project, if `docs/` is
        top = written.split("/")[1] if written.startswith("/") else ""
        is_inside = bool(top) and analysis.harness.paths.has_folder(top)
        return written.removeprefix("/" if is_inside else "./") or written
    return path + "/" * (not analysis.harness.paths.has_file(path))


@derived
def exists(analysis: Analysis, path: str) -> bool:
    return analysis.harness.paths.has_file(path) or analysis.harness.paths.has_folder(path)


def is_output(analysis: Analysis, path: str) -> bool:
    """Whether `build` or `export` wrote a file. It must not become part of the next handbook."""
    return _is_output_folder(analysis, path.rpartition("/")[0])


@derived
def _is_output_folder(analysis: Analysis, folder: str) -> bool:
    if not folder:
        return False
    return analysis.harness.paths.has_file(f"{folder}/{MANIFEST}") or is_output(analysis, folder)


def block_at(analysis: Analysis, block: Block, written: str) -> Block | None:
    """The block whose file, or skill whose folder, a written path means."""
    by_path, by_last = _owners(analysis)
    last = _last(written.rstrip("/"))
    if last not in by_last:
        return _by_name(analysis.harness, written)
    for path in possible_paths(analysis, block, written):
        if path in by_path:
            return by_path[path]
    if existing(analysis, block, written) is not None:
        return None
    return _by_name(analysis.harness, written) or _by_ending(analysis, block, written)


def _by_name(harness: Harness, written: str) -> Block | None:
    """`skills/x` and `agents/x`, which name no file."""
    match = _BY_NAME.match(written) if len(written) <= _LONGEST_PATH else None
    if not match:
        return None
    kind, name = match.groups()
    if kind == "skill":
        return harness.skills.get(name)
    if written.endswith((".md", "/")):
        return None
    return harness.agents.get(name) if kind == "agent" else harness.commands.get(name)


def _by_ending(analysis: Analysis, block: Block, written: str) -> Block | None:
    """A Markdown file named by the end of its path, if just one fits. A skill's own comes first."""
    if not written.endswith(".md") or written in COMMON_NAMES:
        return None
    harness = analysis.harness
    found = _ending_in(analysis, written.removeprefix("./"))
    if skill_of(harness, block):
        if own := [one for one in found if holds(home_of(analysis, block)[-1], one.path or "")]:
            found = own
        elif "/" not in written and any(skill_of(harness, one) for one in found):
            return None  # skills are written apart, so a bare name in one is no file of another
    return found[0] if len(found) == 1 else None


@derived
def _ending_in(analysis: Analysis, ending: str) -> list[Block]:
    by_path, by_last = _owners(analysis)
    paths = (one for one in by_last.get(_last(ending), ()) if f"/{one}".endswith(f"/{ending}"))
    return list({by_path[path].path or path: by_path[path] for path in paths}.values())


def _last(path: str) -> str:
    return path.rpartition("/")[2]


@derived
def _owners(analysis: Analysis) -> tuple[dict[str, Block], dict[str, list[str]]]:
    """Blocks by each of their paths, and those paths by their last part."""
    harness = analysis.harness
    by_path: dict[str, Block] = {}
    for block in harness.blocks():
        for path in _paths_of(block):
            if path not in harness.config_files:
                by_path.setdefault(path, block)
    return by_path, group_by(by_path, _last)


def _paths_of(block: Block) -> list[str]:
    paths = [source.path for source in (block.source, *block.sources) if source]
    if block.text:
        paths += [source.path for _, source in block.text.runs]
    if isinstance(block, Skill):
        paths += block.copies + block.rivals
        paths += [path.rpartition("/")[0] for path in paths if "/" in path]
    return paths


def missing_path(analysis: Analysis, block: Block, reference: Reference) -> str | None:
    """The place inside the harness that a path clearly means, if nothing is there."""
    written = reference.name
    if PLACEHOLDER.search(written.removeprefix("$HOME")):
        return None
    path = _clearly_meant(analysis, block, reference)
    if not path or not path.startswith(analysis.harness.folder) or path.startswith("../"):
        return None
    if block_at(analysis, block, written) or existing(analysis, block, written) is not None:
        return None
    return None if is_left_out(analysis, path) else path


def _clearly_meant(analysis: Analysis, block: Block, reference: Reference) -> str | None:
    harness, written = analysis.harness, reference.name
    if written.startswith(("~", "$")) and harness.folder:
        return None  # each person's own
    is_sibling = written.startswith("../") and "/" in written.lstrip("./")
    if reference.form == "link" or _HARNESS_FOLDER.match(written) or is_sibling:
        paths = possible_paths(analysis, block, written)
        # A link whose first folder is at the root, and not beside its file, starts at the root.
        top, beside = written.partition("/")[0], home_of(analysis, block)[0]
        is_rooted = written in paths and "/" in written and harness.paths.has_folder(top)
        # A skill's own `references/` or `scripts/` may only have a namesake there.
        is_rooted &= top.startswith(".") or not skill_of(harness, block)
        if is_rooted and not exists(analysis, inside(beside, top)):
            return written
        return next(iter(paths), None)
    if not reference.quoted and not written.endswith(".md"):
        return None  # as in "our skills/agents"
    first = written.removeprefix("./").partition("/")[0]
    is_its_own = first in ("reference", "references") or (
        first == "rules" and not exists(analysis, harness.folder + first)
    )
    if isinstance(block, Skill) and is_its_own:
        return inside(home_of(analysis, block)[-1], written)
    if first == "rules" or (first in BLOCK_FOLDERS and exists(analysis, harness.folder + first)):
        return inside(harness.folder, written)
    return None


def is_left_out(analysis: Analysis, path: str) -> bool:
    left_out = _left_out(analysis)
    while path and path not in left_out:
        path = path.rpartition("/")[0]
    return bool(path)


@derived
def _left_out(analysis: Analysis) -> frozenset[str]:
    return frozenset(each.path.rstrip("/") for each in analysis.harness.left_out)
