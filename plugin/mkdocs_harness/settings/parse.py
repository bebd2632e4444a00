"""From the text of the settings file to Settings."""

from __future__ import annotations

from dataclasses import replace

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.model import Source
from mkdocs_harness.settings import SETTINGS_FILE, Settings
from mkdocs_harness.settings.definition import SETTINGS
from mkdocs_harness.settings.shapes import Place
from mkdocs_harness.text.yaml_nodes import TAG, YamlError, YamlLimitError, compose, line_of

_REMEDY = "Indent with spaces, and quote a value that holds `: ` or starts with a symbol."


def parse_settings(text: str) -> Settings:
    """Raises HarnessError, with the line, for the first thing that is wrong."""
    _require_utf8(text)
    try:
        node = compose(text)
    except YamlError as error:
        remedy = "Simplify the file." if isinstance(error, YamlLimitError) else _REMEDY
        raise HarnessError(f"{SETTINGS_FILE}:{error.line}: {error.problem}. {remedy}") from None
    if node is None or node.tag == TAG + "null":
        return Settings()
    top = Place((), Source(SETTINGS_FILE, line_of(node)), {})
    settings: Settings = SETTINGS.read(node, top)
    return replace(settings, sources=top.sources)


def _require_utf8(text: str) -> None:
    # Decoding left a replacement character for a stray byte, and NULs for UTF-16.
    for number, line in enumerate(text.split("\n"), 1):
        if "\ufffd" in line or "\0" in line:
            raise HarnessError(f"{SETTINGS_FILE}:{number}: this is not UTF-8. Save it as UTF-8.")
