"""Our `serve` shows an edit before its findings, says so, and keeps nothing of earlier edits."""

import gc
import sys
import threading
import time
from contextlib import suppress
from contextvars import copy_context
from functools import lru_cache, partial
from queue import SimpleQueue

import pytest
from mkdocs_harness.analysis import Analysis, interlude
from mkdocs_harness.language.reading import Reading
from mkdocs_harness.markdown import Markdown, parse
from mkdocs_harness.model import Harness
from mkdocs_harness.site.layout import Layout
from mkdocs_harness.site.live.edition import Edition
from mkdocs_harness.site.live.session import LiveSession
from mkdocs_harness.site.reading import read_handbook
from support import write_files

GO = ".opencode/commands/go.md"
PENDING = "are not up to date"
LRU_CACHE = type(lru_cache(len))


@pytest.fixture
def edit(project):
    """Saves the command, and returns the new edition."""
    root, layout, last = project({GO: "Go."}), Layout("Test"), None

    def save(text):
        nonlocal last
        write_files(root, {GO: text})
        reading = read_handbook(root, previous=last and last.reading)
        last = Edition(reading, layout, last)
        return last

    return save


def page(edition):
    return edition.page(edition.find("commands/go/"), "1")


def test_a_page_never_has_the_findings_of_an_earlier_edit(edit):
    first = edit("---\nagent: nobody\n---\nGo.")
    first.catch_up()
    assert "harness-finding" in page(first)
    assert PENDING not in page(first)
    second = edit("---\nagent: noone\n---\nGo on.")
    assert "Go on." in page(second)
    assert "harness-finding" not in page(second)
    assert PENDING in page(second)
    second.catch_up()
    assert "harness-finding" in page(second)
    assert "nobody" not in page(second)


def test_the_first_page_waits_for_no_text_that_it_does_not_show(project, monkeypatch):
    skill = "---\nname: tidy\ndescription: Tidies.\n---\nHand it to @general, and read `a.md`."
    root = project(
        {GO: "Go.", ".opencode/skills/tidy/SKILL.md": skill, ".opencode/notes.md": "Hi."}
    )
    read, statements_of = set(), Reading.statements_of
    monkeypatch.setattr(
        Reading, "statements_of", lambda self, one: read.add(one.text) or statements_of(self, one)
    )
    edition = Edition(read_handbook(root), Layout("Test"))
    assert PENDING in edition.page(edition.find(""), "1")
    assert not [text for text in read if "@general" in text]
    edition.catch_up()
    edition.page(edition.find(""), "1")
    assert [text for text in read if "@general" in text]


def test_the_report_comes_first_without_its_patches(project):
    root = project({"opencode.json": {"permission": {"write": "deny"}}})
    edition = Edition(read_handbook(root), Layout("Test"))
    edition.catch_up()
    first = edition.page(edition.find("report/"), "1")
    edition.try_patches()
    second = edition.page(edition.find("report/"), "1")
    assert [(PENDING in one, "harness-patch" in one) for one in (first, second)] == [
        (True, False),
        (False, True),
    ]


def test_long_work_gives_way_to_a_request_and_is_dropped_for_an_edit(project, monkeypatch):
    root, started, ending = project({GO: "First."}), SimpleQueue(), threading.Event()

    def endless(edition):
        started.put(edition.reading.analysis.harness.commands["go"].text.content)
        while not ending.is_set():
            interlude.get()()
            time.sleep(0.001)
        raise SystemExit

    def run():
        with suppress(SystemExit):
            session.run()

    monkeypatch.setattr(Edition, "catch_up", endless)
    session = LiveSession(partial(read_handbook, root), Layout("Test"))
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    assert started.get(timeout=60) == "First."
    assert "First." in session.ask("commands/go/").text
    write_files(root, {GO: "Second."})
    assert started.get(timeout=60) == "Second."
    ending.set()
    thread.join()


def test_edits_that_come_faster_than_the_findings_drop_nothing_that_those_need(project):
    root = project({GO: "Go."})
    session = LiveSession(partial(read_handbook, root), Layout("Test"))
    needed_later = parse("Only a check reads this.")

    def edits():
        for number in range(8):
            write_files(root, {GO: f"Go, {number} times."})
            session._read_edit()
            assert f"{number} times" in page(session._edition)

    copy_context().run(edits)
    assert parse("Only a check reads this.") is needed_later


def test_memory_does_not_grow_with_the_edits(edit):
    def after(numbers):
        """How many texts and readings are alive, and how many objects of any kind."""
        for number in numbers:
            edition = edit(
                f"# Go {number}\n\nAsk @build about `a{number}.md`.\n```py\n{number}\n```"
            )
            edition.catch_up()
            page(edition)
        gc.collect()
        records = sum(type(one) in (Analysis, Harness, Markdown) for one in gc.get_objects())
        # New words and titles are still filling these, each of which has a bound.
        for cache in [one for one in gc.get_objects() if type(one) is LRU_CACHE]:
            if cache.cache_info().maxsize:
                cache.cache_clear()
        sys._clear_type_cache()  # as has Python's own, of attributes' names
        gc.collect()
        return records, sys.getallocatedblocks()

    after(range(100, 105))
    (records, objects), later = after(range(105, 115)), after(range(115, 155))
    assert later[0] <= records
    assert later[1] - objects < 30, "less than one for each edit"
