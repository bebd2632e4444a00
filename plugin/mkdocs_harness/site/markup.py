"""The inline pieces that templates are written with. Each returns text that is already escaped."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from mkdocs_harness.analysis.security.acts import SAMPLE_URL, Act
from mkdocs_harness.checks.report import Group
from mkdocs_harness.markdown.parser import parse
from mkdocs_harness.model import Action, Block, Call, Fact, Key, Permission, Source, Toolset
from mkdocs_harness.permissions.abilities import Level
from mkdocs_harness.permissions.project_files import MADE_UP_FILE
from mkdocs_harness.permissions.wording import as_written, tool_words
from mkdocs_harness.site.addresses import unique_slug
from mkdocs_harness.site.diagrams.diagram import Certainty
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.text import escape, words

Tone = Literal["plain", "ok", "warning", "danger", "info", "muted"]

_ACTIONS: dict[Action, tuple[str, Tone]] = {
    "allow": ("allowed", "ok"),
    "ask": ("asks", "warning"),
    "deny": ("denied", "danger"),
}
_SEVERITIES: dict[str, Tone] = {"error": "danger", "warning": "warning", "note": "info"}
# Frontmatter below a banner, and a line such as `version: 1.0.0`, are settings and no prose.
_LATE_FRONTMATTER = re.compile(r"^---[ \t]*\n[\w-]+:.*?\n---[ \t]*$", re.MULTILINE | re.DOTALL)
_SETTING = re.compile(r"[a-z][\w-]*:(?:\s|$)|[\w -]{1,20}:\s*v?\d[\d.-]*$")
_GERUNDS = {"read": "reading", "edit": "editing", "webfetch": "fetching", "skill": "loading"}
_SAMPLE_CALLS = {
    Call("webfetch", SAMPLE_URL): "fetching a web page",
    Call("edit", MADE_UP_FILE): "editing a source file",
}


class Badge(NamedTuple):
    """What a template gives to `badge`."""

    text: str
    tone: Tone = "plain"


LEVELS: dict[Level, Badge] = {
    "allowed": Badge("allowed", "ok"),
    "limited": Badge("limited", "info"),
    "asks": Badge("asks", "warning"),
    "denied": Badge("denied", "danger"),
}


class Safe(str):
    """Markup of ours. Anything else that a template prints is escaped."""

    __slots__ = ()


def escaped(value: object) -> Safe:
    if isinstance(value, Safe):
        return value
    return Safe("" if value is None else escape.markdown(str(value)))


def code(value: object) -> Safe:
    return Safe(escape.code(str(value) or '""'))  # an empty box would read as a fault of ours


def sentence(text: str) -> Safe:
    return Safe(escape.sentence(text))


def gist(description: str) -> str:
    """Of a whole document that was given as a description, the first paragraph."""
    if "\n" not in description.strip() or not (parsed := parse(description)).of_kind("heading"):
        return description
    return next((one.text for one in parsed.of_kind("paragraph")), description)


def purpose_of(block: Block) -> str:
    """Its description or, failing that, the first line of prose in its text."""
    if block.description or not block.text:
        return block.description
    if block.text.content.lstrip().startswith("---"):  # frontmatter that OpenCode did not read
        return ""
    elements = parse(_LATE_FRONTMATTER.sub("", block.text.content, count=1)).elements
    lines = (one.text for one in elements if one.kind in ("heading", "paragraph"))
    firsts = (line.strip().partition("\n")[0] for line in lines)
    prose = (one for one in firsts if one[:1] not in "<$!-" and not _SETTING.match(one))
    return next((one for one in prose if one.lstrip("/") != block.name), "")


def as_typed(fact: Fact[Any]) -> Any:
    """With `{env:NAME}` in place of what each person supplies."""
    return fact.written or fact.value


def spelling(toolset: Toolset, call: Call) -> Safe:
    """A call as a noun: a shell line, or "reading `.env`"."""
    text = code(words.shorten(call.input, 100))
    if call.tool == toolset.shell:
        return text
    if call in _SAMPLE_CALLS:
        return escaped(_SAMPLE_CALLS[call])
    if call.input == "*" or call.tool == "websearch":
        return Safe(f"using {sentence(tool_words(call.tool))}")
    verbs = {**_GERUNDS, toolset.delegate: "delegating to"}
    return Safe(f"{escaped(verbs.get(call.tool, call.tool))} {text}")


def brief(text: str, limit: int) -> Safe:
    """Another page's sentence for a table, cut short. Its filter and a tooltip have all of it."""
    short, whole = words.shorten(gist(text), limit), " ".join(text.split())
    title = "" if short == whole else f' title="{escaped(whole)}"'
    return Safe(f'<span class="harness-brief"{title}>{sentence(short)}</span>' if whole else "")


def joined(values: Iterable[object], separator: str = ", ") -> Safe:
    """The separator is the template's own, so it may be markup such as `<br>`."""
    return Safe(separator.join(map(escaped, values)))


def listed(values: Iterable[object], limit: int = 0, conjunction: str = "and") -> Safe:
    return Safe(words.listed(map(escaped, values), limit, conjunction))


def badge(text: object, tone: Tone = "plain") -> Safe:
    return Safe(f'<span class="harness-badge harness-{tone}">{escaped(text)}</span>')


def action(value: Action) -> Safe:
    return badge(*_ACTIONS[value])


def severity_tone(group: Group) -> Tone:
    return "muted" if group.waiver else _SEVERITIES[group.severity]


def certainty(value: Certainty) -> Safe:
    text = "asked for" if value == "asked" else value
    return Safe(f'<span class="harness-badge harness-{value}">{text}</span>')


@lru_cache(maxsize=1 << 12)
def anchor(name: str) -> Safe:
    """A place to link to. Give `link` the same name."""
    return Safe(f'<a id="{unique_slug(name)}"></a>')


def label(block: Block) -> str:
    """What a block is called wherever it is named."""
    if block.kind == "command":
        return f"/{block.name}"
    return block.path if block.kind in ("instructions", "file") and block.path else block.name


class Links:
    """Links to pages and to source lines: HTML for a site, Markdown for an export."""

    def __init__(self, book: Handbook, *, as_markdown: bool) -> None:
        self._book = book
        self._as_markdown = as_markdown

    def link(self, target: Block | Key | str, text: object = None, anchor: str = "") -> Safe:
        """Plain text when the target has no page."""
        if text is None:
            text = label(target) if isinstance(target, Block) else target[1]
        return self._to(self._book.href(target, anchor and unique_slug(anchor)), escaped(text))

    def heading(self, block: Block, text: object, name: str) -> Safe:
        """To a heading of the block's own text, by the id that it has there."""
        return self._to(self._book.href(block, name), escaped(text))

    def links(self, targets: Sequence[Block], limit: int = 12, more: str | None = None) -> Safe:
        """`a, b and 40 more`, where the last leads to the page `more`."""
        if len(targets) <= limit + 1:
            return listed(map(self.link, targets))
        rest = f"{len(targets) - limit:,} more"
        return listed([*map(self.link, targets[:limit]), self.link(more, rest) if more else rest])

    def acts(self, acts: Iterable[Act]) -> Safe:
        """Risky acts, each leading to who can do it."""
        return listed(
            self.link("security/who-can.md", sentence(one.phrase), one.id) for one in acts
        )

    def source(self, source: Source | None, text: str | None = None) -> Safe:
        if source is None:
            return Safe('<span class="harness-kind">built into OpenCode</span>')
        shown = self._to(self._book.source_url(source), escaped(text or source))
        mark = f" {badge('yours', 'info')}" if self._book.is_yours(source) else ""
        return Safe(f'<span class="harness-source">{shown}</span>{mark}')

    def line(self, place: Source | None, beside: Block | Source | None) -> Safe:
        """Only its number, where its file is named beside it."""
        if place and beside and place.path == beside.path:
            return self.source(place, f"line {place.line}")
        return self.source(place)

    def lines(self, place: Source, end: Source | None, beside: Block | None = None) -> Safe:
        """As `line`, for a stretch."""
        if not (end and end.path == place.path and end.line > place.line):
            return self.line(place, beside)
        start = f"lines {place.line}" if beside and place.path == beside.path else place
        return self.source(place, f"{start}–{end.line}")

    def rule(self, rule: Permission | None) -> Safe:
        """A permission as its author wrote it, and where."""
        if rule is None:
            return Safe("No rule applies")
        if rule.source is None and rule.content == ("*", "*", "allow"):
            return Safe("OpenCode allows it by default")
        return Safe(f"{code(as_written(rule))} {self.set_at(rule)}")

    def set_at(self, rule: Permission, with_comment: bool = True) -> Safe:
        """A permission's line, a link to that line's history, and the comment beside it."""
        if rule.source is None:
            return Safe('<span class="harness-kind">OpenCode&#39;s default</span>')
        hosting = self._book.hosting
        place = self.source(rule.source)
        if url := hosting and hosting.history(rule.source):
            past = self._to(url, Safe("history"))
            place = Safe(f"{place.removesuffix('</span>')} · {past}</span>")
        return Safe(place + (comment(rule.comment) if with_comment else ""))

    def changed(self, block: Block) -> Safe:
        """In a preview, what the change does to a block. Under `--personal`, whose it is."""
        if self._book.is_personal and any(own := [*map(self._book.is_yours, block.sources)]):
            return badge("yours" if all(own) else "partly yours", "info")
        effect = self._book.changes and self._book.changes.effects.get(block.key)
        if not effect:
            is_reached = block.key in self._book.reached
            return (
                self.link("changes/index.md", badge("reached"), "reach") if is_reached else Safe()
            )
        tone: Tone = "danger" if effect in ("widened", "unproven") else "info"
        return self.link("changes/index.md", badge(effect, tone))

    def _to(self, href: str | None, text: Safe) -> Safe:
        if href is None:
            return text
        return Safe(f"[{text}]({href})" if self._as_markdown else f'<a href="{href}">{text}</a>')


def comment(text: str) -> Safe:
    """What the team wrote beside a setting."""
    return Safe(f' <span class="harness-comment">{sentence(text)}</span>' if text else "")
