"""From a project's files to the harness that OpenCode would make of them."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from mkdocs_harness.cache import start_load
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.model import Generation, Harness, LeftOut, Problem, Secret, Source
from mkdocs_harness.opencode.dialect import Dialect, dialect_of
from mkdocs_harness.opencode.documents import (
    build_documents,
    build_references,
    config_folder_files,
    read_document,
    report_near_misses,
)
from mkdocs_harness.opencode.generations import generation_of
from mkdocs_harness.opencode.instructions import deliveries, instruction_entries
from mkdocs_harness.opencode.layout import CONFIG_FOLDER_NAME, INSTRUCTION_FILES
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.text.words import listed


def load_harness(
    tree: Tree,
    allow_empty: bool = False,
    *,
    nested: bool = True,
    generation: Generation | None = None,
    is_variant: bool = False,
) -> Harness:
    """Raises HarnessError past a limit, and with no harness unless `allow_empty`.

    Without `nested`, the search of the whole project for AGENTS.md in subfolders is spared.
    With no `generation`, the signs in the files decide. A variant, such as a trial, asks for few
    of the cached results, and must not push out those that the real harness still needs.
    """
    start_load(ages=not is_variant)
    generation = generation or generation_of(tree)
    loader = Loader(tree, dialect_of(generation.number))
    harness, config = loader.dialect.load(loader)
    entries = instruction_entries(loader, config)
    loaded = deliveries(loader, entries, nested)
    files = config_folder_files(loader)
    report_near_misses(loader, files, loaded)
    references = build_references(config)
    documents = build_documents(loader, references, files, loaded, harness.skills)
    has_instructions = any(path.lstrip("./") in INSTRUCTION_FILES for path in loaded)
    is_broken = any(problem.effect != "ignored" for problem in loader.problems)
    has_parts = harness.config_files or files or harness.skills or has_instructions
    if not (allow_empty or has_parts or is_broken):
        raise HarnessError(_nothing_found(loader))
    return replace(
        _with_notes(harness, loader, generation),
        references=references,
        documents=documents,
        instructions=entries,
        supplied=tuple(dict.fromkeys(loader.supplied)),
        left_out=_left_out(loader),
        secrets=_one_for_each_line(
            [one for one in loader.secrets if not tree.is_own(one.source.path)]
        ),
        paths=tree.index,
        read_document=partial(read_document, tree, loader.dialect),
    )


def load_blocks(tree: Tree, generation: Generation) -> Harness:
    """Less the documents and all that only pages need, in a fraction of the time."""
    loader = Loader(tree, dialect_of(generation.number))
    harness, _ = loader.dialect.load(loader)
    return _with_notes(harness, loader, generation)


def problems_below(tree: Tree, dialect: Dialect, folder: str) -> list[Problem]:
    """Those of the config in a subfolder, which is read as if it were the only one."""
    loader = Loader(tree, dialect)
    own = (f"{folder}/{CONFIG_FOLDER_NAME}/",)
    loader.layout = loader.layout._replace(levels=(f"{folder}/",), folders=own)
    dialect.load(loader)
    return list(dict.fromkeys(loader.problems))


def _with_notes(harness: Harness, loader: Loader, generation: Generation) -> Harness:
    tree = loader.tree
    return replace(
        harness,
        generation=generation,
        prefix=tree.prefix,
        folder=next(filter(tree.is_folder, loader.layout.folders), loader.layout.folders[0]),
        problems=tuple(sorted(dict.fromkeys(loader.problems), key=lambda one: one.source)),
        unread=tuple(
            one for one in loader.unread if one.agent is None or one.agent in harness.agents
        ),
    )


def _one_for_each_line(secrets: list[Secret]) -> tuple[Secret, ...]:
    by_line: dict[Source, Secret] = {}
    for secret in sorted(secrets, key=lambda one: (one.source, not one.certain)):
        by_line.setdefault(secret.source, secret)
    return tuple(by_line.values())


def _left_out(loader: Loader) -> tuple[LeftOut, ...]:
    """Without what was merely looked for in a folder that cannot be read."""
    closed = tuple(f"{one.path}/" for one in loader.left_out.values() if one.reason == "unreadable")
    return tuple(
        one
        for path, one in sorted(loader.left_out.items())
        if one.source or not path.startswith(closed)
    )


def _nothing_found(loader: Loader) -> str:
    unreadable = [one.path for one in _left_out(loader) if one.reason == "unreadable"]
    ignored = [one.path for one in loader.left_out.values() if one.reason == "ignored"]
    remedy = "Name the folder where OpenCode starts."
    if ignored:
        remedy = f"Git ignores {listed(ignored, limit=3)}: add --include-ignored to read that."
    elif unreadable:
        remedy = (
            f"{listed(unreadable, limit=3)} cannot be read. "
            "For a submodule, run: git submodule update --init"
        )
    elif loader.problems:
        remedy = f"{loader.problems[0].cause} {loader.problems[0].remedy}"
    return (
        f"No OpenCode harness in {loader.tree.top / loader.tree.prefix}: looked for "
        "opencode.json, opencode.jsonc, .opencode/, AGENTS.md, CLAUDE.md, .claude/skills/, "
        f".agents/skills/ and a bare agents/, commands/ or skills/ folder. {remedy}"
    )
