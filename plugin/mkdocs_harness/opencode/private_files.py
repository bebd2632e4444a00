"""Files that hold credentials as a matter of course, and that a harness may name as a prompt."""

from __future__ import annotations

import posixpath
import re

from mkdocs_harness.text.secrets import MASK

_ENV_FILE = re.compile(r"\.env(?:rc|\.(?!example|sample|template).*)?|.*\.env")
_CONFIG_FILE = re.compile(r"opencode\.jsonc?|\.?mcp\.json")
_ENV_VALUE = re.compile(r"^([ \t#]*+(?:export )?[\w.-]++ ?=).++", re.MULTILINE)
_JSON_TEXT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?(\s*+:)?')


def without_values(path: str, text: str) -> str:
    """A `.env` or a config with only its names left, on the same lines. Other text is unchanged."""
    name = posixpath.basename(path)
    if _ENV_FILE.fullmatch(name):
        return _ENV_VALUE.sub(rf"\1{MASK}", text)
    if _CONFIG_FILE.fullmatch(name):
        return _JSON_TEXT.sub(lambda found: found[0] if found[1] else f'"{MASK}"', text)
    return text
