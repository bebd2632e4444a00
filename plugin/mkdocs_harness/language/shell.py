"""Tells shell lines from the other things that prompts set as code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from mkdocs_harness.markdown import Element
from mkdocs_harness.opencode.shell import commands_in

SHELL_LANGUAGES = frozenset({"bash", "sh", "shell", "zsh", "console", "powershell", "pwsh"})
MAX_LENGTH = 2000  # a longer line is data

_WELL_KNOWN = """
    git gh glab npm npx pnpm yarn bun bunx deno node tsc eslint prettier vitest jest playwright
    python python3 pip pip3 pipx uv uvx poetry pytest ruff mypy tox cargo rustup go gofmt make
    just cmake bazel mvn gradle dotnet bundle rake composer php mix swift flutter docker
    docker-compose podman kubectl helm terraform tofu ansible-playbook aws gcloud az curl wget
    ssh scp rsync bash sh pwsh powershell sudo brew apt apt-get ls cat head tail wc grep rg find
    sed awk jq yq mkdir rm mv cp chmod touch tar diff echo shellcheck pre-commit opencode psql
    sqlite3
"""
_PROGRAMS = frozenset(_WELL_KNOWN.split())
_PROGRAM_NAME = re.compile(r"[a-z][a-z0-9+-]*")
_SCRIPT = re.compile(r"\./[\w./-]*\w(?<!\.md)(?<!json)|[\w./-]+\.(?:sh|ps1)")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_PLACEHOLDER = re.compile(
    r"<[^\W\d][^<>\n]{0,60}(?<! )>|(?<![$@%])\{\{? ?[\w.-]{1,60} ?\}\}?"
    r"|(?<= )\[[\w-][^\]\n]{0,60}\]|\$ARGUMENTS|\$\d|(?<= )(?:\.\.\.|…)"
)
_FILLER = "VALUE"
_VARIABLE = re.compile(r'"?\$\{?\w+\}?"?')
_HEREDOC = re.compile(r"(?<!<)<<-? ?['\"]?(\w+)")
_CLOSED_QUOTES = re.compile(r"""(?: #.*|\\.?|'[^']*+'|"(?:\\.|[^"\\])*+"|[^'"\\])*+""")
# Lines that only shape a script: OpenCode checks the commands inside them.
_OPENING = re.compile(r"(?:(?:if|elif|then|else|while|until|do|!) +)+")
_CLOSING = re.compile(r"; *(?:then|do) *$")
_SYNTAX = frozenset({"for", "case", "esac", "done", "fi", "then", "else", "do", "function", "exit"})
_BUILT_IN = frozenset({"echo", "printf", "true", "false", "test", "read", "set", "command"})
_EVERYWHERE = re.compile(
    r"""git|opencode|bash|sh|sudo|cd|pwd|export|source|eval|exec|env|which|type|local|return|break
    |continue|trap|wait|sleep|kill|ps|date|ls|cat|head|tail|wc|grep|find|xargs|sed|awk|sort|uniq|cut
    |tr|tee|diff|mkdir|mktemp|rmdir|rm|mv|cp|ln|chmod|touch|tar|du|df|stat|basename|dirname|uname
    |file|strings|less|more|printenv|whoami|id|hostname|realpath|readlink|seq|comm|cmp|paste|nl|od
    |time|timeout|nohup|lsof|pgrep|pkill|gzip|gunzip|unzip|sha256sum|shasum|base64|dir|copy|where""",
    re.VERBOSE,
)


def is_shell(code: str, *, told_to_run: bool = False) -> bool:
    """Whether a code span is a shell line. After "run", an unfamiliar program is one too."""
    words = code.split(maxsplit=2)
    if not words or len(code) > MAX_LENGTH or words[0].endswith(":") or "=" in words[1:2]:
        return False
    if words[0] in _PROGRAMS:
        return told_to_run or len(words) > 1
    if _SCRIPT.fullmatch(words[0]):
        return told_to_run or (len(words) > 1 and words[0].startswith("./"))
    return told_to_run and len(words) > 1 and bool(_PROGRAM_NAME.fullmatch(words[0]))


def lines_in_backticks(text: str) -> list[str]:
    return list(filter(is_shell, text.split("`")[1::2]))


def lines_in_fence(code: Element) -> Iterator[tuple[int, str]]:
    """As `lines_of`. In a fence of no language, only a well-known program makes a shell line."""
    if not code.info or code.info in SHELL_LANGUAGES:
        yield from (one for one in lines_of(code.text) if code.info or is_shell(one[1]))


def is_known(program: str) -> bool:
    """It is certain to be a program, and no tool or block of the same name."""
    return program in _PROGRAMS or not needs_installing(program)


def lines_of(script: str) -> Iterator[tuple[int, str]]:
    """Each command of a fenced script, with its line counted from 0."""
    lines = enumerate(script.split("\n"))
    prompted = any(line.startswith("$ ") for line in script.split("\n"))
    for number, text in lines:
        if prompted and not text.startswith("$ "):
            continue  # a transcript: this is output
        line = text.removeprefix("$ ").strip()
        if line.startswith("#"):
            continue
        while _goes_on(line) and len(line) <= MAX_LENGTH and (following := next(lines, None)):
            line = f"{line.removesuffix(chr(92)).rstrip()} {following[1].strip()}"
        if heredoc := _HEREDOC.search(line):
            next((None for _, rest in lines if rest.strip() == heredoc[1]), None)
        line = line if line.endswith("fi") else _without_syntax(line)
        if len(line) <= MAX_LENGTH and _starts_a_command(line):
            yield number, line


@lru_cache(maxsize=1 << 16)
def filled_in(line: str) -> str:
    """The line with a plain word for each placeholder, since `<name>` would be a redirect."""
    return _PLACEHOLDER.sub(_FILLER, line)


def as_pattern(filled: str) -> str:
    """A line that was filled in, with a `*` for each placeholder and each variable."""
    return _VARIABLE.sub("*", filled.replace(_FILLER, "*"))


@lru_cache(maxsize=1 << 16)
def programs_in(line: str) -> tuple[str, ...]:
    firsts = (_first_word(command) for command in commands_in(filled_in(line)))
    return tuple(word for word in firsts if _is_program(word) and word not in _BUILT_IN)


def needs_installing(program: str) -> bool:
    """It is neither a script of the project nor on every developer's machine."""
    return not _SCRIPT.fullmatch(program) and not _EVERYWHERE.fullmatch(program)


def _first_word(command: str) -> str:
    return next((word for word in command.split() if not _ASSIGNMENT.match(word)), "")


def _is_program(word: str) -> bool:
    return word not in _SYNTAX and bool(_PROGRAM_NAME.fullmatch(word) or _SCRIPT.fullmatch(word))


def is_vague(line: str) -> bool:
    """Whether a placeholder stands so early that rules may treat the real line differently."""
    return any(_FILLER in word for word in filled_in(line).split(maxsplit=2)[:2])


def _goes_on(line: str) -> bool:
    open_quote = not _CLOSED_QUOTES.fullmatch(line)
    return line.endswith(("\\", "|", "&&")) or (open_quote and not _HEREDOC.search(line))


def _without_syntax(line: str) -> str:
    opening = _OPENING.match(line)
    return _CLOSING.sub("", line[opening.end() :]) if opening else line


def _starts_a_command(line: str) -> bool:
    first = line.split(maxsplit=1)[0] if line else ""
    if _ASSIGNMENT.match(first):
        return "$(" in line or (first.isupper() and " " in line and '"' not in first)
    return _is_program(first)
