import pytest
from playwright.sync_api import expect

HARNESS = {
    ".opencode/agents/releaser.md": "---\ndescription: Ships\n---\n# Tag\nSign the <tag> first.",
    ".opencode/agents/helper.md": "Ask the releaser. 请先检查代码质量",
    ".opencode/agents/odd.md": "---\nname: <img src=x onerror=alert(1)> oddity\n---\nOdd.",
    ".opencode/agents/qa.md": "Checks.",
    ".opencode/agents/traductor.md": "Revisa la traducción. Önce DIŞA aktarın.",
    ".opencode/commands/qa.md": "Ask @qa, and then @qa again.",
    ".opencode/agents/deployer.md": "Deploy, and keep it.",
    ".opencode/agents/first.md": "Design it first.",
    ".opencode/agents/keeper.md": "Keep its name.",
    ".opencode/agents/long.md": "Wait.\n\n" * 200
    + "<details><summary>More</summary>Keep deploying.</details>",
}


@pytest.fixture
def search(site, serve, page):
    page.goto(serve(site(HARNESS).folder))

    def results(query):
        page.fill(".md-search__input", "")
        page.wait_for_selector(".md-search-result__item", state="detached")
        page.fill(".md-search__input", query)  # with no key, as when text is pasted
        page.wait_for_selector(".md-search-result__item")
        return page.locator(".md-search-result__item")

    return results


BEST = [
    ("releaser", "releaser", "Ships"),
    ("sign FIRST", "releaser", "Sign the <tag> first."),
    ("signing first", "releaser", "Sign the <tag> first."),
    ("@qa", "qa", ""),
    ("/qa", "/qa", ""),
    ("deploying", "long", "Keep deploying."),
    ('"keep it"', "deployer", "keep it."),
    ("“sign the”", "releaser", "Sign the <tag> first."),
    ("traduccion", "traductor", "la traducción."),
    ("TRADUCCIÓN", "traductor", "la traducción."),
    ("dışa aktarin", "traductor", "DIŞA aktarın"),
    ("检查代码", "helper", "请先检查代码质量"),
]


def test_the_best_page_comes_first(search):
    for query, title, words in BEST:
        best = search(query).first
        expect(best.locator("h1"), query).to_have_text(title)
        expect(best, query).to_contain_text(words)


def test_a_result_is_only_text(search):
    results = search("oddity")
    assert results.first.locator("h1").text_content() == "<img src=x onerror=alert(1)> oddity"
    assert results.locator("img").count() == 0


def test_words_in_quotes_stand_together(search):
    expect(search('"keep it"')).to_have_count(1)


def test_the_match_is_marked_and_in_sight_on_arrival(search, page):
    search("deploying").first.get_by_role("link").last.click()
    expect(page.locator(".harness-prose mark")).to_have_text("deploying")
    expect(page.locator(".harness-prose mark")).to_be_in_viewport()


def test_a_word_typed_without_its_accents_is_marked_with_them(search, page):
    best = search("traduccion").first
    expect(best.locator("mark")).to_have_text("traducción")
    best.get_by_role("link").first.click()
    expect(page.locator(".harness-prose mark")).to_have_text("traducción")


def test_a_flat_site_asks_for_no_index(site, page, problems):
    page.goto((site(HARNESS, "--flat").folder / "index.html").as_uri(), wait_until="networkidle")
    assert problems == []
