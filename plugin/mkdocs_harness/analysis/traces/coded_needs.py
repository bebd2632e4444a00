"""The shell lines that a text asks for, and the files that it asks to have written."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.analysis.traces.placement import is_in_step, place_of
from mkdocs_harness.analysis.traces.records import Need
from mkdocs_harness.analysis.traces.shell_lines import SHELL_LANGUAGES, is_shell, is_vague, lines_of
from mkdocs_harness.analysis.traces.stance import Wording, wording_at, words
from mkdocs_harness.model import Block, Call, Text
from mkdocs_harness.prose import Passage, Prose

_SPAN = re.compile(r"`([^`]+)`")
_RUN = r"(?:re-?)?run|execute|запусти\w*|выполни\w*|ejecuta\w*|corre"
_RUN_VERB = words(_RUN, "运行|执行")
_RUN_JUST_BEFORE = re.compile(rf"(?:\b(?:{_RUN})|运行|执行)[:：]? ?$", re.IGNORECASE)
_USE_VERB = words(
    rf"{_RUN}|use|using|via|call|(?:check|verify|confirm|validate|inspect|get|list|find|fetch"
    r"|commit|stage|push|build|test|start|create|review)(?= )|используй\w*|проверь\w*|посмотри|usa",
    "运行|执行|使用",
)
_OPENS_ITEM = re.compile(r"\W*(?:[^:`]{1,60}[:→—–] ?)?(?:``(?:,|, and| and| then| ?&&)? )*")

_FILE = re.compile(r"[\w.~$<{\[/][^\s`()=:,]*(?:/[^\s`()=:,]*|\.[a-z]{2,5})")
_BARE_FILE = re.compile(r"`([^`]+)`|(?<![\w/.-])([\w./-]{1,200}+(?<=\.md))")
_WRITE_VERB = (
    r"write|save|append|create|update|edit|modify|record|store|persist|запиши|сохрани|обнови|создай"
    r"|guarda|escribe|actualiza"
)
_MAY_WRITE = re.compile(f"{_WRITE_VERB}|写入|保存", re.IGNORECASE)
_WRITES = re.compile(
    rf"(?:(?:^\W*|[,:;→—] |\b(?:and|then|must|always|to|also) )(?:{_WRITE_VERB})"
    r"(?: (?:the|a|an|new|file))*:?(?: (?:[\w'-]+ ){0,5}?(?:to|into|in|at|under|в|en)(?: the)?:?)?"
    r"|写入|保存到) ?$",
    re.IGNORECASE,
)
_CHANGES_CODE = re.compile(
    r"(?:[^:`]{1,30}: )?(?:edit|modify|refactor|implement|fix|apply (?:the |all )?(?:fix|change|patch"
    r"|edit)\w*|write (?:\w+ ){0,2}(?:code|tests?))(?: |$)",
    re.IGNORECASE,
)


def code_needs(block: Block, text: Text, prose: Prose) -> Iterator[Need]:
    """Shell lines in backticks."""
    for passage in prose.passages:
        for span in _SPAN.finditer(passage.text):
            line = " ".join(span[1].split())
            injected = block.kind == "command" and passage.text.endswith("!", 0, span.start())
            ordered = _RUN_JUST_BEFORE.search(
                passage.text[max(span.start() - 12, 0) : span.start()]
            )
            if injected or not is_shell(line, told_to_run=bool(ordered)):
                continue
            wording = wording_at(prose, passage, *span.span())
            if wording.is_own and (firm := _is_order(wording, prose)) is not None:
                yield wording.need(Call("bash", line), text, firm=firm and not is_vague(line))


def _is_order(wording: Wording, prose: Prose) -> bool | None:
    """True for an order to run it, False for a likely one, None for a mere mention."""
    passage, leads, _ = wording.place
    if _USE_VERB.search(wording.before[-60:]):
        return passage.kind != "row"
    if not _OPENS_ITEM.fullmatch(wording.before):
        return None
    if passage.kind == "item" and any(map(_RUN_VERB.search, leads)):
        return True
    return False if is_in_step(prose, wording.line) else None


def script_needs(text: Text, prose: Prose) -> Iterator[Need]:
    """The lines of fenced scripts that are steps, or that the words above them say to run."""
    for language, code, first in prose.code_blocks:
        if language and language not in SHELL_LANGUAGES:
            continue
        above = place_of(prose, first).passage
        end = len(above.text)
        wording = wording_at(prose, above, end, end)
        ordered = above.kind != "heading" and bool(_RUN_VERB.search(wording.before))
        if not wording.is_own or not (ordered or is_in_step(prose, first)):
            continue
        for offset, line in lines_of(code):
            if language or is_shell(line, told_to_run=False):
                here = wording._replace(line=first + offset, sentence=line)
                firm = (ordered or bool(language)) and not is_vague(line)
                yield here.need(Call("bash", line), text, firm=firm)


def edit_needs(text: Text, prose: Prose) -> Iterator[Need]:
    for passage in prose.passages:
        found = list(_files_written(text, prose, passage))
        yield from found
        if not found and _CHANGES_CODE.match(passage.text) and is_in_step(prose, passage.line):
            wording = wording_at(prose, passage, 0, 0)
            if wording.is_own and passage.kind != "row":
                yield wording.need(Call("edit"), text, firm=False)


def _files_written(text: Text, prose: Prose, passage: Passage) -> Iterator[Need]:
    words = passage.text
    if ("`" not in words and ".md" not in words) or not _MAY_WRITE.search(words):
        return
    for match in _BARE_FILE.finditer(words):
        path = match[1] or match[2]
        if len(path) > 200 or not _FILE.fullmatch(path) or "://" in path:
            continue
        wording = wording_at(prose, passage, *match.span())
        if _WRITES.search(wording.before[-120:]) and wording.is_own:
            yield wording.need(Call("edit", path), text, firm=passage.kind != "row")
