"""Every trap that reading a harness can find, and what OpenCode does about each."""

from __future__ import annotations

from mkdocs_harness.model import Effect, Key, Problem, Source
from mkdocs_harness.text.secrets import mask

EFFECTS: dict[str, Effect] = {
    # OpenCode does not start.
    "json-syntax": "refused",
    "config-not-object": "refused",
    "file-missing": "refused",  # a {file:} that cannot be read
    "bad-value": "refused",  # a known key with a wrong type or value, or a needed key left out
    "permissions-plural": "refused",
    # One file or entry is dropped.
    "frontmatter-skipped": "skipped",
    "entry-invalid": "skipped",  # a mode file, or an entry under a version 2 key
    "skill-invalid": "skipped",
    "plugin-syntax": "skipped",
    "plugin-export": "skipped",
    "plugin-missing": "skipped",
    "duplicate-name": "skipped",  # two files, or a key in both versions' forms
    # The file loads, and its frontmatter is only text.
    "frontmatter-unparsed": "unparsed",
    "frontmatter-misplaced": "unparsed",  # it does not start at the file's first character
    # It loads, and breaks on use.
    "default-agent": "fails",
    "agent-name": "fails",
    "tool-syntax": "fails",
    # It loads, though not always the same way.
    "frontmatter-retry": "fragile",
    "frontmatter-code": "fragile",
    "skill-rivals": "fragile",
    "not-utf8": "fragile",
    # It has no effect.
    "misspelt-key": "ignored",  # OpenCode has a key for what was meant
    "unknown-key": "ignored",
    "restriction-ignored": "ignored",  # a key that is meant to limit tools
    "prompt-path-key": "ignored",  # "agent": "path.md"
    "v2-key-dropped": "ignored",
    "repeated-key": "ignored",
    "prompt-overridden": "ignored",
    "split-definition": "ignored",  # a JSON entry and a file that were meant to be one
    "frontmatter-unclosed": "ignored",
    "near-miss-file": "ignored",
    "tool-incomplete": "ignored",
    "skill-path-missing": "ignored",
}


def problem(
    code: str,
    source: Source,
    cause: str,
    remedy: str,
    subject: str = "",
    block: Key | None = None,
    related: tuple[Source, ...] = (),
) -> Problem:
    effect = EFFECTS[code]
    return Problem(code, effect, source, mask(cause), mask(remedy), mask(subject), block, related)
