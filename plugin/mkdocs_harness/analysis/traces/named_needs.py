"""The skills, documents and tools that a text asks for by name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.links import broken_mentions, resolve
from mkdocs_harness.analysis.traces.records import Need
from mkdocs_harness.analysis.traces.stance import Wording, wording_at, words
from mkdocs_harness.model import Block, Call, Document, Skill, Source, Text
from mkdocs_harness.opencode.decide import BUILTIN_TOOLS
from mkdocs_harness.prose import Mention, Prose

_LOAD = words(
    r"load|loaded(?= skills?:)|use|using|invoke|activate|apply|follow|run|execute|call|via"
    r"|загрузи\w*|используй\w*|вызови|примени|carga|usa|utiliza",
    "加载|使用|调用",
)
_FOLLOW = words(
    r"follow|following(?! \w+s\b)|execute|run|perform|carry out|следуй\w*|выполни\w*|sigue",
    "遵循|按照|执行",
)
_READ = words(r"read|load|apply|use|using|consult|open|прочитай|изучи|lee", "阅读|读取")
_USE_JUST_BEFORE = re.compile(
    r"(?:\b(?:use|using|call|invoke|via|with|through|run|используй|через|usa)|使用|调用)"
    r"(?: (?:the|a|your))? ?(?:``(?:,| or| and|/) ?)*$",
    re.IGNORECASE,
)
_TOOL = re.compile(r"`(?P<code>[\w-]{1,80})`(?P<called> tool\b)?|\b(?P<word>\w{1,40}+) tool\b")
# As plain words these mean something else: "a search tool", or the program `grep`.
_ONLY_AS_TOOL = frozenset({"grep", "glob", "lsp"})


def named_needs(analysis: Analysis, block: Block, text: Text, prose: Prose) -> Iterator[Need]:
    missing = _missing_skills(analysis)
    for mention in prose.mentions:
        if mention.form in ("slash", "at") or (mention.in_code and mention.form != "call"):
            continue
        target = resolve(analysis, block, mention)
        by_path = mention.form in ("path", "link")
        if target is block:
            continue
        if isinstance(target, Document) or (by_path and isinstance(target, Skill)):
            yield from _read(target, _wording(prose, mention), text)
        elif isinstance(target, Skill) or (
            not by_path and (text.source_at(mention.line), mention.name) in missing
        ):
            yield from _load(target, mention, _wording(prose, mention), text)


def _wording(prose: Prose, mention: Mention) -> Wording:
    start, end = mention.start - mention.quoted, mention.end + mention.quoted
    return wording_at(prose, mention.passage, start, end)


def _load(skill: Block | None, mention: Mention, wording: Wording, text: Text) -> Iterator[Need]:
    ordered = mention.form == "call" or _LOAD.search(wording.before[-60:])
    listed = any(map(_LOAD.search, wording.place.leads))
    if wording.is_own and (ordered or listed):
        call = Call("skill", skill.name if skill else mention.name)
        firm = bool(ordered) or (mention.passage.kind == "item" and len(wording.before) < 5)
        need = wording.need(call, text, firm=firm)
        yield need._replace(target=skill, follow=need.firm)


def _read(document: Block, wording: Wording, text: Text) -> Iterator[Need]:
    if wording.is_own and document.path:
        follow = bool(_FOLLOW.search(wording.before[-80:]))
        firm = follow or bool(_READ.search(wording.before[-60:]))
        need = wording.need(Call("read", document.path), text, firm=firm)
        yield need._replace(target=document, follow=follow and need.firm)


def tool_needs(analysis: Analysis, text: Text, prose: Prose) -> Iterator[Need]:
    for passage in prose.passages:
        if "`" not in passage.text and " tool" not in passage.text:
            continue
        for match in _TOOL.finditer(passage.text):
            name = match["code"] or match["word"]
            name = name.lower() if name.lower() in BUILTIN_TOOLS else name
            provider = _provider(analysis, name)
            if provider is None and name not in BUILTIN_TOOLS:
                continue
            if name in _ONLY_AS_TOOL and not (match["called"] or match["word"]):
                continue
            wording = wording_at(prose, passage, *match.span())
            # Asking the user is what `question` is for, and no task of the user's.
            is_own = not wording.is_aside if name == "question" else wording.is_own
            if is_own and _USE_JUST_BEFORE.search(wording.before[-80:]):
                yield wording.need(Call(name), text, firm=True)._replace(target=provider)


def _provider(analysis: Analysis, tool: str) -> Block | None:
    """The custom tool of this name, or the MCP server that has it."""
    harness = analysis.harness
    servers = (s for s in harness.mcp.values() if s.tool_prefix and tool.startswith(s.tool_prefix))
    return harness.tools.get(tool) or (next(servers, None) if "_" in tool else None)


@derived
def _missing_skills(analysis: Analysis) -> frozenset[tuple[Source, str]]:
    mentions = broken_mentions(analysis)
    return frozenset((m.source, m.name) for m in mentions if m.kind == "skill" and m.certain)
