"""From a pattern to texts and calls that match it, and that an agent would really send."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise, product, repeat

from mkdocs_harness.model import Call, Harness, Toolset
from mkdocs_harness.permissions.decide import ANY_MACHINE, OUTSIDE, checks_of
from mkdocs_harness.permissions.globs import common_globs, squeezed
from mkdocs_harness.permissions.project_files import MADE_UP_FILE, files_to_show
from mkdocs_harness.permissions.wildcards import fits, forms
from mkdocs_harness.permissions.wording import MADE_UP

_PATHS = (MADE_UP_FILE, "README.md", ".env", ".env.local", ".env.example")
_COMMANDS = (
    "git push --force",
    "git push origin main",
    "rm -rf build",
    "curl https://example.com",
    "npm install",
    "git commit -m wip",
    "git reset --hard",
    "git status",
    "python example.py",
    "sudo reboot",
    "cat README.md",
    "echo hello > notes.txt",
)
# What may stand for a star, after a word and nothing. In a shell line these close what a pattern
# opens, quote or escape an operator, or keep a path from being seen as outside the project.
_SHELL_FILLINGS = (" example", "pwd)", "'", "echo '", '"', "example \\", "$DIR")
_FILLINGS = ("src/example",)
_STARS_VARIED = 3
_MOST_FILES = 20

# Stands for the rules on MCP tools. Their text is always `*`, so the tool's name is what varies.
MCP = "MCP tools"
# A glob cannot hold a literal star. This does as well, since only a wildcard matches either.
_STAR = "\0"
# Patterns see a backslash as a slash, so this one may be the escape in `find -exec rm {} \;`.
_SLASH_BEFORE_OPERATOR = re.compile(r"/(?=[;|&()])")


def example_input(toolset: Toolset, permission: str, pattern: str) -> str:
    """One text that the pattern matches, such as `git push --force` for `git push *`."""
    return next(examples(toolset, permission, forms(pattern)[-1]))


def real_texts(harness: Harness, permission: str, glob: str) -> list[str]:
    """The project's files that match a glob, as the rules on paths see them."""
    prefix = harness.rule_prefix
    if permission not in ("read", "edit") or not glob.startswith((prefix, "*")):
        return []
    return [
        prefix + path for path in files_to_show(harness, glob.removeprefix(prefix))[:_MOST_FILES]
    ]


def real_input(harness: Harness, permission: str, pattern: str) -> str:
    """As `example_input`, but a file of the project if one matches."""
    real = real_texts(harness, permission, pattern)
    return real[0] if real else example_input(harness.toolset, permission, pattern)


def common_texts(toolset: Toolset, one: str, other: str) -> Iterator[str]:
    """Names that both globs match."""
    return (example_input(toolset, MCP, glob) for glob in common_globs(one, other))


def examples(toolset: Toolset, permission: str, glob: str) -> Iterator[str]:
    """A bounded number of texts that match a glob, the most natural first."""
    yield from (text for text in _typical(toolset, permission) if fits(glob, text))
    *pieces, last = squeezed(glob).replace("?", "a").split("*")
    others = _SHELL_FILLINGS if permission == toolset.shell else _FILLINGS
    word = MADE_UP if permission == MCP else "example"
    choices = [(*_word_and_nothing(word, *around), *others) for around in pairwise([*pieces, last])]
    if permission == toolset.shell:  # `make test example` is a call, and `make testexample` none
        choices = [(a, c, b, *rest) if b else (a, b, c, *rest) for a, b, c, *rest in choices]
    for picks in _simplest_first(2 + len(others), min(len(pieces), _STARS_VARIED)):
        filled = zip(pieces, choices, chain(picks, repeat(0)), strict=False)
        yield "".join(piece + options[pick] for piece, options, pick in filled) + last


def _typical(toolset: Toolset, permission: str) -> tuple[str, ...]:
    return {
        **dict.fromkeys(toolset.guards, (toolset.shell,)),
        OUTSIDE: (),
        toolset.shell: _COMMANDS,
        toolset.delegate: ("general", "explore"),
        "read": _PATHS,
        "edit": _PATHS,
        "glob": ("src/**",),
        "grep": ("TODO",),
        "webfetch": ("https://example.com",),
    }.get(permission, ())


def _word_and_nothing(word: str, before: str, after: str) -> tuple[str, str]:
    """A star that only extends a word reads best as nothing."""
    needs_word = before.endswith(tuple(" /=._")) or not (before or after[:1].isalnum())
    return (word, "") if needs_word else ("", word)


@cache
def _simplest_first(choices: int, stars: int) -> list[tuple[int, ...]]:
    return sorted(product(range(choices), repeat=stars), key=sum)


def possible_texts(toolset: Toolset, permission: str) -> tuple[str, ...]:
    """Globs that hold each text that a permission's rules can be shown."""
    if permission == OUTSIDE:
        return (f"/*/{_STAR}", f"/{_STAR}")
    if permission == MCP:
        return ("*_*",)
    return ("*",) if permission in (*toolset.taking_input, *toolset.guards) else (_STAR,)


def calls_with(harness: Harness, permission: str, text: str) -> list[Call]:
    """The calls that show this text to the permission's rules: none, if it cannot occur."""
    toolset = harness.toolset
    if permission == MCP:
        is_name = text.replace("-", "_").replace("_", "a").isalnum()
        return [Call(text)] if is_name and text not in toolset.known else []
    if permission == toolset.shell:
        lines = dict.fromkeys([text, _SLASH_BEFORE_OPERATOR.sub(r"\\", text)])
        sound = (line for line in lines if toolset.scan(line).well_formed)
        return [Call(permission, line) for line in sound if line in toolset.scan(line).commands]
    text = text.replace(_STAR, "*")
    check = (permission, text)
    candidates = _candidates(harness, permission, text) if text else []
    return [call for call in candidates if check in checks_of(toolset, call, harness.prefix)]


def cannot_occur(harness: Harness, permission: str, general_text: str) -> bool:
    """Whether a glob's own characters rule it out, as in `./src/*`, `cd *` or `a | b`."""
    toolset = harness.toolset
    if permission == toolset.shell and not toolset.scan(general_text).well_formed:
        return False  # another filling may close what the glob opens
    return not calls_with(harness, permission, general_text)


def unchecked_line(toolset: Toolset) -> Call:
    """No rule sees it, so it shows what hiding the shell adds to denying each command."""
    return Call(toolset.shell, toolset.unchecked_write.format(path="notes.txt"))


def _candidates(harness: Harness, permission: str, text: str) -> list[Call]:
    if permission in harness.toolset.taking_paths:
        path = text if harness.toolset.paths_from_root else _from_root(text, harness.prefix)
        return [Call(permission, ANY_MACHINE.abbreviate(path))]
    if permission == OUTSIDE:
        folder = ANY_MACHINE.abbreviate(text).removesuffix("*")
        file, line = f"{folder}notes.txt", f"cd '{folder}'"
        return [Call("read", file), Call("edit", file), Call(harness.toolset.shell, line)]
    return [Call(permission, text)]


def _from_root(path: str, prefix: str) -> str:
    top = ANY_MACHINE.project
    return posixpath.relpath(posixpath.join(top, path), posixpath.join(top, prefix))
