"""A real browser, and small sites on loopback for it to open.

The tests share a tab and an address, since only then does Chromium keep what it has compiled, and
Mermaid takes longer to compile than to draw. A test that adds an init script must close the page.
"""

import shutil
import threading
import zlib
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


WINDOW = {"width": 1280, "height": 720}
ONLY_LOOPBACK = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]


class Handler(SimpleHTTPRequestHandler):
    """Has the browser ask before each use of its copy, which may be from another test's site."""

    tag = ""

    def do_GET(self):
        self.directory = str(self.server.folder)
        path = Path(self.translate_path(self.path))
        self.tag = f'"{zlib.crc32(path.read_bytes())}"' if path.is_file() else ""
        del self.headers["If-Modified-Since"]
        if self.path == "/favicon.ico":  # the browser asks by itself
            self.answer(204)
        elif self.headers["If-None-Match"] == self.tag:
            self.answer(304)
        else:
            super().do_GET()

    def answer(self, status):
        self.send_response(status)
        self.end_headers()

    def end_headers(self):
        self.send_header("Cache-Control", "no-cache" if self.tag else "no-store")
        self.send_header("ETag", self.tag or '""')
        super().end_headers()

    def log_message(self, *_):
        pass


# Not for the whole session: Playwright's event loop would outlive these tests.
@pytest.fixture(scope="package")
def browser():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not chromium:
        pytest.skip("browser tests need `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=ONLY_LOOPBACK)


@pytest.fixture(scope="package")
def context(browser):
    return browser.new_context()


@pytest.fixture(scope="package")
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def origins():
    """What the page may load from."""
    return ["file://", "data:", "blob:"]


@pytest.fixture
def serve(server, origins):
    """Serve a folder on loopback in place of the last, and return its URL, with a final slash."""

    def start(folder):
        server.folder = folder
        origins.append(f"http://127.0.0.1:{server.server_port}/")
        return origins[-1]

    return start


@pytest.fixture
def requests():
    """Each address that the page has asked for."""
    return []


@pytest.fixture
def problems():
    """Console errors. A test that expects some clears the list."""
    return []


@pytest.fixture
def page(context, origins, requests, problems):
    """A page that fails its test on a console error, or a request that leaves its servers."""
    page = context.pages[0] if context.pages else context.new_page()
    page.set_viewport_size(WINDOW)
    page.emulate_media(media="null", color_scheme="light", reduced_motion="no-preference")
    listeners = {
        "request": lambda request: requests.append(request.url),
        "pageerror": lambda error: problems.append(str(error)),
        "console": lambda line: line.type == "error" and problems.append(line.text),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    if not page.is_closed():
        page.evaluate("try { localStorage.clear(); sessionStorage.clear() } catch {}")
        page.goto("about:blank")
        page.unroute_all()
        page.mouse.move(0, 0)
    assert problems == []
    assert [url for url in requests if not url.startswith(tuple(origins))] == []


@pytest.fixture
def serious_faults(page):
    """What axe finds in a part of the open page."""
    # Axe's whole result takes longer to hand to Python than to work out.
    script = """async ([part, options]) => {
        const slight = axe._audit.rules.filter((one) => ["minor", "moderate"].includes(one.impact));
        const rules = Object.fromEntries(slight.map(({ id }) => [id, { enabled: false }]));
        const quick = { resultTypes: ["violations"], preload: false, rules };
        const { violations } = await axe.run(part, { ...quick, ...options });
        return violations.flatMap(({ id, nodes }) =>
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
