"""Whether the file that a path leads to is the one meant, or only has its name."""

from __future__ import annotations

import posixpath
import re
from collections import Counter

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.written_paths import (
    BLOCK_FOLDERS,
    COMMON_NAMES,
    block_at,
    exists,
    possible_paths,
    skill_of,
)
from mkdocs_harness.language import Statement
from mkdocs_harness.language.evidence import folder_given
from mkdocs_harness.language.references import is_distinctive
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Block, Document, Skill

_MADE_UP = re.compile(r"(?:^|/)(?:path/to/|(?:xxx|your|my|foo|baz|blah|whatever|something)[._-])")
_WORKING_FILES = (".md", ".txt", ".json", ".jsonl", ".yaml", ".yml")


def is_certain(analysis: Analysis, block: Block, statement: Statement, path: str) -> bool:
    """Whether `path`, which a reference was taken for, is what it means.

    A name alone, such as `README.md` or `scripts/`, fits any folder.
    """
    written, is_there = statement.object.name, exists(analysis, path.rstrip("/"))
    stem = posixpath.basename(written).partition(".")[0].lower()
    is_a_sample = stem and stem in statement.condition.lower().partition("e.g")[2]
    if not is_there and (is_a_sample or _MADE_UP.search(written)):
        return False
    is_surely_a_path = is_there or written.endswith(("/", *_WORKING_FILES))
    if _is_a_page(statement) or (statement.standing == "attributive" and not is_surely_a_path):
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
        if not skill and path != written and exists(analysis, written.rstrip("/")):
            return False  # one beside the text, and one at the root
        is_marked = statement.object.quoted or written.startswith(".") or statement.verb == "write"
        return is_there or is_marked
    if not is_there:
        may_be_a_template = isinstance(block_at(analysis, block, written), Document)
        return _is_a_working_file(statement) and (
            statement.verb == "write" or not may_be_a_template
        )
    is_one_of_many = written in COMMON_NAMES or _namesakes(analysis)[written] > 1
    is_its_own = skill and written == "README.md" and statement.element.kind == "cell"
    if is_one_of_many and (statement.standing in ("qualified", "attributive") or is_its_own):
        return False
    if path not in possible_paths(analysis, block, written) and not _is_at_hand(analysis, path):
        return False
    folder = folder_given(statement)
    if folder is None:
        return True
    if folder and statement.verb == "write":  # not the template of which it is to be a copy
        return path.rstrip("/") in possible_paths(analysis, block, folder + written)
    return bool(folder) and f"/{path}".endswith(f"/{folder.removeprefix('./')}{written}")


def is_namesake(analysis: Analysis, block: Block, statement: Statement, target: Block) -> bool:
    """Whether a path only ends as the target's does, and may well mean another file."""
    written, is_made = statement.object.name, statement.verb == "write"
    if "/" not in written and target.kind in ("agent", "command"):
        # `plan.md` is more often what the work produces than the command or agent of that name.
        is_plain = not is_distinctive(written.removesuffix(".md"))
        return is_made or is_plain or written in _other_names(analysis)
    if not isinstance(target, Document) or target.path in possible_paths(analysis, block, written):
        return False
    if "/" in written:
        return is_made
    # What is made from a template has its name.
    skill = skill_of(analysis.harness, block)
    is_of_its_skill = skill and skill.name == target.skill
    is_called_so = has_word(statement.sentence, "for_copying")
    return _is_a_template(target.source.path) and (is_made or not (is_of_its_skill or is_called_so))


def _is_a_page(statement: Statement) -> bool:
    """An address on a site, or what is opened in a browser."""
    written = statement.object.name
    is_shown = written.startswith("/") or has_word(statement.words_after, "browser")
    return statement.verb == "read" and written.endswith((".html", ".php")) and is_shown


def _is_a_working_file(statement: Statement) -> bool:
    """For a name alone that no file has. In "`go.mod` or `pom.xml`" it is any project's."""
    name, standing = statement.object.name, statement.standing
    if statement.verb == "use":  # to read, to write, or as a name
        return False
    if standing == "alone" or name in COMMON_NAMES or not name.endswith(_WORKING_FILES):
        return standing == "alone" and name != "SKILL.md"
    is_marked = statement.object.quoted or name.endswith(".md")
    is_set_out = standing == "listed" and is_marked and not statement.alternatives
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
    return is_own and not _is_a_template(path)


def _is_a_template(path: str) -> bool:
    return has_word(posixpath.dirname(path), "for_copying")


def _is_of_skills(skill: Skill) -> bool:
    return has_word(skill.name.replace("-", " "), "skill")


@derived
def _namesakes(analysis: Analysis) -> Counter[str]:
    return Counter(path.rpartition("/")[2] for path in analysis.harness.paths.paths)


@derived
def _other_names(analysis: Analysis) -> frozenset[str]:
    """Of the Markdown files that are no block of any assistant's."""
    paths = (path.split("/") for path in analysis.harness.paths.paths if path.endswith(".md"))
    return frozenset(parts[-1] for parts in paths if BLOCK_FOLDERS.isdisjoint(parts))
