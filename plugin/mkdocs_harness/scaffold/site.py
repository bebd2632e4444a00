"""Puts the handbook into a team's MkDocs site, or makes a site for it."""

from __future__ import annotations

import os
import shlex
from pathlib import Path
from typing import NamedTuple

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.model import EditError
from mkdocs_harness.opencode.generations import generation_of
from mkdocs_harness.opencode.load import load_harness
from mkdocs_harness.project import read_settings
from mkdocs_harness.scaffold.mkdocs_file import (
    MkDocsFile,
    builder_of,
    find_mkdocs_file,
    named_items,
    sign_of_zensical,
    string,
)
from mkdocs_harness.scaffold.plan import Plan, relative, shown
from mkdocs_harness.settings import SETTINGS_FILE
from mkdocs_harness.site.layout import MATERIAL, site_name
from mkdocs_harness.syntax.editor import Editor
from mkdocs_harness.syntax.writing import yaml_text
from mkdocs_harness.text import escape
from mkdocs_harness.text.words import first_free

_PLUGIN = "harness"


class Site(NamedTuple):
    config: Path
    harness: Path
    existing: MkDocsFile | None

    @property
    def builder(self) -> str:
        return builder_of(self.config)


def plan_site(plan: Plan) -> Site:
    root = plan.root
    existing = find_mkdocs_file(root)
    config = existing.path if existing else root / "mkdocs.yml"
    documented = _documented_harnesses(existing) if existing else []
    if documented:
        plan.summary.append(f"{shown(config)} already has the harness plugin, and is unchanged.")
        root = root if root in documented else documented[0]
    else:
        load_harness(WorkingTree(root))  # with no harness, the plugin would break the site
        if existing:
            _add_plugin(plan, existing, root)
        else:
            _new_site(plan, config)
    option = "" if config.parent == Path.cwd() else f" -f {shlex.quote(shown(config))}"
    plan.next_steps.append(f"See the site: {builder_of(config)} serve{option}")
    if sign := sign_of_zensical(root):
        plan.summary.append(
            f"{shown(sign)} shows that you use Zensical, which skips the plugin without a word. "
            "For a site that Zensical builds, run: mkdocs-harness export -o docs/harness"
        )
    return Site(config, root, existing)


def plan_pin(plan: Plan, harness: Path, generation: int) -> None:
    """In the settings, so that it holds for the site and for every command."""
    tree, path = WorkingTree(harness), harness / SETTINGS_FILE
    pinned = generation_of(tree, version=read_settings(tree).opencode_version)
    if pinned.is_pinned and pinned.number == generation:
        return
    if (text := tree.read(SETTINGS_FILE)) is None:
        plan.create(path, yaml_text({"opencode_version": generation}))
    else:
        editor = Editor(relative(path, plan.root), text)
        editor.set(("opencode_version",), generation)
        plan.fix = plan.fix.plus(editor.fix())
    plan.summary.append(f"Pinned OpenCode {generation} in {shown(path)}.")


def _documented_harnesses(file: MkDocsFile) -> list[Path]:
    return [
        (file.path.parent / (string(options.get("root")) or ".")).resolve()
        for name, options in named_items(file.settings.get("plugins"))
        if name.removeprefix("/") == _PLUGIN
    ]


def _add_plugin(plan: Plan, file: MkDocsFile, root: Path) -> None:
    options = _options(file, root)
    editor = Editor(relative(file.path, root), file.text)
    try:
        remark = _edit_plugins(editor, file, options)
        plan.fix = plan.fix.plus(editor.fix())
    except EditError:
        with_options = f", with {yaml_text(options).strip()}" if options else ""
        raise HarnessError(
            f"Cannot safely edit `plugins` in {shown(file.path)}, so nothing was written. Add "
            f"`{_PLUGIN}` there by hand{with_options}, and run init again.".replace("\n", " and ")
        ) from None
    plan.summary.append(f"Added the harness plugin to {shown(file.path)}.{remark}")
    plan.next_steps.append("Install mkdocs-harness wherever that site is built.")


def _edit_plugins(editor: Editor, file: MkDocsFile, options: dict[str, str]) -> str:
    """Returns a remark on the edit, if it needs one."""
    plugins, inherit = file.settings.get("plugins"), file.settings.get("INHERIT")
    unknowable = plugins or inherit
    if unknowable and unknowable.tag:
        raise EditError("Only MkDocs can work out which plugins the site has.")
    items = [{_PLUGIN: options} if options else _PLUGIN]
    holder = file
    while holder.parent and not holder.own.get("plugins"):
        holder = holder.parent
    if plugins is None or plugins.value is None:
        editor.insert(("plugins",), ["search", *items])  # a list replaces the default, search
    elif plugins.is_map:
        editor.insert(("plugins",), {_PLUGIN: options})
    elif holder is file:
        editor.insert(("plugins",), items)
    else:
        editor.copy_from(Editor(holder.path.name, holder.text), "plugins")
        editor.insert(("plugins",), items)
        return " It repeats the inherited plugins, since MkDocs does not merge lists."
    return ""


def _options(file: MkDocsFile, root: Path) -> dict[str, str]:
    """Only those that differ from the plugin's defaults."""
    docs = file.path.parent / (string(file.settings.get("docs_dir")) or "docs")
    path = first_free("harness", lambda name: _has(docs, f"{name}.md") or _has(docs, name))
    options = {"root": relative(root, file.path.parent), "path": path}
    return {key: value for key, value in options.items() if value not in (".", "harness")}


def _new_site(plan: Plan, config: Path) -> None:
    root = config.parent
    # New folders: `mkdocs build` publishes all that is in the one, and empties the other.
    docs = first_free("handbook", lambda name: _has(root, name))
    out = first_free("site", lambda name: _has(root, name))
    parts = [
        yaml_text({"site_name": escape.html(site_name(root))}),
        "# For pages of your own. Everything in this folder is published.\n"
        + yaml_text({"docs_dir": docs}),
        "# `mkdocs build` empties this folder.\n" + yaml_text({"site_dir": out}),
        yaml_text({"theme": MATERIAL}),
        "# With an empty `path`, the handbook's home page is the site's.\n"
        + yaml_text({"plugins": ["search", {_PLUGIN: {"path": ""}}]}),
    ]
    plan.create(config, "\n".join(parts))
    plan.create(root / docs / ".gitkeep", "")
    plan.summary.append(f"Wrote {shown(config)}, and {shown(root / docs)}/ for pages of your own.")
    plan.next_steps.append(f"Have git ignore {shown(root / out)}/, where `mkdocs build` writes.")


def _has(folder: Path, name: str) -> bool:
    return os.path.lexists(folder / name)
