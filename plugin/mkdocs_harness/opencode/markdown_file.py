"""Reads an agent, command or skill file as OpenCode does, and reports what its author lost."""

from __future__ import annotations

import re
from typing import Any

from mkdocs_harness.model import Key, Source
from mkdocs_harness.opencode.credentials import scrub_frontmatter
from mkdocs_harness.opencode.loader import Loader, once_per_file
from mkdocs_harness.syntax.frontmatter import MarkdownFile, all_body, below_a_banner, parse_markdown
from mkdocs_harness.syntax.nodes import Node, plain
from mkdocs_harness.syntax.yaml import NO_BREAK_SPACE
from mkdocs_harness.text.encoding import BOM
from mkdocs_harness.text.words import shorten

_LOSSES = {
    "agent": "the agent loads with none of its settings or restrictions",
    "command": "the command loads with no agent, model or description",
    "skill": "the skill has no name and does not load",
}
_MISPLACED = re.compile(r"(?:\s++|<!--.{0,2000}?-->)*+-{3,}+[ \t]*+\r?\n[\w-]++:[ \r\n]", re.DOTALL)
# Ways of saving a file that hide its opening `---` from OpenCode, though an editor shows it.
_SAVED_FORMS = (
    (
        re.compile(r"\ufffd*+\0*+-\0++-\0++-"),
        "The file is saved as UTF-16 or UTF-32, in which OpenCode finds no frontmatter",
        "Save the file as UTF-8.",
    ),
    (
        re.compile(r"---[ \t]*+(?:\r++(?!\n)|[\x85\u2028\u2029])"),
        "The opening `---` is followed by a lone CR or a Unicode line break, which ends no line "
        "for OpenCode",
        "Save the file with LF or CRLF line ends.",
    ),
    (
        re.compile(r"[\ufeff\u200b-\u200f\u2060]++---\s"),
        "An invisible character, such as a second BOM, stands before the opening `---`",
        "Delete the first line, and type `---` again.",
    ),
    (
        re.compile(r"-?[\u2013\u2014][-\u2013\u2014]*+\s++[\w-]++:\s"),
        "The frontmatter opens with a typographic dash in place of `---`",
        "Type three plain hyphens there, and after the last setting.",
    ),
)
_PAIR = re.compile(r"\s*+([^\s:][^:]*+):[ \t]++(\S.*)")


def read_markdown(
    loader: Loader, path: str, block: Key, *, must_parse: bool = False
) -> MarkdownFile | None:
    """None if OpenCode skips the file. `block` is what it defines, unless it says otherwise.

    With `must_parse`, a repair of bad YAML always works, and a file beyond repair is skipped.
    """
    text = loader.read(path)
    if text is None:
        return None
    first = loader.failed_texts.setdefault(text, path) if parse_markdown(path, text).error else path
    return _read(loader, path, text, first, block, must_parse)


@once_per_file
def _read(
    loader: Loader, path: str, text: str, first: str, block: Key, must_parse: bool
) -> MarkdownFile | None:
    """`first` is the first file that has this text."""
    markdown = parse_markdown(path, text)
    if markdown.error and must_parse:
        markdown = parse_markdown(path, text, repairs_after_bom=True)
    if hidden := _why_hidden(text):
        _report_lost(loader, "frontmatter-unparsed", Source(path), *hidden, block)
    elif markdown.error and must_parse:
        if markdown.outcome != "retried":
            markdown = markdown._replace(outcome="skipped")
            _report_error(loader, markdown, text, block)
    elif markdown.error:
        # OpenCode's cache remembers the failure, so it takes a second copy for plain text.
        if first != path and markdown.outcome != "unparsed":
            _report_copy(loader, Source(path, markdown.error_line), first, text, block)
            return all_body(path, text)._replace(outcome="unparsed")
        _report_error(loader, markdown, text, block)
    else:
        _report_fences(loader, markdown, text, block)
    if markdown.outcome == "skipped":
        return None
    return markdown._replace(settings=scrubbed_settings(loader, markdown, text))


@once_per_file
def scrubbed_settings(loader: Loader, markdown: MarkdownFile, text: str) -> Node:
    if markdown.settings.members:
        loader.note_secrets(markdown.settings.source.path, text.partition("\n---")[0])
    return scrub_frontmatter(markdown.settings, loader.secrets)


def frontmatter_of(path: str, text: str) -> dict[str, Any]:
    """A file's settings before OpenCode converts any, with only what may be shown."""
    markdown = parse_markdown(path, text)
    return dict(plain(scrub_frontmatter(markdown.settings, []))) if markdown.settings.is_map else {}


def _why_hidden(text: str) -> tuple[str, str] | None:
    """The fault and its remedy, if the way that the file is saved loses its frontmatter."""
    start = text.removeprefix(BOM)
    return next(((why, how) for form, why, how in _SAVED_FORMS if form.match(start)), None)


def _report_error(loader: Loader, markdown: MarkdownFile, text: str, block: Key) -> None:
    source = Source(markdown.settings.source.path, markdown.error_line)
    fault = f"The frontmatter is not valid YAML ({markdown.error})"
    loss = _loss(loader, block)
    remedy = _remedy(text, source, markdown.error)
    if markdown.outcome == "retried":
        cause = f"{fault}. OpenCode repairs it only once: after the project is reloaded, {loss}."
        loader.report("frontmatter-retry", source, cause, remedy, block.id, block)
    elif markdown.outcome == "skipped":
        cause = f"{fault}, so OpenCode skips the file."
        loader.report("frontmatter-skipped", source, cause, remedy, block.id, block)
    else:
        _report_lost(loader, "frontmatter-unparsed", source, fault, remedy, block)


def _loss(loader: Loader, block: Key) -> str:
    if block.kind == "skill" and not loader.dialect.skills_need_names:
        return "the skill has no description, and the model is not told of it"
    return _LOSSES[block.kind]


def _report_copy(loader: Loader, source: Source, first: str, text: str, block: Key) -> None:
    fault = f"The frontmatter is not valid YAML, and OpenCode spent its one repair on `{first}`"
    fault += ", which has the same text"
    _report_lost(loader, "frontmatter-unparsed", source, fault, _remedy(text, source, ""), block)


def _report_lost(
    loader: Loader, code: str, source: Source, fault: str, remedy: str, block: Key
) -> None:
    cause = f"{fault}, so {_loss(loader, block)}."
    loader.report(code, source, cause, remedy, block.id, block)
    loader.passed_over[source.path] = cause


def _report_fences(loader: Loader, markdown: MarkdownFile, text: str, block: Key) -> None:
    source = markdown.settings.source
    if markdown.outcome == "code":
        cause = "OpenCode runs this frontmatter as JavaScript, so what it sets is unknown."
        remedy = "Write it as YAML, after a plain `---`."
        loader.report("frontmatter-code", source, cause, remedy, block.id, block)
        loader.passed_over[source.path] = cause
        if block.kind == "agent":
            loader.note_unread(block.id)
    elif markdown.outcome == "unclosed":
        cause = "The frontmatter has no closing `---`, so the file has no body."
        remedy = "Add a line with `---` after the last setting."
        loader.report("frontmatter-unclosed", source, cause, remedy, block.id, block)
    elif markdown.outcome == "none" and (
        _MISPLACED.match(text.removeprefix(BOM)) or below_a_banner(text)
    ):
        fault = "Frontmatter counts only when the file starts with exactly `---`"
        remedy = "Make `---` the first line, with nothing before it. A banner can follow the block."
        _report_lost(loader, "frontmatter-misplaced", source, fault, remedy, block)


def _continued_key(rows: list[str]) -> str:
    """The key whose unquoted value runs on into the last row, where a colon ends it."""
    *above, row = (one.rstrip() for one in rows)
    depth = len(row) - len(row.lstrip())
    owner = next((one for one in reversed(above) if one[:depth].strip()), "")
    pair = _PAIR.fullmatch(owner)
    if not pair or pair[2][0] in "\"'|>[{#" or ": " not in f"{row} ":
        return ""
    is_a_setting = owner == above[-1] and re.match(r"\s*[a-z]\w*:", row)  # indented by mistake
    return "" if is_a_setting else pair[1]


def _remedy(text: str, source: Source, error: str) -> str:
    """Advice for the line where the YAML fails."""
    row = text.split("\n")[source.line - 1].rstrip()
    if error.endswith(" twice"):
        return "Keep one of the two."
    if "\r" in row:
        return "Save the file with LF or CRLF line ends: a lone CR ends no line for OpenCode."
    if space := NO_BREAK_SPACE.search(text.partition("\n---")[0]):
        line = text.count("\n", 0, space.start()) + 1
        return f"Line {line} has a no-break space. Type it again as a plain one."
    if source.line == 1:
        return "Leave `---` alone on the first line."
    if "\n---" not in text:
        return "Add a line with `---` after the last setting."
    if key := _continued_key(text.split("\n")[: source.line]):
        return f"The value of `{shorten(key, 80)}` needs quotes round all its lines."
    pair = _PAIR.fullmatch(row)
    if pair and pair[1][0] in "*@%`!&":
        return f"The key `{shorten(pair[1], 80)}` needs quotes."
    if pair and pair[2][0] in "\"'":
        return "Close the quote at the end of the value, and escape any quote inside it."
    if pair and (": " in pair[2] or pair[2][0] in "*@%`![{&" or pair[2].endswith(":")):
        return f"The value of `{shorten(pair[1], 80)}` needs quotes."
    return "Mend that line: indent it with spaces like its neighbours, and quote any odd value."
