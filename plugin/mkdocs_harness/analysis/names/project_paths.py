"""Paths that texts mean to be of this project, and that lead nowhere.

Most absent paths are no fault: they are samples, another project's, or what the work makes. So a
path counts only with a sign that it is meant to be here.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.assistants import assistant_file
from mkdocs_harness.analysis.names.lookup import Mention, texts_of
from mkdocs_harness.analysis.names.missing import (
    has_verb,
    is_meant_to_exist,
    is_of_a_sample,
    missing_in_prose,
)
from mkdocs_harness.analysis.names.pointers import mentions_with
from mkdocs_harness.analysis.names.provided import text_of
from mkdocs_harness.analysis.names.reach import is_heard
from mkdocs_harness.analysis.names.suggestions import by_name, moved_to
from mkdocs_harness.analysis.names.written_paths import block_at, existing, possible_paths, skill_of
from mkdocs_harness.analysis.scope import blocks, is_prompt
from mkdocs_harness.analysis.skills import is_copied
from mkdocs_harness.cache import by_content
from mkdocs_harness.language import Statement
from mkdocs_harness.language.cues import quoting
from mkdocs_harness.language.references import is_distinctive, is_made_up, is_path
from mkdocs_harness.language.steps import title_of
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Block, Document
from mkdocs_harness.model.paths import stem

# Whole: no placeholder stands before, in or after it.
_PATH = re.compile(
    r"(?<![^\s`(\"'@=])(?:\.?/|(?:\.\./)++)?(?:\.?\w[\w.-]*+/)*+"
    r"(?:\.?\w[\w-]*+(?:\.[\w-]++)++|(?:(?<=bin/)|(?<=scripts/))[a-z][\w-]*+|(?<=\w/))"
    r"(?![\w/<{\[$*-]|\.[\w<{*$.])"
)
_COMES_AND_GOES = re.compile(
    r"YYYY|XX|NN|\d{4}-\d\d|(?:^|/)[A-Z]+_[A-Z_]+/|(?:^|/)\.?(?:te?mp|dist|build|cache|target)/"
)
# What stands before a file that a shell line cannot do without.
_NEEDING = re.compile(
    r"(?:^|&& |; |\| )(?:(?:bash|sh|source|node|python3?|tsx|cat|bun(?: run)?|uv run) )?$"
    r"|\b(?:python3?|bash|node|tsx|ts-node|-File|deno run(?: -\S+)*) $"
    r"|--(?:config|project|file)[ =]$"
)
_MAY_DO_WITHOUT = re.compile(r"\b(?:cd|rm|ls|find|git|echo|tee) |^test |\[ | -o |\|\||2>(?!&)")
_SCRIPT_FOLDERS = frozenset({"scripts", "script", "bin", "tools", "hack"})
_STATE = (".json", ".jsonl", ".yaml", ".yml", ".txt", ".log", ".lock", ".csv")
_RELYING = ("read", "follow", "load", "run", "use")
_SUBMODULE = re.compile(r"^\s*path\s*=\s*(\S+)", re.MULTILINE)


class DeadPath(NamedTuple):
    path: str  # as written, less a leading `./` or `/`; one that starts with `../`, from the root
    origin: Block
    mention: Mention
    elsewhere: str  # where the project has what was most likely meant


@derived
def dead_paths(analysis: Analysis) -> Sequence[DeadPath]:
    """Less those into the config folder that `missing_in_prose` has."""
    known = {(one.source, _name(one.key.id)) for one in missing_in_prose(analysis)}
    found = [
        one
        for block in blocks(analysis).values()
        for one in _dead_in(analysis, block)
        if (one.mention.source, _name(one.path)) not in known
    ]
    made = _made(analysis, found)
    return [one for one in found if not any(_may_mean(other, one.path) for other in made)]


def _dead_in(analysis: Analysis, block: Block) -> Iterator[DeadPath]:
    skill = skill_of(analysis.harness, block)
    if block.kind == "file" or (skill and is_copied(analysis, skill)):
        return
    written = {path for text in texts_of(block) for path in _paths_in(text.content)}
    weighed = (path for path in written if _is_worth_reading(analysis, block, path))
    absent = {path for path in weighed if _is_absent(analysis, block, path)}
    if not absent or not is_heard(analysis, block):
        return
    for mention in mentions_with(analysis, block, quoting(absent)):
        statement = mention.statement
        for one in _PATH.finditer(statement.object.name):
            if one[0] not in absent or not _is_relied_on(statement, one[0]):
                continue
            path = _tidied(one[0])
            if path.startswith("../"):
                path = next(iter(possible_paths(analysis, block, one[0])), path)
            elsewhere = _elsewhere(analysis, path)
            is_ours = _is_of_this_project(analysis, block, statement, one, elsewhere)
            if is_ours and not (path.startswith("../") or _is_left_out(analysis, path)):
                yield DeadPath(path, block, mention, elsewhere)


@by_content
def _paths_in(text: str) -> list[str]:
    words = {word for word in text.split() if "/" in word or "." in word[:-1]}
    found = set(_PATH.findall(" ".join(words)))
    paths = (path for path in found if is_path(path, quoted=True) or _is_a_program(path))
    return [path for path in paths if not (_COMES_AND_GOES.search(path) or is_made_up(path))]


def _is_worth_reading(analysis: Analysis, block: Block, written: str) -> bool:
    """Whether any sentence could show that the path is of this project."""
    path = _tidied(written)
    top, _, rest = path.partition("/")
    if top == "..":
        return True
    if not rest:  # most often any project's, or a working file
        is_a_script = written.startswith("./") and path.endswith(".sh")
        is_a_setting = any(_is_given_as_config(written, one.content) for one in texts_of(block))
        is_a_document = path.endswith(".md") and (
            _is_standing(block) or (is_prompt(block) and stem(path).isupper())
        )
        return is_a_script or is_a_setting or is_a_document
    if _is_document_or_script(path):
        owner = assistant_file(path)
        return not (owner and owner.is_main)  # any project may have one
    if top.startswith(".") and path.endswith((*_STATE, "/")):  # where agents keep their state
        return False
    is_given_whole = is_prompt(block) or block.kind == "skill"
    return is_given_whole and (top in by_name(analysis) or bool(_elsewhere(analysis, path)))


@by_content
def _is_given_as_config(path: str, text: str) -> bool:
    return any(f"config{to}{path}" in text for to in " =")


def _is_absent(analysis: Analysis, block: Block, written: str) -> bool:
    """In a repository of several packages, a path may start at any of them."""
    path = _tidied(written).rstrip("/")
    if any(one.endswith(f"/{path}") for one in by_name(analysis).get(_name(path), ())):
        return False
    return existing(analysis, block, written) is None and not block_at(analysis, block, written)


def _elsewhere(analysis: Analysis, path: str) -> str:
    """Its namesake, or the submodule at whose name it starts, though that lies in a folder."""
    top, _, rest = path.partition("/")
    holders = [one for one in _submodules(analysis) if one.endswith(f"/{top}")]
    return f"{holders[0]}/" if len(holders) == 1 and rest else moved_to(analysis, path)


@derived
def _submodules(analysis: Analysis) -> list[str]:
    return _SUBMODULE.findall(text_of(analysis, ".gitmodules"))


def _is_left_out(analysis: Analysis, path: str) -> bool:
    """Git ignores it, or it lies where nothing was read, as in a submodule."""
    file = f"{path}file" if path.endswith("/") else path
    return bool(analysis.tree and analysis.tree.why_left_out(file))


def is_meant_to_work(statement: Statement) -> bool:
    """A block of shell lines needs no order over it: it shows how things are run here."""
    if statement.object.form != "shell" or statement.element.kind != "code":
        return is_meant_to_exist(statement)
    titles = [_title(statement), *(one.text for one in statement.element.headings())]
    is_shown = any(has_word(one, "sample", "illustration", "hedge", "not") for one in titles)
    return is_meant_to_exist(statement) or (statement.stance == "example" and not is_shown)


def _is_relied_on(statement: Statement, written: str) -> bool:
    """Not a sample, one of several to look for, or what a shell line may make or do without."""
    one, passage = statement.object, statement.passage
    if not is_meant_to_work(statement) or statement.alternatives or _is_making(statement):
        return False
    if one.form == "shell":
        return not _MAY_DO_WITHOUT.search(one.name)
    if is_of_a_sample(statement):
        return False
    before = statement.element.text[passage.start : one.start]
    is_a_sample = has_word(before, "illustration") or has_word(_title(statement), "sample")
    is_in_doubt = _name(written) in statement.condition
    return one.is_file and written == one.name and not (is_a_sample or is_in_doubt)


def _is_of_this_project(
    analysis: Analysis, block: Block, statement: Statement, found: re.Match[str], elsewhere: str
) -> bool:
    written, form = found[0], statement.object.form
    if form == "shell" and not (elsewhere or _NEEDING.search(found.string, 0, found.start())):
        return False
    if statement.stance == "example" and not (elsewhere or _starts_here(analysis, block, written)):
        return False
    if written.startswith("../"):  # but for a link, it is not known where it starts
        return form == "link"
    path = _tidied(written)
    top, _, rest = path.partition("/")
    is_standing = _is_standing(block)
    is_sent_to = statement.verb in _RELYING or form in ("link", "shell")
    if not rest:
        is_read = statement.verb in ("read", "follow") and statement.standing == "alone"
        is_read |= found.string == written and f"@{written}" in statement.sentence
        return form in ("link", "shell") or (is_read and path.endswith(".md"))
    starts_here = _starts_here(analysis, block, written)
    if written.startswith("/") and not starts_here:  # from the disk's top, not as on GitHub
        return False
    if _is_document_or_script(path):
        is_of_prompts = assistant_file(path) is not None or f"{top}/" == analysis.harness.folder
        is_lasting = is_of_prompts or (starts_here and not top.startswith("."))
        return is_lasting or is_sent_to or bool(elsewhere)
    if path.endswith("/"):
        is_deep = rest.count("/") > 1 and _has_parent(analysis, path)
        return bool(elsewhere) or (is_deep and (is_standing or "/src/" in f"/{path}"))
    is_beside_others = _has_parent(analysis, path) and (is_standing or is_distinctive(stem(path)))
    return bool(elsewhere) or is_beside_others or (starts_here and is_sent_to)


def _starts_here(analysis: Analysis, block: Block, written: str) -> bool:
    top, _, rest = _tidied(written).partition("/")
    return bool(rest) and existing(analysis, block, f"{top}/") is not None


def _made(analysis: Analysis, found: Sequence[DeadPath]) -> set[str]:
    """What steps make, as it is written, of the same names as these."""
    names, origins = {_name(one.path) for one in found}, {one.origin for one in found}
    cue, texts = quoting(names), {*origins, *filter(is_prompt, blocks(analysis).values())}
    mentions = (one for block in texts for one in mentions_with(analysis, block, cue))
    made = (one.statement.object.name for one in mentions if _is_making(one.statement))
    words = (word.strip("\"'") for written in made for word in written.rpartition(" > ")[2].split())
    return {_tidied(word) for word in words if _name(word) in names}


def _may_mean(written: str, path: str) -> bool:
    """A step may give only a file's name. Many folders have a README, though."""
    if _name(written) != _name(path):
        return False
    is_vague = "/" not in written or is_made_up(written)
    is_common = stem(path) in ("README", "SKILL", "index")
    return written.endswith(path) or (not is_common and (is_vague or path.endswith(written)))


def _is_making(statement: Statement) -> bool:
    one = statement.object
    if one.form == "shell":
        return one.name.startswith(("mkdir", "touch", "cp ", "mv ")) or " > " in one.name
    before = statement.element.text[statement.passage.start : one.start]
    if statement.verb == "write" or before.rstrip("` ").endswith(" into"):
        return True
    if statement.verb:
        return False
    words = f"{_title(statement)} {before}"
    return has_verb(words, "write") or has_word(words, "saving", "output")


def _title(statement: Statement) -> str:
    """The words that lead in to its list, and its heading."""
    element = statement.element
    holder = next((one for one in element.ancestors() if one.kind in ("list", "table")), element)
    lead_in = title_of(holder) if holder.kind in ("list", "table", "code") else ""
    return f"{lead_in} {next((one.text for one in element.headings()), '')}"


def _is_a_program(path: str) -> bool:
    """Such as `bin/setup`, and not one that a package manager installs."""
    *folders, name = _tidied(path).split("/")
    is_installed = path[0] == "/" or any("env" in one or one == "vendor" for one in folders)
    is_bare = bool(name) and "." not in name
    return folders[-1:] in (["bin"], ["scripts"]) and is_bare and not is_installed


def _is_document_or_script(path: str) -> bool:
    if path.endswith((".py", "js", ".ts")):
        return not _SCRIPT_FOLDERS.isdisjoint(path.split("/"))
    return path.endswith((".md", ".sh", ".ps1")) or _is_a_program(path)


def _is_standing(block: Block) -> bool:
    return isinstance(block, Document) and block.loading == "always"


def _has_parent(analysis: Analysis, path: str) -> bool:
    return analysis.harness.paths.has_folder(posixpath.dirname(path.rstrip("/")))


def _tidied(written: str) -> str:
    return written.removeprefix("./").removeprefix("/")


def _name(path: str) -> str:
    return posixpath.basename(path.rstrip("/"))
