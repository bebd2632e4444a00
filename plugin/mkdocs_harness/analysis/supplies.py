"""What each person must bring: sign-ins, variables, files, programs and local servers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath
from typing import Any, Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.links import Link, links, links_from
from mkdocs_harness.analysis.models import providers
from mkdocs_harness.analysis.names.written_paths import PLACEHOLDER
from mkdocs_harness.analysis.plugins import loaded_plugins
from mkdocs_harness.language.launch_lines import is_script, needs_of
from mkdocs_harness.language.shell import is_known, needs_installing
from mkdocs_harness.model import Block, Harness, Plugin, Source, Tool
from mkdocs_harness.model.paths import beside, inside, is_url
from mkdocs_harness.text.secrets import MASK, is_secret_name

# A "provider" is to be signed in to. The config has its own models for an "unplaced" one, and no
# address. A "service" runs on each person's machine, and a "network" one on a private network.
# A "path" is written for one person's machine.
SupplyKind = Literal[
    "provider", "unplaced", "service", "network", "env", "file", "path", "program", "repository"
]

# The system or a terminal sets these.
_GIVEN = (
    *("HOME", "PATH", "PWD", "USER", "USERNAME", "USERPROFILE", "SHELL", "TERM", "LANG", "CI"),
    *("TMPDIR", "TEMP", "TMP", "APPDATA", "LOCALAPPDATA", "NODE_ENV", "TMUX", "DISPLAY"),
)
_OWN_MACHINE = re.compile(
    r"https?://(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|host\.docker\.internal)"
    r"(?:[:/]|$)",
    re.IGNORECASE,
)
_PRIVATE_NETWORK = re.compile(
    r"https?://(?:(?:10\.\d+|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d+\.\d+"
    r"|[\w.-]+\.(?:local|lan|internal|home\.arpa))(?:[:/]|$)",
    re.IGNORECASE,
)
_IN_A_HOME = re.compile(r"(?:[A-Za-z]:)?[/\\]+(?:Users|home|root)[/\\]")
_ABSOLUTE = re.compile(r"[A-Za-z]:[/\\]|/(?!(?:usr/)?bin/)")
_GIVEN_PREFIXES = ("XDG_", "TERM_", "TMUX_", "LC_", "npm_")


class Supply(NamedTuple):
    """One thing, as one user needs it."""

    kind: SupplyKind
    name: str
    source: Source | None = None
    needed_by: Block | str = ""  # a block, or the keys of a setting
    is_optional: bool = False


@derived
def supplies(analysis: Analysis) -> list[Supply]:
    """All that the config and the scripts ask for. Nothing for what is turned off."""
    harness = analysis.harness
    found = [
        *_for_providers(analysis),
        *_in_settings(harness),
        *(one for block in loaded_plugins(analysis) for one in _in_script(block)),
        *(one for block in harness.tools.values() for one in _in_script(block)),
        *_for_servers(harness),
        *_for_editing(harness),
        *_for_the_shell(harness),
        *_listed_places(harness),
    ]
    return [
        one._replace(kind="path") if one.kind == "file" and is_in_a_home(one.name) else one
        for one in found
    ]


def is_in_a_home(text: str) -> bool:
    return bool(_IN_A_HOME.match(text))


@derived
def required_files(analysis: Analysis) -> list[Supply]:
    """Those that a text in every conversation orders to be read, and that no clone has."""
    tree, harness = analysis.tree, analysis.harness
    loaded = (one for one in harness.documents.values() if one.loading == "always")
    return [
        Supply("file", path, link.source, document, _is_conditional(link))
        for document in loaded
        for link in links_from(analysis, document)
        if link.kind == "reads" and link.target is None
        if not (PLACEHOLDER.search(path := link.to.id) or path.endswith("/"))
        if path.startswith("~/") or (tree and tree.why_left_out(path) == "ignored")
        if not any(one.kind == "writes" and one.to == link.to for one in links(analysis))
    ]


def _is_conditional(link: Link) -> bool:
    return bool(link.statement and link.statement.condition)


def _in_settings(harness: Harness) -> Iterator[Supply]:
    off = _providers_off(harness)
    for kind, name, source, keys in harness.supplied:
        section, entry = entry_of(keys)
        user: Block | str = ".".join(keys[:2])
        if section == "mcp" and (server := harness.mcp.get(entry)):
            if not server.enabled:
                continue
            user = server
        elif section == "agent":
            if entry in harness.disabled_agents:
                continue
            user = harness.agents.get(entry, user)
        elif section == "command":
            user = harness.commands.get(entry, user)
        elif section == "provider":
            if entry in off:
                continue
            user = f"provider.{entry}"
        if not _is_given(name):
            yield Supply(kind, name, source, user)


def entry_of(keys: tuple[str, ...]) -> tuple[str, str]:
    """The section and the name in it, in either generation's spelling."""
    section, name, inner = [*keys, "", "", ""][:3]
    return section.removesuffix("s"), inner if (section, name) == ("mcp", "servers") else name


def _in_script(block: Plugin | Tool) -> Iterator[Supply]:
    for name, source, is_optional in block.variables:
        if not _is_given(name):
            yield Supply("env", name, source, block, is_optional)


def _listed_places(harness: Harness) -> Iterator[Supply]:
    """Instructions, references, plugins and folders of skills that no clone has."""
    for pattern in (one.pattern for one in harness.instructions if not one.knowable):
        if not pattern.written:
            yield from _at(pattern.value, pattern.source, "instructions")
    absent = {one.path for one in harness.left_out if one.reason in ("ignored", "outside")}
    for source, path, repository, _ in harness.references.values():
        if repository:
            yield Supply("repository", repository, source, "references")
        elif path in absent:
            yield Supply("file", path, source, "references")
    for entry in harness.plugin_entries:
        path = entry.source and beside(entry.source.path, entry.value.removeprefix("file://"))
        if path and path in absent and not entry.written:
            yield Supply("file", path, entry.source, "plugin")
    for keys, listed in harness.config.items():
        for place in listed.value if keys[0] == "skills" and not listed.written else ():
            if is_url(place) or inside("", place) in absent:
                yield from _at(place, listed.source, ".".join(keys))


def _at(place: str, source: Source | None, user: Block | str) -> Iterator[Supply]:
    """A path that was written from the config's own folder is a slip, and nobody's to supply."""
    if _OWN_MACHINE.match(place):
        yield Supply("service", place, source, user)
    elif _PRIVATE_NETWORK.match(place):
        yield Supply("network", place, source, user)
    elif not is_url(place):
        meant = beside(source.path, place) if source else place
        if meant.startswith("../") or not place.startswith("../"):
            yield Supply("file", place, source, user)


def _for_the_shell(harness: Harness) -> Iterator[Supply]:
    if (shell := harness.setting("shell")) and not shell.written:
        for kind, name in _to_start(harness, [shell.value]):
            yield Supply(kind, name, shell.source, "shell")


def _for_servers(harness: Harness) -> Iterator[Supply]:
    for server in (one for one in harness.mcp.values() if one.enabled):
        if server.url and is_url(server.url):
            yield from _at(server.url, server.source, server)
        if (folder := server.fields.get("cwd")) and _ABSOLUTE.match(folder.value):
            yield Supply("path", folder.value, folder.source, server)
        for kind, name in _to_start(harness, server.command):
            is_elsewhere = "cwd" in server.fields and is_script(name)
            if not (is_elsewhere or (kind == "env" and name in server.environment)):
                yield Supply(kind, name, server.source, server)


def _for_editing(harness: Harness) -> Iterator[Supply]:
    """Formatters and language servers. One that OpenCode ignores is not in the config."""
    for keys, command in harness.config.items():
        if keys[0] in ("formatter", "lsp") and keys[2:] == ("command",):
            switch = harness.setting(*keys[:2], "disabled")
            for kind, name in () if switch and switch.value else _to_start(harness, command.value):
                if name != "FILE":  # OpenCode fills that in
                    yield Supply(kind, name, command.source, ".".join(keys[:2]))


def _to_start(harness: Harness, command: Sequence[str]) -> Iterator[tuple[SupplyKind, str]]:
    personal = (("file", word) for word in command[1:] if is_in_a_home(word))
    needs: list[tuple[Any, str]] = [*needs_of(command), *personal]
    for kind, name in dict.fromkeys(needs):
        if not name or name.startswith("{") or MASK in name:
            continue
        if kind == "env":
            if not _is_given(name):
                yield kind, name
        elif kind == "program":
            yield from _to_run(harness, name)
        elif not harness.paths.has_file(name.removeprefix("./")):
            yield kind, name


def _to_run(harness: Harness, program: str) -> Iterator[tuple[SupplyKind, str]]:
    """A path is nothing to install, though it may end in the name of something that is."""
    name = PureWindowsPath(program).name.removesuffix(".exe").removesuffix(".cmd")
    is_bare = not re.search(r"[/\\]", program.removeprefix("/usr").removeprefix("/bin/"))
    if harness.paths.has_file(program.removeprefix("./")):
        return
    if (is_bare or is_known(name)) and needs_installing(name):
        yield "program", name
    if _ABSOLUTE.match(program):
        yield "path", program
    elif not (is_bare or is_known(name)):
        yield "file", program


def _is_given(variable: str) -> bool:
    return variable in _GIVEN or variable.startswith(_GIVEN_PREFIXES)


def _providers_off(harness: Harness) -> list[str]:
    setting = harness.setting("disabled_providers")
    return list(setting.value) if setting else []


def _for_providers(analysis: Analysis) -> Iterator[Supply]:
    """Its address says where one runs, and its id says nothing. One with a key needs no sign-in."""
    harness = analysis.harness
    in_use = providers(analysis)
    defined = (name for section, name in map(entry_of, harness.config) if section == "provider")
    for provider in dict.fromkeys([*in_use, *defined]):
        if provider in _providers_off(harness):
            continue
        user = f"provider.{provider}"
        own = {k: one for k, one in harness.config.items() if entry_of(k) == ("provider", provider)}
        addresses = (one for end in ("baseURL", "api") for k, one in own.items() if k[-1] == end)
        address = next(addresses, None)
        variables = next((one for keys, one in own.items() if keys[2:] == ("env",)), None)
        texts = (keys for keys, one in own.items() if isinstance(one.value, str))
        has_key = any(is_secret_name(keys[-1]) and "models" not in keys for keys in texts)
        if address and _OWN_MACHINE.match(str(address.value)):
            yield Supply("service", address.value, address.source, user, provider not in in_use)
        elif provider not in in_use:
            continue
        elif address and _PRIVATE_NETWORK.match(str(address.value)):
            yield Supply("network", address.value, address.source, user)
        elif variables and variables.value and not has_key:  # any one of them will do
            yield Supply("env", variables.value[0], variables.source, user)
        elif not has_key:
            is_unplaced = not address and any(keys[2:3] == ("models",) for keys in own)
            yield Supply("unplaced" if is_unplaced else "provider", provider)
