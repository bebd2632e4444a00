"""Where a path in a block's text leads. Authors start their paths from many places."""

from __future__ import annotations

import posixpath
import re
from collections import Counter

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.language import Reference, Statement
from mkdocs_harness.language.evidence import folder_given
from mkdocs_harness.language.references import is_distinctive
from mkdocs_harness.language.tokens import has_word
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
_COMMON_NAMES = frozenset({"README.md", "SKILL.md", "AGENTS.md", "CLAUDE.md", "index.md"})
_BLOCK_FOLDERS = frozenset({"agent", "agents", "command", "commands", "skill", "skills"})
_MADE_UP = re.compile(r"(?:^|/)(?:path/to/|(?:xxx|your|my|foo)[._-])")
_WORKING_FILES = (".md", ".txt", ".json", ".jsonl", ".yaml", ".yml")
_LONGEST_PATH = 500


def possible_paths(analysis: Analysis, block: Block, written: str) -> list[str]:
    """The paths from the root that a written path may mean, the likeliest first."""
    paths = _possible_paths(analysis, home_of(analysis, block), written)
    if block.kind in ("agent", "command") and block.path in paths[1:]:
        # A thin wrapper has the name of the shared file that it points to.
        return [one for one in paths if one != block.path and _exists(analysis, one)] or paths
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
    found = (path for path in possible_paths(analysis, block, written) if _exists(analysis, path))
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


def is_certain(analysis: Analysis, block: Block, statement: Statement, path: str) -> bool:
    """Whether `path`, which a reference was taken for, is what it means.

    A name alone, such as `README.md` or `scripts/`, fits any folder.
    """
    written, is_there = statement.object.name, _exists(analysis, path.rstrip("/"))
    stem = posixpath.basename(written).partition(".")[0].lower()
    is_a_sample = stem and stem in statement.condition.lower().partition("e.g")[2]
    if not is_there and (is_a_sample or _MADE_UP.search(written)):
        return False
    if "/" in written.rstrip("/") or statement.object.form == "link":
        return True
    skill = skill_of(analysis.harness, block)
    if skill and (written.endswith("/") or written == "SKILL.md"):
        # A skill's parts have the same names in the skill that it tells how to make.
        is_own = path != written
        if not is_there or (is_own and (statement.verb == "write" or _is_of_skills(skill))):
            return False
    if written.endswith("/"):
        if not skill and path != written and _exists(analysis, written.rstrip("/")):
            return False  # one beside the text, and one at the root
        is_marked = statement.object.quoted or written.startswith(".") or statement.verb == "write"
        return is_there or is_marked
    if not is_there:
        return _is_a_working_file(statement)
    is_one_of_many = written in _COMMON_NAMES or _namesakes(analysis)[written] > 1
    is_its_own = skill and written == "README.md" and statement.element.kind == "cell"
    if is_one_of_many and (statement.standing == "qualified" or is_its_own):
        return False
    if path not in possible_paths(analysis, block, written) and not _is_at_hand(analysis, path):
        return False
    folder = folder_given(statement)
    if folder is None:
        return True
    if folder and statement.verb == "write":  # not the template of which it is to be a copy
        return path.rstrip("/") in possible_paths(analysis, block, folder + written)
    return bool(folder) and f"/{path}".endswith(f"/{folder.removeprefix('./')}{written}")


def _is_a_working_file(statement: Statement) -> bool:
    """For a name alone that no file has. In "`go.mod` or `pom.xml`" it is any project's."""
    name, standing = statement.object.name, statement.standing
    if statement.verb == "use":  # to read, to write, or as a name
        return False
    if standing == "alone" or name in _COMMON_NAMES or not name.endswith(_WORKING_FILES):
        return standing == "alone" and name != "SKILL.md"
    is_set_out = standing == "listed" and statement.object.quoted and not statement.alternatives
    return (
        statement.verb == "write"
        or is_set_out
        or is_distinctive(name.rpartition(".")[0].strip("_"))
    )


def _is_at_hand(analysis: Analysis, path: str) -> bool:
    """Whether a file that was found by its name alone is the harness's own, and no template."""
    document = analysis.harness.documents.get(path)
    is_own = (
        path.startswith(analysis.harness.folder)
        or not document
        or bool(document.skill)
        or document.loading != "never"
    )
    return is_own and not has_word(posixpath.dirname(path), "for_copying")


@derived
def _namesakes(analysis: Analysis) -> Counter[str]:
    return Counter(path.rpartition("/")[2] for path in analysis.harness.paths.paths)


def is_namesake(analysis: Analysis, block: Block, statement: Statement, target: Block) -> bool:
    """Whether a path only ends as the target's does, and may well mean another file."""
    written = statement.object.name
    if "/" not in written:
        return target.kind in ("agent", "command") and written in _other_names(analysis)
    is_made = statement.verb == "write" and isinstance(target, Document)
    return is_made and target.path not in possible_paths(analysis, block, written)


@derived
def _other_names(analysis: Analysis) -> frozenset[str]:
    """Of the Markdown files that are no block of any assistant's."""
    paths = (path.split("/") for path in analysis.harness.paths.paths if path.endswith(".md"))
    return frozenset(parts[-1] for parts in paths if _BLOCK_FOLDERS.isdisjoint(parts))


def _is_of_skills(skill: Skill) -> bool:
    return has_word(skill.name.replace("-", " "), "skill")


@derived
def _exists(analysis: Analysis, path: str) -> bool:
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
    by_path, by_ending = _owners(analysis)
    last = written.rstrip("/").rpartition("/")[2]
    if last not in by_ending:
        return _by_name(analysis.harness, written)
    for path in possible_paths(analysis, block, written):
        if path in by_path:
            return by_path[path]
    if existing(analysis, block, written) is not None:
        return None
    found = _by_name(analysis.harness, written) or _by_ending(by_ending, written)
    # Skills are written apart, so a bare name in one is no file of another.
    if (
        "/" in written
        or not found
        or not all(skill_of(analysis.harness, b) for b in (block, found))
    ):
        return found
    return found if holds(home_of(analysis, block)[-1], found.path or "") else None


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


def _by_ending(by_ending: dict[str, dict[str, Block]], written: str) -> Block | None:
    """A Markdown file named by the end of its path, if just one block's path ends so."""
    if not written.endswith(".md") or written in _COMMON_NAMES:
        return None
    owners = by_ending.get(written.removeprefix("./"), {})
    return next(iter(owners.values())) if len(owners) == 1 else None


@derived
def _owners(analysis: Analysis) -> tuple[dict[str, Block], dict[str, dict[str, Block]]]:
    """Blocks by each of their paths, and by each ending of those."""
    harness = analysis.harness
    by_path: dict[str, Block] = {}
    for block in harness.blocks():
        for path in _paths_of(block):
            if path not in harness.config_files:
                by_path.setdefault(path, block)
    by_ending: dict[str, dict[str, Block]] = {}
    for path, block in by_path.items():
        parts = path.split("/")
        for at in range(len(parts)):
            by_ending.setdefault("/".join(parts[at:]), {})[block.path or path] = block
    return by_path, by_ending


def _paths_of(block: Block) -> list[str]:
    paths = [source.path for source in (block.source, *block.sources) if source]
    if block.text:
        paths += [source.path for _, source in block.text.runs]
    if isinstance(block, Skill):
        paths += block.copies + block.rivals
        paths += [posixpath.dirname(path) for path in paths if "/" in path]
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
        if is_rooted and not _exists(analysis, inside(beside, top)):
            return written
        return next(iter(paths), None)
    if not reference.quoted and not written.endswith(".md"):
        return None  # as in "our skills/agents"
    first = written.removeprefix("./").partition("/")[0]
    is_its_own = first in ("reference", "references") or (
        first == "rules" and not _exists(analysis, harness.folder + first)
    )
    if isinstance(block, Skill) and is_its_own:
        return inside(home_of(analysis, block)[-1], written)
    if first == "rules" or (first in _BLOCK_FOLDERS and _exists(analysis, harness.folder + first)):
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
