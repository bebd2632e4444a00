"""`export` needs nothing of ours to be read on GitHub, or built by MkDocs or Zensical."""

import json
import re
from collections import Counter
from pathlib import Path

import comrak
import markdown
import pytest
from built_site import Site
from mkdocs_harness.site.to_markdown import to_markdown
from mkdocs_harness.site.writer import Written
from processes import run_forked
from support import EXAMPLE, git, write_files

AGENT = {".opencode/agents/a.md": "Help."}
ATTACK = (
    "</title><img src=//x.test/a onerror=alert(1)><script>alert(2)</script> ![i](//x.test/i) "
    "[l](javascript:alert(3)) {: onclick=alert(4) } :smile: ==m== ++ctrl++ {{ 6 * 7 }} ``` \"'"
)
LINES = f'{ATTACK}\n\n--8<-- "private.txt"\n\n~~~\n````\n\n!!! note\n    {ATTACK}\n'


def hostile():
    quoted = json.dumps(ATTACK)
    front = f"---\nname: {quoted}\ndescription: {json.dumps(LINES)}\nmodel: {quoted}\n---\n"
    body = (
        f"# {ATTACK}\n## Step 1: {ATTACK}\n## Step 2: b\n- ```\n  {ATTACK}\n  ```\n\n"
        f"```mermaid\ngraph TD\na[{ATTACK}]\n```\n{LINES}"
    )
    return {
        "opencode.json": {
            "permission": {"bash": {LINES: "deny"}},
            "instructions": [LINES],
            "mcp": {ATTACK: {"type": "local", "command": [ATTACK]}},
        },
        ".opencode/agents/a.md": front + body,
        ".opencode/commands/c.md": front + body,
        ".opencode/skills/s/SKILL.md": front + body,
        ".opencode/rules/r.md": body,
        ".opencode/plugins/live.js": f"/*\n{LINES}*/",
        ".opencode/plugins/fenced.js": "/*\n```\n<script>alert(5)</script>\n~~~\n*/",
    }


@pytest.fixture
def hosted(cli, tmp_path):
    """Export a harness, and build it strictly with a host's defaults and any further config."""

    def build(root, host, **config):
        folder = tmp_path / "host"
        assert cli("export", root, "-o", folder / "docs").exit_code == 0
        checks = {"validation": {"anchors": "warn", "unrecognized_links": "warn"}}
        write_files(folder, {"mkdocs.yml": {"site_name": "Host", **checks, **config}})
        write_files(folder, {"private.txt": "PRIVATE"})
        result = run_forked("build", "--strict", module=host, cwd=folder)
        assert result.returncode == 0, result.stderr
        return Site(folder / "site")

    return build


HOSTS = [("mkdocs", {"theme": "material"}), ("zensical", {})]
WITH_EXTRAS = {
    "theme": "material",
    "markdown_extensions": ["pymdownx.snippets", "pymdownx.superfences", "attr_list", "md_in_html"],
    "plugins": ["macros"],
}


@pytest.mark.parametrize(("host", "config"), HOSTS)
def test_the_example_builds_with_no_dead_link(hosted, host, config):
    site = hosted(EXAMPLE, host, **config)
    assert "OpenCode enforces these" in site["agents/reviewer"].text
    assert site.dead_links() == []


@pytest.mark.parametrize(("host", "config"), [*HOSTS, ("mkdocs", WITH_EXTRAS)])
def test_hostile_text_stays_text(project, hosted, host, config):
    site = hosted(project(hostile()), host, **config)
    for page in site.pages():
        assert "<script>alert" not in page.html, page.path
        for tag, attributes, in_article in page.elements:
            assert not {"onerror", "onclick"} & set(attributes), page.path
            assert not attributes.get("href", "").startswith("javascript:"), page.path
            assert not (in_article and tag in ("script", "img", "mark", "svg")), page.path
    assert site.holding("PRIVATE") == []
    (agent,) = site.folder.glob("agents/title-*")
    assert site[agent].text.startswith(ATTACK.translate(str.maketrans('<>"', "‹›”")))
    assert f"!!! note {ATTACK}" in site[agent].text
    assert " ".join(LINES.split()) in site["plugins/live"].text


def shape(html):
    return Counter(re.findall(r"<(li|ul|ol|tr|td|h\d|a|pre|code|strong|em|hr)[ >]", html))


def on_github(text):
    extensions, rendering = comrak.ExtensionOptions(table=True), comrak.RenderOptions(unsafe_=True)
    return comrak.markdown_to_html(text, extensions, None, rendering)


def in_mkdocs(text):
    return markdown.markdown(text, extensions=["tables", "fenced_code"])


def test_both_kinds_of_markdown_see_the_same_tables_and_lists(cli, tmp_path):
    cli("export", EXAMPLE, "-o", tmp_path)
    pages = {path: path.read_text("utf-8") for path in tmp_path.rglob("*.md")}
    assert len(pages) > 50
    for path, text in pages.items():
        assert shape(in_mkdocs(text)) == shape(on_github(text)), path


@pytest.mark.parametrize(
    "text",
    [
        "Before:\n- a\n- b",
        "- a\n  - b\n    - c\n  - d\n- e",
        "1. a\n   - b\n2. c\n\n   More.",
        "Before:\n| a |\n|---|\n| b |\n## After\n- c",
    ],
)
def test_what_a_template_writes_is_laid_out_for_python_markdown(text):
    exported = to_markdown(Written(text, []), "index.md")
    assert shape(in_mkdocs(exported)) == shape(on_github(exported)) == shape(on_github(text))


def test_each_page_can_be_reached_without_a_sidebar(cli, tmp_path):
    cli("export", EXAMPLE, "-o", tmp_path)
    reached, waiting = set(), [tmp_path / "index.md"]
    while waiting:
        page = waiting.pop().resolve()
        if page not in reached:
            reached.add(page)
            links = re.findall(r"\]\(([\w./-]+\.md)", page.read_text("utf-8"))
            waiting += [page.parent / link for link in links]
    assert reached == set(tmp_path.resolve().rglob("*.md"))
    ending = "[Handbook](../index.md) · [Agents](index.md)\n"
    assert (tmp_path / "agents/reviewer.md").read_text("utf-8").endswith(ending)


def test_check_fails_on_a_stale_export_and_writes_nothing(project, cli, tmp_path):
    root, out = project(AGENT), tmp_path / "out"
    assert cli("export", root, "-o", out, "--check").exit_code == 1
    assert not out.exists()
    cli("export", root, "-o", out)
    page = out / "agents/a.md"
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))  # as git checks out on Windows
    assert cli("export", root, "-o", out, "--check").exit_code == 0
    write_files(root, {".opencode/agents/a.md": "Help more."})
    result = cli("export", root, "-o", out, "--check")
    assert result.exit_code == 1
    assert "agents/a.md" in result.stderr


POINTER = "Read `docs/handbook/index.md` and `docs/handbook/agents/a.md` first."
PROJECTS = [{**AGENT, "AGENTS.md": POINTER}, {"agents/a.md": "Help.", "AGENTS.md": POINTER}]


@pytest.mark.parametrize("files", PROJECTS)
def test_a_committed_export_is_not_read_back(project, cli, files):
    root = project(files, commit=True)
    out = root / "docs/handbook"
    assert cli("export", root, "-o", out).exit_code == 0
    assert cli("export", root, "-o", out, "--check").exit_code == 0
    git(root, "add", "-A")
    git(root, "commit", "-qm", "export")
    assert cli("export", root, "-o", out, "--check").exit_code == 0
    assert not (out / "references").exists()


@pytest.mark.parametrize("files", PROJECTS)
def test_a_site_inside_the_project_is_not_read_back(project, cli, files, monkeypatch):
    monkeypatch.chdir(project(files, commit=True))
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    builds = []
    for _ in range(2):
        assert cli("build").exit_code == 0
        builds.append(Site(Path("site")).files())
    assert builds[0] == builds[1]


@pytest.mark.parametrize(
    ("files", "out"),
    [
        ({"agents/a.md": "Help."}, "agents/handbook"),
        ({"opencode.json": {"instructions": ["docs/**/*.md"]}}, "docs/handbook"),
    ],
)
def test_a_folder_that_opencode_would_read_is_refused(project, cli, files, out):
    root = project(files, commit=True)
    result = cli("export", root, "-o", root / out)
    assert result.exit_code == 2
    assert "part of the harness" in result.stderr
    assert git(root, "status", "--porcelain") == ""
