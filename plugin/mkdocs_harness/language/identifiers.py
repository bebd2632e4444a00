"""Account ids, ARNs, addresses and generated resource names in a text."""

from __future__ import annotations

import re
from collections.abc import Callable
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.shell import SHELL_LANGUAGES
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element, parse

_NEAR = 80  # characters on each side that tell what a number is
# Every identifier has a digit. Finding those first passes over most of a text at once.
_DIGIT_RUN = re.compile(
    r"[0-9-](?:(?<=-)[A-Z0-9]{12}|(?<!-)(?:[A-Za-z0-9._-]{6}|[a-z0-9]*+\.[a-z]))"
)
_COUNTING = re.compile(r"12345|01234|98765|abcde|(\w)\1{3}|example|x{3}", re.IGNORECASE)
_IN_AN_ADDRESS = re.compile(r"://|@|\d:\d")
# Documentation ranges, and addresses that mean the same on every network.
_NOBODYS = tuple(
    IPv4Network(network)
    for network in (
        *("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "0.0.0.0/8", "127.0.0.0/8"),
        *("169.254.0.0/16", "224.0.0.0/3", "1.0.0.0/8", "8.8.0.0/16", "9.9.9.9", "10.0.2.2"),
    )
)


class Identifier(NamedTuple):
    kind: str  # with its article: "an ARN"
    value: str
    line: int
    certain: bool  # False: it may well be an example


def _is_address(value: str, line: str) -> bool:
    try:
        address = IPv4Address(value)
    except ValueError:
        return False
    if any(address in network for network in _NOBODYS) or value.endswith((".0", ".1", ".255")):
        return False
    is_host = _IN_AN_ADDRESS.search(line) or has_word(line, "host") or address.is_private
    return bool(is_host) and not has_word(line, "version")


def _is_random(value: str, _line: str) -> bool:
    """As CloudFormation's suffixes are. The end of a GUID is hexadecimal."""
    suffix = value.rpartition("-")[2]
    is_mixed = len(re.findall(r"[A-Z][0-9]|[0-9][A-Z]", suffix)) > 1
    return is_mixed and re.search("[G-Z]", suffix) is not None


def _always(_value: str, _line: str) -> bool:
    return True


def _is_account(_value: str, line: str) -> bool:
    return has_word(line, "account")


_CLOUD_HOST = (
    r"[a-z0-9]{13,14}\.cloudfront\.net|[a-z0-9]{10}\.execute-api\.[a-z0-9-]{1,20}\.amazonaws\.com"
    r"|[\w-]{1,63}\.[\w-]{1,30}\.[a-z0-9-]{1,20}\.rds\.amazonaws\.com"
    r"|[\w-]{1,63}\.[a-z0-9-]{1,20}\.elb\.amazonaws\.com"
)
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_KINDS: tuple[tuple[str, str, Callable[[str, str], bool]], ...] = (
    ("an ARN", r"arn:aws[\w-]{0,9}:[\w-]++:[\w-]*+:\d{12}:[\w/:+=@*-]*+", _always),
    ("an account id", rf"\d{{12}}|{_UUID}|[0-9a-f]{{32}}", _is_account),
    ("a generated host name", _CLOUD_HOST, _always),
    (
        "a resource id",
        r"(?:i|ami|sg|vpc|subnet|vol|snap|igw|nat|rtb|eni|lt)-(?:[0-9a-f]{17}|[0-9a-f]{8})",
        _always,
    ),
    ("a generated resource name", r"(?:[A-Za-z0-9]{1,64}+-){2,8}[A-Z0-9]{12,13}", _is_random),
    ("an IP address", r"\d{1,3}(?:\.\d{1,3}){3}", _is_address),
)
_ANY_KIND = re.compile(
    rf"(?<![\w.-])(?:{'|'.join(f'({pattern})' for _, pattern, _ in _KINDS)})(?![\w-]|\.\d)"
)


@by_content
def identifiers_in(content: str, *, teaches: bool) -> tuple[Identifier, ...]:
    """`teaches`: it shows code and data for their shape, and only its shell lines are to be run."""
    if not _DIGIT_RUN.search(content):
        return ()
    markdown, found = parse(content), []
    for element in markdown.elements:
        text = element.text
        for match in _ANY_KIND.finditer(text) if _DIGIT_RUN.search(text) else ():
            kind, _, is_real = _KINDS[(match.lastindex or 1) - 1]
            near = _near(element, *match.span())
            if is_real(match[0], near) and not _COUNTING.search(match[0]):
                is_reached = _IN_AN_ADDRESS.search(near) or has_word(near, "reached")
                is_idle = _is_stock(match[0]) or (kind == "an IP address" and not is_reached)
                certain = not (is_idle or _is_sample(element, near, teaches))
                line = markdown.span(element, *match.span()).line
                found.append(Identifier(kind, match[0], line, certain))
    return tuple(found)


def _near(element: Element, start: int, end: int) -> str:
    """The words round a place. For a cell, its row and the header, which says what it is."""
    row = element.parent
    if element.kind == "cell" and row and row.parent:
        return " ".join(
            cell.text[:_NEAR] for cell in (*row.parent.children[0].children, *row.children)
        )
    before, after = element.text[max(start - _NEAR, 0) : start], element.text[start : end + _NEAR]
    if element.kind == "code":
        return before.rpartition("\n")[2] + after.partition("\n")[0]
    return before + after


def _is_sample(element: Element, near: str, teaches: bool) -> bool:
    if has_word(f"{element.section_title[:_NEAR]} {near}", "illustration"):
        return True
    if element.kind != "code":
        return False
    above = element.previous.text[-_NEAR:] if element.previous else ""
    is_shown = has_word(above, "illustration") or has_word(above.rpartition(" ")[2], "result")
    return is_shown or (teaches and element.info not in ("", *SHELL_LANGUAGES))


def _is_stock(value: str) -> bool:
    """Tutorials are full of public machine images and of home networks."""
    return value.startswith(("ami-", "192.168.", "10.0.0.", "10.10.10."))
