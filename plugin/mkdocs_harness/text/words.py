"""Small pieces of English."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable

from mkdocs_harness.cache import by_content
from mkdocs_harness.text.secrets import mask

_LONGEST_NAME = 200  # a longer one is no slip of the hand, and is slow to compare


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 agent`, `1,200 agents`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], limit: int = 0, conjunction: str = "and") -> str:
    """`a, b and c`; past the limit, `a, b and 7 more`."""
    words = list(items)
    if limit and len(words) > limit + 1:
        words[limit:] = [f"{len(words) - limit:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]


@by_content
def shorten(text: str, length: int) -> str:
    """One line of at most this length, cut between words where there are any."""
    # Masked first: half a credential is no longer recognised.
    text = " ".join(mask(text).split())
    if len(text) <= length:
        return text
    space = text.rfind(" ", length // 2, length)
    return text[: space if space > 0 else length - 1].rstrip(" ,;:.") + "…"


def opening(text: str, length: int) -> str:
    """As many whole sentences as fit, or the start of the first."""
    short = shorten(text, length)
    # A full stop within backticks is code.
    ends = (at for at in range(len(short)) if short.startswith(". ", at))
    last = max((at for at in ends if short.count("`", 0, at) % 2 == 0), default=0)
    return short[: last + 1] if last and short.endswith("…") else short


def nearest(name: str, names: Iterable[str]) -> str | None:
    """The name that was most likely meant, if any is close."""
    from difflib import get_close_matches

    if len(name) > _LONGEST_NAME:
        return None
    by_folded = {other.casefold(): other for other in names}
    close = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.7)
    return by_folded[close[0]] if close else None


def first_free(name: str, is_taken: Callable[[str], bool]) -> str:
    """The name itself, or `name-2`, `name-3` and so on."""
    numbered = (f"{name}-{number}" for number in itertools.count(2))
    return next(itertools.filterfalse(is_taken, itertools.chain([name], numbered)))
