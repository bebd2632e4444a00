"""Beside the plugins that teams' sites use, neither their pages nor ours change."""

import json

import pytest
from bs4 import BeautifulSoup, SoupStrainer
from support import FEW_PAGES

CODE = "def f():\n    if  a:\n\n        return '<b>  x'\n"
PROMPT = f"""Say {{{{ 6 * 7 }}}} and {{% raw %}} and [Shop][shop.Shop].

::: shop.Shop

<!-- material/tags -->

```python
{CODE}```

```mermaid
graph TD
  a["x  &  y"] --> b
```
"""
FILES = {
    "AGENTS.md": PROMPT,
    **{f".opencode/commands/c{n}.md": f"---\nagent: plan\n---\n## Step {n}" for n in range(3)},
    ".opencode/agents/a.md": "---\ndescription: Say {{ 6 * 7 }} to \"them\" & 'us'\n---\nHelp.",
    "shop.py": 'class Shop:\n    """Sells things."""',
    "docs/index.md": "---\ntags: [start]\n---\n# {{ 6 * 7 }}\n\n```harness\nagent a\ntiers\n```",
    "docs/api.md": "::: shop.Shop",
    "docs/mermaid.js": "// Where the team keeps its Mermaid.",
    "docs/tags.md": "<!-- material/tags -->",
}
OTHERS = [
    "search",
    "tags",
    "macros",
    "git-revision-date-localized",
    {"mkdocstrings": {"handlers": {"python": {"paths": ["."]}}}},
    {"mermaid2": {"javascript": "mermaid.js"}},
    {"minify": {"minify_html": True}},
]


def preformatted(page):
    """The exact text of each `pre` element."""
    soup = BeautifulSoup(page.html, "html.parser", parse_only=SoupStrainer("pre"))
    return [pre.get_text() for pre in soup.find_all("pre")]


def diagram_data(page):
    return [a for _, a, _ in page.elements if a.get("class") == "harness-diagram"]


def test_each_plugin_does_its_work_and_leaves_ours_alone(team_site):
    alone = team_site(FILES)
    for plugins in (["harness", *OTHERS], [*OTHERS, "harness"]):
        assert_each_did_its_work(team_site(FILES, plugins=plugins), alone)


def assert_each_did_its_work(site, alone):
    assert site["."].text.startswith("start 42")
    assert "Say {{ 6 * 7 }} to \"them\" & 'us'" in site["."].text
    assert "Sells things." in site["api"].text
    assert ".." in site["tags"].links
    assert "git-revision-date" in site["api"].html
    prompt = site["harness/instructions/agents"]
    assert "Say {{ 6 * 7 }} and {% raw %} and [Shop][shop.Shop]. ::: shop.Shop" in prompt.text
    assert CODE.strip() in preformatted(prompt)[0]
    for url in (".", "harness/instructions/agents", "harness/commands/c1", "harness/security"):
        assert preformatted(site[url]) == preformatted(alone[url]) != []
        assert len(diagram_data(site[url])) == len(diagram_data(alone[url])) > 0
        for ours, plain in zip(diagram_data(site[url]), diagram_data(alone[url]), strict=True):
            assert ours.get("data-roles") == plain.get("data-roles")
    found = {
        entry["location"].partition("#")[0] for entry in site.search if "6 * 7" in entry["text"]
    }
    assert {"", "harness/agents/a/", "harness/instructions/agents/"} <= found
    assert site.dead_links() == []


@pytest.mark.parametrize(
    "features",
    [
        [],
        ["navigation.tabs", "navigation.indexes", "navigation.path", "content.action.edit"],
        ["navigation.footer", "navigation.prune", "toc.integrate", "navigation.sections"],
    ],
)
def test_a_teams_theme_lays_out_our_pages(team_site, features):
    config = {
        "theme": {"name": "material", "features": features},
        "repo_url": "https://example.com/acme/shop",
        "edit_uri": "edit/main/docs",
        "plugins": ["search", "tags", "macros", "harness"],
    }
    files = {**FILES, "docs/api.md": "# API"}

    site = team_site(files, **config)
    assert site.dead_links() == []
    assert "harness-menu" not in site["harness"].html
    assert "md-nav__link--active" in site["harness/agents"].html


SMALL = {
    **FEW_PAGES,
    **{
        f".opencode/agents/{name}.md": f"---\ndescription: Knows {name}s\n---\nHelp."
        for name in "ab"
    },
    "docs/index.md": "# Home\n\n[Ask](harness/agents/a.md)\n\n```harness\nagent a\n```",
}
LANGUAGES = [{"locale": "en", "name": "English", "default": True}, {"locale": "fr", "name": "Fr"}]
HOSTED = {"site_url": "https://example.com/docs/", "site_description": "Ours"}


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("structure", "pages"),
    [
        ("suffix", {"docs/index.md": "# Home", "docs/index.fr.md": "# Accueil"}),
        ("folder", {"docs/en/index.md": "# Home", "docs/fr/index.md": "# Accueil"}),
    ],
)
def test_a_translated_site_has_the_handbook_in_each_language(team_site, order, structure, pages):
    link = (
        "\n\n[Ask](harness/agents/a.md)"
        if structure == "suffix"
        else "\n\n[Ask](../harness/agents/a.md)"
    )
    files = {name: text for name, text in SMALL.items() if not name.startswith("docs/")}
    files |= {name: text + link for name, text in pages.items()}
    i18n = {"i18n": {"docs_structure": structure, "languages": LANGUAGES}}
    site = team_site(files, plugins=["search", *["harness", i18n][::order]], **HOSTED)
    assert (site["."].text, site["fr"].text) == ("Home Ask", "Accueil Ask")
    for folder, language in (("", "en"), ("fr/", "fr")):
        assert site[folder].links == ["harness/agents/a/"]
        assert 'href="harness/"' in site[folder].html
        for name in "ab":
            page = site[f"{folder}harness/agents/{name}"]
            assert f'<html lang="{language}"' in page.html
            menu = [a["href"] for tag, a, _ in page.elements if tag == "a" and "hreflang" in a]
            assert [(page.path.parent / url).resolve() for url in menu] == [
                site.folder / each / "harness/agents" / name for each in ("", "fr")
            ]
    assert [entry["location"] for entry in site.search].count("harness/agents/a/") == 1
    assert site.dead_links() == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_feed_has_the_teams_pages_and_none_of_ours(team_site, order):
    rss = [{"rss": {}}, {"rss": {"feeds_filenames": {"rss_created": "second.xml"}}}]
    site = team_site(SMALL, plugins=["harness", *rss][::order], **HOSTED)
    feed = json.loads((site.folder / "feed_json_created.json").read_text("utf-8"))
    assert [item["url"] for item in feed["items"]] == [HOSTED["site_url"]]
    assert site.holding("harnessfence") == []
    assert "Knows as" in site["harness/agents/a"].text


def test_the_print_page_has_the_handbook_and_the_embeds(team_site):
    site = team_site(SMALL, plugins=["harness", "print-site"])
    page = site["print_page"]
    assert "Knows bs" in page.text
    assert "harnessfence" not in page.text
    assert 'id="harness-agents-a"' in page.html


def test_no_contributors_are_sought_for_our_pages(team_site, caplog):
    site = team_site(SMALL, plugins=["neoteroi.contribs", "harness"])
    assert "Last modified on" in site["."].text
    assert [record.getMessage() for record in caplog.records if record.exc_info] == []
