"""From the text of the settings file to Settings, or to a message on its first mistake."""

from __future__ import annotations

import re
from typing import Any, NoReturn

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.model import Source
from mkdocs_harness.settings import SETTINGS_FILE, External, Policy, Settings, Thresholds, Waiver
from mkdocs_harness.settings.schema import SETTINGS, SHARED_POLICY
from mkdocs_harness.syntax.nodes import Node, walk
from mkdocs_harness.syntax.shapes import Fault, Shape, conform
from mkdocs_harness.syntax.yaml import NO_BREAK_SPACE, YamlError, YamlLimitError, read_yaml
from mkdocs_harness.text.words import listed, nearest, shorten

_REMEDY = "Indent with spaces, and quote a value that holds `: ` or starts with a symbol."
# What saving and pasting do to a file, for which YAML's own message would not name the cause.
_HIDDEN_CAUSES = {
    r"[\ufffd\0]": "this is not UTF-8. Save the file as UTF-8.",
    NO_BREAK_SPACE.pattern: "this line has a no-break space. Type it again as a plain one.",
    r"^```": "this line is a Markdown fence. Remove it.",
}


def parse_settings(text: str) -> Settings:
    """Raises HarnessError, with the line, for the first thing that is wrong."""
    root = _conforming(_read(SETTINGS_FILE, text), SETTINGS)
    if root is None:
        return Settings()
    values = _value(root) | {
        "thresholds": Thresholds(**_values(root, "thresholds")),
        "external": External(**_values(root, "external")),
        "waivers": tuple(
            Waiver(**_value(one), source=one.source) for one in root.elements_of("waivers")
        ),
        "policy": tuple(map(_policy, root.elements_of("policy"))),
    }
    sources = {tuple(map(str, keys)): node.source for keys, node in walk(root) if keys}
    return Settings(**values, sources=sources)


def parse_policy(path: str, text: str) -> tuple[Policy, ...]:
    """A file that holds only `policy`, or only its list."""
    root = _read(path, text)
    if root and root.elements:
        root = root.holding({"policy": root})
    root = _conforming(root, SHARED_POLICY)
    if not (root and root.elements_of("policy")):
        _fail(Source(path), "there is no `policy` here, so nothing would be checked.")
    return tuple(map(_policy, root.elements_of("policy")))


def _conforming(root: Node | None, shape: Shape) -> Node | None:
    if root is None or root.value is None:
        return None
    faults: list[Fault] = []
    root = conform(root, shape, faults) or root
    if faults:
        _fail(faults[0].node.source, _message(faults[0]))
    return root


def _read(path: str, text: str) -> Node | None:
    for pattern, problem in _HIDDEN_CAUSES.items():
        if found := re.search(pattern, text, re.MULTILINE):
            _fail(Source(path, text.count("\n", 0, found.start()) + 1), problem)
    try:
        root, repeated = read_yaml(path, text, as_text=True)
    except YamlError as error:
        remedy = "Simplify the file." if isinstance(error, YamlLimitError) else _REMEDY
        _fail(Source(path, error.line), f"{error.problem}. {remedy}")
    for name, lost, kept in repeated:
        problem = f"{_quoted(name)} is already set on line {lost.source.line}. Join the two."
        _fail(kept.source, problem)
    for _, node in walk(root) if root else ():
        if node.tag:
            problem = f"{_quoted(node.tag)} is a YAML tag, and none is read here."
            _fail(node.source, f"{problem} Put the value in quotes.")
    return root


def _policy(entry: Node) -> Policy:
    if entry.get("input") and not entry.get("tool"):
        _fail(entry.source, "this entry of `policy` has `input`, which needs `tool`.")
    if len(entry.members.keys() & {"act", "tool", "max_tokens"}) != 1:
        problem = "needs either `act` or `tool`, or else `max_tokens`, and only one."
        _fail(entry.source, f"this entry of `policy` {problem}")
    for key in ("at_most", "through_delegation"):
        if entry.get("max_tokens") and (idle := entry.get(key)):
            _fail(idle.source, f"`{key}` has no effect beside `max_tokens`. Remove it.")
    return Policy(**_value(entry), source=entry.source)


def _values(root: Node, key: str) -> dict[str, Any]:
    return {name: _value(node) for name, node in root.members_of(key).items()}


def _value(node: Node) -> Any:
    if node.is_map:
        return {key: _value(member) for key, member in node.members.items()}
    return tuple(map(_value, node.value)) if isinstance(node.value, list) else node.value


def _message(fault: Fault) -> str:
    shape, value = fault.shape, fault.node.value
    name, owner = _name(fault.keys), _name(fault.keys[:-1])
    if fault.kind == "unknown":
        known = shape.keys or ()
        hint = f"The keys are {listed(map(_quoted, known))}."
        if meant := nearest(fault.keys[-1], known):
            hint = f"Did you mean `{meant}`?"
        return f"{_quoted(fault.keys[-1])} is not a key of {owner}. {hint}"
    if fault.kind == "missing":
        return f"this entry of {owner} needs `{fault.keys[-1]}`. {shape.about}"
    if shape.keys is not None:
        return f"{name} must hold `key: value` lines, with a space after each colon."
    if shape.rest:
        return f"{name} has a comma in one item. Write a list as `[a, b]`."
    if value is None:
        return f"{name} has no value. It must be {shape.expected}."
    if isinstance(value, str):
        return f"{name} must be {shape.expected}, not {_quoted(value)}."
    found = "`key: value` lines" if fault.node.is_map else "a list"
    return f"{name} must be {shape.expected}, not {found}."


def _name(keys: tuple[str, ...]) -> str:
    return _quoted(".".join(keys)) if keys else "the file"


def _quoted(word: str) -> str:
    return f"`{shorten(word, 60)}`"


def _fail(at: Source, problem: str) -> NoReturn:
    raise HarnessError(f"{at}: {problem}")
