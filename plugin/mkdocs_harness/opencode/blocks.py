"""From merged settings to blocks: agents, commands, MCP servers, and what they share."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypedDict

from mkdocs_harness.cache import by_content, by_identity
from mkdocs_harness.model import (
    Action,
    Agent,
    Command,
    Fact,
    Injection,
    Key,
    Kind,
    McpServer,
    Mode,
    Origin,
    Permission,
    Source,
    Text,
)
from mkdocs_harness.model.paths import from_root, is_personal
from mkdocs_harness.opencode.credentials.lost_frontmatter import without_lost_settings
from mkdocs_harness.opencode.layout import MODE_FOLDERS
from mkdocs_harness.opencode.loader import Loader, once_per_file
from mkdocs_harness.syntax.frontmatter import MarkdownFile
from mkdocs_harness.syntax.nodes import Node, fact, facts, leaves, masked, places, replacing
from mkdocs_harness.text.secrets import mask
from mkdocs_harness.text.words import listed, nearest

_PLACEHOLDER = re.compile(r"\$(?:ARGUMENTS|[0-9]++)")
_NAME_CHARACTER = r"(?:(?!!`)[^\s`,.])"
_INJECTION = re.compile(
    r"!`(?P<shell>[^`]++)`"
    rf"|@(?<![A-Za-z0-9_`]@)(?P<file>\.?{_NAME_CHARACTER}*+(?:\.{_NAME_CHARACTER}++)*+)"
)
_AGENTS: dict[str, tuple[Mode, str]] = {  # the descriptions are ours
    "build": ("primary", "OpenCode's own agent for everyday work."),
    "plan": ("primary", "OpenCode's own agent for planning a change before making it."),
    "general": ("subagent", "OpenCode's own subagent for any task of several steps."),
    "explore": ("subagent", "OpenCode's own subagent for finding things in the code."),
    "compaction": ("primary", "Shortens a long conversation."),
    "title": ("primary", "Gives each session its title."),
    "summary": ("primary", "Sums up a session."),
}
_HIDDEN_AGENTS = ("compaction", "title", "summary")
ENV_FILE_RULES: tuple[tuple[str, str, Action], ...] = (
    ("read", "*.env", "ask"),
    ("read", "*.env.*", "ask"),
    ("read", "*.env.example", "allow"),
)
# Any other `@/name` is an import alias in a code sample.
_ON_ANY_MACHINE = re.compile(r"\.|~/|/(?:etc|home|Users|root|tmp|var|opt|usr|proc|mnt|srv)/")


class BlockFields(TypedDict):
    kind: Kind
    name: str
    source: Source
    sources: tuple[Source, ...]
    description: str
    unmasked_description: str | None
    text: Text | None
    fields: Mapping[str, Fact[Any]]


class BuiltinAgent(NamedTuple):
    mode: Mode
    description: str
    permissions: tuple[Permission, ...]
    hidden: bool = False


def builtin_rules(origin: Origin, *rules: tuple[str, str, Action]) -> tuple[Permission, ...]:
    return tuple(Permission(*rule, origin) for rule in rules)


def builtin_agents(**rules: Sequence[tuple[str, str, Action]]) -> dict[str, BuiltinAgent]:
    """OpenCode's own, in this order and with these rules."""
    return {
        name: BuiltinAgent(*_AGENTS[name], builtin_rules("builtin", *own), name in _HIDDEN_AGENTS)
        for name, own in rules.items()
    }


def definition_files(
    loader: Loader, folder: str, subfolders: tuple[str, ...]
) -> Iterator[tuple[str, str]]:
    """The agent, mode or command files of a config folder, each with its name by its path."""
    for subfolder in (folder + name for name in subfolders):
        for path in loader.walk(subfolder):
            name = posixpath.splitext(path[len(subfolder) + 1 :])[0]
            if path.endswith(".md") and not (subfolders is MODE_FOLDERS and "/" in name):
                yield path, name


def with_body(markdown: MarkdownFile, key: str) -> Node:
    """A file's settings, with its body under this key."""
    settings = markdown.settings
    return settings.plus({key: replacing(settings.get(key), markdown.body)})


def as_primary(entry: Node) -> Node:
    """A mode is an agent that is primary, whatever it says."""
    return entry.plus({"mode": replacing(entry.get("mode"), Node("primary", entry.source))})


@once_per_file
def block_fields(loader: Loader, block: Key, entry: Node, body: Node | None) -> BlockFields:
    sources = places(entry)
    files = [source for source in sources if source.path.endswith(".md")]
    loader.used.update(source.path for source in files)
    description = entry.get("description")
    if body and (shown := without_lost_settings(body.value)) != body.value:
        same = (key for key, node in entry.members.items() if node is body)
        entry = entry.plus(dict.fromkeys(same, body.holding(shown)))  # it is a field too
    return BlockFields(
        kind=block.kind,
        name=block.id,
        source=(files or sources)[-1],
        sources=sources,
        description=masked(description.written or description.value) if description else "",
        unmasked_description=description.value if description else None,
        text=loader.text(body) if body and (body.value or body.written) else None,
        fields=facts(entry),
    )


@by_identity
def fact_of(entry: Node, key: str) -> Fact[Any] | None:
    """For a setting that holds a name or a switch, and so is kept as written too."""
    node = entry.get(key)
    if node is None:
        return None
    found = fact(node)
    return found if found.value == node.value else replace(found, unmasked=node.value)


def named_agent(entry: Node, key: str, agents: Container[str]) -> Fact[Any] | None:
    """An agent's name may look like a credential, as `sk-learn-...` does, and must still match."""
    name = fact_of(entry, key)
    if name and name.unmasked and name.unmasked in agents:
        return replace(name, value=name.unmasked)
    return name


def _adds_words(text: str, body: str) -> bool:
    """Whether a text that includes a Markdown file has more round it than `$ARGUMENTS`."""
    before, _, after = text.partition(body or "---")
    around = before.partition("---")[0] + (after if body else "")
    return bool(re.sub(r"\$\w+", "", around).strip())


def _says_no_more(text: str, body: str, path: str) -> bool:
    """Whether it is a pointer to the body's file, a stub for a longer body, or mostly a copy."""
    lines, kept = ({one.strip() for one in each.split("\n")} - {""} for each in (text, body))
    is_stub = len(lines) == 1 and len(body) > 2 * len(text)
    return bool(body) and (path in text or is_stub or len(lines & kept) >= 0.8 * len(lines))


def report_lost_text(loader: Loader, block: Key, entry: Node, key: str) -> None:
    """Report a prompt or template that a Markdown file's body replaces."""
    body = entry.get(key)
    if body is None or not body.source.path.endswith(".md"):
        return
    path = body.source.path
    for lost in body.overrode:
        if not isinstance(lost.value, str):  # it is replaced before its type is checked
            continue
        is_this_file = any(run.source.path == path for run in lost.runs)
        is_lost = _adds_words(lost.value, body.value) if is_this_file else lost.value != body.value
        only_points = not is_this_file and path in lost.value and "\n" not in lost.value.strip()
        if lost.value and is_lost and not only_points:
            which = "body" if body.value else "empty body"
            what = "The text round the `{file:}` in this" if is_this_file else "This"
            cause = f"{what} `{key}` is never used: the {which} of `{path}` replaces it."
            remedy = f"Move the text into the body of `{path}`, or remove it."
            related = (body.source,)
            is_spare = not is_this_file and _says_no_more(lost.value, body.value, path)
            code = "prompt-superseded" if is_spare else "prompt-overridden"
            loader.report(code, lost, cause, remedy, key, block, related)


def build_agent(
    loader: Loader,
    name: str,
    base: BuiltinAgent,
    entry: Node | None,
    rules: tuple[Permission, ...],
    prompt_key: str,
) -> Agent:
    """`base` is what it is without `entry`. Only one of OpenCode's own has a description there."""
    parts: dict[str, Any] = {"kind": "agent", "name": name, "source": None}
    parts |= {"mode": Fact(base.mode), "hidden": base.hidden}
    if entry is not None:
        block = Key("agent", name)
        report_lost_text(loader, block, entry, prompt_key)
        parts |= block_fields(loader, block, entry, entry.get(prompt_key))
        model = fact_of(entry, "model")
        parts["mode"] = fact_of(entry, "mode") or parts["mode"]
        parts["model"] = model if model and (model.value or model.written) else None
        parts["hidden"] = entry.value_of("hidden", base.hidden)
    parts["description"] = parts.get("description") or base.description
    return Agent(**parts, builtin=bool(base.description), permissions=rules)


def pick_default(
    loader: Loader, config: Node, agents: Mapping[str, Agent], if_unfit: str, blamed: Source
) -> tuple[Fact[str] | None, Fact[str] | None]:
    """The default agent, unless `default_agent` is unfit or none is fit; and the first fit one.

    `if_unfit` says what comes of an unfit one, and `blamed` is where to report that none is fit.
    """
    able = [name for name, one in agents.items() if one.mode.value != "subagent" and not one.hidden]
    first = Fact(able[0]) if able else None
    chosen = named_agent(config, "default_agent", agents)
    if chosen and chosen.value in able:
        return chosen, first
    if chosen and chosen.value:
        _report_default(loader, config.members["default_agent"], agents, able, if_unfit)
        return None, first
    if first is None:
        cause = "Every agent is disabled, hidden or a subagent, so no conversation can start."
        loader.report("default-agent", blamed, cause, "One agent must be primary.")
    return first, first


def _report_default(
    loader: Loader, chosen: Node, agents: Mapping[str, Agent], able: list[str], if_unfit: str
) -> None:
    name = chosen.value
    close = nearest(name, able)
    options = listed([f"`{one}`" for one in able], limit=5, conjunction="or") or "a primary agent"
    remedy = f"Did you mean `{close}`?" if close else f"Name {options} instead."
    if name not in agents:
        reason = "there is no such agent"
    elif agents[name].hidden:
        reason, remedy = "that agent is hidden", f"Remove its `hidden`, or name {options} instead."
    else:
        reason, remedy = (
            "that is a subagent",
            f"Decide whether it is a primary agent, or name {options} instead.",
        )
    cause = f"`default_agent` is `{name}`, and {reason}, so {if_unfit}."
    meant = None if name in agents else close
    loader.report("default-agent", chosen, cause, remedy, name, meant=meant)


def build_commands(
    loader: Loader, builtin: Iterable[Command], entries: Mapping[str, Node], agents: Container[str]
) -> dict[str, Command]:
    """An entry replaces a built-in command whole."""
    commands = {command.name: command for command in builtin}
    for name, entry in entries.items():
        commands[name] = _command(loader, Key("command", name), entry, agents)
    return commands


def builtin_command(name: str, description: str) -> Command:
    return Command(
        kind="command",
        name=name,
        source=None,
        description=description,
        builtin=True,
        placeholders=("$ARGUMENTS",),
    )


INIT = builtin_command("init", "OpenCode's own command that writes or updates AGENTS.md.")
REVIEW = builtin_command("review", "OpenCode's own command that reviews changes.")


def _command(loader: Loader, block: Key, entry: Node, agents: Container[str]) -> Command:
    report_lost_text(loader, block, entry, "template")
    parts = block_fields(loader, block, entry, entry.get("template"))
    text = parts["text"]
    injections = _injections(text) if text else ()
    return Command(
        **parts,
        agent=named_agent(entry, "agent", agents),
        model=fact_of(entry, "model"),
        subtask=next(
            filter(None, (fact_of(entry, key) for key in loader.dialect.subtask_keys)), None
        ),
        placeholders=_placeholders(text.content) if text else (),
        injections=tuple(
            one for one in injections if one.kind == "shell" or _may_attach(loader, one.text)
        ),
    )


@by_content
def _placeholders(template: str) -> tuple[str, ...]:
    return tuple(sorted(set(_PLACEHOLDER.findall(template)), key=lambda name: (len(name), name)))


@by_content
def _injections(text: Text) -> list[Injection]:
    """With each `@name`, be it a file or not."""
    found = []
    line, counted = 1, 0
    for match in _INJECTION.finditer(text.content):
        line += text.content.count("\n", counted, match.start())
        counted = match.start()
        if match["shell"]:
            found.append(Injection("shell", match["shell"], text.source_at(line)))
        elif match["file"]:
            found.append(Injection("file", match["file"], text.source_at(line)))
    return found


def shell_lines(template: str) -> list[str]:
    """What a template has run. A skill is a command too, so this holds for its text."""
    return [match["shell"] for match in _INJECTION.finditer(template) if match["shell"]]


def _may_attach(loader: Loader, name: str) -> bool:
    """Whether `@name` can be a file on someone's machine, and so is no agent, handle or package."""
    if _ON_ANY_MACHINE.match(name) or _PLACEHOLDER.search(name):
        return True
    if is_personal(name):
        return False
    tree = loader.tree
    path = from_root("../" * tree.prefix.count("/") + name, tree.prefix)
    exists = tree.index.has_file(path) or tree.index.has_folder(path)
    return exists or ("." in name and tree.why_left_out(path) is not None)


def build_servers(config: Node) -> dict[str, McpServer]:
    return {name: _server(name, entry) for name, entry in config.members_of("mcp").items()}


def _server(name: str, entry: Node) -> McpServer:
    url = entry.get("url")
    return McpServer(
        kind="mcp",
        name=name,
        source=places(entry)[0],
        sources=places(entry),
        description=mask(entry.comment),
        fields=facts(entry),
        type=entry.value_of("type"),
        enabled=entry.value_of("enabled", True),
        command=tuple(_shown(fact(word)) for word in entry.elements_of("command")),
        url=_shown(fact(url)) if url else None,
        environment=tuple(map(mask, entry.members_of("environment"))),
        headers=tuple(map(mask, entry.members_of("headers"))),
        tool_prefix=re.sub(r"[^A-Za-z0-9_-]", "_", name) + "_",
    )


def _shown(value: Fact[str]) -> str:
    return value.written or value.value


def settings_of(config: Node) -> dict[tuple[str, ...], Fact[Any]]:
    return {tuple(map(mask, keys)): fact(node) for keys, node in leaves(config)}
