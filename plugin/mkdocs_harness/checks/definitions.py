"""Blocks that are defined in two places, which do not join as their authors think."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.names.suggestions import misspelt
from mkdocs_harness.checks.finding import Evidence, Finding, check
from mkdocs_harness.checks.loading import finding_for, problems
from mkdocs_harness.checks.wording import label_of, likewise
from mkdocs_harness.model import Agent, Block, Source
from mkdocs_harness.model.paths import inside, stem
from mkdocs_harness.settings import Severity

_GUESSES = 50  # each passes over every name


@check(
    id="split-agent",
    title="One agent is split in two",
    topic="loading",
    severity="warning",
    about="A config entry and a Markdown file merge only when their names are equal. After a "
    "rename, a `name` in the frontmatter or a move into a subfolder they are two agents: one has "
    "the prompt, and the other the restrictions.",
    summarise=likewise,
)
def split_agent(analysis: Analysis) -> Iterator[Finding]:
    known = list(problems(analysis, "split-definition"))
    yield from map(finding_for, known)
    reported = {problem.subject for problem in known}
    own = [agent for agent in analysis.harness.agents.values() if not agent.builtin]
    files = {agent.path or "": agent for agent in own if _is_only_in(agent, ".md")}
    entries = [a for a in own if _is_only_in(a, ".json", ".jsonc") and a.name not in reported]
    for entry in entries:
        if file := next((files[path] for path in _linked(entry) if path in files), None):
            yield _finding(entry, file)
    by_name = {name: file for path, file in files.items() for name in (stem(path), file.name)}
    for entry in [one for one in entries if not one.text][:_GUESSES]:
        linked = _linked(entry)
        if any(map(analysis.harness.paths.has_file, linked)):
            continue
        if close := misspelt(entry.name, by_name):
            is_sure = linked or not _may_stand_apart(entry, by_name[close])
            yield _finding(entry, by_name[close])._replace(severity=None if is_sure else "note")
        elif linked:
            yield _lost_its_file(entry, linked[0])


def _may_stand_apart(entry: Agent, file: Agent) -> bool:
    """Such as `coder-fast` beside `coder.md`, or a file that needs nothing from the config."""
    has_settings = bool(file.model or file.own_rules)
    return has_settings or entry.name.startswith(f"{file.name}-")


def _lost_its_file(entry: Agent, path: str) -> Finding:
    return Finding(
        subject=f"agent/{entry.name}: {path}",
        message=f"`{entry.name}` has no prompt: there is no `{path}` to merge with its entry "
        "in the config. If that file was renamed, it is now an agent without the entry's limits.",
        fix="Give the file and the entry one name, or remove the entry.",
        evidence=tuple(map(Evidence, entry.sources)),
        blocks=(entry.key,),
        cause="no file",
    )


def _is_only_in(agent: Agent, *endings: str) -> bool:
    return all(source.path.endswith(endings) for source in agent.sources)


def _linked(entry: Agent) -> list[str]:
    """The Markdown files that an entry takes its prompt from, or tries to."""
    values = [fact.value for key, fact in entry.fields.items() if key != "description"]
    paths = [source.path for _, source in entry.text.runs] if entry.text else values
    return [inside("", one) for one in paths if isinstance(one, str) and one.endswith(".md")]


def _finding(entry: Agent, file: Agent) -> Finding:
    message = (
        f"`{entry.name}` in the config and `{file.name}` in `{file.path}` are two agents. "
        f"`{file.name}` has none of the entry's settings or restrictions"
    )
    fix = "Decide on one name: an entry and a file merge only when theirs are equal."
    severity: Severity | None = None
    if entry.text:
        message += ", and runs the same prompt."
        fix = f"Move the file out of the agents folder, or rename the entry to `{file.name}`."
        # A file with settings of its own is meant as an agent, and the entry as a variant of it.
        severity = "note" if "mode" in file.fields or "permission" in file.fields else None
    else:
        message += f", and `{entry.name}` has no prompt."
    places = [Evidence(s, f"defines `{a.name}`") for a in (entry, file) for s in a.sources[:1]]
    return Finding(
        subject=f"agent/{entry.name}: {file.name}",
        message=message,
        fix=fix,
        evidence=tuple(places),
        blocks=(entry.key, file.key),
        severity=severity,
        cause="same prompt" if entry.text else "",
    )


@check(
    id="setting-overridden",
    title="The config and a file disagree",
    topic="loading",
    severity="note",
    about="An agent or command whose model, mode or rule is one thing in the config and another "
    "in its Markdown file. The file wins, so the config says what is not so.",
    summarise=likewise,
)
def setting_overridden(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    for block in (*harness.agents.values(), *harness.commands.values()):
        for key, lost, wins in _disagreements(block):
            if lost and wins and wins.path.endswith(".md") and lost.path in harness.config_files:
                yield Finding(
                    subject=f"{block.kind}/{block.name}: {key}",
                    message=f"`{key}` of `{label_of(block.key)}` in `{lost.path}` has no effect: "
                    f"`{wins.path}` sets another value, and wins.",
                    fix="Decide which is meant, and set it in one place.",
                    evidence=(Evidence(lost, "has no effect"), Evidence(wins, "wins")),
                    blocks=(block.key,),
                    cause="file wins",
                )


def _disagreements(block: Block) -> Iterator[tuple[str, Source | None, Source | None]]:
    for key in ("model", "mode", "agent", "temperature"):
        if fact := block.fields.get(key):
            others = (one for one in fact.overrode if one.value != fact.value)
            yield from ((key, one.source, fact.source) for one in others)
    for rule in block.permissions if isinstance(block, Agent) else ():
        replaced = rule.overrode if rule.origin == "agent" else ()
        differing = (one for one in replaced if one.action != rule.action)
        yield from ((rule.permission, one.source, rule.source) for one in differing)
