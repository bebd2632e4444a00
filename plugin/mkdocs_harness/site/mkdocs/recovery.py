"""Keeps `serve` answering, and the browser reloading, when a page goes or a rebuild fails.

MkDocs alone sends its 404 page without the script that reloads, and after a failed rebuild lets
every request wait.
"""

from __future__ import annotations

import logging
from pathlib import Path

from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.utils import write_file

from mkdocs_harness.site.watch import GONE, RELOADS
from mkdocs_harness.text import escape

log = logging.getLogger("mkdocs.plugins.harness")

_NOT_FOUND = "404.html"
_BARE_PAGE = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
    '<body style="font: 1.1rem/1.5 system-ui; max-width: 45rem; margin: 4rem auto">'
    "<h1>{title}</h1><p>{cause}</p><p>{reloads}</p></body></html>"
)


class Recovery:
    def __init__(self) -> None:
        self.cause = ""  # of the last build that failed
        self.report_url: str | None = None

    def start(self, server: LiveReloadServer) -> None:
        build, error_page = server.builder, server.error_handler
        not_found = Path(server.root, _NOT_FOUND)

        def rebuild() -> None:
            self.cause = ""
            try:
                build()
            except Exception as error:
                self.cause = self.cause or str(error)
                is_expected = isinstance(error, Abort)
                log.info(
                    "harness: The rebuild failed: %s",
                    escape.terminal(self.cause),
                    exc_info=not is_expected,
                )
                if not not_found.exists():  # MkDocs had emptied the site
                    _write_page(not_found, "The site could not be built", self.cause)

        def reloading_error_page(code: int) -> bytes | None:
            if code != 404:
                return error_page(code)
            if not not_found.exists():
                _write_page(not_found, "Not found", GONE)
            # Asked for by its name, the page is sent as any other is.
            request = {"PATH_INFO": server.mount_path + _NOT_FOUND}
            return self._with_hint(b"".join(server.serve_request(request, lambda *_: None)))

        server.builder, server.error_handler = rebuild, reloading_error_page

    def _with_hint(self, page: bytes) -> bytes:
        """The theme's own page gains a word on why a page may have gone."""
        if RELOADS.encode() in page:
            return page
        url = self.report_url
        report = f'The <a href="{url}">report</a> names what fails.' if url else ""
        return page.replace(b"</h1>", f"</h1><p>{GONE} {report} {RELOADS}</p>".encode(), 1)


def _write_page(path: Path, title: str, cause: str) -> None:
    page = _BARE_PAGE.format(title=title, cause=escape.html(cause), reloads=RELOADS)
    write_file(page.encode(), str(path))
