"""assets/diagrams.js: drawing, links, zoom, and living in other people's sites."""

import re

import pytest
from mkdocs_harness.site.diagrams.diagram import written_diagram
from mkdocs_harness.site.diagrams.mermaid import Flowchart, SequenceChart
from playwright.sync_api import expect

DRAWING = ".harness-diagram svg"
MATERIAL = {"name": "material", "font": False, "palette": {"scheme": "default"}}
NO_IDLE_TIME = "<script>window.requestIdleCallback = () => {}</script>"


def route(href="other.html"):
    chart = Flowchart("Route")
    chart.node("fix", "/fix", role="command")
    chart.node("dev", "developer", role="agent", href=href)
    chart.edge("fix", "dev")
    return chart.build().html()


def wide_trace():
    trace = SequenceChart("Trace")
    for number in range(6):
        trace.participant(number, f"agent-number-{number}", href="other.html")
    for certainty in ("enforced", "asked", "unknown"):
        trace.message(0, 5, certainty, certainty)
    return trace.build().html()


def style(locator, name):
    return locator.evaluate("(node, name) => getComputedStyle(node)[name]", name)


def width(page):
    return page.locator(DRAWING).bounding_box()["width"]


def test_mermaid_is_loaded_only_where_there_is_a_diagram(show, requests):
    show("<p>Only words</p>").wait_for_load_state("networkidle")
    assert not any("mermaid" in url for url in requests)


def test_a_diagram_is_drawn_from_a_file(page, bare_site):
    page.goto((bare_site(route()) / "index.html").as_uri())
    expect(page.locator(DRAWING)).to_contain_text("developer")
    expect(page.locator(".harness-diagram-source")).to_be_hidden()


@pytest.mark.parametrize("diagram", [route(), wide_trace()], ids=["node", "participant"])
def test_links_are_reached_by_keyboard(show, diagram):
    page = show(diagram)
    page.locator(".harness-diagram-view").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading")).to_have_text("Other")


def test_each_certainty_has_its_own_line(show):
    lines = show(wide_trace()).locator(".message line")
    expect(lines).to_have_count(3)
    assert [style(line, "strokeDasharray") for line in lines.all()] == [
        "none",
        "7px, 4px",
        "1.5px, 3px",
    ]


@pytest.mark.parametrize(
    "reveal",
    [
        "document.querySelector('details').open = true; scrollTo(0, 9999)",
        "dispatchEvent(new Event('beforeprint'))",
    ],
)
def test_a_diagram_out_of_sight_waits_until_it_is_needed(page, show, reveal):
    show(f'{NO_IDLE_TIME}{route()}<p style="height: 5000px"></p><details>{route()}</details>')
    expect(page.locator(DRAWING)).to_have_count(1)
    page.evaluate(reveal)
    expect(page.locator(DRAWING)).to_have_count(2)


def test_what_is_too_wide_reflows_and_keeps_its_links(page, show):
    page.set_viewport_size({"width": 390, "height": 700})
    show(wide_trace())
    outline = page.locator(".harness-outline")
    expect(outline).to_be_visible()
    expect(page.locator(DRAWING)).to_be_hidden()
    lines = outline.locator(".harness-across").all()
    assert [style(line, "borderTopStyle") for line in lines] == ["solid", "dashed", "dotted"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.set_viewport_size({"width": 1280, "height": 700})
    expect(page.locator(DRAWING)).to_be_visible()
    expect(outline).to_be_hidden()
    page.set_viewport_size({"width": 390, "height": 700})
    outline.get_by_role("link", name="agent-number-5").first.click()
    expect(page.get_by_role("heading")).to_have_text("Other")


@pytest.mark.parametrize("window", [390, 1280])
def test_full_screen_enlarges_and_its_controls_come_first(page, show, window):
    page.set_viewport_size({"width": window, "height": 500})
    show(wide_trace())
    button = page.get_by_role("button", name="Full screen")
    button.wait_for()
    before = (page.locator(DRAWING).bounding_box() or {"width": window})["width"]
    button.click()
    assert width(page) > before * 1.2
    expect(page.locator(".harness-diagram-head")).to_contain_text("Trace")
    assert button.bounding_box()["y"] < page.locator(".harness-diagram-view").bounding_box()["y"]


def test_a_long_chain_turns_to_fit(page, show):
    chart = Flowchart("Chain")
    chart.node(0, "the first step")
    for number in range(1, 9):
        chart.node(number, "the next step")
        chart.edge(number - 1, number)
    page.set_viewport_size({"width": 600, "height": 700})
    show(chart.build().html())
    assert width(page) < 300


def test_zoom_and_reset(show):
    page = show(route())
    fitted = width(page)
    page.get_by_role("button", name="Zoom in").click()
    assert width(page) == pytest.approx(fitted * 1.25, abs=1)
    page.get_by_role("button", name="Reset zoom").click()
    assert width(page) == fitted


def test_dragging_pans_and_follows_no_link(show):
    page = show(wide_trace())
    page.get_by_role("button", name="Zoom in").click(click_count=3)
    link = page.get_by_role("link", name="agent-number-3").first
    link.hover()
    before = link.bounding_box()
    page.mouse.down()
    page.mouse.move(before["x"] - 100, before["y"] + 10, steps=5)
    page.mouse.up()
    assert link.bounding_box()["x"] < before["x"] - 100
    assert "other" not in page.url


def test_full_screen_fills_the_window_until_escape(show):
    page = show(route())
    button = page.get_by_role("button", name="Full screen")
    button.click()
    assert page.locator(".harness-diagram").bounding_box()["height"] == page.evaluate("innerHeight")
    page.keyboard.press("Escape")
    expect(button).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("graph TD\n  A --> [<b>", "line 2"),
        ("no diagram at all", "diagram type"),
        ("graph TD\n" + "A --> B\n" * 7000, "50,?000"),
    ],
    ids=["syntax", "type", "size"],
)
def test_a_diagram_that_fails_shows_its_source_and_why(show, source, reason):
    page = show(written_diagram(source) + route())
    expect(page.locator(".harness-diagram-error")).to_contain_text(re.compile(reason))
    assert page.locator(".harness-diagram-source").first.inner_text() == source
    expect(page.locator(DRAWING)).to_have_count(1)


def test_without_mermaid_the_source_is_shown(page, show, problems):
    page.route("**/mermaid.min.js", lambda request: request.abort())
    show(route())
    expect(page.locator(".harness-diagram-error")).to_contain_text("could not be loaded")
    expect(page.locator(".harness-diagram-source")).to_be_visible()
    problems.clear()


HOSTILE = [
    '%%{init: {"themeCSS": "} body {color: red; background: url(leak)}"}}%%\ngraph TD\nA',
    '%%{init: {"fontFamily": "x; background: url(leak)", "securityLevel": "loose"}}%%\ngraph TD\nA',
    "---\nconfig:\n  themeCSS: '@import url(leak);'\n  imageLabels: true\n---\ngraph TD\nA",
    "---\nconfig:\n  themeVariables: {mainBkg: 'url(leak)'}\n---\ngraph TD\nA",
    'graph TD\nA@{ img: "/leak.png", label: "A" }',
    "graph TD\nA[\"<img src='leak' onerror='fetch(`leak`)'>\"]",
    'graph TD\nA-->B\nclick A "javascript:fetch(`leak`)"\nclick B "/leak"',
    "graph TD\nA:::x\nclassDef x position:fixed,inset:0",
    'sequenceDiagram\nparticipant A\nproperties A: {"icon": "/leak.png"}\nlink A: go @ /leak',
]


def test_a_prompts_diagram_loads_runs_and_restyles_nothing(page, show, requests):
    show("".join(map(written_diagram, HOSTILE)))
    expect(page.locator(DRAWING)).to_have_count(len(HOSTILE))
    page.wait_for_load_state("networkidle")
    assert not [url for url in requests if "leak" in url]
    assert page.locator("svg :is(a, image, img, style, script, foreignObject)").count() == 0
    assert style(page.locator("body"), "color") == "rgb(0, 0, 0)"


@pytest.mark.parametrize(
    ("theme", "go_dark"),
    [
        (MATERIAL, "document.body.dataset.mdColorScheme = 'slate'"),
        (
            {"name": "mkdocs", "highlightjs": False},
            "document.documentElement.dataset.bsTheme = 'dark'",
        ),
    ],
    ids=["material", "mkdocs"],
)
def test_diagrams_follow_the_switch_to_dark(page, serve, themed_site, theme, go_dark):
    text = f"{route('#')}\n\n{written_diagram('graph TD; A')}"
    page.goto(serve(themed_site({"index.md": text}, theme=theme)))
    expect(page.locator(DRAWING)).to_have_count(2)
    boxes = [drawing.locator(".node rect").first for drawing in page.locator(DRAWING).all()]
    light = [style(box, "fill") for box in boxes]
    page.evaluate(go_dark)
    for box, fill in zip(boxes, light, strict=True):
        expect(box).not_to_have_css("fill", fill)


def test_diagrams_are_drawn_in_the_readthedocs_theme(page, serve, themed_site):
    theme = {"name": "readthedocs", "highlightjs": False}
    page.goto(serve(themed_site({"index.md": route()}, theme=theme)))
    expect(page.get_by_role("link", name="developer")).to_be_visible()


def test_links_and_drawing_work_under_instant_navigation(page, serve, themed_site, tmp_path):
    url = serve(tmp_path / "site")
    pages = {"index.md": route("next/"), "next.md": f"# Next\n\n{route('../')}"}
    theme = {**MATERIAL, "features": ["navigation.instant", "navigation.instant.prefetch"]}
    themed_site(pages, theme=theme, site_url=url)
    page.goto(url, wait_until="networkidle")
    page.evaluate("window.sameDocument = true")
    page.get_by_role("link", name="developer").click()
    expect(page.locator("h1")).to_contain_text("Next")
    expect(page.get_by_role("link", name="developer")).to_have_attribute("href", url)
    assert page.evaluate("window.sameDocument")


def test_a_sites_own_mermaid_and_ours_each_draw_their_own_once(show):
    theirs = '<div class="mermaid">graph TD; theirs</div>'
    page = show(f'{theirs}<script src="assets/vendor/mermaid.min.js"></script>{route()}')
    expect(page.locator(DRAWING)).to_contain_text("developer")
    page.evaluate("mermaid.run()")
    expect(page.locator("div.mermaid svg")).to_contain_text("theirs")
    expect(page.locator("svg")).to_have_count(2)


def test_our_mermaid_leaves_the_sites_diagrams_and_globals_alone(show):
    page = show(f'<div class="mermaid">graph TD; theirs</div>{route()}')
    expect(page.locator(DRAWING)).to_be_visible()
    assert page.locator("div.mermaid svg").count() == 0
    assert page.evaluate("typeof mermaid") == "undefined"
