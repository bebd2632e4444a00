"""Reads a built site as a browser would."""

import json
import re
from functools import cache, cached_property, lru_cache
from html.parser import HTMLParser
from os.path import normpath
from pathlib import Path
from urllib.parse import unquote, urldefrag, urlsplit


class _Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements = []  # (tag, attributes, whether it is in the article)
        self.words = []  # of the article
        self._inside = False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self._inside |= tag == "article"
        self.elements.append((tag, dict(attrs), self._inside))

    def handle_endtag(self, tag):
        self._inside &= tag != "article"

    def handle_data(self, data):
        if self._inside:
            self.words.append(data)

    def updatepos(self, start, end):
        return end  # counting lines takes a seventh of the time


_parsed = lru_cache(500)(_Parsed)  # most sites have most of their articles in common


class Document:
    """A page's elements, and the words of its article. Only what is asked for is parsed."""

    def __init__(self, path):
        self.path = path
        self.html = path.read_text("utf-8")

    @cached_property
    def _article(self):
        found = re.search(r"(?s)<article\b.*</article>", self.html)
        return _parsed(found[0] if found else self.html)

    @property
    def elements(self):
        return _parsed(self.html).elements

    @cached_property
    def text(self):
        return " ".join("".join(self._article.words).split())

    @property
    def links(self):
        return [a["href"] for _, a, inside in self._article.elements if inside and a.get("href")]

    def has_anchor(self, name):
        return any(
            a.get("id") == name for part in (self._article, self) for _, a, _ in part.elements
        )


class Site:
    def __init__(self, folder):
        self.folder = folder

    def __getitem__(self, url):
        path = self.folder / url
        return Document(path / "index.html" if path.is_dir() else path)

    @property
    def listing(self):
        return json.loads((self.folder / "harness.json").read_text("utf-8"))["pages"]

    def block(self, kind, name):
        (url,) = [p["url"] for p in self.listing if (p["kind"], p["name"]) == (kind, name)]
        return self[url]

    def pages(self):
        paths = sorted(self.folder.rglob("*.html"))
        return [Document(path) for path in paths if path.name != "404.html"]

    @property
    def search(self):
        return json.loads((self.folder / "search/search_index.json").read_text("utf-8"))["docs"]

    def files(self):
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    def holding(self, text):
        """The files in which some text appears."""
        return [name for name, content in self.files().items() if text.encode() in content]

    def dead_links(self):
        pages = {str(page.path): page for page in self.pages()}

        @cache
        def leads_somewhere(url, anchor):
            target = f"{url}/index.html" if Path(url).is_dir() else url
            return Path(target).is_file() and (not anchor or pages[target].has_anchor(anchor))

        dead = []
        for path, page in pages.items():
            for href in (link for link in page.links if not urlsplit(link).scheme):
                url, anchor = map(unquote, urldefrag(href))
                if not leads_somewhere(normpath(page.path.parent / url) if url else path, anchor):
                    dead.append(f"{page.path.relative_to(self.folder)}: {href}")
        return dead
