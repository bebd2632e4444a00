"""Steps that add, remove, move and reword rules: under `permission` or `tools`, or in a list."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.drafts import own_rules, rules_path
from mkdocs_harness.fixes.steps import EditStep, editing, remove_setting, rename, settings_in
from mkdocs_harness.model import Agent, EditError, Permission, Span
from mkdocs_harness.opencode.rule_edits import put_rules, target_of
from mkdocs_harness.syntax.editor import Editor
from mkdocs_harness.syntax.nodes import KeyPath


class _Typed(NamedTuple):
    """A rule as its file has it."""

    holder: KeyPath  # of the map or list of rules
    name: str
    pattern: str
    action: str


@derived
def _keys_by_span(analysis: Analysis, path: str) -> dict[Span | None, KeyPath]:
    return {node.span: keys for keys, node in reversed(settings_in(analysis, path))}


def _place(analysis: Analysis, rule: Permission) -> tuple[str, KeyPath]:
    keys = rule.span and _keys_by_span(analysis, rule.span.path).get(rule.span)
    if not (rule.span and keys):
        raise EditError("The rule is not typed in a file of its own.")
    return rule.span.path, keys


def _typed(analysis: Analysis, rule: Permission) -> tuple[str, _Typed]:
    path, keys = _place(analysis, rule)
    is_entry = rule.origin == "agent" and not path.endswith(".md")
    return path, _Typed(keys[: 3 if is_entry else 1], rule.typed_name, rule.pattern, rule.action)


def adding(
    analysis: Analysis,
    agent: Agent | None,
    rules: Sequence[Permission],
    place: Permission | Literal["first", "last"] = "last",
    file: str | None = None,
) -> list[EditStep]:
    """To an agent's own rules, or the global ones: just after one of them, or among their tool's.

    A rule for a pattern that is there takes its place.
    """
    harness = analysis.harness
    own = own_rules(harness, agent)
    steps = []
    for tool, run in groupby(rules, lambda rule: rule.permission):
        added, where = list(run), place
        same = [one for one in own if one.permission == tool]
        path = file or rules_path(harness, agent, tool)
        if isinstance(where, Permission) and where.source and where in same:
            path = where.source.path
        elif isinstance(where, Permission):
            where = "first" if same and own.index(same[0]) > own.index(where) else "last"
        keys, value = analysis.dialect.write_rules(harness, agent, path, added)
        # A map under `permission` replaces a switch under `tools`, so it must repeat it.
        switch = same[0].action if same and same[0].legacy_key else None
        after = where.pattern if isinstance(where, Permission) else None
        steps.append(put(path, keys, value, where == "first", after, switch))
        if added[0].pattern == "*":  # a switch that says otherwise would only mislead
            switches = (one for rule in same for one in (rule, *rule.overrode) if one.legacy_key)
            others = (one for one in switches if one.action != added[0].action)
            steps += (_remove_if_possible(*_typed(analysis, one)) for one in others)
    return steps


def removing(analysis: Analysis, rule: Permission) -> list[EditStep]:
    """With the like rules that it replaced, which would otherwise take its place."""
    twins = (one for one in rule.overrode if one.content == rule.content)
    more = (step for one in twins for step in removing(analysis, one))
    return [_remove(*_typed(analysis, rule)), *more]


def moving(analysis: Analysis, rule: Permission, before: Permission) -> EditStep:
    (path, moved), (other_path, other) = _typed(analysis, rule), _typed(analysis, before)
    if (path, moved.holder) != (other_path, other.holder):
        raise EditError("The two rules are not in one list.")
    return _move(path, moved, other)


def repatterning(analysis: Analysis, rule: Permission, pattern: str) -> EditStep:
    return _repattern(*_typed(analysis, rule), pattern)


def renaming(analysis: Analysis, agent: Agent | None, rule: Permission, tool: str) -> EditStep:
    """In a map, this renames the rules beside it too."""
    path, typed = _typed(analysis, rule)
    _, value = analysis.dialect.write_rules(
        analysis.harness, agent, path, [rule._replace(permission=tool)]
    )
    if isinstance(value, Mapping):
        return rename(path, (*typed.holder, typed.name), next(iter(value)))
    return _rename_item(path, typed, tool)


def rewording_policy(analysis: Analysis, policy: Permission, resource: str) -> EditStep:
    path, keys = _place(analysis, policy)
    return _repattern(path, _Typed(keys[:-2], *policy[:3]), resource)


def _keys(editor: Editor, rule: _Typed) -> KeyPath:
    """Of a list's item, of a pattern, or of a name that has only an action."""
    keys = (*rule.holder, rule.name)
    if not editor.is_map(rule.holder):
        items = editor.require(rule.holder).elements
        for at, item in enumerate(items):
            if (*target_of(item), item.value_of("effect")) == rule[1:]:
                return (*rule.holder, at)
        if not items:
            return rule.holder
    if editor.is_map(keys):
        return (*keys, rule.pattern)
    editor.require(keys)
    return keys


@editing
def _remove(editor: Editor, rule: _Typed) -> None:
    remove_setting(editor, _keys(editor, rule), len(rule.holder) - 1)


@editing
def _remove_if_possible(editor: Editor, rule: _Typed) -> None:
    with suppress(EditError):
        remove_setting(editor, _keys(editor, rule), len(rule.holder) - 1)


@editing
def _move(editor: Editor, rule: _Typed, before: _Typed) -> None:
    keys, other = _keys(editor, rule), _keys(editor, before)
    depth = len(keys) if keys[:-1] == other[:-1] else len(rule.holder) + 1
    editor.move(keys[:depth], other[depth - 1])


@editing
def _repattern(editor: Editor, rule: _Typed, pattern: str) -> None:
    keys = _keys(editor, rule)
    twin = editor.get((*keys[:-1], pattern))
    if isinstance(keys[-1], int):
        editor.set((*keys, "resource"), pattern)
    elif twin and twin.value == rule.action:
        remove_setting(editor, keys, len(keys))
    else:
        editor.rename(keys, pattern)


@editing
def _rename_item(editor: Editor, rule: _Typed, tool: str) -> None:
    editor.set((*_keys(editor, rule), "action"), tool)


put = editing(put_rules)
