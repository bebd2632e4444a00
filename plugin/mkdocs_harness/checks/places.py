"""Files that are not where OpenCode looks, and files that it finds by accident."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.assistants import assistant_file
from mkdocs_harness.analysis.context.budget import file_part
from mkdocs_harness.analysis.links import links
from mkdocs_harness.analysis.names.provided import installer_to, text_of
from mkdocs_harness.analysis.scope import is_prompt
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check, joined
from mkdocs_harness.checks.loading import finding_for, lost_frontmatter, problems
from mkdocs_harness.checks.wording import likewise
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Block, Document, Fact, Source
from mkdocs_harness.model.paths import beside, inside, is_personal
from mkdocs_harness.opencode.layout import (
    CONFIG_FILES,
    CONFIG_FOLDER_NAME,
    SKILL_FILE,
    SKILL_FOLDERS,
)
from mkdocs_harness.opencode.load import problems_below
from mkdocs_harness.permissions.wildcards import matches
from mkdocs_harness.settings import Severity
from mkdocs_harness.text.words import count, uncapitalised

FOR_PEOPLE = (
    "README",
    "AGENTS",
    "CLAUDE",
    "INDEX",
    "CHANGELOG",
    "LICENSE",
    "CONTRIBUTING",
    "_index",
)
_NO_WORKPLACE = re.compile(
    r"(?:^|/)\.|(?<![a-z])(?:example|sample|template|fixture|test|doc|backup|archive|dist)s?(?![a-z])"
)
_OPENING_LINES = 5
_PROMPT_FOLDERS = ("agent", "agents", "command", "commands")


@check(
    id="near-miss-file",
    title="A file is not where OpenCode looks",
    topic="loading",
    severity="warning",
    about="A file that OpenCode would read under a slightly different name or in another folder, "
    "such as `.opencode/AGENT.md`, `skill.md` or a plugin that ends in `.mjs` or lies in a "
    "subfolder. It is a note "
    "when the file may be meant to stay as it is: an index among real skills, a copy of a skill "
    "that loads, instructions that a model is pointed to or that open by pointing to those that "
    "load, a file that another has replaced, or one that an installer copies to each person's own "
    "config.",
    summarise=likewise,
)
def near_miss_file(analysis: Analysis) -> Iterator[Finding]:
    # `path-matches-nothing` reports an entry that was meant to load the file.
    meant = {
        beside(entry.pattern.source.path, entry.pattern.value)
        for entry in analysis.harness.instructions
        if entry.pattern.source and not entry.matches
    }
    for problem in problems(analysis, "near-miss-file"):
        if problem.source.path in meant or _is_imported(analysis, problem.source.path):
            continue
        document = analysis.harness.documents.get(problem.source.path)
        reason = problem.cause.rpartition("`: ")[2]
        why = _why_it_may_stay(analysis, problem.source.path)
        finding = finding_for(problem, "note" if why else None)
        yield finding._replace(
            message=f"{finding.message} {why}".strip(),
            blocks=(document.key,) if document else (),
            cause=reason,
        )


def _is_imported(analysis: Analysis, path: str) -> bool:
    """A script's helper, or a program that prompts run, has its ending so as not to be loaded."""
    harness, name = analysis.harness, posixpath.basename(path)
    codes = [one.code for one in harness.plugins.values()]
    codes += [one.code for one in harness.tools.values()]
    codes += [
        one.text for one in harness.blocks() if one.text and f"node {path}" in one.text.content
    ]
    return not name.endswith(".md") and any(code and name in code.content for code in codes)


def _is_named_by_a_prompt(analysis: Analysis, path: str) -> bool:
    prompts = (one for one in analysis.harness.blocks() if is_prompt(one) and one.path != path)
    return any(one.text and path in one.text.content for one in prompts)


def _why_it_may_stay(analysis: Analysis, path: str) -> str:
    """A sentence, or nothing if the file is plainly meant to load."""
    harness = analysis.harness
    folder, name = posixpath.split(path)
    document = harness.documents.get(path)
    if name == SKILL_FILE:
        is_copy = posixpath.basename(folder) in harness.skills
        return "A skill of that name loads from elsewhere." if is_copy else ""
    if posixpath.basename(folder) in SKILL_FOLDERS:
        homes = (posixpath.dirname(one.path or "") for one in harness.skills.values())
        is_among_skills = folder in map(posixpath.dirname, homes)
        if is_among_skills and document and not {"name", "description"} & document.fields.keys():
            return "It has no skill's frontmatter, and may be notes on those beside it."
    elif name.lower().endswith(".md") and f"{folder}/" == harness.folder:
        if installer := installer_to(analysis, ".config/opencode"):
            return f"`{installer}` may copy it to each person's own config, where it loads."
        if _is_named_by_a_prompt(analysis, path):
            return "A model reads it only if it follows a pointer."
        opening = "".join(text_of(analysis, path).split("\n")[:_OPENING_LINES])
        for other, one in harness.documents.items():
            if one.loading == "always" and f"../{other}" in opening:
                return f"It opens by pointing to `{other}`, which loads."
    elif name.endswith((".json", ".jsonc")) and harness.config_files:
        return "Another config loads, and may have replaced it."
    elif name.endswith(".json") and _is_named_by_a_prompt(analysis, path):
        return "Prompts point to it, so it may be their own data."
    elif not folder and name.upper() == "AGENT.MD":
        is_replaced = any(one.loading == "always" for one in harness.documents.values())
        return "Other instructions load, and may have replaced it." if is_replaced else ""
    return ""


@check(
    id="config-in-subfolder",
    title="A config in a subfolder was not checked",
    topic="loading",
    severity="note",
    about="An `opencode.json` one or two folders down counts only when OpenCode is started there "
    "or below, so no other check reads it. Its syntax and keys are checked here. "
    "Samples, templates and test data are left alone.",
    summarise=likewise,
)
def config_in_subfolder(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    for path in (one for one in harness.paths.paths if one.endswith(CONFIG_FILES)):
        folder, name = posixpath.split(path)
        folder = folder.removesuffix(f"/{CONFIG_FOLDER_NAME}")
        is_near = harness.folder and name in CONFIG_FILES and folder and folder.count("/") < 2
        if is_near and path not in harness.config_files and not _NO_WORKPLACE.search(folder):
            yield Finding(
                subject=path,
                message=f"`{path}` counts only when OpenCode is started in `{folder}/`, and its "
                "rules were not checked.",
                fix="If people start OpenCode there, run `mkdocs-harness check` there too.",
                evidence=(Evidence(Source(path, 1)),),
                cause="subfolder",
            )
            yield from _faults_of_file(analysis, folder, path)


def _faults_of_file(analysis: Analysis, folder: str, path: str) -> Iterator[Finding]:
    """Those that show in the file alone, whatever it is merged with."""
    tree = analysis.tree
    for problem in problems_below(tree, analysis.dialect, folder) if tree else ():
        if problem.source.path == path:
            yield Finding(
                subject=f"{path}: {problem.subject}",
                message=f"In `{path}`, {uncapitalised(problem.cause)}",
                fix=problem.remedy,
                evidence=(Evidence(problem.source),),
                cause=f"{problem.code} {problem.subject}",
            )


@check(
    id="accidental-block",
    title="A file is an agent or command by accident",
    topic="loading",
    severity="warning",
    about="A `README.md` in the agents or commands folder, which OpenCode loads like any other "
    "file there; as a command, or a skill of OpenCode 2, it is only a note. Also an agent in a "
    "`subagents/` folder that sets no `mode` and, as a note, one with no `mode` among agents "
    "that are mostly subagents.",
    summarise=likewise,
)
def accidental_block(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    for block in (*harness.agents.values(), *harness.commands.values()):
        *folders, name = block.name.split("/")
        if block.source is None or not block.source.path.endswith(".md"):
            continue
        if name in FOR_PEOPLE and not block.description:
            yield _notes_as_block(block, block.source)
        elif block.kind == "agent" and "mode" not in block.fields and "subagents" in folders:
            yield _not_a_subagent(analysis, block, block.source)
        elif block in _without_their_mode(analysis):
            yield Finding(
                subject=f"agent/{block.name}",
                message=f"`{block.name}` sets no `mode` that OpenCode knows, so it is offered as a "
                "primary agent. Most agents beside it are subagents.",
                fix="Decide whether people should choose it. Only `mode` makes it a subagent.",
                evidence=(Evidence(block.source),),
                blocks=(block.key,),
                severity="note",
                cause="no mode",
            )
    for skill in harness.skills.values():
        if skill.source and skill.name in FOR_PEOPLE and not skill.description:
            yield _notes_as_block(skill, skill.source)


@derived
def _without_their_mode(analysis: Analysis) -> frozenset[Block]:
    agents = [one for one in analysis.harness.agents.values() if not one.builtin]
    if 2 * sum(one.mode.value == "subagent" for one in agents) <= len(agents):
        return frozenset()
    default = analysis.harness.default_agent
    exempt = {*lost_frontmatter(analysis), default and default.value}
    unset = (one for one in agents if not one.mode.source and one.name not in exempt)
    return frozenset(one for one in unset if not has_word(one.name, "coordinating"))


def _notes_as_block(block: Block, source: Source) -> Finding:
    is_agent = block.kind == "agent"
    what = f"the agent `{block.name}`" if is_agent else f"the command `/{block.name}`"
    offer = "people, and other agents, can give work to" if is_agent else "people are offered"
    if block.kind == "skill":
        what = f"the skill `{block.name}`"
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


def _not_a_subagent(analysis: Analysis, agent: Block, source: Source) -> Finding:
    result = "also offered as a primary agent"
    if not analysis.dialect.starts_primaries:
        result = "a primary agent, which cannot run as a subagent"
    return Finding(
        subject=f"agent/{agent.name}",
        message=f"A folder does not set an agent's mode, so `{agent.name}` is {result}.",
        fix="Only its own `mode` makes it a subagent.",
        facts=Facts(meant="subagent"),
        evidence=(Evidence(source),),
        blocks=(agent.key,),
        cause="mode",
    )


@check(
    id="path-matches-nothing",
    title="A path in the config matches nothing",
    topic="loading",
    severity="warning",
    about="An entry of `instructions` or `skills.paths` that finds no file, which OpenCode passes "
    "over in silence. URLs, ignored files and paths outside the project are not judged. A pattern "
    "for another assistant's files, which takes in whatever is there, is a note. So is a file "
    "that a prompt says to write, and a file of the project when an installer copies the config "
    "to other projects, and the skills folder that OpenCode looks in anyway. So is a `{file:}` "
    "that git ignores.",
    summarise=likewise,
)
def path_matches_nothing(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    # A bare config folder is used with many projects, and any of them may have the file.
    severity: Severity | None = None if harness.folder else "note"
    for entry in harness.instructions:
        pattern, source = entry.pattern.value, entry.pattern.source
        if source and entry.knowable and not entry.matches:
            meant, fix = _meant_entry(analysis, pattern, source)
            is_in_case = "*" in pattern and not meant and assistant_file(inside("", pattern))
            is_to_come = not meant and (
                _is_for_other_projects(analysis, pattern) or _is_written_later(analysis, pattern)
            )
            yield Finding(
                subject=f"instructions: {pattern}",
                message=f"`{pattern}` in `instructions` matches no file, so it loads nothing.",
                fix=fix,
                facts=Facts(meant=meant),
                evidence=(Evidence(source),),
                severity="note" if is_in_case or is_to_come else severity,
                cause="instructions",
            )
    for problem in problems(analysis, "skill-path-missing", "file-missing"):
        is_usual = inside("", problem.subject) in (harness.folder + one for one in SKILL_FOLDERS)
        yield finding_for(problem, "note" if is_usual else severity)
    for kind, name, source, _ in harness.supplied:
        if kind == "file" and not is_personal(name):
            yield Finding(
                subject=f"file: {name}",
                message=f"The config takes in `{name}`, which no clone has. Until each person "
                "makes it, OpenCode 1 does not start, even if that setting is switched off.",
                fix="Use `{env:NAME}`, which may be unset, or say in the README to make the file.",
                evidence=(Evidence(source),),
                severity="note",
                cause="ignored",
            )


def _is_written_later(analysis: Analysis, pattern: str) -> bool:
    written = (link.to.id for link in links(analysis) if link.kind == "writes")
    return any(matches(inside("", pattern), path) for path in written)


def _is_for_other_projects(analysis: Analysis, pattern: str) -> bool:
    """An installer takes the config elsewhere, and leaves the rest of this project behind."""
    is_taken_along = inside("", pattern).startswith(analysis.harness.folder)
    return not is_taken_along and bool(installer_to(analysis, "opencode.json"))


def _meant_entry(analysis: Analysis, pattern: str, source: Source) -> tuple[str, str]:
    """The entry, if one is evident, and what to aim for."""
    paths = analysis.harness.paths
    if paths.has_folder(folder := inside("", pattern)):
        return f"{folder or '.'}/*.md", "Name its files: a folder's name matches none of them."
    moved = beside(source.path, pattern)
    fixed_part = moved.partition("*")[0].rpartition("/")[0] if "*" in moved else ""
    if moved != folder and (paths.has_file(moved) or (fixed_part and paths.has_folder(fixed_part))):
        return (
            moved,
            f"An entry starts at the project's root, so write `{moved}`.",
        )
    return "", "Correct the entry, or remove it."


def _sum_up_listed_prompts(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    whole, kind = joined(findings), findings[0].cause
    return whole._replace(
        message=f"{len(findings)} entries of `instructions` load "
        f"{count(len(whole.blocks), f'{kind} file')} as plain text. That defines no {kind}, and "
        f"every agent gets all of it with each request: about {count(whole.tokens, 'token')}.",
        fix=whole.fix.replace("the entry", "the entries"),
    )


@check(
    id="prompts-as-instructions",
    title="Agents or commands are loaded as instructions",
    topic="loading",
    severity="warning",
    about="An entry of `instructions` that matches the files of agents or commands, often another "
    "assistant's. That defines none of them, and gives their prompts to every agent. Nothing else "
    "is reported of those files.",
    summarise=_sum_up_listed_prompts,
)
def prompts_as_instructions(analysis: Analysis) -> Iterator[Finding]:
    by_entry: dict[Fact[str], list[Document]] = {}
    for document, entry in listed_prompts(analysis).items():
        by_entry.setdefault(entry, []).append(document)
    for entry, documents in by_entry.items():
        kind = _prompt_folder(documents[0].source.path).removesuffix("s")
        tokens = sum(file_part(analysis, one).tokens for one in documents)
        yield Finding(
            subject=f"instructions: {entry.value}",
            message=f"`{entry.value}` in `instructions` loads "
            f"{count(len(documents), f'{kind} file')} as plain text. That defines no {kind}, and "
            f"every agent gets all of it with each request: about {count(tokens, 'token')}.",
            fix=f"Remove the entry. OpenCode finds {kind}s in `{analysis.harness.folder}{kind}s/`.",
            evidence=tuple(map(Evidence, filter(None, [entry.source]))),
            blocks=tuple(one.key for one in documents),
            cause=kind,
            tokens=tokens,
        )


@derived
def listed_prompts(analysis: Analysis) -> Mapping[Document, Fact[str]]:
    """The files of agents and commands that `instructions` loads, and the entry that does."""
    return {
        document: document.loaded_by
        for path, document in analysis.harness.documents.items()
        if document.loaded_by and document.kind == "rule" and _prompt_folder(path)
    }


def _prompt_folder(path: str) -> str:
    """`docs/agents/` is for people, so only an assistant's own folder counts."""
    top, _, rest = path.partition("/")
    folder, _, name = rest.partition("/")
    is_assistants = top == CONFIG_FOLDER_NAME or assistant_file(path)
    return folder if is_assistants and name and folder in _PROMPT_FOLDERS else ""
