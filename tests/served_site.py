"""Runs `serve`, ours or MkDocs's, on loopback."""

import socket
import time
import urllib.error
import urllib.request
from contextlib import contextmanager

from processes import forked


class ServedSite:
    def __init__(self, url, process, log):
        self.url = url
        self.process = process
        self.log = log

    def get(self, path, **headers):
        """The status and the text, once the server listens."""
        request = urllib.request.Request(self.url + path, headers=headers)
        while True:
            assert self.process.is_alive(), "the server stopped"
            try:
                with urllib.request.urlopen(request, timeout=60) as page:
                    return page.status, page.read().decode()
            except urllib.error.HTTPError as error:
                return error.code, error.read().decode()
            except urllib.error.URLError:
                time.sleep(0.05)

    def shows(self, path, words, **headers):
        """Waits until a page holds some words, or has them as its status."""
        return _soon(lambda: words in "{} {}".format(*self.get(path, **headers)))

    def says(self, words):
        """Waits until the terminal has had some words."""
        return _soon(lambda: words in self.log.read_text("utf-8"))


def _soon(holds):
    deadline = time.monotonic() + 60
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


@contextmanager
def serving(module, root, *options):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
    url = f"http://{address}/{'harness/' if module == 'mkdocs' else ''}"
    with forked(module, "serve", "-a", address, *options, cwd=root) as (process, log):
        yield ServedSite(url, process, log)
