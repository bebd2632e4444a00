"""Finds and masks text that has the shape of a credential."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

MASK = "••••••••"  # means nothing to Markdown, HTML or Mermaid


class Found(NamedTuple):
    kind: str
    line: int
    certain: bool  # False: it may well be an example


class _Shape(NamedTuple):
    kind: str
    cues: tuple[str, ...]  # in lower case; the pattern is tried only where one of these starts
    pattern: str  # its group `secret` is what gets masked
    distinctive: bool = True  # nothing but a credential looks like this


def _token(kind: str, cues: str, pattern: str) -> _Shape:
    # It starts a word, or follows an escape such as `\n` or `%20`.
    start = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
    return _Shape(kind, tuple(cues.split()), rf"{start}(?P<secret>{pattern})")


_GAP = r"""(?:\\[rn]|[\s>"',#]){0,200}+"""
_BASE64 = "[A-Za-z0-9+/=]"
_NAMES = "passw passphrase secret token apikey api_key api-key access_key accesskey accountkey"
_NAMES += " private_key secret_key secretkey encryption_key license_key signing_key"
_SHAPES = (
    _token("API key", "sk-", r"(?<!-)sk-[\w-]{20,}+"),
    _token("API key", "gsk_ xai- pplx- tvly- ctx7sk-", r"[a-z7]{3,6}[-_][\w-]{28,}+"),
    _token("Stripe key", "sk_live_ sk_test_ rk_live_ whsec_", r"[a-z]{2,5}_\w{16,}+"),
    _token("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"g[a-z]{2,5}_\w{20,}+"),
    _token("GitLab token", "glpat-", r"glpat-[\w-]{20,}+"),
    _token("Slack token", "xox xapp-", r"x(?:ox[a-z]|app)-[\w-]{10,}+"),
    _token("AWS access key", "akia asia", r"A[KS]IA[A-Z0-9]{16}\b"),
    _token("Google API key", "aiza", r"AIza[\w-]{30,}+"),
    _token("access token", "npm_ hf_ sbp_", r"[a-z]{2,3}_[A-Za-z0-9]{30,}+"),
    _token("access token", "pypi-ag ya29. lin_api_ dop_v1_", r"[a-z29]{3,4}[-_.][\w-]{36,}+"),
    _token("SendGrid key", "sg.", r"SG\.[\w-]{20,30}+\.[\w-]{30,}+"),
    _token("JSON web token", "eyj", r"(?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}+"),
    _Shape(
        "webhook address",
        ("hooks.slack.com/", "discord.com/api/webhooks/"),
        r"[a-z./]{20,30}/(?P<secret>[\w/-]{24,}+)",
    ),
    _Shape(
        "private key",
        ("private key",),
        rf"PRIVATE KEY(?: BLOCK)?-----(?:{_GAP}(?:Proc-Type|DEK-Info|Version|Comment):.{{0,99}}+)"
        rf"{{0,4}}{_GAP}(?P<secret>{_BASE64}{{16,}}+(?:{_GAP}{_BASE64}{{16,}}+)*+"
        rf"(?:(?:{_GAP}{_BASE64}++){{1,2}}(?={_GAP}-----END))?)",
    ),
    _Shape(
        "password in a URL",
        ("://",),
        r"""://[^\s/:@"'`]{0,99}+:(?P<secret>[^\s/"'`]{1,200})@(?=[\w\[$<{])""",
        distinctive=False,
    ),
    _Shape(
        "token in a URL",
        ("://",),
        r"://(?P<secret>[\w-]{20,200}+)@",
        distinctive=False,
    ),
    _Shape(
        "authorization header",
        ("bearer ", ": basic ", '"basic ', ": token "),
        r"\W{0,2}[A-Za-z]++ {1,9}(?P<secret>[\w.~+/-]{8,}+=*+)",
        distinctive=False,
    ),
    _Shape(
        "secret argument",
        ("-key ", "-token ", "-secret ", "-password "),
        r"""-[a-z]++ ["']?(?P<secret>\w[\w.~+/!=-]{11,}+)""",
        distinctive=False,
    ),
    _Shape(
        "password or key",
        ("_key", "?key", "&key", "&sig"),
        r"""....["']? ?[:=] ?["']?(?P<secret>[\w%+/=-]{20,}+)""",
        distinctive=False,
    ),
    _Shape(
        "password or key",
        tuple(_NAMES.split()),
        r"(?i:passw(?:or)?d|passphrase|secret|token|[a-z]{3,10}[-_]?key)"
        r"""(?:\\?["'`]|\*\*)?[ \t]{0,9}(?::=|=>|[:=])(?:\*\*)?[ \t]{0,9}(?:\\?["'`])?"""
        r"""(?P<secret>[^\s"'`\\,;&|()\[\]{}<>]{6,}+)""",
        distinctive=False,
    ),
)
_CUES = tuple((cue, shape) for shape in _SHAPES for cue in shape.cues)
_SHORTEST = 9
_HIDDEN = re.compile(r"""[^\s<>"']+""")  # the lines and quotes around a key's parts stay
_PLACEHOLDER = re.compile(
    r"^[$%~/*=]|^\.\.?/|[<{•…]|\.\.\.|://|xxxx|\*\*\*"
    r"|(?<![a-z0-9])(?:your|placeholder|redacted|changeme)",
    re.IGNORECASE | re.ASCII,
)
_EXAMPLE = re.compile(
    r"example|sample|dummy|fake|test|demo|secret|passw|12345|abcde|abc123|00000|aaaaa"
    r"|eyJzdWIiOiIxMjM0NTY3ODkw",  # the subject of the token that every tutorial shows
    re.IGNORECASE,
)
# Words joined as code joins them: `string`, `process.env.API_KEY`, `base64Token`, `oauth2-flow`.
_WORDS = re.compile(r"(?:[^\W\d]|[-./:?!*。，]|(?<=[a-zA-Z])(?:2|32|64|256)(?![\da-z]))++")
_ONE_WORD = re.compile("[a-z]+")  # unlike `db_password`, hardly a variable
_STOCK_PASSWORDS = re.compile(r"pass(?:word|wd)?|pwd|secret|token|[A-Z_]+|postgres|root|admin|test")


class _Hit(NamedTuple):
    start: int
    end: int
    kind: str
    certain: bool


def mask(text: str) -> str:
    """The text with each credential replaced. Every line stays where it was."""
    # Masking one credential can uncover the edge of another that touched it.
    while hits := _hits(text):
        pieces: list[str] = []
        done = 0
        for hit in hits:
            pieces += text[done : hit.start], _HIDDEN.sub(MASK, text[hit.start : hit.end])
            done = hit.end
        text = "".join(pieces) + text[done:]
    return text


def find_secrets(text: str) -> list[Found]:
    """What `mask` would hide, in order, with lines counted from 1."""
    found, line, done = [], 1, 0
    for hit in _hits(text):
        line += text.count("\n", done, hit.start)
        done = hit.start
        found.append(Found(hit.kind, line, hit.certain))
    return found


@lru_cache(maxsize=1 << 14)  # one text is searched, masked and parsed in turn
def _hits(text: str) -> Sequence[_Hit]:
    """Credentials that do not overlap, in order. The more specific shape names each one."""
    if len(text) < _SHORTEST:
        return []
    lowered = text.encode("ascii", "replace").lower().decode()  # as long as the text, and narrow
    candidates = [
        hit for cue, shape in _CUES if cue in lowered for hit in _scan(text, lowered, cue, shape)
    ]
    hits: list[_Hit] = []
    for hit in sorted(candidates, key=lambda hit: hit.start):
        if hits and hit.start < hits[-1].end:
            last = hits[-1]
            hits[-1] = last._replace(end=max(last.end, hit.end), certain=last.certain | hit.certain)
        else:
            hits.append(hit)
    return hits


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _scan(text: str, lowered: str, cue: str, shape: _Shape) -> Iterator[_Hit]:
    pattern = _compiled(shape.pattern)
    at = lowered.find(cue)
    while at >= 0:
        match = pattern.match(text, at)
        if match and _is_literal(match, shape):
            yield _Hit(*match.span("secret"), shape.kind, _looks_real(match["secret"], shape))
        at = lowered.find(cue, match.end() if match else at + 1)


def _is_literal(match: re.Match[str], shape: _Shape) -> bool:
    """Whether a match is a value, and not a placeholder, a variable or plain words."""
    value = match["secret"]
    if shape.kind == "private key":
        return True
    if shape.distinctive:
        return not (_PLACEHOLDER.search(value) and _is_words(value))
    if _PLACEHOLDER.search(value) or match.string.startswith(
        ("(", "[", "{", "<"), match.end("secret")
    ):
        return False
    if shape.kind == "password in a URL":
        return not _STOCK_PASSWORDS.fullmatch(value)
    is_password = match[0][:4].lower() == "pass"
    if (is_password or len(value) >= 16) and _is_set_literally(match):
        return not _STOCK_PASSWORDS.fullmatch(value)
    return value.isascii() and not _is_words(value) and (len(value) >= 12 or not value.isdigit())


def _is_set_literally(match: re.Match[str]) -> bool:
    """A password may be plain words, so quotes or `NAME=value` are enough to tell."""
    before = match.string[match.start() : match.start("secret")]
    is_assigned = before.endswith("=") and (
        before.isupper() or _ONE_WORD.fullmatch(match["secret"])
    )
    return before.endswith(('"', "'")) or bool(is_assigned)


def _is_words(value: str) -> bool:
    changes_of_case = len(re.findall("[a-z][A-Z]", value))
    is_random = len(value) >= 16 and changes_of_case * 5 > len(value)
    return not is_random and _WORDS.fullmatch(value) is not None


def _looks_real(value: str, shape: _Shape) -> bool:
    if shape.kind == "private key":
        return len(value) >= 60 and len(set(value)) >= 25
    if _EXAMPLE.search(value) or _PLACEHOLDER.search(value) or _is_words(value):
        return False
    if shape.distinctive:
        return len(set(value)) >= 12
    return len(value) >= 20 and len(set(value)) >= 12 and len(re.findall(r"\d+", value)) >= 3
