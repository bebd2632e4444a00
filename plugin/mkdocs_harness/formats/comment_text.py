"""A harness's text within a pull-request comment, where even plain words can do things."""

from __future__ import annotations

import re
import sys

from mkdocs_harness.text import escape
from mkdocs_harness.text.words import shorten

# GitHub looks for these after it has decoded entities, so an invisible character must part them.
_ACTIVE = re.compile(
    r"(?<!\w)@ | @(?!\d)"  # a person, a team or an address, but not `package@1.2`
    r"| &\#35;(?=\d) | \bGH-(?=\d)"  # an issue
    r"| (?:!|&\#33;)(?=\d)"  # a merge request, on GitLab
    r"| &\#58;",  # an emoji
    re.VERBOSE | re.IGNORECASE,
)
_JOINER = "&#8288;"
# A bare address is found in the source, so an entity is enough.
_ADDRESS = re.compile(r":(?=//)|(?<=www)\.", re.IGNORECASE)
_LONGEST = 600
_LONGEST_NAME = 120


def sentence(text: str) -> str:
    """One line of bounded length, with what stands between backticks set as code."""
    return _inert(escape.sentence(shorten(text, _LONGEST) if len(text) > _LONGEST else text))


def code(text: str) -> str:
    """A long path loses its first folders, and keeps the file's name."""
    text = shorten(text, sys.maxsize)
    return _inert(escape.code(text if len(text) <= _LONGEST_NAME else f"…{text[-_LONGEST_NAME:]}"))


def code_line(text: str) -> str:
    """For a `pre` element, in which GitHub links nothing."""
    text = escape.printable(text)  # first: half a credential is no longer recognised
    return escape.markdown(text[:_LONGEST] + "…" * (len(text) > _LONGEST)).replace("@", "&#64;")


def _inert(escaped: str) -> str:
    parted = _ACTIVE.sub(lambda found: found[0] + _JOINER, escaped)
    return _ADDRESS.sub(lambda found: f"&#{ord(found[0])};", parted)
