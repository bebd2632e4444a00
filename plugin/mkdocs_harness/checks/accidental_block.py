"""Files that OpenCode takes for more than they were meant to be."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.checks.finding import Check, Evidence, Finding
from mkdocs_harness.checks.shared.grouping import likewise
from mkdocs_harness.model import Block, Source

_FOR_PEOPLE = ("README", "AGENTS", "CLAUDE", "INDEX", "CHANGELOG", "LICENSE", "CONTRIBUTING")


def find(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    for block in (*harness.agents.values(), *harness.commands.values()):
        *folders, name = block.name.split("/")
        if block.source is None or not block.source.path.endswith(".md"):
            continue
        if name in _FOR_PEOPLE and not block.description:
            yield _notes_as_block(block, block.source)
        elif block.kind == "agent" and "mode" not in block.fields and "subagents" in folders:
            yield _not_a_subagent(block, block.source)


def _notes_as_block(block: Block, source: Source) -> Finding:
    is_agent = block.kind == "agent"
    what = f"the agent `{block.name}`" if is_agent else f"the command `/{block.name}`"
    offer = "people, and other agents, can give work to" if is_agent else "people are offered"
    return Finding(
        subject=f"{block.kind}/{block.name}",
        message=f"Every `.md` file in that folder counts, so `{source.path}` is {what}, "
        f"which {offer}.",
        fix=f"Move it out of the {block.kind}s folder, or give it another ending, such as `.txt`.",
        evidence=(Evidence(source),),
        blocks=(block.key,),
        severity=None if is_agent else "note",  # a spare line in a menu does no harm
        cause=block.kind,
    )


def _not_a_subagent(agent: Block, source: Source) -> Finding:
    return Finding(
        subject=f"agent/{agent.name}",
        message=f"A folder does not set an agent's mode, so `{agent.name}` is also offered as a "
        "primary agent.",
        fix="Add `mode: subagent` to its frontmatter.",
        evidence=(Evidence(source),),
        blocks=(agent.key,),
        cause="mode",
    )


CHECK = Check(
    id="accidental-block",
    title="A file is an agent or command by accident",
    topic="loading",
    severity="warning",
    about="A `README.md` in the agents or commands folder, which OpenCode loads like any other "
    "file there; as a command it is only a note. Also an agent in a `subagents/` folder that "
    "sets no `mode`.",
    find=find,
    summarise=likewise,
)
