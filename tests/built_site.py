"""Reads a built site as a browser would."""

import json
from html.parser import HTMLParser
from urllib.parse import unquote, urldefrag, urlsplit


class Document(HTMLParser):
    """A page's elements, and the words of its article."""

    def __init__(self, path):
        super().__init__()
        self.path = path
        self.html = path.read_text("utf-8")
        self.elements = []  # (tag, attributes, whether it is in the article)
        self._words = []
        self._inside = False
        self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        self._inside |= tag == "article"
        self.elements.append((tag, dict(attrs), self._inside))

    def handle_endtag(self, tag):
        self._inside &= tag != "article"

    def handle_data(self, data):
        if self._inside:
            self._words.append(data)

    @property
    def links(self):
        return [a["href"] for tag, a, inside in self.elements if inside and a.get("href")]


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
        pages = {page.path.resolve(): page for page in self.pages()}
        ids = {path: {a.get("id") for _, a, _ in page.elements} for path, page in pages.items()}
        dead = []
        for path, page in pages.items():
            for href in (link for link in page.links if not urlsplit(link).scheme):
                url, anchor = map(unquote, urldefrag(href))
                target = (path.parent / url).resolve() if url else path
                target = target / "index.html" if target.is_dir() else target
                if not target.is_file() or (anchor and anchor not in ids[target]):
                    dead.append(f"{path.relative_to(self.folder)}: {href}")
        return dead
