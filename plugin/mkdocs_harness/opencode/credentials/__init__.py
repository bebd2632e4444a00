"""Keeps secrets out of settings by allow-list, before anything else sees them.

A value stays if OpenCode defines its place as public, or if it is known to be harmless. Any other
is withheld, which says nothing about it: only some of those are reported as credentials.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from mkdocs_harness.model import Secret, Source
from mkdocs_harness.opencode.credentials import command_lines, values
from mkdocs_harness.opencode.credentials.places import what_it_holds
from mkdocs_harness.opencode.credentials.values import PLACEHOLDER, Withhold
from mkdocs_harness.syntax.nodes import Keys, Node
from mkdocs_harness.text.randomness import is_hex, is_name, looks_random
from mkdocs_harness.text.secrets import (
    MASK,
    PRIVATE_MAPS,
    find_secrets,
    is_secret_name,
    is_stand_in,
)

_FRONTMATTER = ("agent", "")  # a block's file has the keys that its entry in a config would have
_OWN_FILE = ("plugin", "settings")
_LABELS = ("name", "title", "label", "description")
_SENT_ON = {"options", "request", "mcp", "mcpServers", "mcp-servers"}
_RULES = {"permission", "permissions", "tools"}
_RULE_KEYS = ("action", "resource", "effect")
# The name is that of a credential, and the value only says where or of what sort it is.
_ABOUT_A_SECRET = re.compile(
    r"(?:file|path|dir|name|env|var|ur[il]|id|type|mode|method|header|store|helper|length)$",
    re.IGNORECASE,
)
_NO_KEY = re.compile(  # what people give a local server that wants none
    r"ollama|lm-?studio|empty|(?:sk-)?(?:not?[-_]?)?(?:needed|required)", re.IGNORECASE
)


def scrub(config: Node, secrets: list[Secret]) -> Node:
    """A config with only what may be shown. Literal credentials are added to `secrets`."""
    return _scrub(config, (), secrets)


def scrub_frontmatter(settings: Node, secrets: list[Secret]) -> Node:
    """As `scrub`, but the plain words that authors keep there for their own use stay."""
    return _scrub(settings, _FRONTMATTER, secrets)


def scrub_setting(keys: Keys, text: str) -> str:
    """What may be shown of one value of frontmatter, as it is typed."""
    return str(_text(Node(text, Source("")), (*_FRONTMATTER, *keys), []).value)


def scrub_options(settings: Node) -> Node:
    """As `scrub`, for a file of settings that OpenCode does not define, such as a plugin's."""
    return _scrub(settings, _OWN_FILE, [])


def _scrub(node: Node, keys: Keys, secrets: list[Secret]) -> Node:
    if node.comment:
        comment = values.comment_prose(node.comment, names_commands=not _RULES.isdisjoint(keys))
        node = node._replace(comment=comment)
    if node.is_map:
        members = node.members.items()
        return node._replace(value={k: _scrub(v, (*keys, k), secrets) for k, v in members})
    if isinstance(node.value, list):
        return _list(node, keys, secrets)
    if isinstance(node.value, str):
        return _text(node, keys, secrets)
    return _number(node, keys) if type(node.value) in (int, float) else node


def _list(node: Node, keys: Keys, secrets: list[Secret]) -> Node:
    if _is_command(keys) and all(isinstance(one.value, str) for one in node.elements):
        words = [one.written or one.value for one in node.elements]
        withhold = partial(_withhold, secrets, partial(_place_among, node))
        shown = command_lines.arguments(words, withhold, has_program=keys[-1] != "args")
        elements = list(map(_showing, node.elements, shown))
    elif _is_remark(keys) and all(values.is_wording(one.value) for one in node.elements):
        elements = [_scrub(one, (*_FRONTMATTER, "tags"), secrets) for one in node.elements]
    else:
        elements = [_element(one, keys, secrets) for one in node.elements]
    is_withheld = any(one.withheld for one in elements)
    return node._replace(value=elements, comment="" if is_withheld else node.comment)


def _element(node: Node, keys: Keys, secrets: list[Secret]) -> Node:
    if keys in (("plugin",), ("plugins",)) and node.elements:  # a name, then its options
        name, *options = node.elements
        scrubbed = [_scrub(one, (*keys, "options"), secrets) for one in options]
        return node._replace(value=[_scrub(name, keys, secrets), *scrubbed], comment="")
    if keys[-1] in ("permissions", "policies") and node.members.keys() & {"resource", "effect"}:
        rule = _scrub(node, keys, secrets)
        others = (key for key in node.members if key not in _RULE_KEYS)
        return rule.plus({k: _scrub(node.members[k], (*keys, "", "", k), []) for k in others})
    # Among other things than words, no word is known to be the program.
    return _scrub(node, (*keys, "") if _is_command(keys) else keys, secrets)


def _text(node: Node, keys: Keys, secrets: list[Secret]) -> Node:
    holds = what_it_holds(keys)
    is_sentence = _is_remark(keys) and " " in node.value.strip() and values.is_wording(node.value)
    is_variable = holds == "variable" and node.value.isupper() and is_name(node.value)
    if holds == "public" or is_sentence or is_variable or _is_label(keys, node.value):
        return node
    text, name = node.written or node.value, keys[-1]
    withhold: Withhold = partial(_withhold, secrets, lambda _: _start(node))
    if holds == "location":
        return _showing(node, values.location(text, withhold))
    if holds == "address":
        return _showing(node, values.address(text, withhold))
    if holds == "private" or _is_private(keys):
        return _showing(node, withhold(name, text))._replace(comment="")
    if _is_command(keys) and name != "args":
        return _showing(node, command_lines.line(text, withhold))
    return _showing(node, values.value(name, text, withhold))


def _number(node: Node, keys: Keys) -> Node:
    holds = what_it_holds(keys)
    is_harmless = values.has_harmless_name(keys[-1]) or abs(node.value) < 1000
    if holds == "public" or (holds is None and is_harmless and not _is_private(keys)):
        return node
    # Where OpenCode wants text, a number must still fail validation, which then drops it.
    is_validated = holds or _is_command(keys[:-1])
    return node._replace(value=0 if is_validated else MASK, comment="", withheld=repr(node.value))


def _is_command(keys: Keys) -> bool:
    return len(keys) > 1 and keys[-1] in ("command", "args") and not what_it_holds(keys)


def _is_remark(keys: Keys) -> bool:
    """A key of frontmatter that OpenCode does not define, and that names nothing secret."""
    is_own = keys[:2] == _FRONTMATTER and _SENT_ON.isdisjoint(keys) and not what_it_holds(keys)
    is_telling = any(key in ("command", "args") or values.names_access(key) for key in keys[2:])
    return is_own and not (is_telling or _is_private(keys))


def _is_label(keys: Keys, text: str) -> bool:
    """Plain words on what a server is. In a file of settings that a review shows, also a rule."""
    if keys[0] == "mcp" and keys[2:] == ("description",):
        return " " in text.strip() and values.is_wording(text)
    if keys[:2] != _OWN_FILE or _is_private(keys) or any(map(values.names_access, keys)):
        return False
    is_rule = keys[2:-1] == ("permissions",) and keys[-1] in ("allow", "ask", "deny")
    return is_rule or (keys[-1] in _LABELS and values.is_wording(text))


def _is_private(keys: Keys) -> bool:
    """The second key is mostly a name that the author chose, which says nothing of secrecy."""
    telling = keys[2:] or keys[-1:]
    return any(key in PRIVATE_MAPS or is_secret_name(key) for key in telling)


def _showing(node: Node, shown: str) -> Node:
    """A text with only this much of it left. The comment beside it may hold an older value."""
    typed = node.written or node.value
    if shown == typed:
        return node
    value = PLACEHOLDER.sub("", shown) if node.written else shown
    written = node.written and shown
    return node._replace(value=value, written=written, comment="", runs=(), withheld=typed)


def _start(node: Node) -> Source:
    return node.runs[0].source if node.runs else node.source


def _place_among(words: Node, text: str) -> Source:
    return next((_start(one) for one in words.elements if text in one.value), words.source)


def _withhold(secrets: list[Secret], place: Callable[[str], Source], name: str, text: str) -> str:
    literal = values.without_variables(text)
    if not literal:
        return text
    if found := _credential(name, literal):
        secrets.append(Secret(found[0], place(literal), found[1]))
    return MASK


def _credential(name: str, text: str) -> tuple[str, bool] | None:
    """The kind of credential that a withheld value is, if any, and whether that is certain."""
    if found := find_secrets(text):
        return found[0].kind, found[0].certain
    value = text.rpartition(" ")[2]
    is_certain = any(one.certain for one in find_secrets(f"token={value}"))
    if (
        is_stand_in(text)
        or is_stand_in(value)
        or values.is_common(value)
        or _NO_KEY.fullmatch(value)
    ):
        return None
    if is_secret_name(name) and not _ABOUT_A_SECRET.search(name):
        is_choice = value.isalpha() and re.search("(?<!api)(?<!api.)key$|auth$", name.lower())
        is_of_code = name.lower().endswith("signature")  # functions have one too
        is_harmless = not looks_random(value) and (is_choice or is_of_code or values.is_path(value))
        return None if is_harmless else ("password or key", is_certain)
    if len(name) <= 2 and value.isalnum() and looks_random(value):  # no name says what it is
        return "password or key", is_certain and not is_hex(value)
    return None
