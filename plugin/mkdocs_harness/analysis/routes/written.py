"""The routes that a rule, an instructions file or a prompt asks for."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.reach import reach
from mkdocs_harness.analysis.names.surroundings import surroundings
from mkdocs_harness.analysis.routes.records import Entry, Hardness, Route
from mkdocs_harness.analysis.routes.sentences import list_entries, sentence_entries
from mkdocs_harness.analysis.routes.tables import table_entries
from mkdocs_harness.model import Agent, Block, Document
from mkdocs_harness.prose import prose_of

# A nested AGENTS.md is attached only once a file below it is read.
_BY_REACH: dict[str, Hardness] = {
    "always": "soft",
    "nested": "softer",
    "on demand": "softer",
    "never": "absent",
}


@derived
def written_routes(analysis: Analysis, block: Block) -> tuple[Route, ...]:
    if block.text is None or (isinstance(block, Document) and not _gives_orders(block)):
        return ()
    entries = [entry for entry in _entries(analysis, block) if entry.trigger or entry.phrases]
    if not entries:
        return ()
    hardness = _hardness(analysis, block)
    # What a subagent's prompt says is never set against a person's message.
    hears_user = not (isinstance(block, Agent) and block.mode.value == "subagent")
    found = []
    for entry in sorted(entries, key=lambda entry: entry.line):
        source = block.text.source_at(entry.line)
        route = Route(entry.trigger, hardness, block, source, phrases=entry.phrases)
        found += [
            each._replace(conversational=hears_user and each.command is None)
            for each in _to_each_target(route, entry)
            if each.agent is not block or each.skill
        ]
    return tuple(found)


def _gives_orders(document: Document) -> bool:
    """A skill's files serve one job, and a README is for people unless it is loaded."""
    name = document.source.path.rpartition("/")[2].upper()
    for_people = name.startswith(("README", "CHANGELOG", "CONTRIBUTING"))
    return document.loading != "never" or not (document.skill or for_people)


def _entries(analysis: Analysis, block: Block) -> Iterator[Entry]:
    """A line that is read in one way is not read again in a vaguer one."""
    prose = prose_of(block)
    taken: set[int] = set()
    for table in prose.tables:
        context = " ".join(surroundings(prose).get(table.line, ()))
        yield from table_entries(analysis, table, context)
        taken.update(row.line for row in table.rows)
    if block.kind == "file":
        return  # loose notes describe; only a table there is plainly meant to route
    for entry in list_entries(analysis, prose):
        if any(entry.targets):
            taken.add(entry.line)
            yield entry
    yield from (e for e in sentence_entries(analysis, block, prose) if e.line not in taken)


def _to_each_target(route: Route, entry: Entry) -> Iterator[Route]:
    """With one agent, the skills are what that agent is to load."""
    agents, skills, commands, missing_agents, missing_skills = entry.targets
    workers = [route._replace(agent=agent) for agent in agents]
    workers += [route._replace(missing=name) for name in missing_agents]
    if len(workers) == 1 and skills:
        yield from (workers[0]._replace(skill=skill) for skill in skills)
    else:
        yield from workers
        yield from (route._replace(skill=skill) for skill in skills)
    yield from (route._replace(missing=name, missing_kind="skill") for name in missing_skills)
    if not workers and not skills:
        yield from (route._replace(command=command) for command in commands)


def _hardness(analysis: Analysis, block: Block) -> Hardness:
    if not isinstance(block, Document):
        return "soft"
    return _BY_REACH[reach(analysis, block).state]
