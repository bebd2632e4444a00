"""The places of a config that OpenCode defines, in both generations, by what each holds."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal

Holds = Literal[
    "public",  # a name, a prompt, a rule or a limit
    "location",  # a path, a package, or the URL of a document or a repository
    "address",  # the URL of a server
    "variable",  # the name of one
    "private",
]

# A place is its keys, from the top. `a|b` is either key, and `*` is any.
_ENTRY = "agent|agents|mode|command|commands *"
_PROVIDER = "provider|providers *"
_MODEL = f"{_PROVIDER} models *"
_SERVERS = ("mcp *", "mcp servers *")
_RULES = "permission|permissions|tools"

_PLACES: dict[Holds, tuple[str, ...]] = {
    "public": (
        "model|small_model|default_agent|username|shell|share|autoshare|autoupdate|update|timezone",
        "logLevel|layout|snapshot|snapshots|subagent_depth|enabled_providers|disabled_providers",
        "model providerID|model|variant",
        f"{_RULES}",
        f"{_RULES}|policies *",
        f"{_RULES} * *",
        "watcher ignore",
        "websearch provider",
        "warming interval|duration",
        "server port|hostname|mdns|mdnsDomain",
        "tool_output max_lines|max_bytes",
        "compaction auto|prune|tail_turns|preserve_recent_tokens|reserved|buffer",
        "compaction keep tokens",
        "attachment|media image *",
        "experimental primary_tools|mcp_timeout|subagent_depth|location_idle_timeout",
        "experimental policies action|effect|resource",
        "references|reference * description|branch",
        "formatter|lsp * extensions",
        f"{_ENTRY} name|description|prompt|system|template|model|variant|mode|color|agent",
        f"{_ENTRY} hidden|disable|disabled|subtask|subagent|temperature|top_p|steps|maxSteps",
        f"{_ENTRY} model providerID|model|variant",
        f"{_ENTRY} {_RULES}|allowed-tools|allowedTools|disallowed-tools|disallowedTools",
        f"{_ENTRY} {_RULES} *",
        f"{_ENTRY} {_RULES} * *",
        # What other tools and teams write about a block.
        f"{_ENTRY} title|category|tags|license|compatibility|version|author|usage|argument-hint",
        f"{_ENTRY} metadata title|category|tags|license|compatibility|version|author|argument-hint",
        f"{_ENTRY} phase|paths|globs|applyTo|triggers|skills|subagents|variables",
        f"{_ENTRY} variables|handoffs *",
        f"{_ENTRY} variables|conditions * *",
        f"{_PROVIDER} name|id|whitelist|blacklist",
        f"{_PROVIDER} options timeout|headerTimeout|chunkTimeout",
        f"{_MODEL} id|name|family|release_date|status|interleaved",
        f"{_MODEL} limit|cost|modalities|interleaved *",
        f"{_MODEL} cost context_over_200k *",
        f"{_ENTRY} disable-model-invocation",
        f"{_ENTRY} metadata opencode/autoinvoke",
        "mcp timeout",
        "mcp timeout startup|catalog|execution",
        *(f"{server} type|enabled|disabled|timeout|protocol" for server in _SERVERS),
        *(f"{server} timeout startup|catalog|execution" for server in _SERVERS),
        *(f"{server} oauth scope|callbackPort|callback_port" for server in _SERVERS),
    ),
    "location": (
        "$schema|instructions|skills|plugin|plugins",
        "plugins package",
        "worktree directory",
        "skills paths|urls",
        "references|reference *",
        "references|reference * path|repository",
        f"{_PROVIDER} npm|package",
        f"{_MODEL} provider npm",
        *(f"{server} cwd" for server in _SERVERS),
    ),
    "address": (
        "enterprise url",
        "server cors",
        f"{_PROVIDER} api",
        f"{_PROVIDER} options|settings baseURL|enterpriseUrl",
        f"{_MODEL} provider api",
        *(f"{server} url" for server in _SERVERS),
    ),
    "variable": (f"{_PROVIDER} env",),
    "private": (
        f"{_PROVIDER} options apiKey",
        f"{_MODEL} headers *",
        f"{_ENTRY} request headers *",
        "formatter|lsp * environment|env *",
        *(f"{server} environment|headers|oauth *" for server in _SERVERS),
    ),
}
_TABLE = [
    ([key.split("|") for key in place.split()], holds)
    for holds, places in _PLACES.items()
    for place in places
]


@lru_cache(maxsize=1 << 12)
def what_it_holds(keys: tuple[str, ...]) -> Holds | None:
    """For a single value, or each of a list. None where OpenCode takes anything, or nothing."""
    for place, holds in _TABLE:
        if len(place) == len(keys) and all(
            key in allowed or allowed == ["*"] for key, allowed in zip(keys, place, strict=True)
        ):
            return holds
    return None
