"""HTTP for a `LiveSession`. Nothing is looked up on disk by a name from a request."""

from __future__ import annotations

import mimetypes
import re
import select
import socket
import threading
import time
import zlib
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import unquote

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.site.bundle import SEARCH_WORKER
from mkdocs_harness.site.live.session import LiveSession
from mkdocs_harness.site.standalone import as_bytes

_FRESH_SEARCH = Path(__file__).with_name("fresh_search.js")
_LONGEST_WAIT_SECONDS = 30
_LOOPBACK = re.compile(r"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?")
# Windows' registry may hold wrong types, so only Python's own table is asked.
_TYPES = mimetypes.MimeTypes()


class Server(ThreadingHTTPServer):
    session: LiveSession
    is_private = False  # True: refuse a web page that has pointed its own name at this machine
    request_queue_size = 64

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)

    def run(self, session: LiveSession) -> NoReturn:
        """Until a signal. On the thread that works, a finalizer could swallow its exception."""
        self.session = session
        worker = threading.Thread(target=session.run, daemon=True)
        worker.start()
        threading.Thread(target=self.serve_forever, args=[0.1], daemon=True).start()
        try:
            while worker.is_alive():
                time.sleep(0.1)  # on Windows, Ctrl-C does not end a `join`
        finally:
            self.shutdown()
        raise HarnessError("The server has stopped, for the reason above.")


class _Handler(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader has gone on to another page
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        session = self.server.session
        url = unquote(self.path.partition("?")[0]).removeprefix("/")
        host = self.headers.get("Host", "")
        if self.server.is_private and not _LOOPBACK.fullmatch(host):
            self._send(HTTPStatus.FORBIDDEN, "", b"Your own files are served only to localhost.")
        elif (file := session.layout.static_files.get(url)) is not None:
            files = [_FRESH_SEARCH, file] if file == SEARCH_WORKER else [file]
            self._send(HTTPStatus.OK, url, b"".join(map(as_bytes, files)))
        elif not self._is_due():
            self._send(HTTPStatus.NO_CONTENT, url)
        else:
            folder, _, name = url.rpartition("/")
            page = f"{folder}/".lstrip("/") if name == "index.html" else url
            status, text = session.ask(page, is_following="Later-Than" in self.headers)
            if status is HTTPStatus.FOUND:
                self._send(status, url, Location=text)
            else:
                self._send(status, url if status is HTTPStatus.OK else "", as_bytes(text))

    do_HEAD = do_GET

    def _is_due(self) -> bool:
        """An open page asks for itself, and is answered once there is a later version."""
        version = self.headers.get("Later-Than")
        if version is None:
            return True
        is_later = self.server.session.wait_for_other_than(version, _LONGEST_WAIT_SECONDS)
        has_left = select.select([self.connection], [], [], 0)[0]
        return is_later and not has_left

    def _send(self, status: HTTPStatus, url: str, body: bytes = b"", **headers: str) -> None:
        tag = f'"{zlib.crc32(body):x}-{len(body)}"'
        if status is HTTPStatus.OK and self.headers.get("If-None-Match") == tag:
            status, body = HTTPStatus.NOT_MODIFIED, b""
        else:
            kind = _TYPES.guess_type(url)[0] or "text/html"
            headers |= {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        self.send_response(status)
        for name, value in {**headers, "ETag": tag, "Cache-Control": "no-cache"}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)
