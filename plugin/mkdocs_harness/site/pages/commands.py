"""A page for each command, and their index."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis.commands import model_of, runner
from mkdocs_harness.analysis.routes import skills_loaded_by
from mkdocs_harness.analysis.security.abilities import reserved_tools
from mkdocs_harness.model import Command
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.pages.agents import writing_of
from mkdocs_harness.site.pages.blocks import Context, block_pages
from mkdocs_harness.site.pages.lifecycle import script_section
from mkdocs_harness.site.pages.traces import trace_of


def pages(book: Handbook) -> Iterator[PagePlan]:
    return block_pages(book, "command", "Commands", _page, _row)


def _usage(command: Command) -> str:
    """How to type it: `/deploy <1> <2…>`. The highest number takes all that remain."""
    hint = command.fields.get("argument-hint")
    numbers = [int(name[1:]) for name in command.placeholders if name[1:].isdecimal()]
    if hint and isinstance(hint.value, str):
        arguments = hint.value
    elif numbers:
        arguments = " ".join(f"<arg {number}>" for number in sorted(set(numbers)))
    else:
        arguments = "<your request>" if command.placeholders else ""
    return f"/{command.name} {arguments}".strip()


def _row(book: Handbook, command: Command) -> Context:
    return {"purpose": command.description, "run": runner(book.analysis, command)}


def _page(book: Handbook, command: Command) -> Context:
    analysis = book.analysis
    run, trace = runner(analysis, command), trace_of(book, command)
    agent = run.agent
    helpers = trace.facts.delegates if trace else []
    named = (one.block for one in trace.facts.unfollowed) if trace else ()
    others = dict.fromkeys(one for one in named if one and one.kind == "agent" and one != agent)
    return {
        **_row(book, command),
        "also_named": [one for one in others if one not in helpers],
        "usage": _usage(command),
        "trace": trace,
        "writing": writing_of(book, agent, run.subtask) if agent else None,
        "reserved": reserved_tools(analysis, agent) if agent and run.subtask else [],
        "helpers": [
            (one, model_of(analysis, one, True)[0]) for one in helpers if one in book.kinds
        ],
        "script": script_section(book, command),
        "tier": book.tier(agent, run.subtask),
        "skills": list(skills_loaded_by(analysis, command)),
    }
