"""A `harness` fence on a team's own page."""

import pytest

HARNESS = {
    ".opencode/agents/reviewer.md": """---
description: "Finds ==faults== in {{ 6 * 7 }} <b>ways</b> :smile:"
mode: subagent
permission: {edit: deny}
---
Review.""",
    ".opencode/commands/review.md": "---\nagent: reviewer\n---\nReview it.",
    "docs/index.md": "# Home",
    "mkdocs-harness.yml": "hide: [guide, budget]",  # to which no embed leads
}
EXTENSIONS = ["admonition", "pymdownx.superfences", "pymdownx.mark", "pymdownx.emoji"]
# Material's menus would take longer than all that these tests look at.
PLAIN = {"name": None, "custom_dir": "theme"}
THEME = {"theme/main.html": "<article>{{ page.content }}</article>"}


@pytest.fixture
def embedding(team_site):
    """The built page that holds some Markdown."""

    def build(markdown, files=(), **config):
        files = {**HARNESS, **THEME, "docs/team/page.md": markdown, **dict(files)}
        site = team_site(files, theme=PLAIN, markdown_extensions=EXTENSIONS, **config)
        assert site.dead_links() == []
        return site["team/page"]

    return build


def fence(request, info="harness"):
    return f"```{info}\n{request}\n```"


def warnings(caplog):
    return [record.message for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize(
    ("request_", "words", "has_diagram"),
    [
        ("tiers", "Has no edit tool.", True),
        ("routing", "no model decides", True),
        ("trace /review", "/review starts reviewer as a subtask", True),
        ("agent reviewer", "Type @reviewer in a message.", False),
    ],
)
def test_an_embed_shows_its_piece_and_links_to_the_handbook(
    embedding, request_, words, has_diagram
):
    page = embedding(f"Before.\n{fence(request_)}\nAfter.")
    assert words in page.text
    assert page.text.endswith("After.")
    assert ("harness-diagram-source" in page.html) == has_diagram
    assert "../../harness/agents/reviewer/" in page.links


def test_embedded_text_passes_through_no_extension_or_macro(embedding):
    page = embedding(fence('agent {{ "reviewer" }}'), plugins=["harness", "macros"])
    assert "Finds ==faults== in {{ 6 * 7 }} <b>ways</b> :smile:" in page.text


@pytest.mark.parametrize(
    "markdown",
    [
        "!!! note\n    ```harness\n    agent reviewer\n    ```",
        "1. First:\n\n    ~~~ harness\n    agent   reviewer\n    ~~~\n\n2. Second.",
        "> ```harness\n> agent reviewer\n> ```",
        "```harness\r\ntiers\r\n\r\nagent reviewer\r\n```\r\n",
    ],
)
def test_a_fence_works_wherever_fences_do(embedding, markdown):
    assert "Type @reviewer in a message." in embedding(markdown).text


@pytest.mark.parametrize(
    "markdown",
    [
        "````markdown\n```harness\ntiers\n```\n````",
        "~~~\n```harness\ntiers\n```\n~~~",
        "Write:\n\n    ```harness\n    tiers\n    ```",
    ],
)
def test_a_fence_that_is_shown_as_code_is_left_alone(embedding, markdown):
    assert embedding(markdown).text.endswith("```harness tiers ```")


MISTAKES = [
    (fence("tears"), "there is no embed `tears`. Did you mean `tiers`?"),
    (fence("agent reveiwer"), "there is no agent `reveiwer`. Did you mean `reviewer`?"),
    (fence("trace review"), "there is no command or agent `review`. Did you mean `/review`?"),
    (fence("trace reviewer"), "nobody can select `reviewer`."),
    (fence("agent"), "which agent? Name `reviewer`, "),
    (fence("tiers all"), "`tiers` takes no name."),
    (fence("tiers", "harness api"), "there is no handbook at the path `api`. Name `harness`."),
]


def test_a_mistake_is_a_warning_with_its_line(embedding, caplog):
    texts = (f"---\ntitle: Page\n---\n\n{markdown}" for markdown, _ in MISTAKES)
    embedding("", {f"docs/team/{n}.md": text for n, text in enumerate(texts)}, strict=False)
    for n, (warning, (_, message)) in enumerate(zip(warnings(caplog), MISTAKES, strict=True)):
        assert warning.startswith(f"harness: team/{n}.md:6: {message}")


def test_a_hidden_agent_cannot_be_embedded(embedding, caplog):
    hide = {"mkdocs-harness.yml": "hide: [agent/reviewer]"}
    assert "faults" not in embedding(fence("agent reviewer"), hide, strict=False).text
    assert "there is no agent `reviewer`" in warnings(caplog)[0]


def test_a_fence_names_its_harness_by_path(embedding):
    plugins = ["harness", {"harness": {"root": "api", "path": "ai/api"}}]
    markdown = f"{fence('agent reviewer')}\n\n{fence('agent migrator', 'harness ai/api')}"
    page = embedding(markdown, {"api/.opencode/agents/migrator.md": "Migrate."}, plugins=plugins)
    assert {"../../harness/agents/reviewer/", "../../ai/api/agents/migrator/"} <= set(page.links)


def test_a_blog_post_has_the_embed_and_its_excerpt_the_fence(team_site):
    post = f"---\ndate: 2026-01-02\n---\n# News\n\n{fence('agent reviewer')}"
    blog = {"docs/blog/index.md": "# Blog", "docs/blog/posts/news.md": post}
    site = team_site({**HARNESS, **blog}, plugins=["blog", "harness"])
    assert "Type @reviewer in a message." in site["blog/2026/01/02/news"].text
    assert "agent reviewer" in site["blog"].text
