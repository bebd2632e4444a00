"""Tells names, paths, calls and shell lines from other words, by their form alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from mkdocs_harness.language.records import NamedKind, Reference
from mkdocs_harness.language.shell import is_shell, lines_in_backticks

_CALL = re.compile(
    r"""(?:\b(?P<tool>[Ss]kill|[Tt]ask|[Ss]ubagent)\(\s*\{?\s*(?:"?(?:name|id|agent)"?\s*[:=]\s*)?
           (?=["']|(?<=kill\()[\w-]{3,}+\)|(?<=ask\()[\w-]{3,}+,)
        |(?:\b[Tt]ask\(\s*\{?\s*["']?)?subagent_type["']?\ ?[:=]\ ?)
        (?P<quote>["'])?@?(?P<called>\w(?:[/:]?[\w-])*+)(?(quote)["']|(?![{<$\[(./]\w|\ name))""",
    re.VERBOSE,
)
_ARGUMENT = re.compile(
    r"""\((?<=\w\()(?:[^()]{0,300}?[\s,{])??["']?(?:sub_?)?(?P<key>agent|skill)(?:_?[Nn]ame|_?[Ii]d)?["']?
        \ ?[:=]\ ?["']@?(?P<called>\w(?:[/:]?[\w-])*+)["']""",
    re.VERBOSE,
)
_SKILL_TOOL = re.compile(
    r"""\b[Ss]kill tool[:,]? (?:with )?"?(?:skill|name) ?[:=] ?["'](?P<called>\w[\w/:-]*+)["']"""
)
# Far quicker to search for, as it opens with a mark. Its group is where a call may start.
_MAY_CALL = re.compile(r"[(_](?:(?<=([Ss]kill)\()|(?<=([Tt]ask)\()|(?<=([Ss]ubagent).))")
_MAY_NAME = re.compile(r"""(?:agent|skill)\w{0,5}["']? ?[:=] ?["']""")  # likewise
PLACEHOLDER = re.compile(r"\$?\{+[^{}]*\}+|<[^<>]*>|\[[^\[\]]*\]|\$\w+|\*+|…|\.\.\.|YYYY|NNN|XXX")

_NAME = re.compile(r"\w[\w-]{0,99}+(?:[/:][\w-]++){0,5}+")
_ENDINGS = """
    md mdx mdc markdown txt rst adoc json jsonc jsonl yaml yml toml ini cfg conf env xml csv tsv log
    lock html css scss sql sh ps1 py js mjs cjs ts tsx jsx vue svelte go rs java kt cs rb php swift
    c h cpp hpp tf nix tex bib ipynb pdf png svg gradle properties proto prisma gd tmpl
"""
_FILE_ENDINGS = frozenset(_ENDINGS.split())
# It opens with the mark, so that a search skips straight to one.
_SIGN = re.compile(
    rf"[.@/(_](?:(?<=\.)(?:(?:{'|'.join(_ENDINGS.split())}|gitignore)\b|[\w-]*/)"  # a.md, .a/b
    r"|(?<=@)\w|(?<=[^\w/]/)\w|(?<=^/)\w|(?<=\w/)(?![\w/])"  # @a, /a, a/
    r"|(?<=[lkt]\()|(?<=t_)type)"  # skill(, subagent_type
)
_BARE_FILES = frozenset({"Makefile", "Dockerfile", ".env", ".gitignore"})
_NO_FILE = re.compile(r"(?:.*/)?[Nn]ode\.js|[A-Z][a-z]+\.js|process\.env|console\.log|\.d\.ts")
_NOT_IN_A_PATH = re.compile(r"""[\s()=,;|"'\\:]""")
_KEYED = re.compile(r"(\S+\.(?:jsonc?|ya?ml|toml)) (?:→|->|>) [\w.]+")  # a file, and a key in it
_LONGEST_PATH = 300
_MADE_UP = re.compile(r"my|your|some|foo|ba[rz]|name|nombre|nome|mentions?|example|sample|x+|y")


@lru_cache(maxsize=1 << 14)
def is_made_up(name: str) -> bool:
    """Whether a name or a path stands for any: `my-skill`, `path/to/x.md`, `<name>`."""
    words = re.split(r"[/_.-]", name.lower())
    return (
        bool(PLACEHOLDER.search(name)) or "path/to/" in name or any(map(_MADE_UP.fullmatch, words))
    )


def is_distinctive(name: str) -> bool:
    """Whether a name is more than one plain word."""
    return not (
        name.isascii()
        and name.isalpha()
        and name in (name.capitalize(), name.lower(), name.upper())
    )


def may_hold_reference(text: str) -> bool:
    """Whether a path, a call, a shell line, `@name` or `/name` may stand in it. Far quicker."""
    if _SIGN.search(text) or "file`" in text or ("(" in text and _ARGUMENT.search(text)):
        return True
    if "kill tool" in text and _SKILL_TOOL.search(text):
        return True
    return "`" in text and bool(lines_in_backticks(text))


def calls_in(text: str, offset: int = 0) -> Iterator[tuple[Reference, int, int]]:
    """What each call names, and where the whole call starts and ends."""
    calls: list[re.Match[str]] = []
    for sign in _MAY_CALL.finditer(text):
        call = _CALL.match(text, sign.start(sign.lastindex or 0))
        if not call or (calls and call.start() < calls[-1].end()):
            continue
        calls.append(call)
        kind: NamedKind = "skill" if (call["tool"] or "").lower() == "skill" else "agent"
        start, end = (offset + at for at in call.span("called"))
        yield (
            Reference(call["called"], "call", start, end, kind),
            offset + call.start(),
            offset + call.end(),
        )
    for call in _SKILL_TOOL.finditer(text) if "kill tool" in text else ():
        calls.append(call)
        start, end = (offset + at for at in call.span("called"))
        yield Reference(call["called"], "call", start, end, "skill"), offset + call.start(), end + 1
    for other in _ARGUMENT.finditer(text) if "(" in text and _MAY_NAME.search(text) else ():
        if not any(call.start() < other.end() and other.start() <= call.end() for call in calls):
            kind = "skill" if other["key"] == "skill" else "agent"
            start, end = (offset + at for at in other.span("called"))
            yield Reference(other["called"], "argument", start, end, kind), start - 1, end + 1


def reference_in(text: str, start: int, *, quoted: bool) -> Reference | None:
    """What one word is, or all that stands between backticks."""
    found = _classified(text, quoted)
    return found and found._replace(start=start + found.start, end=start + found.end)


@lru_cache(maxsize=1 << 16)
def _classified(text: str, quoted: bool) -> Reference | None:
    if call := next(calls_in(text), None):
        return call[0]._replace(quoted=True)
    keyed = _KEYED.fullmatch(text)
    path, mark, anchor = (keyed[1] if keyed else text).removeprefix("@").partition("#")
    if is_path(path, quoted=quoted):
        return Reference(path, "path", 0, len(text), None, mark + anchor, quoted)
    first = text.partition(" ")[0]
    if first[:1] in ("@", "/") and _NAME.fullmatch(first, 1):
        if first[0] == "@":
            return Reference(first[1:], "at", 0, len(first), "agent", "", quoted)
        return Reference(first[1:], "slash", 0, len(first), "command", "", quoted)
    if not quoted:
        return None
    if is_shell(text):
        return Reference(" ".join(text.split()), "shell", 0, len(text), quoted=True)
    return Reference(text, "code", 0, len(text), quoted=True) if _NAME.fullmatch(text) else None


def is_path(text: str, *, quoted: bool) -> bool:
    """A file with a known ending, or a folder. Outside backticks, "and/or" must be none."""
    if len(text) > _LONGEST_PATH:
        return False
    solid = PLACEHOLDER.sub("x", text)
    if quoted and solid.endswith(".md") and "/" in solid.partition(" ")[0]:
        solid = solid.replace(" ", "x", 2) if solid.count("/") == 1 else solid
    if _NOT_IN_A_PATH.search(solid) or solid.startswith(("//", "-")):
        return False
    folder, _, last = solid.rpartition("/")
    if not text.startswith("./") and any(
        part.rpartition(".")[2] in _FILE_ENDINGS for part in folder.split("/") if "." in part[1:]
    ):
        return False  # "package.json/Cargo.toml"
    if folder[:1] == "." == last[:1] and {folder[1:], last[1:]} <= _FILE_ENDINGS:
        return False  # ".ts/.tsx"
    stem, _, ending = last.rpartition(".")
    if last in _BARE_FILES or (stem and ending in _FILE_ENDINGS):
        # Markdown takes the stars of `a/*.md, b/*.md` for emphasis.
        return not _NO_FILE.fullmatch(text) and (stem[-1:] not in ("-", "_") or stem[0] == "_")
    is_marked = not last or text.startswith((".", "~/", "$")) or text.endswith("*")
    return is_marked and bool(folder.strip("./")) and (quoted or len(folder) > 2)


def linked_file(address: str, start: int, end: int) -> Reference | None:
    """What a link leads to, unless that is on the web or in the same text."""
    place, mark, anchor = address.partition("#")
    path = unquote(place.partition("?")[0])
    if not path or ":" in path.partition("/")[0] or path.startswith("//"):
        return None
    return Reference(path, "link", start, end, None, mark + unquote(anchor))
