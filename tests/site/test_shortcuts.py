"""Each way in which a build is made faster must leave its output as it was."""

import gc
import os
import sys
import tempfile
import threading
from types import SimpleNamespace

import jinja2
import pytest
from mkdocs_harness.markdown import highlight, render
from mkdocs_harness.site import colouring, template_cache, writer
from mkdocs_harness.site.mkdocs import rebuilds

CODE = {
    f".opencode/commands/c{n}.md": "".join(f"```python\nx = '{n} é', {m}\n```\n" for m in range(40))
    for n in range(3)
}


@pytest.fixture
def coloured_here(monkeypatch):
    """The code that this process highlights."""
    seen, colour = [], highlight._coloured
    monkeypatch.setattr(highlight, "_coloured", lambda *one: seen.append(one) or colour(*one))
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    return seen


def test_a_worker_gives_what_one_process_gives_and_may_fail(
    project, site, coloured_here, monkeypatch
):
    root = project({**CODE, "json.py": "raise SystemExit(1)"})
    monkeypatch.chdir(root)  # from which the worker must import nothing
    shared = site(root).files()
    assert not [code for code, language in coloured_here if language == "python"]
    monkeypatch.setattr(writer, "highlight", highlight.highlight.__wrapped__)
    monkeypatch.setattr(render, "highlight", highlight.highlight.__wrapped__)
    monkeypatch.setattr(colouring, "_WORKER", [sys.executable, "-c", "raise SystemExit(1)"])
    assert site(root).files() == shared
    assert len([code for code, language in coloured_here if language == "python"]) == 120


def test_the_plugin_leaves_the_collector_as_it_was(team_site):
    before = gc.get_threshold(), gc.get_freeze_count()
    team_site({"docs/index.md": "# Team", "AGENTS.md": "Be brief."})
    assert (gc.get_threshold(), gc.get_freeze_count()) == before


def test_mkdocs_serve_collects_garbage_once_it_is_idle(monkeypatch):
    collected, between = threading.Event(), rebuilds.Rebuilds()
    monkeypatch.setattr(rebuilds, "gc", SimpleNamespace(collect=collected.set))
    monkeypatch.setattr(rebuilds, "_HEAD_START_SECONDS", 0)
    between.end()
    between.start(SimpleNamespace(), may_defer=False)
    try:
        assert collected.wait(60)
    finally:
        between.stop()


def test_what_the_theme_renders_once_fits_each_depth_and_each_site(site):
    for options, marks_matches in (((), True), (("--flat",), False)):
        files = site({"AGENTS.md": "Be brief."}, *options).files()
        for name in (one for one in files if one.endswith(".html") and one != "404.html"):
            page, up = str(files[name]), "../" * name.count("/")
            assert f'href="{up}assets/stylesheets/main' in page
            assert f'src="{up}assets/javascripts/bundle' in page
            assert ("search.highlight" in page) is marks_matches


def test_a_compiled_template_does_not_outlive_a_version_of_ours(tmp_path, monkeypatch):
    """Jinja works out `"text" | filter` as it compiles, so the filter's code is in the cache."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(template_cache, "_PACKAGE", tmp_path)

    def rendered(version):
        (tmp_path / "filters.py").write_text(version)
        template_cache._installation.cache_clear()  # as in a new process
        environment = jinja2.Environment(
            loader=jinja2.DictLoader({"page": "{{ 'text' | version }}"}),
            bytecode_cache=template_cache.template_cache("test"),
        )
        environment.filters["version"] = lambda _: version
        return environment.get_template("page").render()

    assert [rendered("1.9"), rendered("1.10")] == ["1.9", "1.10"]
    assert list(tmp_path.rglob("test-*.cache"))
    template_cache._installation.cache_clear()
