"""The programs that a project, and its harness's texts, scripts and rules, count on."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.lookup import Mention, named, reading_of
from mkdocs_harness.analysis.names.pointers import all_mentions
from mkdocs_harness.analysis.scope import blocks, is_prompt
from mkdocs_harness.analysis.supplies import Supply
from mkdocs_harness.cache import by_content
from mkdocs_harness.grouping import group_by
from mkdocs_harness.language.shell import is_known, needs_installing, programs_in
from mkdocs_harness.model import Block, Command, Plugin, Skill, Source, Tool

# Bun's shell, or a child process. Other objects have an `exec` too.
_STARTED = re.compile(
    r"""(?:(?:await |return |= |\w\.)\$`"""
    r"""|(?:Bun\.|(?<![.\w]))(?:spawn|exec|execFile|execa)(?:Sync)?\(\s*\[?["'`])"""
    r"""([a-z][\w+-]*+)[ "'`]"""
)
_IN_BACKTICKS = re.compile(r"`([a-z][\w+-]*+) [^`]++`")
# Such packages are named after OpenCode, and a noun beside the name tells one from a folder.
_PACKAGE = (
    r"(?<![\w./@-])(opencode-(?!\w+(?:ic|ive|ble|ed|ly|al)\b)[a-z][a-z-]*+|oh-my-opencode[a-z-]*+)"
    r"(?![\w/]|\.\w)"  # no adjective, such as "opencode-specific", and no path
)
_ADD_ON = re.compile(
    rf"(?:[Pp]lugin|MCP|[Ss]erver)[ :`*]+{_PACKAGE}"
    rf"|{_PACKAGE}[`*]* (?:\w+ )?(?:[Pp]lugin|MCP|[Ss]erver|[Ss]ystem|[Tt]ool)"
)
# A file's name or ending, and what builds such a project.
_BUILD_FILES = """
    package.json:node pnpm-lock.yaml:pnpm yarn.lock:yarn bun.lock:bun bun.lockb:bun deno.json:deno
    pyproject.toml:python requirements.txt:python uv.lock:uv poetry.lock:poetry Cargo.toml:cargo
    go.mod:go pom.xml:mvn build.gradle:java build.gradle.kts:java build.sbt:sbt .csproj:dotnet
    .sln:dotnet Gemfile:ruby composer.json:composer mix.exs:mix pubspec.yaml:dart build.zig:zig
    Package.swift:swift .cabal:cabal CMakeLists.txt:cmake meson.build:meson MODULE.bazel:bazel
    Makefile:make justfile:just Justfile:just flake.nix:nix mise.toml:mise project.godot:godot
    .tf:terraform compose.yaml:docker docker-compose.yml:docker docker-compose.yaml:docker
"""
_BUILT_WITH = dict(pair.split(":") for pair in _BUILD_FILES.split())


@derived
def build_tools(analysis: Analysis) -> list[Supply]:
    """By the names of the files at the top, and one folder down. None of them is opened."""
    paths = (one for one in analysis.harness.paths.paths if one.count("/") < 2 and one[0] != ".")
    found: dict[str, Supply] = {}
    for path in sorted(paths, key=lambda one: ("/" in one, one)):
        name = posixpath.basename(path)
        if tool := _BUILT_WITH.get(name) or _BUILT_WITH.get(posixpath.splitext(name)[1]):
            found.setdefault(tool, Supply("program", tool, Source(path, 1)))
    return list(found.values())


@derived
def program_uses(analysis: Analysis) -> list[Supply]:
    """Of those that a machine may lack. A word in a shell fence may be anything, so an unfamiliar
    one counts only if a rule allows it or a second text has it."""
    own = blocks(analysis).values()
    written = [use for block in own for use in _written_in(analysis, block)]
    allowed = list(_allowed(analysis))
    unfamiliar = {one.name for one in allowed if not is_known(one.name)}
    prompts = filter(is_prompt, own) if unfamiliar else ()
    written += (
        use for block in prompts for use in _quoted_in(analysis, block) if use.name in unfamiliar
    )
    by_name = group_by((*written, *allowed), lambda one: one.name)
    sure = {name for name, all in by_name.items() if len({one.needed_by for one in all}) > 1}
    likely = (one for one in written if is_known(one.name) or one.name in sure)
    return [
        one
        for one in (*started_programs(analysis), *likely, *allowed)
        if needs_installing(one.name)
    ]


@derived
def started_programs(analysis: Analysis) -> list[Supply]:
    return [use for block in blocks(analysis).values() for use in _started_by(block)]


@derived
def named_add_ons(analysis: Analysis) -> list[Supply]:
    """Plugins and servers that prompts speak of, and that the config does not have."""
    harness = analysis.harness
    entries = (
        *(f"{one.name} {one.spec}" for one in harness.plugins.values()),
        *(f"{one.name} {one.command_line}" for one in harness.mcp.values()),
        *(one.name for one in harness.blocks()),
        harness.name,
    )
    had = " ".join(entries).lower()
    texts = ((one, one.text) for one in blocks(analysis).values() if is_prompt(one) and one.text)
    return [
        Supply("program", name, text.source_at(line), block)
        for block, text in texts
        for line, name in _add_ons_in(text.content)
        if name.removeprefix("opencode-") not in had.split() and name not in had
    ]


@by_content
def _add_ons_in(content: str) -> list[tuple[int, str]]:
    found = _ADD_ON.finditer(content) if "opencode" in content else ()
    return [(content.count("\n", 0, one.start()) + 1, one[1] or one[2]) for one in found]


def _started_by(block: Block) -> Iterator[Supply]:
    """With no model deciding."""
    if isinstance(block, Command):
        for line in (one for one in block.injections if one.kind == "shell"):
            yield from (
                Supply("program", name, line.source, block) for name in programs_in(line.text)
            )
    elif isinstance(block, Plugin | Tool) and block.code:
        for number, text in enumerate(block.code.content.split("\n"), 1):
            for name in (one for word in _STARTED.findall(text) for one in programs_in(word)):
                yield Supply("program", name, block.code.source_at(number), block)


def _written_in(analysis: Analysis, block: Block) -> Iterator[Supply]:
    """A prompt's samples are how the project is built. A skill's may be of any language."""
    is_read = is_prompt(block) or isinstance(block, Skill)
    passed_over = () if is_prompt(block) else ("example",)
    for mention in all_mentions(analysis, block) if is_read else ():
        statement = mention.statement
        is_wanted = statement.object.form == "shell" and statement.stance not in passed_over
        if is_wanted and not _is_banned(analysis, mention):
            for name in programs_in(statement.object.name):
                if is_known(name) or not named(analysis, name):
                    yield Supply("program", name, mention.source, block)


def _is_banned(analysis: Analysis, mention: Mention) -> bool:
    """What is listed under a ban may itself be only described, or an example."""
    statement, reading = mention.statement, reading_of(analysis, mention.text.content)
    return "forbidden" in (statement.stance, reading.frame_of(statement.passage.element).stance)


def _quoted_in(analysis: Analysis, block: Block) -> Iterator[Supply]:
    """The first word of each code span, which only a rule can show to be a program."""
    if text := block.text:
        banned = {one.source for one in all_mentions(analysis, block) if _is_banned(analysis, one)}
        for number, line in enumerate(text.content.split("\n"), 1):
            for name in _IN_BACKTICKS.findall(line):
                if (source := text.source_at(number)) not in banned:
                    yield Supply("program", name, source, block)


def _allowed(analysis: Analysis) -> Iterator[Supply]:
    """Nothing is known to need these."""
    harness = analysis.harness
    rules = (rule for agent in harness.agents.values() for rule in agent.permissions)
    for rule in dict.fromkeys(rules):
        if rule.source and (rule.permission, rule.action) == (harness.toolset.shell, "allow"):
            for name in programs_in(rule.pattern.replace("*", " ").replace(":", " "))[:1]:
                yield Supply("program", name, rule.source)
