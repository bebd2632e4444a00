"""Words for a value that OpenCode rejects or a key that it ignores, and what was probably meant."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import lru_cache

from mkdocs_harness.model import Key
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.schema import (
    ACTION,
    AGENT_KEYS,
    MCP_SERVER,
    TOOLS,
)
from mkdocs_harness.syntax.nodes import Node
from mkdocs_harness.syntax.shapes import (
    BOOLEAN,
    COUNT,
    NUMBER,
    POSITIVE,
    TEXT,
    TRUTHS,
    Fault,
    Shape,
    fits,
)
from mkdocs_harness.syntax.yaml import Date
from mkdocs_harness.text.secrets import MASK
from mkdocs_harness.text.words import nearest, shorten

_NUMBER = re.compile(r"(?:0|[1-9][0-9]{0,9})(?:\.[0-9]+)?")
_COLORS = {
    "red": "#ef4444",
    "orange": "#f97316",
    "yellow": "#eab308",
    "green": "#22c55e",
    "cyan": "#06b6d4",
    "blue": "#3b82f6",
    "purple": "#a855f7",
    "pink": "#ec4899",
}
_PATTERN_KEYS = ("pattern", "patterns", "path", "paths", "resource")
EDITING = ("write", "patch", "multiedit")  # other assistants' names for what `edit` covers

# An agent's other keys go to the model's provider, which knows these.
PROVIDER_OPTIONS = frozenset(
    {"reasoningEffort", "reasoningSummary", "reasoning", "reasoningConfig", "reasoning_effort"}
    | {"thinking", "thinkingConfig", "thinkingBudget", "thinkingLevel", "enable_thinking", "effort"}
    | {"textVerbosity", "verbosity", "include", "store", "serviceTier", "promptCacheKey", "user"}
    | {"parallelToolCalls", "maxCompletionTokens", "max_completion_tokens", "max_tokens", "seed"}
    | {"maxTokens", "maxOutputTokens", "top_k", "topK", "min_p", "stop", "safetySettings"}
    | {"frequency_penalty", "presence_penalty", "repetition_penalty", "response_format"}
    | {"frequencyPenalty", "presencePenalty", "chat_template_kwargs", "provider", "num_ctx"}
)
_RESTRICTIONS = frozenset(
    {"permissions", "permission", "tools", "allowed-tools", "allowedTools", "allowed_tools"}
    | {"disallowedTools", "disallowed-tools", "disallowed_tools", "permissionMode", "readonly"}
)
# What other tools, or other versions, call OpenCode's keys.
_OTHER_NAMES = {
    "mcpServers": "mcp",
    "rules": "instructions",
    "contextPaths": "instructions",
    "plugins": "plugin",
    "providers": "provider",
    "env": "environment",
    "args": "command",
    "system": "prompt",
    "systemPrompt": "prompt",
    "system_prompt": "prompt",
    "instructions": "prompt",
    "prompt": "template",
    "disabled": "disable",
    "maxTurns": "steps",
    "max_turns": "steps",
    "type": "mode",
    "subagent": "subtask",
}
TERMINAL_KEYS = ("theme", "keybinds", "tui")
# Keys of the skill format that OpenCode shares with other tools. Nobody expects them to act.
SKILL_NOTES = ("license", "compatibility", "metadata", "version")


def dotted(keys: tuple[str, ...]) -> str:
    return shorten(".".join(keys), 120)


def cause_of(fault: Fault) -> str:
    if fault.kind == "missing":
        return f"`{dotted(fault.keys)}` is missing, and must be {fault.shape.expected}."
    return (
        f"`{dotted(fault.keys)}` is {_described(fault.node)}, and must be {fault.shape.expected}."
    )


def _described(node: Node) -> str:
    value = node.value
    if node.written:
        return f"`{shorten(node.written, 60)}`, which is empty until each person supplies it"
    if isinstance(value, str):
        return f"the text `{shorten(value, 60)}`" if value.strip(MASK + " ") else "text"
    if isinstance(value, bool):
        return f"`{str(value).lower()}`"
    kinds = {dict: "a map", list: "a list", Date: "a date", type(None): "empty"}
    return kinds.get(type(value), "a number")


def remedy_for(fault: Fault) -> str:
    key = fault.keys[-1]
    if fault.kind == "missing":
        return f"Add `{key}`."
    if key == "permissions" and fault.node.is_map:
        return "A map of rules counts only under `permission`."
    if fault.shape is TOOLS:
        return "To allow only some tools, `permission` must deny all, and then allow those."
    if fault.keys[-2:-1] == ("tools",) and ACTION.accepts(fault.node.value):
        return "`allow`, `ask` and `deny` belong under `permission`."
    if fault.shape is MCP_SERVER:
        return "A server needs a `type`, and its `url` or its whole `command` as one list."
    if fault.shape is ACTION and fault.keys[1:] and key in _PATTERN_KEYS:
        pattern = fault.node.value if isinstance(fault.node.value, str) else "PATTERN"
        tool = "edit" if fault.keys[-2] in EDITING else shorten(fault.keys[-2], 60)
        return (
            f'Write `"{shorten(pattern, 60)}": "deny"` under `{tool}`: each pattern is a key, with '
            f"its action as the value. `{key}` and `action` are no keys of a rule."
        )
    if fault.node.value is None:
        if key == "color" and fault.node.source.path.endswith(".md"):
            return "The colour needs quotes: a bare `#` starts a comment."
        return f"Give `{key}` a value, or remove it."
    if fault.shape is TEXT:
        return "To be text, the value needs quotes."
    return (
        "Correct it. Without it, the limit is gone."
        if fault.shape is ACTION
        else "Correct it, or remove it."
    )


def report_fault(
    loader: Loader, code: str, fault: Fault, cause: str, block: Key | None, dropped: str = ""
) -> None:
    meant = _meant(fault) if fault.kind == "wrong" else None
    meant = meant if fault.shape.accepts(meant) else None
    remedy, subject = remedy_for(fault), dotted(fault.keys)
    loader.report(code, fault.node, cause, remedy, subject, block, dropped=dropped, meant=meant)


def _meant(fault: Fault) -> object:
    """The value that the author most likely had in mind."""
    value, shape = fault.node.value, fault.shape
    if shape is TEXT:
        return str(value) if isinstance(value, Date) else None
    if list(fault.node.members) == ["*"]:  # for a tool that takes no patterns
        return fault.node.value_of("*")
    if isinstance(value, bool):
        return "allow" if value else "deny"
    if not isinstance(value, str) or MASK in value:
        return None
    if shape is BOOLEAN:
        return TRUTHS.get(value.lower())
    if shape in (NUMBER, COUNT, POSITIVE):
        return json.loads(value) if _NUMBER.fullmatch(value) else None
    if shape.rest is TEXT and shape.keys is None:
        return value.split() if fault.keys[-1] == "command" else [value]
    return _COLORS.get(value.lower()) or nearest(value[:60], shape.choices)


def report_unknown(
    loader: Loader,
    keys: tuple[str, ...],
    node: Node,
    known: Mapping[str, Shape | None],
    block: Key | None = None,
    fate: str = "so it is dropped in silence",
) -> None:
    key = keys[-1]
    if key.startswith(("$", "_", "//", "x-")):
        return  # a note, by convention
    if block and node.value in ({}, []):
        return  # nothing is lost with a generator's `"env": {}`
    cause = f"`{dotted(keys)}` is not a key that OpenCode knows here, {fate}."
    if meant := _meant_key(key, frozenset(known)):
        remedy = f"The key that it knows is `{meant}`."
        if key == "args":
            remedy = "Arguments belong in the `command` list."
        elif (shape := known[meant]) and not shape.accepts(node.value):
            remedy = f"Renaming it is not enough: `{meant}` must be {shape.expected}."
            meant = None if node.is_map else meant  # a section of the team's own, most likely
        elif shape and not fits(node, shape):
            remedy = f"Renaming it is not enough: `{meant}` takes entries of another form."
        loader.report("misspelt-key", node, cause, remedy, key, block, meant=meant)
    elif not block or block.kind != "skill":
        remedy = "Remove it."
        if len(keys) == 1 and key in TERMINAL_KEYS and not block:
            cause, remedy = f"OpenCode moves `{key}` to `tui.json` as it starts.", "Keep it there."
        loader.report("unknown-key", node, cause, remedy, key, block)


@lru_cache(maxsize=1000)
def _meant_key(key: str, known: frozenset[str]) -> str | None:
    if _OTHER_NAMES.get(key) in known:
        return _OTHER_NAMES[key]
    if key in AGENT_KEYS:
        return None  # spelt right, in the wrong place
    close = nearest(key[:60], sorted(known))
    return close if close and is_typo(key, close) else None


def is_typo(key: str, close: str) -> bool:
    """`fallback_model` is close to `model` by its letters, and is no slip of the hand."""
    is_longer_word = key.startswith(close) and len(key) > len(close) + 1  # `agentic`
    is_alike = abs(len(close) - len(key)) <= 2 and close[0].lower() == key[0].lower()
    return (is_alike or key == close[1:]) and not is_longer_word and key not in _OTHER_NAMES


def report_idle_keys(loader: Loader, block: Key, entry: Node, known: Mapping[str, Shape]) -> None:
    """Look at the keys of one definition of an agent, a command or a skill."""
    is_agent = block.kind == "agent"
    for key, node in entry.members.items():
        if key in known or key in (PROVIDER_OPTIONS if is_agent else ("name", *SKILL_NOTES)):
            continue
        if is_agent and key in ("agent", "file", "path", "prompt_file") and _is_path(node):
            _report_prompt_path(loader, block, key, node)
        elif key in _RESTRICTIONS or (is_agent and _is_tool(loader, key) and _may_limit(node)):
            _report_restriction(loader, block, key, node)
        else:
            # A generator's own map or list is no slip for a key that takes text.
            is_nested = node.is_map or bool(node.elements)
            fitting = (name for name, shape in known.items() if not (is_nested and shape is TEXT))
            unset = {name: known[name] for name in fitting if name not in entry.members}
            fate = "so it is dropped in silence"
            if is_agent:
                fate = loader.dialect.fate_of_other_keys
            report_unknown(loader, (key,), node, unset, block, fate)


def _is_tool(loader: Loader, key: str) -> bool:
    toolset = loader.dialect.toolset
    return key in toolset.taking_input and key not in (toolset.patch, "websearch")


def _may_limit(node: Node) -> bool:
    """Under a tool's name, a path or a sentence is a label, as in `skill: docs/review.md`."""
    return not isinstance(node.value, str) or node.value.lower() in (*ACTION.choices, *TRUTHS)


def _is_rule(node: Node) -> bool:
    """Whether `permission` would accept it as it stands."""
    values = node.members.values() if node.is_map else (node,)
    return all(ACTION.accepts(one.value) for one in values)


def _is_path(node: Node) -> bool:
    return isinstance(node.value, str) and node.value.endswith((".md", ".txt"))


def _report_prompt_path(loader: Loader, block: Key, key: str, node: Node) -> None:
    path = shorten(node.value, 200)
    cause = f"`{key}` is not a key of an agent, so it does not link `{block.id}` to `{path}`."
    if path.removeprefix("./").endswith((f"agents/{block.id}.md", f"agent/{block.id}.md")):
        remedy = "Remove it: a file in the agents folder merges with the entry of its name anyway."
    else:
        remedy = "In the config, a prompt includes a file with `{file:PATH}`."
    loader.report("prompt-path-key", node, cause, remedy, key, block)


def _report_restriction(loader: Loader, block: Key, key: str, node: Node) -> None:
    cause = f"OpenCode does not read the key `{key}`, so it allows and restricts nothing."
    rules_key = loader.dialect.key("permission")
    if block.kind != "agent":
        remedy = f"Set `{rules_key}` on the agent that runs this {block.kind}, and remove `{key}`."
    elif rules_key != "permission":
        remedy = f"Write the limits in the list `{rules_key}`, and remove `{key}`."
    elif key == "permissions" and node.is_map:
        remedy = "Limits count only under `permission`, as a map of tools to their actions."
    elif _is_tool(loader, key) and _is_rule(node):
        remedy = "It counts only when it is indented, with spaces, under `permission`."
    else:
        remedy = "Write the limits under `permission`, as a map such as `edit: deny`."
    loader.report("restriction-ignored", node, cause, remedy, key, block)
