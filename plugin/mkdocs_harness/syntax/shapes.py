"""The one language of schemas: what a setting may hold, and the check of a value against it."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple

from mkdocs_harness.syntax.nodes import Node
from mkdocs_harness.text.words import listed

TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Shape(NamedTuple):
    expected: str  # completes "must be ..."
    accepts: Callable[[Any], bool]
    keys: Mapping[str, Shape] | None = None  # a map's known keys
    rest: Shape | None = None  # a list's elements, or a map's other keys; None drops those keys
    required: tuple[str, ...] = ()
    forms: tuple[Shape, ...] = ()  # the first of these that accepts the value applies
    choices: tuple[str, ...] = ()
    tidy: Callable[[Node], Node] | None = None  # makes the value of other ways to type it
    about: str = ""  # a sentence on what the setting is for
    keywords: Mapping[str, Any] | None = None  # of JSON Schema, beyond those that the rest imply


class Fault(NamedTuple):
    kind: Literal["wrong", "missing", "unknown"]
    keys: tuple[str, ...]  # the way to the key at fault
    node: Node  # its value; for a missing key, the map that lacks it
    shape: Shape  # what it should be; for an unknown key, the shape of its map
    forgiven: bool = False  # OpenCode drops the entry, and still starts


def _is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _is_whole(value: Any, least: int, most: int = 2**53 - 1) -> bool:
    """By default, up to the last whole number that JavaScript can tell from the next."""
    return type(value) is int and least <= value <= most


ANYTHING = Shape("anything", lambda value: True)
TEXT = Shape("text", lambda value: isinstance(value, str))
BOOLEAN = Shape("`true` or `false`", lambda value: isinstance(value, bool))
FALSE = Shape("`false`", lambda value: value is False)
NUMBER = Shape("a number", _is_number)
COUNT = Shape("a whole number from 0", lambda value: _is_whole(value, 0))
POSITIVE = Shape("a whole number from 1", lambda value: _is_whole(value, 1))
PORT = Shape("a whole number from 1 to 65535", lambda value: _is_whole(value, 1, 65535))


def choice(*words: str) -> Shape:
    expected = listed((f"`{word}`" for word in words), conjunction="or")
    return Shape(expected, lambda value: value in words, choices=words)


def text_like(pattern: str, expected: str) -> Shape:
    return Shape(
        expected, lambda value: isinstance(value, str) and bool(re.fullmatch(pattern, value))
    )


def list_of(element: Shape, expected: str = "a list") -> Shape:
    return Shape(expected, lambda value: isinstance(value, list), rest=element)


def map_of(member: Shape, expected: str = "a map") -> Shape:
    return record({}, rest=member)._replace(expected=expected)


def record(
    keys: Mapping[str, Shape], rest: Shape | None = None, required: tuple[str, ...] = ()
) -> Shape:
    return Shape("a map of settings", lambda value: isinstance(value, dict), keys, rest, required)


def either(*forms: Shape) -> Shape:
    return Shape(
        ", or ".join(form.expected for form in forms),
        lambda value: any(form.accepts(value) for form in forms),
        forms=forms,
        choices=tuple(word for form in forms for word in form.choices),
    )


def each(shape: Shape, *keys: str) -> dict[str, Shape]:
    return dict.fromkeys(keys, shape)


def conform(
    node: Node, shape: Shape, faults: list[Fault], keys: tuple[str, ...] = ()
) -> Node | None:
    """The value less each part that does not fit. Those parts are added to `faults`."""
    if shape.tidy:
        node = shape.tidy(node)
    if not shape.accepts(node.value):
        faults.append(Fault("wrong", keys, node, shape))
        return None
    if shape.forms:
        form = next(form for form in shape.forms if form.accepts(node.value))
        return conform(node, form, faults, keys)
    if shape.keys is not None:
        return _conform_map(node, shape, shape.keys, faults, keys)
    if shape.rest:
        elements = (conform(element, shape.rest, faults, keys) for element in node.elements)
        return node.holding([element for element in elements if element])
    return node


def _conform_map(
    node: Node, shape: Shape, known: Mapping[str, Shape], faults: list[Fault], keys: tuple[str, ...]
) -> Node:
    members = {}
    for key, member in node.members.items():
        expected = known.get(key, shape.rest)
        if expected is None:
            faults.append(Fault("unknown", (*keys, key), member, shape))
        elif kept := conform(member, expected, faults, (*keys, key)):
            members[key] = kept
    faults += [
        Fault("missing", (*keys, key), node, known[key])
        for key in shape.required
        if key not in node.members
    ]
    return node._replace(value=members)


def invalid(faults: Iterable[Fault]) -> list[Fault]:
    """The faults that OpenCode objects to. It drops an unknown key in silence."""
    return [fault for fault in faults if fault.kind != "unknown"]


def fits(node: Node, shape: Shape) -> bool:
    faults: list[Fault] = []
    conform(node, shape, faults)
    return not invalid(faults)


def json_schema(shape: Shape) -> dict[str, Any]:
    """For editors. As in our settings, a map or list may be left empty, and one item is a list."""
    schema: dict[str, Any] = {"description": shape.about}
    if shape.keys is not None:
        schema["type"] = "object" if shape.required else ["object", "null"]
        schema["properties"] = {key: json_schema(one) for key, one in shape.keys.items()}
        schema["required"] = list(shape.required)
    elif shape.rest:
        item = json_schema(shape.rest)
        schema["anyOf"] = [{"type": ["array", "null"], "items": item}, item]
    schema = {word: rule for word, rule in schema.items() if rule} | dict(shape.keywords or {})
    if shape.keys is not None:
        schema["additionalProperties"] = json_schema(shape.rest) if shape.rest else False
    return schema
