"""A difference between the generations, and why a call shifts."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.generations import name_of
from mkdocs_harness.analysis.generations.shifts import Shift, same_agents, same_blocks
from mkdocs_harness.model import Block, Document, Key, Permission, Problem, Source, Verdict
from mkdocs_harness.opencode.layout import CONFIG_FOLDER
from mkdocs_harness.permissions.decide import OUTSIDE, rules_for
from mkdocs_harness.permissions.wording import as_written, asking, phrase

# limit: one that the team wrote gets weaker. unknown: one may. default: one of OpenCode's own does.
Grade = Literal["limit", "unknown", "default", "breaks", "renamed"]

IN_ONE_FOLDER = "Set it in one of the two config folders alone."


class Reason(NamedTuple):
    text: str
    source: Source | None = None


class Cause(NamedTuple):
    kind: str  # such as "erased". Each kind has at most one rewrite
    remedy: str  # how to have the earlier behaviour under both
    reasons: tuple[Reason, ...] = ()  # the line to mend comes first


class Difference(NamedTuple):
    grade: Grade
    subject: Block | str | Source  # or a key of the config, or a file
    outcome: str  # follows the name of one subject or of several: "can run `ls` without asking"
    cause: Cause
    shift: Shift | None = None

    @property
    def name(self) -> str:
        return self.subject.name if isinstance(self.subject, Block) else str(self.subject)


def difference_of(
    old: Analysis, new: Analysis, shift: Shift, cause: Cause | None = None
) -> Difference:
    was, now = shift.before.action, shift.after.action
    does = phrase(new.harness.toolset, shift.after.call)
    cause = cause or cause_of(old, new, shift)
    if shift.loosening < 0:
        outcome = f"must ask to {does}" if now == "ask" else f"can no longer {does}"
        return Difference("breaks", shift.old, outcome, cause, shift)
    earlier = "denies" if was == "deny" else "asks about"
    outcome = f"can {does} {asking(now)}, which {name_of(old)} {earlier}"
    # Asking about shell lines is all that is left against those that name an outside file.
    is_mended = cause.kind == "outside-shell" and "ask" in (was, now)
    grade: Grade = "limit" if shift.weakens_written_limit and not is_mended else "default"
    return Difference(grade, shift.old, outcome, cause, shift)


def cause_of(old: Analysis, new: Analysis, shift: Shift) -> Cause:
    before, after = shift.before, shift.after
    was, now = (one.rule if one.rule and one.rule.source else None for one in (before, after))
    if before.call.input != after.call.input:
        blocks = old.harness.skills if before.call.tool == "skill" else old.harness.agents
        by_name = _quoting(was, "goes by the other name")
        return renaming(new, blocks[before.call.input], after.call.input, by_name)
    if _sees_outside(before) and not _sees_outside(after):
        why = f"does not cover the files that a command names, on {name_of(new)}"
        remedy = "Deny each spelling in the shell's rules, or have the shell ask."
        return Cause("outside-shell", remedy, _quoting(was, why))
    if was and not _has(shift.new.permissions, was):
        return _lost(old, new, shift, was)
    return _misnamed(old, new, shift, was, now) or _unmatched(old, new, shift, was, now)


def _misnamed(
    old: Analysis, new: Analysis, shift: Shift, was: Permission | None, now: Permission | None
) -> Cause | None:
    """A rule whose name reaches the tool under one generation alone."""
    tool, new_tool = shift.before.call.tool, shift.after.call.tool
    reached = rules_for(old.harness, shift.old.permissions, tool)
    reaches = rules_for(new.harness, shift.new.permissions, new_tool)
    if was and _has(reached, was) and not _has(reaches, was):
        why = f"does not match the tool's name on {name_of(new)}, `{new_tool}`"
        return Cause("wildcard", f"Write `{tool}`.", _quoting(was, why))
    if now and _has(shift.old.permissions, now) and _has(reaches, now) > _has(reached, now):
        why = f"does nothing on {name_of(old)}, and {name_of(new)} applies it to `{new_tool}`"
        return _idle(shift, now, why)
    return None


def _unmatched(
    old: Analysis, new: Analysis, shift: Shift, was: Permission | None, now: Permission | None
) -> Cause:
    """A rule that does not match, or does not win, under one of them."""
    before, after = shift.before, shift.after
    is_read = now is not None and _has(shift.old.permissions, now)
    if before.call.tool in old.harness.toolset.taking_paths:
        for rule, verdict in ((was, after), (now if is_read else None, before)):
            if rule and not verdict.hidden and not _has(_matching(verdict), rule):
                return _path_form(new, shift, rule)
    if not (was and now and was.source and now.source):
        why = f"does nothing on {name_of(old)}" if now else f"does not decide on {name_of(new)}"
        return _idle(shift, now or was, why)
    why = f"comes last on {name_of(new)}, and so wins"
    reasons = (*_quoting(now, why), *_quoting(was, "is erased"))
    if is_in_outer_folder(was.source, now.source):
        return Cause("nearest", IN_ONE_FOLDER, reasons)
    return Cause("erased", "Repeat the erased rules after it.", reasons)


def _idle(shift: Shift, rule: Permission | None, why: str) -> Cause:
    remedy = "Remove it." if shift.loosening > 0 else "Remove it, unless it is meant to hold."
    return Cause("idle", remedy, _quoting(rule, why))


def is_in_outer_folder(source: Source, other: Source) -> bool:
    """Whether it stands in a config folder that is further from the root than the other."""
    return CONFIG_FOLDER in source.path and source.path.count("../") > other.path.count("../")


def renaming(new: Analysis, block: Block, name: str, more: tuple[Reason, ...] = ()) -> Cause:
    """`name` is the one that the block has under `new`."""
    place = "folder" if block.kind == "skill" else "file"
    declared = block.fields.get("name")
    why = f"{name_of(new)} knows `{block.name}` as `{name}`"
    reason = Reason(why, declared.source if declared else block.source)
    return Cause(f"{block.kind}-name", f"Name the {place} as its `name` says.", (reason, *more))


@derived
def new_problems(old: Analysis, new: Analysis) -> dict[str, list[Problem]]:
    """By path: what only `new` does not take as it was meant."""
    known = {(one.code, one.source, one.cause) for one in old.harness.problems}
    found: dict[str, list[Problem]] = {}
    for one in new.harness.problems:
        if (one.code, one.source, one.cause) not in known:
            found.setdefault(one.source.path, []).append(one)
    return found


def why_lost(
    old: Analysis, new: Analysis, key: Key | None, source: Source | None
) -> Problem | None:
    """The problem by which `new` drops what is written at a place, for a block or for all."""
    found = [
        one
        for one in new_problems(old, new).get(source.path if source else "", ())
        if one.block in (None, key) or one.source.path not in new.harness.config_files
        if one.effect == "skipped" or one.code in ("restriction-ignored", "near-miss-file")
    ]
    line = source.line if source else 0
    return min(found, key=lambda one: (one.block != key, abs(one.source.line - line)), default=None)


def lost_instructions(old: Analysis, new: Analysis) -> Iterator[tuple[Document, Cause]]:
    """The files that only `old` loads by their name."""
    listed_files = {path for entry in old.harness.instructions for path in entry.matches}
    for path, document in old.harness.documents.items():
        name = posixpath.basename(path)
        is_automatic = document.loading != "never" and path not in listed_files
        if is_automatic and name not in new.dialect.instruction_files:
            later = ", though later releases are documented to" * (name == "CLAUDE.md")
            text = f"OpenCode {new.dialect.version} does not load `{name}` by itself{later}"
            why = Reason(text, document.source)
            if document.loading == "always":
                yield document, Cause("instructions", "List it in `instructions`.", (why,))
            else:
                yield document, Cause("nested-instructions", "Link `AGENTS.md` to it.", (why,))


def lost_tools(old: Analysis, new: Analysis) -> Iterator[tuple[Block, Cause]]:
    """The custom tools that `new` does not load, less those of plugins."""
    for name, tool in old.harness.tools.items():
        if name not in new.harness.tools and not tool.plugin:
            why = Reason(f"{name_of(new)} reads no folder of tools", tool.source)
            yield tool, Cause("tool", "Add it from a plugin, in `server` and in `setup`.", (why,))


def lost_attachments(old: Analysis, new: Analysis) -> Iterator[tuple[Block, Cause]]:
    """A command of `old`, for each `@path` that `new` leaves as text."""
    pairs = same_blocks(old.harness.commands, new.harness.commands)
    commands = {now.key: was for was, now in pairs}
    for problem in (one for found in new_problems(old, new).values() for one in found):
        if problem.code == "file-not-attached" and problem.block in commands:
            remedy = "Have a shell line in the command print the file with `cat`."
            reason = Reason(problem.cause, problem.source)
            yield commands[problem.block], Cause("attachment", remedy, (reason,))


def _lost(old: Analysis, new: Analysis, shift: Shift, rule: Permission) -> Cause:
    unread = _quoting(rule, f"is not read by {name_of(new)}")
    path = rule.source.path if rule.source else ""
    if rule.origin == "agent" and path not in (one.path for one in shift.new.sources):
        for was, now in same_agents(old, new):
            if was is shift.old and now.name != was.name:
                return renaming(new, was, now.name, unread)
    problem = why_lost(old, new, shift.new.key if rule.origin == "agent" else None, rule.source)
    if problem is None:
        return Cause("dropped", "Write it in a form that both read.", unread)
    reasons = Reason(problem.cause, problem.source), *unread
    if problem.code == "duplicate-name":
        return Cause("both-forms", "Keep only the entry that is in use today.", reasons)
    if problem.code == "restriction-ignored" and path.endswith(".md"):
        return Cause("mixed-forms", "Remove the key of the newer form.", reasons)
    return Cause("dropped", problem.remedy, reasons)


def _path_form(new: Analysis, shift: Shift, rule: Permission) -> Cause:
    seen = shift.after.rulings[-1].text
    if not _sees_outside(shift.before):
        reasons = _quoting(rule, f"is matched against `{seen}` on {name_of(new)}")
        return Cause("subfolder", "Put a star in place of the folders that lead here.", reasons)
    form = "an absolute" if new.harness.toolset.paths_from_root else "a relative"
    reasons = _quoting(rule, f"is matched against {form} path on {name_of(new)}")
    if rule.action == "allow":
        return Cause("outside-allow", "Remove it, or write it for both forms of the path.", reasons)
    return Cause(
        "outside-path", f"Write `{OUTSIDE}: {rule.action}`, which holds for reading too.", reasons
    )


def typed(rule: Permission) -> tuple[object, ...]:
    """What it is known by under both generations."""
    return rule.source and rule.source.path, rule.origin, rule.typed_name, rule.pattern, rule.action


def _has(rules: Iterable[Permission], rule: Permission) -> bool:
    return typed(rule) in map(typed, rules)


def _matching(verdict: Verdict) -> list[Permission]:
    return [rule for one in verdict.rulings for rule in (*one.beaten, one.winner) if rule]


def _sees_outside(verdict: Verdict) -> bool:
    return any(one.permission == OUTSIDE for one in verdict.rulings)


def _quoting(rule: Permission | None, predicate: str) -> tuple[Reason, ...]:
    if rule is None:
        return ()
    return (Reason(f"`{as_written(rule).replace('`', chr(39))}` {predicate}", rule.source),)
