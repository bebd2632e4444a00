"""What else a runner must install to build a team's own site."""

from __future__ import annotations

from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple

from mkdocs_harness.scaffold.mkdocs_file import MkDocsFile, named_items, string
from mkdocs_harness.scaffold.yaml_edit import entries

_BROUGHT_BY_US = {"markdown", "mkdocs", "mkdocs-harness", "mkdocs-material"}


class Needs(NamedTuple):
    requirements: Path | None = None
    packages: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()  # themes, plugins and extensions whose package is not known


def site_needs(file: MkDocsFile, root: Path) -> Needs:
    """Its requirements file or, with none, the packages that provide here what it names."""
    if requirements := _requirements_file(file.path.parent, root):
        return Needs(requirements)
    packages, unknown = set(), []
    installed = entry_points()
    for group, name in _names(file):
        found = [*installed.select(group=group, name=name)]
        found += installed.select(group=group, name=f"material/{name}")
        package = found[0].dist if found else None
        if package and package.name.lower() in _BROUGHT_BY_US:
            continue
        # One that came from a URL may share its name with a stranger's package.
        if package and not package.read_text("direct_url.json"):
            packages.add(f"{package.name}=={package.version}")
        elif not name.startswith(("pymdownx.", "markdown.")):
            unknown.append(name)
    return Needs(None, tuple(sorted(packages)), tuple(unknown))


def _requirements_file(site: Path, root: Path) -> Path | None:
    patterns = ("docs/*requirements*.txt", "*requirements*.txt", "requirements/*.txt")
    for folder in (site, root):
        paths = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
        for path in filter(Path.is_file, paths):
            if b"mkdocs" in path.read_bytes().lower():
                return path
    return None


def _names(file: MkDocsFile) -> list[tuple[str, str]]:
    """Each with its group of entry points."""
    theme = file.settings.get("theme")
    theme_name = string(theme) or string(entries(theme).get("name"))
    groups = {"plugins": "mkdocs.plugins", "markdown_extensions": "markdown.extensions"}
    return [("mkdocs.themes", theme_name or "mkdocs")] + [
        (group, name.removeprefix("/"))
        for key, group in groups.items()
        for name, _ in named_items(file.settings.get(key))
    ]
