"""What a person waits for in Chromium: a saved edit, a diagram, a search result."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.measure import ENVIRONMENT

_PATIENCE = 300_000  # milliseconds


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def serving(command: Sequence[str], folder: Path) -> Iterator[str]:
    """Start a server, with `{port}` in its command filled in, and yield its URL."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    words = [word.format(port=port) for word in command]
    quiet = subprocess.DEVNULL
    server = subprocess.Popen(words, cwd=folder, env=ENVIRONMENT, stdout=quiet, stderr=quiet)
    try:
        while not _listens(port):
            if server.poll() is not None:
                raise SystemExit(f"{words} stopped")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/"
    finally:
        server.send_signal(2)  # as Ctrl-C, so that it removes its temporary site
        server.wait()


def edit_to_screen(browser: Browser, url: str, file: Path, runs: int) -> float:
    """Median seconds from saving a file to its new words being in the open page."""
    original = file.read_bytes()
    page = browser.new_page()
    page.goto(url)
    waits = []
    try:
        for run in range(runs):
            time.sleep(2)
            start = time.perf_counter()
            file.write_bytes(original + f"\n\nEdit number {run}.\n".encode())
            shown = f"document.querySelector('article')?.textContent.includes('number {run}.')"
            page.wait_for_function(shown, polling=20, timeout=_PATIENCE)
            waits.append(time.perf_counter() - start)
    finally:
        page.close()
        file.write_bytes(original)
    return median(waits)


def first_results(browser: Browser, site: Path, path: str, runs: int) -> tuple[float, float]:
    """Median seconds from opening a page, with an empty cache, to a diagram; to a search result."""
    command = [sys.executable, "-m", "http.server", "-b", "127.0.0.1", "{port}"]
    with serving(command, site) as url:
        diagram = median(_wait(browser, url + path, search=False) for _ in range(runs))
        return diagram, median(_wait(browser, url + path, search=True) for _ in range(runs))


def _wait(browser: Browser, url: str, *, search: bool) -> float:
    page = browser.new_page()
    start = time.perf_counter()
    page.goto(url, wait_until="domcontentloaded")
    if search:
        page.focus(".md-search__input")
        page.keyboard.insert_text("security")
        page.keyboard.press("End")  # Material searches when a key is released
    else:
        page.evaluate("document.querySelector('.harness-diagram').scrollIntoView()")
    shown = ".md-search-result__item" if search else ".harness-diagram[data-state=drawn] svg"
    page.wait_for_function(f"document.querySelector('{shown}')", polling=20, timeout=_PATIENCE)
    seconds = time.perf_counter() - start
    page.close()
    return seconds


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
