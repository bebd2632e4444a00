"""About how many tokens a text costs. docs/reference/tokens.md has the method and the error."""

from __future__ import annotations

import string

from mkdocs_harness.cache import by_content


def _table(other: str, **classes: bytes) -> bytes:
    """A `bytes.translate` table that writes each byte as the letter of its class."""
    letters = {byte: letter for letter, members in classes.items() for byte in members}
    return "".join(letters.get(byte, other) for byte in range(256)).encode()


# A character beyond ASCII is known by the first of its UTF-8 bytes; the rest are dropped.
_DROPPED = bytes(range(0x80, 0xC0)) + b"\r"
_CLASSES = _table(
    " ",
    a=string.ascii_lowercase.encode(),
    A=string.ascii_uppercase.encode(),
    d=string.digits.encode(),
    p=string.punctuation.encode(),
    n=b"\n",
    r=bytes(range(0xC2, 0xE2)),  # Cyrillic, Greek, Arabic, Indic and accented letters
    c=bytes(range(0xE3, 0xF0)),  # Chinese, Japanese and Korean
    s=b"\xe2" + bytes(range(0xF0, 0xF5)),  # arrows, box drawing and emoji
)

# The tokens that each class, or each pair of neighbouring classes, adds.
_WEIGHTS = {
    b"a": 0.05,
    b"A": 0.19,
    b"d": 1.0,
    b"n": 0.86,
    b"r": 0.22,
    b"c": 0.81,
    b"s": 0.59,
    b" a": 0.81,
    b" A": 0.68,
    b" d": 0.91,
    b" p": 1.04,
    b" r": 0.66,
    b"pa": 0.87,
    b"pA": 0.75,
    b"ap": 0.41,
    b"aA": 0.22,
    b"p": 0.19,
}


@by_content
def estimate(text: str) -> int:
    """The tokens in `text`, for a typical modern tokenizer."""
    classes = text.encode(errors="replace").translate(_CLASSES, _DROPPED)
    tokens = sum(weight * classes.count(run) for run, weight in _WEIGHTS.items())
    return max(round(tokens), 1) if classes else 0
