"""The working files that one text says to read or to write."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.surroundings import Around, around, forbids, is_negated
from mkdocs_harness.analysis.security.abilities import ability
from mkdocs_harness.model import Agent, Block, Command, Source
from mkdocs_harness.prose import Prose, once_per_text, prose_of

Access = Literal["read", "write"]
# text: a prompt asks for it. attached: a command's `@path`. permission: an `edit` allow-list.
Evidence = Literal["text", "attached", "permission"]

_ENDING = r"\.(?:md|json|jsonl|ya?ml|txt|csv|tsv|log|toml|html)"
_PART = r"(?:[A-Za-z0-9_.*$-]++|\{\{?[\w .+-]{1,40}+\}\}?|<[\w -]{1,40}+>|\[[\w -]{1,40}+\])++"
_PATH = re.compile(
    rf"`([^`\s]{{3,200}}+)`|(?<![A-Za-z0-9_.*$/:~>}}\]-])({_PART}(?:/(?:{_PART})?+)*+)"
)
_FILE = re.compile(rf"[^.]{_ENDING}$")
_CUE = re.compile(rf"/|{_ENDING}")
_PLACEHOLDER = re.compile(
    r"\$?\{\{?[^{}/]*+\}\}?|<[^<>/]*+>|\[[^\[\]/]*+\]|\$\w++|\*++|YYYY(?:-?[MDH]{2})*+|N{3,}+|X{3,}+|\.\.\."
)
_ONLY_PLACEHOLDERS = re.compile(r"[*_.-]*+(?:(?<=\.)\w+)?")
# Files that are read and written for their own sake, and carry no work from one step to the next.
_STANDING = re.compile(
    r"(?:^|/)(?:(?:AGENTS|CLAUDE|README|SKILL|CONTRIBUTING)\.md|package(?:-lock)?\.json"
    r"|tsconfig[\w.]*|opencode\.json|(?:pyproject|Cargo)\.toml|requirements\.txt"
    r"|(?:docker-)?compose\.ya?ml)$"
    r"|^(?:\.(?:opencode|claude|agents)/)?(?:agent|command|skill|rule|reference|plugin|tool)s?/"
    r"|(?i:template)|^(?:\.git|\.github|node_modules|\.\.|path|src|lib|tests?)/"
)

_VERBS = re.compile(
    r"(?P<both>\bread(?:s)?(?:[-/]| and | & )(?:write|update)s?\b)"
    r"|(?P<write>\b(?:writ(?:e|es|ing|ten)|sav(?:e|es|ed|ing)|creat(?:e|es|ed|ing)|updat(?:e|es|ing)"
    r"|append(?:s|ed)?|generat(?:e|es)|record(?:s|ed)?|stor(?:e|es|ed)|persist(?:s|ed)?|produces?"
    r"|outputs?(?= to|:)|log(?=s? (?:\w+ )?(?:to|in))|add(?:s)?(?= .{0,60}(?:to|in) $)"
    r"|emit|draft|maintain|mkdir|escribe|guarda|crea|actualiza)\b"
    r"|\b(?:запи[сш]|сохран|созда|обнов|добав)\w*|写入|寫入|保存|创建|建立|生成|更新|记录|输出)"
    r"|(?P<read>\b(?:read(?:s|ing)?|load(?:s|ing)?|check(?:s|ing)?|review|consult|open|parse|scan"
    r"|inspect|consider|look(?= (?:in|at|for))|find|search|list|follow|implement|execute"
    r"|resume|inputs?(?=:)|based on|according to|cat|lee|revisa|consulta)\b"
    r"|\b(?:проч[ие]т|прочт|чита|провер|загруз|изуч)\w*|读取|讀取|阅读|查看|检查|加载)",
    re.I,
)
_FROM = re.compile(r"\b(?:from|using|against)(?: [\w-]+){0,2} @?$", re.I)
_QUOTED = re.compile(r"`[^`]*`")
_LONGEST_PATH = 200
_MOST_WORDS_BETWEEN = 12
_ACCESS: dict[str | None, tuple[Access, ...]] = {
    "both": ("read", "write"),
    "read": ("read",),
    "write": ("write",),
}


class Use(NamedTuple):
    path: str  # a folder ends in a slash, and `*` stands for whatever varies
    access: Access
    source: Source
    evidence: Evidence = "text"


@derived
def uses(analysis: Analysis, block: Block) -> tuple[Use, ...]:
    found = [
        Use(path, access, block.text.source_at(line))
        for path, access, line in _in_text(prose_of(block))
        if block.text
    ]
    if isinstance(block, Command):
        attached = (each for each in block.injections if each.kind == "file")
        found[:0] = [Use(_place(each.text), "read", each.source, "attached") for each in attached]
    if isinstance(block, Agent) and (edit := ability(analysis, block, "edit")).general != "allow":
        found += [
            Use(_place(rule.pattern), "write", rule.source, "permission")
            for rule in edit.exceptions
            if rule.action == "allow" and rule.origin == "agent" and rule.source
        ]
    return tuple(use for use in found if use.path)


@once_per_text
def _in_text(prose: Prose) -> tuple[tuple[str, Access, int], ...]:
    found: list[tuple[str, Access, int]] = []
    for passage in prose.passages:
        if passage.kind == "heading" or not _CUE.search(passage.text):
            continue
        line, counted = passage.line, 0
        for match in _PATH.finditer(passage.text):
            written = match[1] or match[2].rstrip(".")
            if ("." in written or "/" in written) and (path := _place(written)):
                line += passage.text.count("\n", counted, match.start())
                counted = match.start()
                words = around(prose, passage, match.start(), match.end())
                found += [(path, access, line) for access in _access(words)]
    return tuple(found)


def _place(written: str) -> str:
    """`plans/{name}.md` is the folder `plans/`. "" for what is no working file or folder."""
    if len(written) > _LONGEST_PATH:
        return ""
    if not _CUE.search(written) or written.startswith(("/", "~", "$HOME")) or ":" in written:
        return ""
    path = re.sub(r"\*[*_-]*\*", "*", _PLACEHOLDER.sub("*", written.removeprefix("@")))
    path = path.removeprefix("./").removeprefix("*/")
    if not (path.endswith(("/", "/*")) or _FILE.search(path)) or _STANDING.search(path):
        return ""
    parts = path.split("/")
    while parts and _ONLY_PLACEHOLDERS.fullmatch(parts[-1]) and not _is_dot_name(parts[-1]):
        parts.pop()
    is_folder = len(parts) < path.count("/") + 1
    return "/".join(parts) + "/" * is_folder if parts else ""


def _is_dot_name(part: str) -> bool:
    return part.startswith(".") and part[1:2].isalpha()


def _access(words: Around) -> tuple[Access, ...]:
    """The nearest verb before a path decides; failing that its list's, or one just after it."""
    if forbids(words.lead_in):
        return ()
    if _FROM.search(words.before):
        return ("read",)
    before = _QUOTED.sub("", words.before)
    opens_item = len(before.split()) < 3
    for text in (before, _QUOTED.sub("", words.lead_in)) if opens_item else (before,):
        if verbs := list(_VERBS.finditer(text)):
            verb = verbs[-1]
            opening, between = text[: verb.start()], text[verb.end() :]
            if is_negated(opening) or len(between.split()) > _MOST_WORDS_BETWEEN:
                return ()
            return _ACCESS[verb.lastgroup]
    if words.before.endswith("@"):
        return ("read",)
    after = _VERBS.search(words.after) if opens_item else None
    if after and len(words.after[: after.start()].split()) < 3:
        return () if is_negated(words.after[: after.start()]) else _ACCESS[after.lastgroup]
    return ()
