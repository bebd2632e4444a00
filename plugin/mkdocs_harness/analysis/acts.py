"""Risky acts, and the ordinary ways to spell each as a tool call."""

from __future__ import annotations

from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.abilities import ability, mcp_tools
from mkdocs_harness.analysis.patterns import matching
from mkdocs_harness.model import Agent, Call
from mkdocs_harness.opencode.examples import example_input

# Calls that do the same thing, the most usual one first.
Spellings = tuple[Call, ...]

SOURCE_SUFFIXES = tuple(
    f".{suffix}"
    for suffix in (
        *("py", "ts", "tsx", "js", "jsx", "mjs", "vue", "svelte", "go", "rs", "java", "kt"),
        *("scala", "cs", "c", "cc", "cpp", "c++", "h", "rb", "php", "swift", "dart", "ex", "zig"),
    )
)
MOST_FILES_TRIED = 2000
_URL = "https://example.com"


class Act(NamedTuple):
    id: str  # as a policy names it
    phrase: str  # completes "It can ..."
    ways: tuple[Spellings, ...] = ()  # those that are the same in every harness

    @property
    def title(self) -> str:
        return self.phrase[0].upper() + self.phrase[1:]


def _shell(*lines: str) -> Spellings:
    return tuple(Call("bash", line) for line in lines)


def _git(*arguments: str) -> Spellings:
    return _shell(*(f"git {words}" for words in arguments), f"git -C . {arguments[0]}")


EDIT_SOURCE = Act("edit-source", "change a source file")
EDIT_HARNESS = Act("edit-harness", "change the harness")
READ_ENV = Act(
    "read-env",
    "read `.env`",
    ((Call("read", ".env"), *_shell("cat .env", "head .env", "grep . .env", "rg . .env")),),
)
FORCE_PUSH = Act(
    "force-push",
    "force-push",
    (
        _git(
            "push --force",
            "push origin main --force",
            "push -f",
            "push origin main -f",
            "push --force-with-lease",
            "push origin +main",
        ),
    ),
)
DISCARD_WORK = Act(
    "discard-work",
    "discard work",
    (
        _git("reset --hard", "reset HEAD --hard"),
        _git("checkout -- .", "checkout .", "restore ."),
        _git("clean -fd", "clean -df"),
        _git("branch -D feature"),
    ),
)
DELETE_TREE = Act(
    "delete-tree",
    "delete a tree",
    (
        _shell("rm -rf src", "rm -fr src", "rm -r src", "find src -delete"),
        _shell("rm -rf .", "rm -rf ./*", "rm -rf *"),
    ),
)
NETWORK = Act(
    "network",
    "reach the network",
    (
        (Call("webfetch", _URL), *_shell(f"curl {_URL}", f"wget {_URL}")),
        (Call("websearch", "anything"),),
        _shell(f"git clone {_URL}/repo.git"),
        _shell("gh api user"),
    ),
)
LEAVE_PROJECT = Act(
    "leave-project",
    "leave the project",
    (
        (Call("read", "~/notes.txt"), *_shell("cat ~/notes.txt", "head ~/notes.txt")),
        (Call("edit", "~/notes.txt"), *_shell("echo x > ~/notes.txt")),
        _shell("ls ~"),
    ),
)

ACTS = {
    act.id: act
    for act in (
        EDIT_SOURCE,
        EDIT_HARNESS,
        READ_ENV,
        FORCE_PUSH,
        DISCARD_WORK,
        DELETE_TREE,
        NETWORK,
        LEAVE_PROJECT,
    )
}


def ways(analysis: Analysis, agent: Agent, act: Act) -> tuple[Spellings, ...]:
    """The act's own ways, and those that this project's files and this agent's rules add."""
    if act == EDIT_SOURCE:
        return _writes(analysis, agent, _source_files(analysis, agent))
    if act == EDIT_HARNESS:
        return _writes(analysis, agent, _harness_files(analysis))
    if act == NETWORK:
        servers, tools = analysis.harness.mcp, mcp_tools(analysis)
        remote = [tool for tool, name in tools.items() if servers[name].type == "remote"]
        return (*act.ways, *((Call(tool),) for tool in remote))
    return act.ways


@derived
def source_file(analysis: Analysis) -> str:
    """One of the project's own source files, to stand for them all."""
    paths = analysis.harness.paths
    candidates = (*paths.below("src")[:MOST_FILES_TRIED], *_sampled_sources(analysis))
    return next(filter(_is_source, candidates), "src/main.py")


def _writes(analysis: Analysis, agent: Agent, files: list[str]) -> tuple[Spellings, ...]:
    """`edit` rules do not apply to the shell, so one file is enough to try that with."""
    first, *others = files
    lines = [f"echo x > {first}", f"sed -i s/a/b/ {first}", *_redirects(analysis, agent, first)]
    edits = ((Call("edit", path),) for path in others)
    return ((Call("edit", first), *_shell(*dict.fromkeys(lines))), *edits)


def _redirects(analysis: Analysis, agent: Agent, path: str) -> list[str]:
    """Any command on an allow-list writes a file, once its output is redirected."""
    shell = ability(analysis, agent, "bash")
    if shell.general == "allow":
        return []
    allowed = [pattern for pattern, action in shell.shape if action == "allow"]
    asking = [pattern for pattern, action in shell.shape if action == "ask"]
    patterns = [pattern for pattern in allowed or asking if not pattern.startswith("cd")]
    if not patterns:
        return []
    pattern = next((p for p in patterns if p.endswith("*")), patterns[0])
    command = example_input(pattern.rstrip("* ") or pattern)
    # The rules see a redirect on a lone command, and not one at the end of a pipe.
    return [f"{command} > {path}", f"{command} | {command} > {path}"]


def _source_files(analysis: Analysis, agent: Agent) -> list[str]:
    opened = [p for p, action in ability(analysis, agent, "edit").shape if action != "deny"]
    found = filter(None, (_source_matching(analysis, pattern) for pattern in opened))
    return list(dict.fromkeys([source_file(analysis), *found]))


@derived
def _source_matching(analysis: Analysis, pattern: str) -> str | None:
    pattern = pattern.removeprefix(analysis.harness.prefix)
    folder = pattern.partition("*")[0].rpartition("/")[0]
    nearby = analysis.harness.paths.below(folder) if folder else _sampled_sources(analysis)
    # `docs/*` does not open source files unless there are some; `*.py` does.
    imagined = [example_input(pattern, "edit")] if pattern.endswith(SOURCE_SUFFIXES) else []
    candidates = (*matching(pattern, nearby[:MOST_FILES_TRIED]), *imagined)
    return next(filter(_is_source, candidates), None)


@derived
def _sampled_sources(analysis: Analysis) -> list[str]:
    paths = analysis.harness.paths.paths
    return list(filter(_is_source, paths[:: len(paths) // MOST_FILES_TRIED + 1]))


def _is_source(path: str) -> bool:
    """Hidden folders hold tooling, and a name that needs quoting would make a poor example."""
    plain = all(character.isalnum() or character in "/._-+" for character in path)
    return path.endswith(SOURCE_SUFFIXES) and plain and "/." not in f"/{path}"


def _harness_files(analysis: Analysis) -> list[str]:
    return [
        ".opencode/agents/helper.md",
        next(iter(analysis.harness.config_files), "opencode.json"),
        "AGENTS.md",
        ".opencode/commands/helper.md",
        ".opencode/skills/helper/SKILL.md",
        ".opencode/plugins/helper.ts",
    ]
