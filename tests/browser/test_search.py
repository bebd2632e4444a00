import pytest

HARNESS = {
    ".opencode/agents/releaser.md": "---\ndescription: Ships\n---\n# Tag\nSign the <tag> first.",
    ".opencode/agents/helper.md": "Ask the releaser. 请先检查代码质量",
    ".opencode/agents/odd.md": "---\nname: <img src=x onerror=alert(1)> oddity\n---\nOdd.",
}


@pytest.fixture
def search(site, serve, page):
    page.goto(serve(site(HARNESS).folder))

    def results(query):
        page.fill(".md-search__input", query)
        page.keyboard.press("End")
        page.wait_for_selector(".md-search-result__item")
        return page.locator(".md-search-result__item")

    return results


@pytest.mark.parametrize(
    ("query", "title", "words"),
    [
        ("releaser", "releaser", "Ships"),
        ("sign FIRST", "releaser", "Sign the <tag> first."),
        ("signing first", "releaser", "Sign the <tag> first."),
        ("检查代码", "helper", "请先检查代码质量"),
    ],
)
def test_the_best_page_comes_first(search, query, title, words):
    best = search(query).first
    assert best.locator("h1").text_content() == title
    assert words in best.text_content()


def test_a_result_is_only_text(search):
    results = search("oddity")
    assert results.first.locator("h1").text_content() == "<img src=x onerror=alert(1)> oddity"
    assert results.locator("img").count() == 0
