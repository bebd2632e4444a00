"""Prompts and documents that were added, removed, renamed or edited, and their plain settings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import filterfalse

from mkdocs_harness.analysis.assistants import assistant_file, is_prose
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.context.budget import text_tokens
from mkdocs_harness.analysis.hiding import meant_as
from mkdocs_harness.analysis.security.abilities import skill_loaders
from mkdocs_harness.analysis.twins import ordered_reading
from mkdocs_harness.changes.agents import model_words
from mkdocs_harness.changes.context import is_always_loaded
from mkdocs_harness.changes.items import label
from mkdocs_harness.changes.prompt_files import troubles
from mkdocs_harness.changes.records import (
    NOT_ANALYSED,
    WHO,
    Change,
    Detail,
    Risk,
    differing,
    fact_words,
    from_to,
    place,
    quoted,
    setting_place,
    subject_of,
    unproven,
)
from mkdocs_harness.changes.sides import Pairing, Side, content_of
from mkdocs_harness.model import (
    Agent,
    Block,
    Command,
    Document,
    McpServer,
    Plugin,
    Skill,
    Source,
    Tool,
)
from mkdocs_harness.opencode.config_keys import is_harmless_field
from mkdocs_harness.opencode.mistakes import SKILL_NOTES
from mkdocs_harness.permissions.decide import denying_policy
from mkdocs_harness.syntax.frontmatter import parse_markdown
from mkdocs_harness.text.words import listed

# Keys whose effect is compared, so that another spelling of them is no change.
_COMPARED = {
    "agent": ("name", "prompt", "permission", "tools", "model", "mode", "disable"),
    "command": ("name", "template", "agent", "model", "subtask", "subagent"),
    "skill": ("name",),
}
_DESCRIBING = ("description", "color", "argument-hint", "tags", "author", "title", *SKILL_NOTES)
_TEXTS = {"agent": "prompt", "command": "template"}


def block_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    # A skill's own files come, go and move with it.
    skills = before.harness.skills.keys() ^ after.harness.skills.keys()
    # That OpenCode skips a new file is told as a finding.
    faulty = (one.source.path for one in after.harness.problems if one.effect == "skipped")
    skipped = {path for path in faulty if not before.harness.paths.has_file(path)}

    def stands_alone(block: Block) -> bool:
        if isinstance(block, Document):
            is_told = block.skill in skills or block.path in skipped
            return not is_told and not _is_anothers(before, after, block)
        return not isinstance(block, Plugin | Tool | McpServer)

    # That every conversation gains or loses a file is told with the loading.
    for block in filterfalse(is_always_loaded, filter(stands_alone, pairing.added)):
        yield from _added(before, after, block)
    yield from _escapes(before, pairing)
    for block in filterfalse(is_always_loaded, filter(stands_alone, pairing.removed)):
        yield _removed(after, block)
    for old, new in pairing.renamed:
        if stands_alone(new):
            wording = f"Renamed {WHO}, which was {quoted(label(subject_of(old)))}."
            if isinstance(new, Document):
                wording = f"Moved {quoted(old.path)} to {WHO}."
            change = Change(
                subject_of(new), "changed", "low", wording, place(new.source), "renamed"
            )
            stays_loaded = is_always_loaded(old) and is_always_loaded(new)
            yield change._replace(is_wording=_is_only_text(new) or stays_loaded)
    redefined = {x.path for x in (*pairing.added, *pairing.removed) if not isinstance(x, Document)}
    for old, new in pairing.kept:
        # To stand in for one of OpenCode's own commands is no edit of it.
        is_swapped = isinstance(new, Command) and bool(old.source) != bool(new.source)
        # A file that starts or stops defining a block is told as that block.
        is_told = isinstance(new, Document) and new.path in redefined and _is_only_text(new)
        if not (
            is_swapped or is_told or isinstance(new, McpServer) or _is_anothers(before, after, new)
        ):
            yield from _edits(before, after, old, new, new in pairing.swapped)
        if isinstance(old, Skill) and isinstance(new, Skill):
            yield from _rivals(before, after, old, new)


def _edits(before: Side, after: Side, old: Block, new: Block, is_swapped: bool) -> list[Change]:
    """What differs because something else is read was not edited, and is told as one change."""
    text, keys = list(_text(after, old, new)), list(_fields(before, after, old, new))
    had, has = _has_settings(before, old), _has_settings(after, new)
    if is_swapped:
        text, keys = [], text + keys
        wording = f"Another file now defines {WHO}, in place of {quoted(old.path)}."
        if isinstance(old, Skill) and isinstance(new, Skill) and new.rivals:
            is_told = any(not one.is_wording for one in _rivals(before, after, old, new))
            wording, keys = f"Several files define {WHO}.", [] if is_told else keys
        elif new.path in troubles(after.analysis) or old.path in troubles(before.analysis):
            wording = f"Another file may now define {WHO}."
    elif isinstance(new, Document):
        wording = f"Edited the frontmatter of {WHO}."
    elif had is not None and has is not None and had != has:
        wording = f"The frontmatter of {WHO} is {'now' if has else 'no longer'} read."
        if (
            content_of(old if has else new)
            .strip()
            .endswith(content_of(new if has else old).strip())
        ):
            text, keys = [], text + keys  # unread, it was a part of the prompt
    else:
        return text + keys
    details = place(new.source)
    if causes := [one.cause for one in keys if one.effect == "unproven"]:
        names = listed((quoted(one[1]) for one in causes if isinstance(one, tuple)), 5)
        why = Detail(f"Not analysed: {names}")
        return [*text, unproven(subject_of(new), wording, (*details, why))]
    is_wording = all(one.is_wording for one in keys)
    change = Change(subject_of(new), "changed", "low", wording, details, is_wording=is_wording)
    return [*text, change] if keys else text


def _has_settings(side: Side, block: Block) -> bool | None:
    """Whether its frontmatter is read. None if its file has nothing of the kind."""
    text = side.text(block.path) if block.path and is_prose(block.path) else None
    if not text or not re.search(r"^\s*---", text, re.MULTILINE):
        return None
    return parse_markdown(block.path or "", text).outcome in ("parsed", "retried", "unclosed")


def has_other_settings(old: Block, new: Block) -> bool:
    """As written, be their effect the same."""
    keys = {key for key, _, _ in differing(old.fields, new.fields, _TEXTS.values())}
    return not keys.isdisjoint(_COMPARED.get(new.kind, ()))


def _escapes(before: Side, pairing: Pairing) -> Iterator[Change]:
    """A policy goes by name, so a new skill may be one that it kept out, renamed."""
    gone = (key for block in pairing.removed for key in meant_as(before.harness, block))
    for name in dict.fromkeys(key.id for key in gone if key.kind == "skill"):
        if policy := denying_policy(before.harness.policies, "skill.use", name):
            wording = f"{WHO} may be {quoted(name)} by another name, which a policy removed."
            for skill in (block for block in pairing.added if isinstance(block, Skill)):
                yield unproven(subject_of(skill), wording, place(policy.source, in_base=True))


def _is_anothers(before: Side, after: Side, block: Block) -> bool:
    """Such as a `CLAUDE.md` that OpenCode passes over, which is told with the files."""
    path = block.path or ""
    return bool(assistant_file(path)) and not any(path in x.texts for x in (before, after))


def _has_its_file(side: Side, block: Block) -> bool:
    """For a block of the other side."""
    return bool(block.path and is_prose(block.path) and side.harness.paths.has_file(block.path))


def _is_only_text(block: Block) -> bool:
    """A file that OpenCode never loads by itself, and that was not meant to be loaded."""
    return isinstance(block, Document) and block.loading == "never" and block.kind != "rule"


def _added(before: Side, after: Side, block: Block) -> Iterator[Change]:
    if isinstance(block, Agent):  # what it may do is compared with the other agents
        yield from (one for one in _fields(before, after, None, block) if one.effect == "unproven")
    else:
        wording = f"Added {WHO}."
        if _has_its_file(before, block):
            wording = f"OpenCode now has {WHO}, from a file that was already there."
        elif isinstance(block, Command) and not (run := runner(after.analysis, block)).is_current:
            wording = f"Added {WHO}, for the agent {quoted(run.name)}."
        details, is_wording = place(block.source), _is_only_text(block)
        if isinstance(block, Skill):
            details = (Detail(_who_loads(after, block), block.source),)
        elif isinstance(block, Command) and block.model:
            uses = f"{quoted('/' + block.name)} uses {model_words(block.model)}"
            details = (Detail(uses, block.source),)
        risk: Risk = "low" if isinstance(block, Document) else "medium"
        yield Change(
            subject_of(block), "added", risk, wording, details, block.kind, is_wording=is_wording
        )


def _who_loads(side: Side, skill: Skill) -> str:
    loaders = skill_loaders(side.analysis, skill)
    names = [quoted(agent.name) for agent in (*loaders.agents, *loaders.asking)]
    who = (listed(names, 4) or "No agent") if loaders.denied else "Every agent"
    size = f"about {text_tokens(side.analysis, skill):,} tokens"
    unlisted = "" if skill.is_listed else ", and the model is not told of it"
    return f"{who} may load {quoted(skill.name)} ({size}){unlisted}"


def _removed(after: Side, block: Block) -> Change:
    subject = subject_of(block)
    if isinstance(block, Agent) and (line := after.harness.disabled_agents.get(block.name)):
        return Change(subject, "removed", "medium", f"Disabled {WHO}.", place(line))
    risk: Risk = "low" if isinstance(block, Document) else "medium"
    if _has_its_file(after, block):
        wording = f"OpenCode no longer has {WHO}, though the file is still there."
        return Change(
            subject, "removed", risk, wording, place(block.source and Source(block.source.path))
        )
    details = place(block.source, in_base=True)
    return Change(
        subject, "removed", risk, f"Removed {WHO}.", details, is_wording=_is_only_text(block)
    )


def _text(after: Side, old: Block, new: Block) -> Iterator[Change]:
    noun = _TEXTS.get(new.kind, "text")
    if isinstance(new, Agent) and new.builtin and bool(content_of(old)) != bool(content_of(new)):
        wording = f"Removed the project's prompt of {WHO}, so OpenCode's own takes its place."
        details = place(old.text.source if old.text else None, in_base=True)
        if new.text and content_of(new):
            wording = f"Replaced OpenCode's built-in prompt of {WHO} with the project's own."
            details = place(new.text.source)
        yield Change(subject_of(new), "changed", "medium", wording, details)
    elif content_of(old) != content_of(new):
        wording = f"Edited the {noun} of {WHO}."
        if is_always_loaded(new):
            wording = f"Edited {WHO}, which every conversation loads."
        elif origin := ordered_reading(after.analysis).get(new.path or ""):
            wording = f"Edited {WHO}, which {quoted(origin.path)} points to."
        yield Change(subject_of(new), "changed", "low", wording, cause="text", is_wording=True)
    elif old.text and new.text and old.text.unmasked.split() != new.text.unmasked.split():
        wording = f"Changed only a masked value in the {noun} of {WHO}."
        yield Change(subject_of(new), "changed", "medium", wording, place(new.text.source))


def _fields(before: Side, after: Side, old: Block | None, new: Block) -> Iterator[Change]:
    """OpenCode drops the other keys of a command, skill or document. An agent's are passed on."""
    earlier, problems = old.fields if old else {}, after.harness.problems
    for key, was, now in differing(earlier, new.fields, _COMPARED.get(new.kind, ())):
        had, has = bool(old and _is_written(before, old, key)), _is_written(after, new, key)
        how = "" if key == "description" else from_to(was, now, had=had, has=has)
        wording = f"Changed the {quoted(key)} of {WHO}{how}."
        if now and not old:
            wording = f"Set {quoted(key)} in {WHO} to {fact_words(now)}."
        elif now and had and not was:  # its text may be as it was
            value = "" if key == "description" else f" as {fact_words(now)}"
            wording = f"The {quoted(key)} of {WHO} is now read{value}."
        elif has and not now:
            wording = f"The {quoted(key)} of {WHO} is still written, and is no longer read."
        details, cause = setting_place(was, now), ("field", key)
        values = [fact.value for fact in (was, now) if fact]
        if isinstance(new, Agent) and not is_harmless_field(key, values):
            yield unproven(subject_of(new), wording, (*details, NOT_ANALYSED), cause)
        else:
            unknown = {(x.subject, x.source) for x in problems if x.code == "unknown-key"}
            if now and (key, now.source) in unknown:
                wording = f"{wording[:-1]}, though OpenCode does not know that key."
            listings = {one.is_listed for one in (old, new) if isinstance(one, Skill)}
            is_wording = isinstance(new, Document) or (key in _DESCRIBING and len(listings) < 2)
            yield Change(
                subject_of(new), "changed", "low", wording, details, cause, is_wording=is_wording
            )


def _is_written(side: Side, block: Block, key: str) -> bool:
    """Even with a value that OpenCode cannot use, or in frontmatter that it cannot parse."""
    if any(side.config.get(kind, block.name, key) for kind in (block.kind, f"{block.kind}s")):
        return True
    line = re.compile(rf"""^["']?{re.escape(key)}["']?[ \t]*:""", re.MULTILINE)
    return any(line.search(side.frontmatter(source.path)) for source in block.sources)


def _rivals(before: Side, after: Side, old: Skill, new: Skill) -> Iterator[Change]:
    known = {old.path, *old.rivals}
    if copies := [path for path in new.copies if not before.harness.paths.has_file(path)]:
        wording, details = f"Added a copy of {WHO}.", place(Source(copies[0]))
        yield Change(subject_of(new), "changed", "low", wording, details, is_wording=True)
    if not (paths := [path for path in (new.path, *new.rivals) if path not in known]):
        return
    details = tuple(Detail(quoted(path)) for path in paths)
    # A rival may have had copies too.
    texts = {before.text(path) for path in known if path}
    if new.rivals and {after.text(path) for path in (new.path, *new.rivals) if path} <= texts:
        wording = f"Moved or copied a file of {WHO}, with the same text."
        yield Change(subject_of(new), "changed", "low", wording, details, is_wording=True)
        return
    are_known = all(path in old.copies or before.text(path or "") in texts for path in paths)
    if new.rivals and not are_known:
        wording = f"Another file now claims the name of {WHO}, and either may be loaded."
        yield unproven(subject_of(new), wording, details)
    elif new.rivals:
        wording = f"The copies of {WHO} now differ, and either may be loaded."
        yield Change(subject_of(new), "changed", "medium", wording, details)
