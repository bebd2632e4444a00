"""Candidates for settings that OpenCode rejects, ignores or cannot read."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.drafts import config_path, from_project
from mkdocs_harness.analysis.generations import under
from mkdocs_harness.checks.report import Judged
from mkdocs_harness.fixes.candidates.frontmatter import repair
from mkdocs_harness.fixes.rule_steps import put
from mkdocs_harness.fixes.steps import (
    Candidate,
    EditStep,
    Scope,
    editing,
    insert,
    remove,
    remove_setting,
    rename,
    rename_file,
    set_value,
    settings_in,
    tree_of,
)
from mkdocs_harness.fixes.trial import generations_for
from mkdocs_harness.model import EditError, Key, Permission, Problem, Source, Span
from mkdocs_harness.opencode.layout import CONFIG_FOLDER_NAME, INSTRUCTION_FILES, SKILL_FILE
from mkdocs_harness.opencode.mistakes import EDITING, is_typo
from mkdocs_harness.opencode.rules import as_map
from mkdocs_harness.syntax.editor import Editor
from mkdocs_harness.syntax.nodes import KeyPath, Node, data_of

_UNREADABLE = tuple(f"frontmatter-{how}" for how in ("retry", "skipped", "unparsed", "misplaced"))
_CLAUDE_MODELS = ("inherit", "default", "sonnet", "opus", "haiku")
_CLAUDE_TOOL = re.compile(r"([\w*-]++)(?:\(([^()]*+)\))?")  # such as `Read` or `Bash(git log:*)`
_ALLOWING = ("tools", "allowed-tools", "allowedTools", "allowed_tools")
_LONGEST_LABEL = 5  # words. A longer value is prose, which is never deleted


class _Setting(NamedTuple):
    path: str
    keys: KeyPath
    node: Node  # unmasked


@editing
def _quote(editor: Editor, keys: KeyPath) -> None:
    editor.quote(keys)


@editing
def _move_into(editor: Editor, keys: KeyPath, holder: KeyPath) -> None:
    """With its comments, if the map is there to take it."""
    node, target = editor.get(keys), editor.get(holder)
    if node and target and target.is_map:
        editor.move(keys, into=holder)
    elif node and not (target and target.value):
        editor.insert(holder, {str(keys[-1]): data_of(node)})
        remove_setting(editor, keys, len(holder) - 1)
    else:
        raise EditError("There is no map to take it.")


def mend_loading(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    problem = judged.finding.facts.problem
    assert problem
    path = problem.source.path
    if problem.code in _UNREADABLE:
        effect = "OpenCode reads the frontmatter, every time."
        places = (place.source.path for place in judged.finding.evidence)
        copies = tuple(repair(copy) for one in places for copy in _copies(analysis, one))
        yield Candidate(copies, _whole(problem), is_safe=True, effect=effect)
    elif problem.code == "near-miss-file" and problem.meant:
        step = rename_file(path, problem.meant)
        yield Candidate((step,), effect=f"OpenCode loads `{problem.meant}`.")
    elif problem.code == "near-miss-file" and posixpath.basename(path) in INSTRUCTION_FILES:
        yield _listing(analysis, from_project(analysis.harness, path), f"`{path}`")
    elif problem.code == "skill-invalid" and problem.meant:
        step = insert(path, (), {"name": problem.meant}, True)
        yield Candidate((step,), is_safe=True, effect="OpenCode loads the skill.")
    elif problem.code == "split-definition" and path.endswith(".md"):
        steps = (set_value(path, ("name",), problem.subject),)
        effect = f"The file and the config's entry are one, `{problem.subject}`."
        yield Candidate(
            steps, (*_whole(problem), Scope(problem.subject, may_widen=True)), False, effect
        )
    elif propose := _BY_CODE.get(problem.code):
        setting = _setting(analysis, problem.source, problem.subject, problem.block, problem.span)
        yield from propose(analysis, judged, problem, setting)


def _copies(analysis: Analysis, path: str) -> list[str]:
    """A file, and those like it that are kept for other assistants, which OpenCode reads too."""
    tree, ending = tree_of(analysis), "/" + path.partition("/")[2]
    alike = (folder + ending for folder in (".claude", ".agents", CONFIG_FOLDER_NAME))
    same = (one for one in alike if path.endswith(SKILL_FILE) and tree.read(one) == tree.read(path))
    return [path, *(one for one in same if tree.real(one) != tree.real(path))]


def _setting(
    analysis: Analysis, source: Source, subject: str, block: Key | None, span: Span | None = None
) -> _Setting:
    """By its span or, where none was kept, by its line and the end of its name."""
    owner = block.id if block else ""
    found = [
        _Setting(source.path, keys, node)
        for keys, node in settings_in(analysis, source.path)
        if keys
        and (
            node.span == span
            if span
            else node.source == source and f".{subject}".endswith(f".{keys[-1]}")
        )
    ]
    if not found:
        raise EditError("The setting is not typed in that file.")
    return max(found, key=lambda one: owner in one.keys)  # a line may hold several entries


def _whole(problem: Problem) -> tuple[Scope, ...]:
    """Settings that come into force may hold rules: an agent's or, in a config, anyone's."""
    if problem.block:
        return (Scope(problem.block.id, may_widen=True),) if problem.block.kind == "agent" else ()
    return () if problem.source.path.endswith(".md") else (Scope(None, may_widen=True),)


def _wrong_value(
    analysis: Analysis, judged: Judged, problem: Problem, setting: _Setting
) -> Iterator[Candidate]:
    path, keys, node = setting
    scopes, effect = _whole(problem), f"OpenCode accepts `{problem.subject}`."
    if keys[-1] in ("permissions", "tools"):
        yield from _restriction(analysis, judged, problem, setting)
    elif keys[-2:-1] == ("tools",) and not isinstance(node.value, bool) and not problem.meant:
        yield Candidate((_move_into(path, keys, (*keys[:-2], "permission")),), scopes, True, effect)
    elif problem.block and problem.block.kind == "mcp" and node.is_map:
        yield Candidate(tuple(_server_steps(setting)), effect="OpenCode starts the server.")
    elif problem.meant is not None:
        is_plain = keys[-1] != "command"  # splitting a line into words takes a shell
        yield Candidate((set_value(path, keys, problem.meant),), scopes, is_plain, effect)
    elif path.endswith(".md") and (keys[-1] == "color" or not node.is_map):
        yield Candidate((_quote(path, keys),), scopes, True, effect)


def _server_steps(server: _Setting) -> Iterator[EditStep]:
    """From the entry that other assistants use."""
    path, keys, node = server
    yield set_value(path, (*keys, "type"), "remote" if node.get("url") else "local")
    if isinstance(program := node.value_of("command"), str):
        arguments = [one.value for one in node.elements_of("args")]
        yield set_value(path, (*keys, "command"), [*program.split(), *arguments])
        if node.get("args"):
            yield remove(path, (*keys, "args"))
    if node.get("env"):
        yield rename(path, (*keys, "env"), "environment")


def _restriction(
    analysis: Analysis, judged: Judged, problem: Problem, setting: _Setting
) -> Iterator[Candidate]:
    """Limits under a key that does not count, put where they do."""
    path, keys, node = setting
    key, scopes, toolset = str(keys[-1]), _whole(problem), analysis.harness.toolset
    effect = f"The limits under `{key}` count."
    if key == analysis.dialect.depth_key[-1]:
        yield Candidate((_move_into(path, keys, analysis.dialect.depth_key[:-1]),), effect=effect)
    if problem.block and problem.block.kind != "agent":
        return
    holder = (*keys[:-1], "permission")
    if key == "permissions" and node.is_map:
        yield Candidate((rename(path, keys, "permission"),), scopes, True, effect)
    elif analysis.harness.tool_named(key) in toolset.taking_input and node.value is not None:
        yield Candidate((_move_into(path, keys, holder),), scopes, True, effect)
    elif key == "permissions" and (listed := _listed_rules(analysis, node)):
        as_older = set_value(path, keys, as_map(listed)), rename(path, keys, "permission")
        yield Candidate(as_older, scopes, effect=effect)
    elif problem.block and (rules := _foreign_rules(analysis, key, node)):
        agent = analysis.harness.agents.get(problem.block.id)
        steps = [remove(path, keys)]
        for tool in dict.fromkeys(one.permission for one in rules):
            same = [one for one in rules if one.permission == tool]
            written = analysis.dialect.write_rules(analysis.harness, agent, path, same)
            steps.append(put(path, *written))
        yield Candidate(tuple(steps), scopes, effect=effect)


def _listed_rules(analysis: Analysis, node: Node) -> list[Permission]:
    """Empty unless a map can hold them in their order, and no comment is lost."""
    rules = []
    for item in node.elements:
        name, pattern, action = map(item.value_of, ("action", "resource", "effect"))
        is_noted = item.comment or any(one.comment for one in item.members.values())
        if is_noted or not all(isinstance(one, str) for one in (name, pattern, action)):
            return []
        rules.append(Permission(analysis.harness.tool_named(name), pattern, action))
    # Only a wildcard's place among the other names matters, and which of two patterns is last.
    rules = [one for at, one in enumerate(rules) if all(one[:2] != a[:2] for a in rules[at + 1 :])]
    names = [one.permission for one in rules]
    for at, name in enumerate(names):
        if "*" in name and not set(names[:at]).isdisjoint(names[at + 1 :]):
            return []
    return rules


def _foreign_rules(analysis: Analysis, key: str, node: Node) -> list[Permission]:
    """A list of tools as Claude Code writes it. Empty if any is not one of OpenCode's."""
    harness = analysis.harness
    typed = [one.value for one in node.elements] or [node.value]
    allows = key in _ALLOWING
    if not (allows or key.startswith("disallowed")) or not all(isinstance(t, str) for t in typed):
        return []
    rules = []
    for name, pattern in _CLAUDE_TOOL.findall(" ".join(typed)):
        tool = "edit" if name.lower() in EDITING else harness.tool_named(name.lower())
        if name.startswith("mcp__"):
            server, _, tool = name.removeprefix("mcp__").partition("__")
            tool = f"{server}_{tool or '*'}"
        elif tool not in harness.toolset.known:
            if not allows:
                return []
            continue
        pattern = re.sub(r":\*$", " *", pattern) or "*"
        rules.append(Permission(tool, pattern, "allow" if allows else "deny"))
    if rules and allows:
        rules.insert(0, Permission("*", "*", "deny"))
    return list(dict.fromkeys(rules))


def _misspelt(
    analysis: Analysis, judged: Judged, problem: Problem, setting: _Setting
) -> Iterator[Candidate]:
    path, keys, _ = setting
    if problem.meant and keys[-1] != "args" and not _counts_elsewhere(analysis, problem):
        step, effect = rename(path, keys, problem.meant), f"OpenCode reads `{problem.meant}`."
        yield Candidate((step,), _whole(problem), is_typo(str(keys[-1]), problem.meant), effect)


def _idle(
    analysis: Analysis, judged: Judged, problem: Problem, setting: _Setting
) -> Iterator[Candidate]:
    """A note is about a label, which a team keeps for itself."""
    path, keys, node = setting
    is_label = not node.parts and len(str(node.value).split()) <= _LONGEST_LABEL
    if problem.meant:
        yield from _misspelt(analysis, judged, problem, setting)
    elif is_label and judged.severity != "note" and not _counts_elsewhere(analysis, problem):
        effect = f"Nothing changes: OpenCode ignored `{problem.subject}`."
        yield Candidate((remove(path, keys),), effect=effect)


def _counts_elsewhere(analysis: Analysis, problem: Problem) -> bool:
    """Whether another generation that the team may run has no objection to that line."""
    others = (under(analysis, number).harness for number in generations_for(analysis)[1:])
    return any(all(one.source != problem.source for one in h.problems) for h in others)


def _prompt_path(
    analysis: Analysis, judged: Judged, problem: Problem, setting: _Setting
) -> Iterator[Candidate]:
    path, keys, node = setting
    agent = analysis.harness.agents.get(problem.block.id) if problem.block else None
    if agent and posixpath.normpath(node.value) in (one.path for one in agent.sources):
        effect = "Nothing changes: the file merges with the entry of its name."
        yield Candidate((remove(path, keys),), is_safe=True, effect=effect)
    elif agent and not agent.text and not path.endswith(".md"):
        key = analysis.dialect.key("prompt") if keys[0] == "agents" else "prompt"
        steps = set_value(path, keys, f"{{file:{node.value}}}"), rename(path, keys, key)
        yield Candidate(steps, effect="The agent gets that file as its prompt.")


def _meant_name(
    analysis: Analysis, judged: Judged, problem: Problem, setting: _Setting
) -> Iterator[Candidate]:
    if problem.meant:
        step = set_value(setting.path, setting.keys, problem.meant)
        yield Candidate((step,), effect=f"`{setting.keys[0]}` leads to `{problem.meant}`.")


_BY_CODE: dict[str, Callable[[Analysis, Judged, Problem, _Setting], Iterator[Candidate]]] = {
    **dict.fromkeys(("bad-value", "entry-invalid", "skill-invalid"), _wrong_value),
    **dict.fromkeys(("restriction-ignored", "permissions-plural"), _restriction),
    **dict.fromkeys(("misspelt-key", "other-form-key", "v2-key-dropped"), _misspelt),
    **dict.fromkeys(("unknown-key", "value-ignored"), _idle),
    "prompt-path-key": _prompt_path,
    **dict.fromkeys(("skill-path-missing", "default-agent"), _meant_name),
    "model-dropped": lambda analysis, judged, problem, setting: _without_model(setting),
}


def drop_foreign_model(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    source, block = judged.finding.evidence[0].source, next(iter(judged.finding.blocks), None)
    return _without_model(_setting(analysis, source, "model", block))


def _without_model(setting: _Setting) -> Iterator[Candidate]:
    """Any other short name may be one that the team's own tools replace."""
    if setting.node.value in _CLAUDE_MODELS:
        step, effect = remove(setting.path, setting.keys), "It runs on the session's model."
        yield Candidate((step,), is_safe=setting.node.value == "inherit", effect=effect)


def make_subagent(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    if mode := judged.finding.facts.meant:
        step = set_value(judged.finding.evidence[0].source.path, ("mode",), mode)
        yield Candidate((step,), effect="It is no longer offered as a primary agent.")


def correct_path(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    source, facts = judged.finding.evidence[0].source, judged.finding.facts
    for keys, node in settings_in(analysis, source.path) if facts.meant else ():
        if (
            keys[:1] == ("instructions",)
            and judged.finding.subject == f"instructions: {node.value}"
        ):
            step = set_value(source.path, keys, facts.meant)
            yield Candidate((step,), effect=f"Every request includes `{facts.meant}`.")


def load_rule(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    if judged.finding.facts.meant and judged.severity != "note":
        yield _listing(analysis, judged.finding.facts.meant, "the rules that are added")


def _listing(analysis: Analysis, entry: str, what: str) -> Candidate:
    harness = analysis.harness
    holders = [one.pattern.source.path for one in harness.instructions if one.pattern.source]
    step = insert((holders or [config_path(harness)])[-1], ("instructions",), [entry])
    return Candidate((step,), effect=f"Every request includes {what}.")


def name_real_agent(analysis: Analysis, judged: Judged) -> Iterator[Candidate]:
    """For a command's `agent`. A name in prose is its author's to change."""
    finding = judged.finding
    command = finding.blocks[0]
    setting = _setting(analysis, finding.evidence[0].source, "agent", command)
    if finding.facts.missing and setting.node.value == finding.facts.missing.id:
        step = set_value(setting.path, setting.keys, finding.facts.meant)
        yield Candidate((step,), effect=f"`/{command.id}` runs with `{finding.facts.meant}`.")
