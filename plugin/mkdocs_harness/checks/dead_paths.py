"""Documents and scripts of the project that prompts rely on, and that are not there."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.assistants import assistant_file
from mkdocs_harness.analysis.names.lookup import Mention, texts_of
from mkdocs_harness.analysis.names.missing import is_meant_to_exist, missing_in_prose
from mkdocs_harness.analysis.names.pointers import mentions_with
from mkdocs_harness.analysis.names.reach import is_heard
from mkdocs_harness.analysis.names.written_paths import block_at, existing, is_left_out, skill_of
from mkdocs_harness.analysis.scope import blocks, is_prompt
from mkdocs_harness.analysis.skills import is_copied
from mkdocs_harness.cache import by_content
from mkdocs_harness.checks.dead_tasks import undefined_tasks
from mkdocs_harness.checks.finding import Facts, Finding, check, joined
from mkdocs_harness.checks.wording import quotation, quoted
from mkdocs_harness.language.cues import quoting
from mkdocs_harness.language.references import is_made_up
from mkdocs_harness.model import Block, Document, Key

# With a folder, and no placeholder before or in it.
_PATH = re.compile(
    r"(?<![^\s`(\"'@])(?:\.?/)?((?:\.?\w[\w.-]*+/)++[\w-]++(?:\.[\w-]+)*?"
    r"\.(?:md|sh|ps1|py|[cm]?jsx?|tsx?|go|rs|java|kt|cs|rb|php|swift|sql|json|ya?ml|toml))"
    r"(?![\w/*-]|\.\w)"
)
_BARE_LINK = re.compile(r"\]\((?:\./)?([\w.-]+\.md)[#)]")
_SCRIPT_FOLDERS = frozenset({"scripts", "script", "bin", "tools", "hack"})
_COMES_AND_GOES = re.compile(r"YYYY|XX|NN|\d{4}-\d\d|^\.?(?:te?mp|dist|build|cache)/")


def _sum_up(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted((finding.subject for finding in findings), 4)
    message = f"Prompts rely on {names}, which are not in this repository."
    if findings[0].cause == "task":
        message = f"Prompts give commands that the project does not define: {names}."
    return joined(findings)._replace(message=message)


@check(
    id="dead-path",
    title="A prompt relies on a file that is not there",
    topic="names",
    severity="note",
    about="A document or a script, outside the harness's own blocks, that a prompt, rule or skill "
    "points to. Also a source file in a real folder, which a prompt says to read or an "
    "always-loaded text names, and a script or a target that no `package.json` or `Makefile` has. "
    "It is only a note, since a step may make the file. Samples, paths with a "
    "placeholder, files that a prompt says to write, and copied skills are left alone.",
    summarise=_sum_up,
)
def dead_path(analysis: Analysis) -> Iterator[Finding]:
    if not analysis.harness.folder:  # a bare config folder is used with other projects
        return
    yield from undefined_tasks(analysis)
    found = [one for block in blocks(analysis).values() for one in _absent(analysis, block)]
    made = {path for path, _, mention in found if mention.statement.verb == "write"}
    reported = {(one.source, posixpath.basename(one.key.id)) for one in missing_in_prose(analysis)}
    for path, block, mention in found:
        statement = mention.statement
        is_pointer = statement.is_order or statement.object.form in ("link", "shell")
        is_pointer |= _is_among_real_files(analysis, path)
        if not _is_document_or_script(path):
            is_read = statement.is_order and statement.verb in ("read", "follow")
            is_standing = isinstance(block, Document)
            is_pointer = (is_read or is_standing) and _is_among_real_files(analysis, path)
            is_pointer &= not path.startswith(".")  # where agents keep their state
        if statement.object.name.startswith("/"):  # as on GitHub, unless it is from the disk's top
            is_pointer &= analysis.harness.paths.has_folder(path.partition("/")[0])
        if path in made or (mention.source, posixpath.basename(path)) in reported:
            continue
        if is_pointer and is_meant_to_exist(statement):
            said = quotation(mention.source, statement.sentence)
            certain = f"This repository has no file `{path}`."
            yield Finding(
                subject=path,
                message=f"`{mention.source.path}` relies on `{path}`, which is not in this "
                "repository.",
                fix="Mend the path, add the file, or take the pointer out.",
                evidence=(said,),
                blocks=(block.key,),
                cause="absent",
                facts=Facts(missing=Key("file", path), quotation=said, certain=certain),
            )


def _absent(analysis: Analysis, block: Block) -> Iterator[tuple[str, Block, Mention]]:
    if block.kind == "file":
        return
    written = {path for text in texts_of(block) for path in _paths_in(text.content)}
    if not is_prompt(block):
        written = set(filter(_is_document_or_script, written))
    absent = {path for path in written if not _may_be_there(analysis, block, path)}
    absent.update(_dead_links(analysis, block))
    skill = skill_of(analysis.harness, block)
    if not absent or (skill and is_copied(analysis, skill)) or not is_heard(analysis, block):
        return
    for mention in mentions_with(analysis, block, quoting(absent)):
        name, form, *_ = mention.statement.object
        linked = [name.removeprefix("./").partition("#")[0]] if form == "link" else []
        for path in dict.fromkeys((*_paths_in(name), *linked)):
            if path in absent:
                yield path, block, mention


def _dead_links(analysis: Analysis, block: Block) -> Iterator[str]:
    """A name with no folder is often a file that the work makes, but not in a standing link."""
    if isinstance(block, Document) and block.loading == "always" and block.text:
        for name in _BARE_LINK.findall(block.text.content):
            is_there = existing(analysis, block, name) is not None or is_left_out(analysis, name)
            if not (is_there or is_made_up(name) or _COMES_AND_GOES.search(name)):
                yield name


@by_content
def _paths_in(text: str) -> list[str]:
    paths = _PATH.findall(" ".join([word for word in text.split() if "/" in word]))
    return [path for path in paths if not (_COMES_AND_GOES.search(path) or is_made_up(path))]


def _is_document_or_script(path: str) -> bool:
    """Any other file is too often only a sample."""
    if path.endswith((".py", "js", ".ts")):
        return not _SCRIPT_FOLDERS.isdisjoint(path.split("/"))
    return path.endswith((".md", ".sh", ".ps1"))


def _may_be_there(analysis: Analysis, block: Block, path: str) -> bool:
    """In a repository of several packages, a path may start at any of them."""
    if existing(analysis, block, path) is not None or is_left_out(analysis, path):
        return True
    namesakes = _by_name(analysis).get(posixpath.basename(path), ())
    is_elsewhere = any(one.endswith(f"/{path}") for one in namesakes)
    return is_elsewhere or block_at(analysis, block, path) is not None


def _is_among_real_files(analysis: Analysis, path: str) -> bool:
    """Then even a mere mention is of this project, and no sample."""
    is_assistants = assistant_file(path) is not None
    return is_assistants or analysis.harness.paths.has_folder(posixpath.dirname(path))


@derived
def _by_name(analysis: Analysis) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in analysis.harness.paths.paths:
        found.setdefault(path.rpartition("/")[2], []).append(path)
    return found
