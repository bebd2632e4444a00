"""assets/tables.js: filtering and sorting."""

from playwright.sync_api import expect


def table(rows):
    body = "".join(f'<tr id="{name}"><td>{name}</td><td>{size}</td></tr>' for name, size in rows)
    return (
        '<div class="harness-table" data-filter data-sort><table>'
        f"<thead><tr><th>Name</th><th>Size</th></tr></thead><tbody>{body}</tbody></table></div>"
    )


def numbered(count):
    return table((f"Agent-{number}", "odd" if number % 2 else "even") for number in range(count))


def names(page):
    return page.locator("tbody tr:visible td:first-child").all_inner_texts()


def test_a_short_table_has_no_filter(show):
    assert show(numbered(8)).get_by_role("searchbox").count() == 0


def test_the_filter_wants_each_word_in_any_case_and_counts(show):
    page = show(numbered(12))
    page.get_by_label("Filter").fill("ODD agent-1")
    assert names(page) == ["Agent-1", "Agent-11"]
    expect(page.get_by_role("status")).to_have_text("2 of 12")


def test_the_filter_ignores_accents(show):
    page = show(table([("Revisión", 1), *((f"other-{number}", 2) for number in range(9))]))
    page.get_by_label("Filter").fill("revision")
    assert names(page) == ["Revisión"]


def test_headers_sort_by_keyboard_and_numbers_as_numbers(show):
    page = show(table([("b", "1,200"), ("C", "90"), ("a", "100")]))
    page.get_by_role("button", name="Size").press("Enter")
    assert names(page) == ["C", "a", "b"]
    page.keyboard.press("Space")
    assert names(page) == ["b", "a", "C"]
    page.get_by_role("button", name="Name").click()
    assert names(page) == ["a", "b", "C"]
    expect(page.locator("[aria-sort]")).to_have_text("Name")


def test_a_very_long_table_shows_its_start_but_searches_and_sorts_it_all(show):
    page = show(numbered(600))
    assert len(names(page)) == 500
    page.get_by_label("Filter").fill("599")
    assert names(page) == ["Agent-599"]
    page.get_by_label("Filter").clear()
    page.get_by_role("button", name="Name").dblclick()
    assert names(page)[0] == "Agent-599"
    page.get_by_role("button", name="Show all 600").click()
    assert len(names(page)) == 600


def test_a_link_reaches_a_row_that_is_not_shown(show):
    page = show('<a href="#Agent-599">last</a>' + numbered(600))
    page.get_by_role("link").click()
    expect(page.locator("#Agent-599")).to_be_in_viewport()


def test_facets_are_toggles(show):
    items = "".join(
        f'<p class="harness-item" data-facet="{facet}">{text}</p>'
        for facet, text in [("error", "a"), ("warning", "b"), ("note", "c"), ("error", "d")]
    )
    page = show(f'<div class="harness-filter">{items}</div>')
    shown = page.locator(".harness-item:visible")
    page.get_by_role("button", name="error").click()
    expect(shown).to_have_text(["a", "d"])
    page.get_by_role("button", name="note").click()
    expect(shown).to_have_text(["a", "c", "d"])
    page.get_by_role("button", name="error").click()
    expect(shown).to_have_text(["c"])


def test_back_restores_the_rows_and_a_new_visit_does_not(show):
    page = show('<a href="other.html">on</a>' + numbered(12))
    page.get_by_label("Filter").fill("agent-1")
    page.get_by_role("button", name="Name").dblclick()
    page.get_by_role("link").click()
    page.go_back()
    expect(page.get_by_label("Filter")).to_have_value("agent-1")
    assert names(page) == ["Agent-11", "Agent-10", "Agent-1"]
    url = page.url
    page.get_by_role("link").click()
    page.goto(url)
    assert len(names(page)) == 12


def test_an_index_is_filtered_by_the_whole_description(site, serve, page):
    files = {f".opencode/agents/a{number}.md": "Work." for number in range(9)}
    files[".opencode/agents/z.md"] = f'---\ndescription: {"Helps a lot. " * 20}A | "b" kiwi\n---\n'
    page.goto(serve(site(files).folder) + "agents/")
    page.get_by_label("Filter").fill("kiwi")
    assert [name.strip() for name in names(page)] == ["z"]
