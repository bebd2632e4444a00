"""Instructions, rules, references, and the files that are one step from being read."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.model import Document, Kind, ReferenceEntry, Skill, Source
from mkdocs_harness.model.paths import beside, is_personal, stem
from mkdocs_harness.opencode.dialect import Dialect
from mkdocs_harness.opencode.instructions import Delivery, only_agents_md
from mkdocs_harness.opencode.layout import (
    BARE_FOLDERS,
    CONFIG_FOLDER,
    DEFINITION_FOLDERS,
    DOCUMENT_FOLDERS,
    INSTRUCTION_FILES,
    MODE_FOLDERS,
    READ_FOLDERS,
    SCRIPT_FOLDERS,
    SKILL_FILE,
    SKILL_FOLDERS,
    TOOL_FOLDERS,
)
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.markdown_file import scrubbed_settings
from mkdocs_harness.syntax.frontmatter import all_body, parse_markdown
from mkdocs_harness.syntax.nodes import Node, facts
from mkdocs_harness.text.secrets import mask

_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")

_CONFIG_NAMES = (
    *(".opencode.json", ".opencode.jsonc", "OpenCode.json", "Opencode.json"),
    *("opencode.json5", "opencode.yaml", "opencode.yml", "opencode.config.json"),
)
_INSTRUCTION_NAMES = ("AGENT.md", "agents.md", "Agents.md", "AGENTS.MD", "agent.md", "OPENCODE.md")
# What sets a plugin or a tool apart from a helper, a test or a file of types.
_DEFINES = re.compile(
    r"""^export\b.*(?:\bPlugin\b(?!.*\bfrom\b)|\btool\()|^\s*["']tool\.execute\.\w+["']\s*[:(]""",
    re.MULTILINE,
)


def config_folder_files(loader: Loader) -> dict[str, str]:
    """Each file of the config folders: its path, and its path within its config folder."""
    if loader.layout.is_bare:
        return {path: path for name in BARE_FOLDERS for path in loader.walk(name)}
    return {
        path: path.removeprefix(folder)
        for folder in loader.layout.folders
        for path in loader.walk(folder.rstrip("/"))
    }


def build_documents(
    loader: Loader,
    references: Mapping[str, ReferenceEntry],
    files: Mapping[str, str],
    deliveries: Mapping[str, Delivery],
    skills: Mapping[str, Skill],
) -> dict[str, Document]:
    owners = {path: skill.name for skill in skills.values() for path in skill.files}
    kinds: dict[str, Kind] = dict.fromkeys(loader.passed_over, "file")
    kinds |= dict.fromkeys(owners, "file")
    kinds |= {
        path: DOCUMENT_FOLDERS.get(within.split("/")[0], "file") for path, within in files.items()
    }
    kinds |= {path: "reference" for path in _referenced(loader, references) if path not in owners}
    copied = {posixpath.dirname(copy) for skill in skills.values() for copy in skill.copies}
    kinds = {
        path: kind
        for path, kind in kinds.items()
        if _is_document(loader, path, kind) and (path in owners or not _is_below(path, copied))
    }
    for path in deliveries:
        name = posixpath.basename(path)
        is_filed_as_rule = kinds.get(path) == "rule" and name != "AGENTS.md"
        kinds[path] = (
            "instructions" if name in INSTRUCTION_FILES and not is_filed_as_rule else "rule"
        )
    documents = {}
    for path in sorted(kinds):
        if (text := loader.read(path)) is not None:
            delivery = deliveries.get(path) or Delivery(why_not=loader.passed_over.get(path, ""))
            documents[path] = _document(loader, path, text, kinds[path], delivery, owners.get(path))
    return documents


def read_document(tree: Tree, dialect: Dialect, path: str) -> Document | None:
    """A file that is no part of the harness, so that nothing wrong with it is a problem of that."""
    loader = Loader(tree, dialect)
    try:
        text = loader.read(path)
    except HarnessError:  # it is past a limit
        return None
    return None if text is None else _document(loader, path, text, "file", Delivery(), None)


def _is_document(loader: Loader, path: str, kind: Kind) -> bool:
    if kind == "file":
        return path.lower().endswith(_MARKDOWN) and path not in loader.used
    return path.lower().endswith((*_MARKDOWN, ".txt"))


def _is_below(path: str, folders: set[str]) -> bool:
    while folders and (path := posixpath.dirname(path)):
        if path in folders:
            return True
    return False


def build_references(config: Node) -> dict[str, ReferenceEntry]:
    """Less those whose place each person supplies."""
    found = {}
    for name, entry in {
        **config.members_of("reference"),
        **config.members_of("references"),
    }.items():
        place = entry.get("path") or entry.get("repository") or entry
        if not isinstance(place.value, str) or place.written:
            continue
        description = entry.value_of("description")
        description = description and mask(description)
        if entry.get("path") or (place is entry and place.value.startswith((".", "/", "~"))):
            path = beside(place.source.path, place.value)
            found[name] = ReferenceEntry(place.source, path, None, description)
        else:
            found[name] = ReferenceEntry(place.source, None, mask(place.value), description)
    return found


def _referenced(loader: Loader, references: Mapping[str, ReferenceEntry]) -> Iterator[str]:
    """The files in the folders that `references` names."""
    for source, folder, repository, _ in references.values():
        if folder is None:
            loader.leave_remote(repository or "", source)
            continue
        loader.leave_out(folder, source)
        if folder.strip("./") and not is_personal(loader.tree.real(folder) or folder):
            yield from loader.walk(folder)


def _document(
    loader: Loader, path: str, text: str, kind: Kind, delivery: Delivery, skill: str | None
) -> Document:
    # OpenCode reads no frontmatter here. It is set apart only where it is plainly that.
    markdown = parse_markdown(path, text)
    if markdown.outcome not in ("parsed", "retried") or not markdown.settings.members:
        markdown = all_body(path, text)
    description = markdown.settings.value_of("description")
    return Document(
        kind=kind,
        name=path if kind == "instructions" else stem(path),
        source=Source(path),
        sources=(Source(path),),
        description=mask(description) if isinstance(description, str) else "",
        text=loader.text(markdown.body),
        fields=facts(scrubbed_settings(loader, markdown, text)),
        loading=delivery.when,
        loaded_by=delivery.entry,
        why_not=delivery.why_not,
        target=delivery.target,
        skill=skill,
    )


class _Miss(NamedTuple):
    reason: str  # completes "OpenCode does not load PATH: ..."
    remedy: str = ""
    name: str = ""  # under which it would load, in the same folder


def report_near_misses(
    loader: Loader, files: Mapping[str, str], deliveries: Mapping[str, Delivery]
) -> None:
    """`files` is what the config folders hold."""
    taken = loader.used | {path for path, one in deliveries.items() if one.when == "always"}
    skill_folders = {posixpath.dirname(path) for path in files if path.endswith(f"/{SKILL_FILE}")}
    misses = dict(_at_the_root(loader))
    for path, within in files.items():
        is_settled = path in taken or path in loader.passed_over
        if not is_settled and (miss := _in_config_folder(loader, path, within, skill_folders)):
            misses[path] = miss
        elif not is_settled and _is_nested_script(loader, path, files):
            remedy = f"To load it, export it from a script directly in `{within.split('/')[0]}/`"
            misses[path] = _Miss("it is in a subfolder, and nothing imports or lists it", remedy)
    # A file that loads through a link is the same file.
    loaded = set(map(loader.tree.real, taken)) if misses else set()
    for path, miss in misses.items():
        if path not in taken and loader.tree.real(path) not in loaded:
            cause = f"OpenCode does not load `{path}`: {miss.reason}."
            meant = miss.name and posixpath.join(posixpath.dirname(path), miss.name)
            remedy = f"{miss.remedy}." if miss.remedy else f"It would load as `{meant}`."
            loader.report("near-miss-file", Source(path), cause, remedy, path, meant=meant)


def _at_the_root(loader: Loader) -> Iterator[tuple[str, _Miss]]:
    tree = loader.tree
    inner = () if loader.layout.is_bare else (*_CONFIG_NAMES, "config.json")
    for path in (*_CONFIG_NAMES, *(CONFIG_FOLDER + name for name in inner)):
        if tree.is_file(path) and (not path.endswith("/config.json") or _is_config(loader, path)):
            right = posixpath.join(posixpath.dirname(path), "opencode.json")
            remedy = f"Move its settings, as JSON, to `{right}`"
            yield path, _Miss("a config is called `opencode.json` or `opencode.jsonc`", remedy)
    if not tree.is_file("AGENTS.md"):
        for path in filter(tree.is_file, _INSTRUCTION_NAMES):
            yield path, _Miss("the name must be exactly `AGENTS.md`", name="AGENTS.md")
        unread = (
            name for name in INSTRUCTION_FILES if name not in loader.dialect.instruction_files
        )
        for path in filter(tree.is_file, unread):
            remedy = "Any other file loads only if `instructions` lists it"
            yield path, _Miss(only_agents_md(path), remedy)


def _is_config(loader: Loader, path: str) -> bool:
    """Many plugins have a `config.json` of their own."""
    text = loader.tree.read(path) or ""
    return any(mark in text for mark in ("opencode.ai/config.json", '"permission"', '"mcp"'))


def _in_config_folder(
    loader: Loader, path: str, within: str, skill_folders: Container[str]
) -> _Miss | None:
    top, _, rest = within.partition("/")
    base, extension = posixpath.splitext(posixpath.basename(path))
    if not rest:
        if within.upper() not in ("AGENTS.MD", "AGENT.MD", "CLAUDE.MD", "INSTRUCTIONS.MD"):
            return None
        remedy = "Its text belongs at the root, unless `instructions` lists this file"
        return _Miss("only the `AGENTS.md` at the root is in every conversation", remedy)
    if top not in READ_FOLDERS and top.lower() in READ_FOLDERS:
        return _Miss("the folder's name must be in lower case", f"That is `{top.lower()}`")
    if top in DEFINITION_FOLDERS:
        if extension != ".md" and extension.lower() in (".md", ".markdown", ".mdx", ".mdc"):
            return _Miss("the name must end in `.md`, in lower case", name=f"{base}.md")
        if top in MODE_FOLDERS and "/" in rest and extension == ".md":
            return _Miss("modes in subfolders do not count", f"Move it up into `{top}/`")
    if top in SCRIPT_FOLDERS and "/" not in rest and extension in (".mjs", ".cjs", ".mts"):
        right = base + (".ts" if extension == ".mts" else ".js")
        return _Miss(
            "only `.ts` and `.js` files count", f"Decide whether it should load, as `{right}`"
        )
    if (
        top in TOOL_FOLDERS
        and "/" not in rest
        and extension == ".md"
        and not _is_notes(loader, path)
    ):
        remedy = f"Write the tool as `{base}.ts`, or make the text a skill or a command"
        return _Miss("a tool is a `.ts` or `.js` file, and Markdown defines none", remedy)
    if base + extension == SKILL_FILE:
        if top in SKILL_FOLDERS:
            return _Miss("dot folders are passed over", "Rename the folder")
        if top not in READ_FOLDERS:
            key = loader.dialect.key("skills.paths")
            remedy = f"Move its folder into `skills/`, or add the folder to `{key}`"
            return _Miss("it is not in a skills folder", remedy)
    if top in SKILL_FOLDERS and extension.lower() == ".md":
        return _misnamed_skill(loader, path, rest, skill_folders)
    return None


def _is_nested_script(loader: Loader, path: str, files: Mapping[str, str]) -> bool:
    """A plugin or a tool, in a folder that no other script and no config leads into."""
    top, *below = files[path].split("/")
    if top not in SCRIPT_FOLDERS or not below[1:] or not _is_source(files[path], ".ts", ".js"):
        return False
    folder = f"{path.removesuffix(files[path])}{top}/{below[0]}/"
    if any(one.startswith(folder) for one in loader.used):
        return False
    others = (
        one
        for one in (*loader.used, *files, "tui.json", "tui.jsonc")
        if _is_source(one, ".ts", ".js", ".mjs", ".json", ".jsonc") and not one.startswith(folder)
    )
    way_in = re.compile(rf"""/{re.escape(below[0])}[/"'`]""")
    try:
        is_one = _DEFINES.search(loader.tree.read(path) or "")
        return bool(is_one) and not any(way_in.search(loader.tree.read(x) or "") for x in others)
    except HarnessError:  # a bundle past the limit on size
        return False


def _is_source(path: str, *endings: str) -> bool:
    is_aside = re.search(r"(?<![^./_])(?:tests?|spec|examples?|templates?|d)[./_]", path)
    return path.endswith(endings) and not is_aside


def _is_notes(loader: Loader, path: str) -> bool:
    """A README, or what is said of the script beside it."""
    name = stem(path)
    scripts = (path.removesuffix(".md") + ending for ending in (".ts", ".js", ".py", ".sh"))
    return name.isupper() or name in ("readme", "index") or any(map(loader.tree.is_file, scripts))


def _misnamed_skill(
    loader: Loader, path: str, within: str, skill_folders: Container[str]
) -> _Miss | None:
    folder, name = posixpath.split(path)
    if folder in skill_folders:
        return None
    reason = f"a skill's file must be called exactly `{SKILL_FILE}`"
    if "/" in within:
        is_meant = name.lower() in ("skill.md", "skills.md")
        return _Miss(reason, name=SKILL_FILE) if is_meant else None
    settings = parse_markdown(path, loader.read(path) or "").settings
    is_note = name[:-3].isupper() or name.lower() in ("readme.md", "index.md")
    if is_note and not settings.get("name"):
        return None
    needs = "" if settings.get("name") else ", with a `name` and a `description` in its frontmatter"
    return _Miss(reason, f"Move it to `{folder}/{name[:-3]}/{SKILL_FILE}`{needs}")
