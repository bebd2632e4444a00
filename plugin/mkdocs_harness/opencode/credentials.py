"""Takes credentials out of settings by where they stand, before anything else sees them."""

from __future__ import annotations

import re
from collections.abc import Callable

from mkdocs_harness.model import Secret, Source
from mkdocs_harness.opencode.syntax.nodes import Node
from mkdocs_harness.opencode.syntax.substitution import PLACEHOLDER
from mkdocs_harness.text.secrets import MASK, find_secrets

# Each of these holds entries whose keys are the author's names, which say nothing of secrecy.
_NAMED = {"agent", "agents", "mode", "command", "commands", "mcp", "mcpServers"}
_NAMED |= {"provider", "providers", "references", "reference", "formatter", "lsp"}
_SHOWN = {"permission", "tools", "prompt", "template", "system", "description", "name"}
_PRIVATE = {"headers", "environment", "env"}
_PUBLIC_OPTIONS = {"baseURL", "enterpriseUrl", "endpoint", "region", "location", "apiVersion"}
_PUBLIC_NUMBERS = {"callbackPort", "callback_port"}
_SECRET_NAME = re.compile(
    r"(?:key|token|(?<![a-z])(?:pat|auth|pass|pwd|bearer|dsn|sig))$"
    r"|secret|passw|passphrase|credential|authorization|cookie|signature",
    re.IGNORECASE,
)
_STAND_IN = re.compile(
    r"^[$<%{]|your|xxx|\.\.\.|changeme|placeholder|^(?:|ollama|lm-?studio|none|dummy|empty|local"
    r"|(?:sk-)?not?[-_ ]?(?:key[-_ ]?)?(?:needed|required)|true|false)$",
    re.IGNORECASE,
)
_SCHEMES = ("", "bearer", "basic", "token")
_URL = re.compile(r"((?>\S{1,200}?://))(?>([^/\s]*)@)?+([^?#\s]*+)(?:\?([^#\s]*+))?(#\S*+)?")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_COMMIT = re.compile(r"[0-9a-f]{40}")
_VALUE_FLAGS = ("-e", "--env", "-H", "--header", "--headers")

# Given a name and its value, returns what may be shown of the value.
_Hide = Callable[[str, str], str]


def scrub(root: Node, secrets: list[Secret]) -> Node:
    """The settings with each private value masked. Literal credentials are added to `secrets`."""
    return _scrub(root, (), secrets, is_entry=True)


def _scrub(node: Node, keys: tuple[str, ...], secrets: list[Secret], is_entry: bool) -> Node:
    """`is_entry`: the last of `keys` is a name that the author chose, and no key of OpenCode's."""
    key = "" if is_entry else keys[-1]
    if key in _SHOWN:
        return node
    if _is_private(node, key, keys):
        return _hidden(node, key, secrets)
    if node.is_map:
        named = _holds_entries(node, key, keys)
        members = node.members.items()
        return node._replace(value={k: _scrub(v, (*keys, k), secrets, named) for k, v in members})
    if key in ("command", "args"):
        return _command(node, secrets)
    if isinstance(node.value, list):
        if keys in (("plugin", ""), ("plugins", "")):  # a name, then its options
            name = [_scrub(one, keys, secrets, True) for one in node.value[:1]]
            return node.holding(name + [_hidden(one, "", secrets) for one in node.value[1:]])
        return node.holding([_scrub(one, (*keys, ""), secrets, True) for one in node.value])
    return _rewritten(node, _url, secrets)


def _holds_entries(node: Node, key: str, keys: tuple[str, ...]) -> bool:
    # Or else it is a server of that name. A literate command's conditions go by variable.
    if keys in (("mcp", "servers"), ("conditions",)):
        return all(member.is_map for member in node.members.values())
    return key == "models" or (key in _NAMED and len(keys) == 1)


def _is_private(node: Node, key: str, keys: tuple[str, ...]) -> bool:
    in_provider = keys[:1] in (("provider",), ("providers",))
    if key in _PRIVATE:
        return not (in_provider and key == "env" and node.elements)  # there, it lists names
    if not isinstance(node.value, str | dict | list):
        return False
    if in_provider and keys[2:3] == ("options",) and isinstance(node.value, str):
        return key not in _PUBLIC_OPTIONS
    return key in ("oauth", "clientId") or _SECRET_NAME.search(key) is not None


def _hidden(node: Node, name: str, secrets: list[Secret]) -> Node:
    """Keeps the names and the types, which validation needs."""
    node = node._replace(comment="")
    if node.is_map:
        return node.holding({k: _hidden(v, k, secrets) for k, v in node.members.items()})
    if isinstance(node.value, list):
        return node.holding([_hidden(one, name, secrets) for one in node.value])
    if type(node.value) in (int, float):
        return node if name in _PUBLIC_NUMBERS else node.holding(0)
    return _rewritten(node, lambda text, hide: hide(name, text), secrets)


def _rewritten(node: Node, rewrite: Callable[[str, _Hide], str], secrets: list[Secret]) -> Node:
    if not isinstance(node.value, str):
        return node
    source = node.runs[0].source if node.runs else node.source

    def hide(name: str, text: str) -> str:
        literal = PLACEHOLDER.sub("", text).strip()
        if literal.lower() in _SCHEMES:
            return text
        secrets.extend(_secrets_in(name, literal, source))
        return MASK

    value = rewrite(node.value, hide)
    written = node.written and rewrite(node.written, hide)
    if (value, written) == (node.value, node.written):
        return node
    return node._replace(value=value, written=written, comment="", runs=())


def _secrets_in(name: str, value: str, source: Source) -> list[Secret]:
    if found := find_secrets(value):
        return [Secret(found[0].kind, source, found[0].certain)]
    value = value.rpartition(" ")[2]
    if not _SECRET_NAME.search(name) or _STAND_IN.search(value):
        return []
    certain = any(one.certain for one in find_secrets(f"token={value}"))
    return [Secret("password or key", source, certain)]


def _is_random(word: str) -> bool:
    if len(word) < 20 or not re.fullmatch(r"[\w=+%~-]++", word, re.ASCII):
        return False
    runs = re.findall(r"[A-Za-z0-9]{16,}+", word)
    return bool(_UUID.search(word)) or any(not run.isalpha() for run in runs)


def _url(text: str, hide: _Hide) -> str:
    match = _URL.fullmatch(text) if "://" in text else None
    if not match:
        return text
    scheme, user, place, query, fragment = match.groups("")
    if user:
        name, colon, password = user.partition(":")
        if colon and not PLACEHOLDER.match(user):
            user = f"{hide('user', name)}:{hide('password', password)}"
        elif user != "git":
            user = hide("token", user)
    parts = [
        hide("token", part) if _is_random(part) and not _COMMIT.fullmatch(part) else part
        for part in place.split("/")
    ]
    query = "&".join(_assignment(pair, hide) for pair in query.split("&"))
    fragment = _assignment(fragment, hide) if "=" in fragment else fragment
    return scheme + (user and f"{user}@") + "/".join(parts) + (query and f"?{query}") + fragment


def _assignment(text: str, hide: _Hide) -> str:
    name, equals, value = text.partition("=")
    return f"{name}={hide(name, value)}" if equals else hide("", text)


def _command(node: Node, secrets: list[Secret]) -> Node:
    """A command line, as a list or as one text."""

    def argument(one: Node, flag: object) -> Node:
        return _rewritten(one, lambda text, hide: _argument(str(flag), text, hide), secrets)

    if not node.elements:
        return argument(node, "")
    before = ["", *(one.value for one in node.elements)]
    return node.holding([argument(one, before[at]) for at, one in enumerate(node.elements)])


def _argument(flag: str, text: str, hide: _Hide) -> str:
    if flag.startswith("-") and "=" not in flag and not text.startswith("--"):
        if _SECRET_NAME.search(flag):
            return hide(flag, text)
        if flag in _VALUE_FLAGS and (pair := re.fullmatch(r"([\w-]++)([:=] ?)(.*)", text)):
            return pair[1] + pair[2] + hide(pair[1], pair[3])
    words = text.split(" ")
    if len(words) > 1:  # a script for a shell
        flags = ["--bearer" if word == "Bearer" else word for word in ["", *words]]
        return " ".join(_argument(flags[at], word, hide) for at, word in enumerate(words))
    name, equals, value = text.partition("=")
    if equals and "://" not in name and (name in _VALUE_FLAGS or _SECRET_NAME.search(name)):
        return f"{name}={hide(name, value)}"
    return hide("token", text) if _is_random(text) else _url(text, hide)
