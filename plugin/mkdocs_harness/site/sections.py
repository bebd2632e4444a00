"""The handbook's sections, in the order of the sidebar."""

from __future__ import annotations

from mkdocs_harness.site.handbook import Handbook, PagePlan, Section
from mkdocs_harness.site.pages import (
    agents,
    assistants,
    budget,
    changes,
    code,
    commands,
    config,
    documents,
    guide,
    home,
    lifecycle,
    report,
    routing,
    security,
    skills,
    unknown,
)
from mkdocs_harness.text.progress import with_progress

_USE, _REVIEW, _CHANGE, _LOOK_UP = "Use it", "Review it", "Change it", "Look it up"
_ALWAYS_KNOWN = ("changes", "report", "upgrade", "guide")  # even while the config is unread

SECTIONS = (
    Section("index", "Start here", home.pages),
    Section("changes", "Changes", changes.pages),
    Section("commands", "Commands", commands.pages, _USE),
    Section("agents", "Agents", agents.pages, _USE),
    Section("skills", "Skills", skills.pages, _USE),
    Section("routing", "Routing", routing.pages, _USE),
    Section("lifecycle", "Workflows", lifecycle.pages, _USE),
    Section("security", "Security", security.pages, _REVIEW),
    Section("report", "Report", report.pages, _REVIEW),
    Section("upgrade", "Moving to OpenCode 2", changes.upgrade_pages, _REVIEW),
    Section("budget", "Context budget", budget.pages, _REVIEW),
    Section("guide", "What goes where", guide.pages, _CHANGE),
    Section("instructions", "Instructions", documents.instructions, _LOOK_UP),
    Section("rules", "Rules", documents.rules, _LOOK_UP),
    Section("references", "References", documents.references, _LOOK_UP),
    Section("plugins", "Plugins", code.plugins, _LOOK_UP),
    Section("tools", "Custom tools", code.tools, _LOOK_UP),
    Section("mcp", "MCP servers", code.servers, _LOOK_UP),
    Section("config", "Config", config.pages, _LOOK_UP),
    Section("files", "Other files", documents.files, _LOOK_UP),
    Section("assistants", "Other assistants", assistants.pages, _LOOK_UP),
)


Contents = list[tuple[Section, list[PagePlan]]]


def contents(book: Handbook) -> Contents:
    """Each section that has pages, with them."""
    planned = ((one, plans_of(book, one)) for one in with_progress(SECTIONS, "Analysing"))
    return [(section, plans) for section, plans in planned if plans]


def prepare_report(book: Handbook) -> None:
    """First of all, so that a worker runs meanwhile, and the rest reuses the trials' memory."""
    if book.has_pages and any(plans_of(book, one) for one in SECTIONS if one.folder == "report"):
        report.prepare(book)


def plans_of(book: Handbook, section: Section) -> list[PagePlan]:
    if not book.shows(section.folder):
        return []
    is_unknown = book.harness.unread_for() and section.folder not in _ALWAYS_KNOWN
    plans = unknown.pages(book, section, SECTIONS) if is_unknown else section.pages(book)
    return [plan for plan in plans if plan.path not in book.excluded]
