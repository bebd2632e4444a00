"""Fills the templates. They write GitHub-flavoured Markdown, for the site and `export` alike."""

from __future__ import annotations

import re
import traceback
from collections.abc import Callable, Mapping, MutableMapping
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import jinja2.runtime

from mkdocs_harness.analysis.versions import other_version
from mkdocs_harness.cache import by_content
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.markdown import Element, Markdown, parse
from mkdocs_harness.markdown.highlight import highlight
from mkdocs_harness.markdown.render import Hyperlink, file_addresses, render, render_plain
from mkdocs_harness.model import Block
from mkdocs_harness.site import markup
from mkdocs_harness.site.diagrams.diagram import Diagram, written_diagram
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.markup import Safe
from mkdocs_harness.site.template_cache import template_cache
from mkdocs_harness.site.text_links import OWN_TEXT, destination, hyperlinks
from mkdocs_harness.text import escape, words

TEMPLATES = Path(__file__).parent / "templates"

_INSERT = re.compile(r"<!--insert (\d+)-->")


class Written(NamedTuple):
    """Markdown, and the finished pieces that must not pass through a Markdown parser."""

    markdown: str
    inserts: list[str]

    def filled(self, text: str) -> str:
        return _INSERT.sub(lambda found: self.inserts[int(found[1])], text)


class Writer:
    def __init__(
        self,
        book: Handbook,
        *,
        export: bool = False,
        overrides: Path | None = None,
        is_repeated: bool = False,
    ) -> None:
        """If every page `is_repeated` after each edit, the HTML of each text is kept."""
        self._prose_html = _kept_prose_html if is_repeated else _prose_html
        self.book = book
        self._export = export
        self._overrides = overrides
        # The team's templates may come and go between builds, so only our own are kept.
        self._environment = _environment(overrides) if overrides else _own_environment()
        self._inserts: list[str] = []
        links = markup.Links(book, as_markdown=export)
        self._shared = {  # each agent's page repeats the rules that all share
            "book": book,
            "harness": book.harness,
            "dialect": book.analysis.dialect,
            "toolset": book.harness.toolset,
            "version": book.analysis.dialect.version,
            "other_version": other_version(book.analysis),
            "export": export,
            "link": links.link,
            "heading_link": links.heading,
            "links": links.links,
            "source": links.source,
            "line": links.line,
            "lines": links.lines,
            "act_links": links.acts,
            "spelling": partial(markup.spelling, book.harness.toolset),
            "rule": cache(links.rule),
            "set_at": cache(links.set_at),
            "changed": links.changed,
            "comment": markup.comment,
            "note": self._note,
            "prose": self._prose,
            "diagram": self._diagram,
            "fence": self._fence,
        }

    def page(self, plan: PagePlan) -> Written:
        context = {"page": plan, "block": plan.block, **plan.context()}
        return self.fragment(plan.template, context)

    def fragment(self, template: str, context: Mapping[str, Any]) -> Written:
        self._inserts = []
        try:
            text = self._environment.get_template(template).render({**self._shared, **context})
        except Exception as error:
            if place := self._override_at_fault(error):
                raise HarnessError(f"{place}: {type(error).__name__}: {error}") from None
            raise
        return Written(text, self._inserts)

    def _override_at_fault(self, error: Exception) -> str | None:
        """The last line of the team's own templates that ran. Jinja puts them in the traceback."""
        places = [
            f"{frame.f_code.co_filename}:{line}"
            for frame, line in traceback.walk_tb(error.__traceback__)
            if self._overrides and Path(frame.f_code.co_filename).is_relative_to(self._overrides)
        ]
        return places[-1] if places else None

    def _note(self, key: str) -> Safe:
        """What the team says in its settings of a block, a model or a config key."""
        return markup.comment(self.book.analysis.settings.notes.get(key, ""))

    def _prose(self, content: str, block: Block | None = None, level: int = 3) -> Safe:
        """A harness's own Markdown. Given its block, the names in it become links."""
        if self._export:
            return self._insert(render_plain(parse(content), top_level=level).html)

        is_own = block is not None and block.text is not None and content == block.text.content
        markdown = parse(content)
        names = hyperlinks(self.book, block, content) if block else {}
        addresses = file_addresses(markdown)
        leads = ((one, destination(self.book, block, one)) for one in addresses) if block else ()
        return self._insert(
            self._prose_html(
                markdown,
                tuple((element, tuple(links)) for element, links in names.items()),
                tuple(leads),
                OWN_TEXT if is_own else f"text{len(self._inserts)}-",
                level,
            )
        )

    def _diagram(self, diagram: Diagram | None) -> Safe:
        if diagram is None:
            return Safe()
        if self._export:
            return self._insert(escape.fence(diagram.source, "mermaid"))
        return self._insert(diagram.html())

    def _fence(self, text: str, language: str = "") -> Safe:
        if self._export:
            return self._insert(escape.code_block(text, language))
        return self._insert(highlight(escape.printable(text), language))

    def _insert(self, finished: str) -> Safe:
        self._inserts.append(finished)
        return Safe(f"\n\n<!--insert {len(self._inserts) - 1}-->\n\n")


def _prose_html(
    markdown: Markdown,
    names: tuple[tuple[Element, tuple[Hyperlink, ...]], ...],
    destinations: tuple[tuple[str, str | None], ...],
    id_prefix: str,
    level: int,
) -> str:
    locate = dict(destinations).get
    html = render(markdown, dict(names), written_diagram, id_prefix, level, locate).html
    return f'<div class="harness-prose">{html}</div>'


_kept_prose_html = by_content(_prose_html)


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Each page and each import copies them, which is slow from Jinja's chain of maps."""
        return {**self.globals, **(d or {})}


@cache
def _own_environment() -> jinja2.Environment:
    return _environment(None)


def _environment(overrides: Path | None) -> jinja2.Environment:
    ours = jinja2.FileSystemLoader(TEMPLATES)
    loaders: list[jinja2.BaseLoader] = [ours, jinja2.PrefixLoader({"default": ours})]
    if overrides:
        loaders.insert(0, jinja2.FileSystemLoader(overrides))
    # Jinja's own autoescaping knows only HTML. With `finalize`, a slip escapes twice, not never.
    environment = _Environment(
        loader=jinja2.ChoiceLoader(loaders),
        finalize=markup.escaped,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        cache_size=-1,  # a plain dict, which is far quicker to ask
        bytecode_cache=template_cache("harness"),
    )
    filters: dict[str, Callable[..., Any]] = {
        "safe": Safe,
        "code": markup.code,
        "sentence": markup.sentence,
        "brief": markup.brief,
        "gist": markup.gist,
        "join": markup.joined,
        "listed": markup.listed,
        "count": words.count,
        "shorten": words.shorten,
        "opening": words.opening,
        "as_typed": markup.as_typed,
    }
    environment.filters.update(filters)
    environment.globals.update(
        badge=markup.badge,
        action=markup.action,
        certainty=markup.certainty,
        severity_tone=markup.severity_tone,
        anchor=markup.anchor,
        label=markup.label,
        purpose_of=markup.purpose_of,
    )
    return environment
