"""Finds what looks like the name or path of a block, without knowing which blocks exist."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from mkdocs_harness.prose.markdown import plain, unescape
from mkdocs_harness.prose.records import Form, Mention, NamedKind, Passage

KIND_WORDS: dict[NamedKind, str] = {
    "agent": r"(?:sub-?)?agente?|(?:суб|саб)?агент[а-я]{0,2}|子?代理|子?智能体",
    "skill": r"skill|habilidad|навык[а-я]{0,2}|скилл?[а-я]{0,2}|技能",
    "command": r"command|comando|команд[а-я]{1,2}|命令",
}


class _Pattern(NamedTuple):
    form: Form
    kind: NamedKind | None
    regex: re.Pattern[str]  # its first group starts the mention: `name`, or a `mark` before it


def _pattern(form: Form, kind: NamedKind | None, regex: str) -> _Pattern:
    return _Pattern(form, kind, re.compile(regex))


# Outside backticks a name is ASCII, since Chinese sets no space between a name and the next word.
_WORD = r"[A-Za-z0-9_]++(?:-[A-Za-z0-9_]++)*+"
_NESTED = rf"{_WORD}(?:[/:]{_WORD}){{0,5}}+"
_QUOTED = r"(?<=[`\"'])\w[\w/:-]{0,99}+(?=[`\"'])"
_START = r"(?<![A-Za-z0-9_/.@$<{*-])"
_END = r"(?![/<{*$(-]|\.[A-Za-z0-9])"
_NAME = rf"(?P<name>{_QUOTED}|{_NESTED}{_END})"
_MORE_NAMES = r"(?:(?:,|,?\s(?:and|or))\s`[\w-]{1,99}+`){0,9}+"
_BEFORE_NAME = r"""(?:s?[:：]\s?[`"']?|s?\s\(`|\s(?:named\s|called\s)?[`"']|(?<![ -~])`)"""
_PATH_PART = r"[A-Za-z0-9_~$*{}<>-]"

_SKILL_CALL = _pattern(
    "call",
    "skill",
    rf"""[Ss]kill(?<!\w.....)\( ?\{{? ?(?:"?name"? ?[:=] ?)?(?:["'`]|(?=[\w-]++\))){_NAME}""",
)
_TASK_CALL = _pattern("call", "agent", rf"""subagent_type[`"']? ?[:=] ?[`"']{{0,2}}{_NAME}""")
_SLASH = _pattern(
    "slash",
    "command",
    rf"(?P<mark>/)(?<![^\s`\"'(（|,，、：\u4e00-\u9fff]/)(?P<name>{_NESTED}|(?<=`/)[\w-]++){_END}",
)
_AT = _pattern(
    "at", "agent", rf"(?P<mark>@)(?<![A-Za-z0-9_/.]@)(?P<name>{_NESTED}|[^\W\d][\w-]*+){_END}"
)
_QUOTED_PATH = _pattern("path", None, r"`(?P<mark>@?)(?P<name>[\w.~-]++(?:/[\w. -]*+)*+(?<=\.md))`")
_PATH = _pattern(
    "path",
    None,
    rf"(?<![A-Za-z0-9_~$*{{}}<>./-])(?P<name>(?:{_PATH_PART}|\.(?!md\b))*+"
    rf"(?:\.md\b|/)(?:{_PATH_PART}|/|\.++(?=[\w/*{{]))*+)",
)
_DELEGATION = _pattern(
    "delegation",
    "agent",
    r"(?i:\b(?:delegat|dispatch|escalat|hand(?:s|ed)?[ -]?off|hand \w+ off)\w{0,3}+"
    rf"(?: [\w-]++){{0,3}}? to|委派给|委托给)\s?(?:the |an? )?`?{_NAME}",
)
_CODE = _pattern("code", None, r"`(?P<name>\w[\w/:-]{0,99}+)(?=`)")
_HYPHENATED = _pattern("word", None, rf"{_START}(?P<name>[A-Za-z0-9]++-{_WORD}){_END}")
_LABEL = _pattern("word", None, r"(?:^|(?<=\| ))(?P<name>[a-z][a-z_]++)(?=$|: | [|—–-] )")


def _phrases(kind: NamedKind) -> tuple[_Pattern, ...]:
    words = rf"(?i:{KIND_WORDS[kind]})"
    return (
        _pattern("phrase", kind, rf"{_START}{_NAME}[`\"']?\s?(?<![\w-]){words}(?![A-Za-z/_-]| `)"),
        _pattern("phrase", kind, rf"`{_NAME}(?=`{_MORE_NAMES}\s{words}s?(?![A-Za-z/_-]))"),
        _pattern("phrase", kind, rf"(?<![A-Za-z/-]){words}{_BEFORE_NAME}{_NAME}"),
    )


_KIND_CUES: dict[NamedKind, tuple[str, ...]] = {
    "skill": ("skill", "habilidad", "навык", "скил", "技能"),
    "agent": ("agent", "агент", "代理", "智能体"),
    "command": ("command", "comando", "команд", "命令"),
}
# A pattern runs only on text that holds its cue. Where two overlap, the earlier one wins.
_IN_PROSE = (
    ("skill(", (_SKILL_CALL,)),
    ("subagent_type", (_TASK_CALL,)),
    (".md`", (_QUOTED_PATH,)),
    ("@", (_AT,)),
    ("/", (_SLASH, _PATH)),
    (".md", (_PATH,)),
    *((cue, _phrases(kind)) for kind, cues in _KIND_CUES.items() for cue in cues),
    *((cue, (_DELEGATION,)) for cue in ("delegat", "dispatch", "escalat", "hand", "委")),
    ("`", (_CODE,)),
    ("-", (_HYPHENATED,)),
)
_IN_ASCII = tuple(entry for entry in _IN_PROSE if entry[0].isascii())
# Code is full of slashes and decorators, so only lines with one of these are read.
_CODE_CUE = re.compile(r"\.md\b|skills?[/(]|\.opencode/|subagent_type")
_PROSE_LANGUAGES = frozenset({"", "text", "txt", "plaintext", "markdown", "md"})
_LONGEST_TOPIC = 200
_MOST_IN_A_PASSAGE = 1000  # more are data, and each would be weighed by every analysis
_LINK = re.compile(r'<a href="(?P<address>[^"]*)"[^>]*>')
_HAS_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


def mentions_in_prose(passages: Iterable[Passage], html: str) -> Iterator[Mention]:
    """`html` is what the passages' spans point into."""
    heading = topic = ""
    for passage in passages:
        if passage.kind in ("heading", "tag"):
            heading = topic = passage.text[:_LONGEST_TOPIC]
        elif passage.kind == "paragraph":
            topic = heading
        elif html.startswith("\n<th", passage.span[0]):
            topic = passage.text[:_LONGEST_TOPIC]
        yield from _in_passage(passage, html, topic)
        if passage.kind == "paragraph" and passage.text.endswith((":", "：")):
            topic = f"{heading} {passage.text[-_LONGEST_TOPIC:]}"


def _in_passage(passage: Passage, html: str, topic: str) -> list[Mention]:
    lowered = passage.text.lower()
    cues = _IN_ASCII if lowered.isascii() else _IN_PROSE
    patterns = [pattern for cue, group in cues if cue in lowered for pattern in group]
    if passage.kind == "row" or (passage.kind == "item" and passage.text[:1].islower()):
        patterns.append(_LABEL)
    found = _scan(passage, patterns, topic) if patterns else []
    if html.find("<a ", *passage.span) >= 0:
        found = sorted([*_links(passage, html), *found], key=lambda mention: mention.start)
    return found[:_MOST_IN_A_PASSAGE]


def mentions_in_code(language: str, code: str, first_line: int) -> Iterator[Mention]:
    is_prose = language in _PROSE_LANGUAGES
    if not (is_prose or _CODE_CUE.search(code)):
        return
    for line, text in enumerate(code.split("\n"), first_line):
        patterns: list[_Pattern] = []
        if is_prose and ("/" in text or "@" in text):
            patterns += _SLASH, _AT
        if _CODE_CUE.search(text):
            patterns += _SKILL_CALL, _TASK_CALL, _PATH
        if patterns:
            yield from _scan(Passage(line, text, "code"), patterns)


def link_path(href: str) -> str:
    """The file that an `href` in comrak's HTML names; "" for a web address or an anchor."""
    if _HAS_SCHEME.match(href):
        return ""
    address = unescape(href.replace("&#x27;", "'"))
    return unquote(address.partition("#")[0].partition("?")[0])


def _scan(passage: Passage, patterns: list[_Pattern], topic: str = "") -> list[Mention]:
    text = passage.text
    matches = [
        (match.start(1), rank, match.end("name"), match["name"])
        for rank, pattern in enumerate(patterns)
        for match in pattern.regex.finditer(text)
    ]
    matches.sort()
    found = []
    line, backticks, counted, taken = passage.line, 0, 0, 0
    for start, rank, end, name in matches:
        form, kind, _ = patterns[rank]
        if start < taken:
            continue
        taken = end
        if form == "path" and not _is_path(name):
            continue
        line += text.count("\n", counted, start)
        backticks += text.count("`", counted, start)
        counted = start
        if form != "word" and backticks % 2 == 0 and text[start - 1 : start] == "`":
            continue  # it follows a code span, as in `a`/b
        found.append(Mention(name, form, kind, line, passage, start, end, topic))
    return found


def _is_path(name: str) -> bool:
    """Not the rest of a web address, a closing tag, or a slash between words."""
    return len(name) > 3 and not name.startswith(("//", "</"))


def _links(passage: Passage, html: str) -> Iterator[Mention]:
    done, offset, line = passage.span[0], 0, passage.line
    for link in _LINK.finditer(html, *passage.span):
        before = plain(html[done : link.start()])
        done, offset = link.start(), min(offset + len(before), len(passage.text))
        if passage.kind != "row":
            line += before.count("\n")
        if path := link_path(link["address"]):
            yield Mention(path, "link", None, line, passage, offset, offset)
