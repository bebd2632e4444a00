"""A real browser, and small sites on loopback for it to open."""

import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from mkdocs.commands.build import build
from mkdocs.config import load_config
from playwright.sync_api import sync_playwright
from support import write_files

ASSETS = Path(str(files("mkdocs_harness") / "site" / "assets"))
STYLESHEETS = ["diagrams.css", "outlines.css", "tables.css"]
# The first takes half the time.
CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
SCRIPTS = ["base.js", "diagrams.js", "tables.js", "zoom.js"]


class QuietHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/favicon.ico":  # the browser asks by itself
            self.send_response(204)
            self.end_headers()
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


# Not for the whole session: Playwright's event loop would outlive these tests.
@pytest.fixture(scope="package")
def browser():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not chromium:
        pytest.skip("browser tests need `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def origins():
    """What the page may load from."""
    return ["file://", "data:", "blob:"]


@pytest.fixture
def serve(origins):
    """Serve a folder on loopback, and return its URL, which ends in a slash."""
    with ExitStack() as stack:

        def start(folder):
            handler = partial(QuietHandler, directory=folder)
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
            origins.append(f"http://127.0.0.1:{server.server_port}/")
            return origins[-1]

        yield start


@pytest.fixture
def problems():
    """Console errors and blocked requests. A test that expects some clears the list."""
    return []


@pytest.fixture
def page(browser, serve, origins, problems):
    """A page that fails its test on a console error, or a request that leaves its servers."""

    def block(route):
        problems.append(f"request to {route.request.url}")
        route.abort()

    with browser.new_context() as context:
        context.route(lambda url: not url.startswith(tuple(origins)), block)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        yield page
    assert problems == []


@pytest.fixture
def serious_faults(page):
    """What axe finds in a part of the open page."""
    # Axe's whole result takes longer to hand to Python than to work out.
    script = """async ([part, options]) => {
        const { violations } = await axe.run(part, { resultTypes: ["violations"], ...options });
        return violations
            .filter(({ impact }) => impact === "serious" || impact === "critical")
            .flatMap(({ id, nodes }) =>
                nodes.map((node) => [location.href, id, node.html, node.failureSummary]));
    }"""

    def find(part, **options):
        if not page.evaluate("'axe' in window"):
            page.add_script_tag(content=AXE_SCRIPT)
        return page.evaluate(script, [part, options])

    return find


@pytest.fixture
def bare_site(tmp_path):
    """Write a page that holds some HTML and our assets, with no theme, and return its folder."""

    def write(body):
        head = '<!doctype html><meta charset="utf-8">'
        head += "".join(f'<link rel="stylesheet" href="assets/{name}">' for name in STYLESHEETS)
        head += "".join(f'<script src="assets/{name}"></script>' for name in SCRIPTS)
        pages = {"index.html": head + body, "other.html": head + "<h1>Other</h1>"}
        write_files(tmp_path / "bare", {**pages, "assets": ASSETS})
        return tmp_path / "bare"

    return write


@pytest.fixture
def show(page, serve, bare_site):
    """Open some HTML with our assets, and return the page."""

    def open_page(body):
        page.goto(serve(bare_site(body)))
        return page

    return open_page


@pytest.fixture
def themed_site(tmp_path):
    """Build Markdown pages and our assets with plain MkDocs, and return the site's folder."""

    def make(pages, **config):
        write_files(tmp_path, {"mkdocs.yml": "site_name: Test", "docs/ours": ASSETS})
        write_files(tmp_path / "docs", pages)
        config["extra_css"] = [f"ours/{name}" for name in STYLESHEETS]
        config["extra_javascript"] = [f"ours/{name}" for name in SCRIPTS]
        build(load_config(str(tmp_path / "mkdocs.yml"), **config))
        return tmp_path / "site"

    return make
