"""Finds and masks credentials in text: by their prefix, by their label, or as random."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mkdocs_harness.cache import by_content
from mkdocs_harness.text.randomness import is_name, looks_random, random_spans

MASK = "••••••••"  # means nothing to Markdown, HTML or Mermaid
PRIVATE_MAPS = ("headers", "environment", "env", "oauth")  # no value under these keys is shown


# Anyone can make up such a value, and manuals and tests are full of them.
NO_ISSUER = ("JSON web token", "password or key", "authorization header")


class FoundSecret(NamedTuple):
    kind: str
    line: int
    certain: bool  # False: it may well be an example


class _Detector(NamedTuple):
    kind: str
    cues: tuple[str, ...]  # in lower case; the pattern is tried only where one of these starts
    pattern: str  # its group `secret` is what gets masked
    distinctive: bool = True  # nothing but a credential looks like this


def _token(kind: str, cues: str, pattern: str) -> _Detector:
    # It starts a word, or follows an escape such as `\n` or `%20`.
    start = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
    return _Detector(kind, tuple(cues.split()), rf"{start}(?P<secret>{pattern})")


_GAP = r"""(?:\\[rn]|[\s>"',#]){0,200}+"""
_BASE64 = "[A-Za-z0-9+/=]"
_NAMES = "passw passphrase secret token apikey api_key api-key access_key accesskey accountkey"
_NAMES += " private_key secret_key secretkey encryption_key license_key signing_key pwd _pass"
_DETECTORS = (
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
    _Detector(
        "webhook address",
        ("hooks.slack.com/", "discord.com/api/webhooks/"),
        r"[a-z./]{20,30}/(?P<secret>[\w/-]{24,}+)",
    ),
    _Detector(
        "private key",
        ("private key",),
        rf"PRIVATE KEY(?: BLOCK)?-----(?:{_GAP}(?:Proc-Type|DEK-Info|Version|Comment):.{{0,99}}+)"
        rf"{{0,4}}{_GAP}(?P<secret>{_BASE64}{{16,}}+(?:{_GAP}{_BASE64}{{16,}}+)*+"
        rf"(?:(?:{_GAP}{_BASE64}++){{1,2}}(?={_GAP}-----END))?)",
    ),
    _Detector(
        "password in a URL",
        ("://",),
        r"""://[^\s/:@"'`]{0,99}+:(?!\d*+/|[$<{])(?P<secret>[^\s"'`]{1,200})@(?=[\w\[$<{])""",
        distinctive=False,
    ),
    _Detector(
        "password in a command",
        (" -u ", " --user "),
        r""" [a-z-]++ ["']?[\w.@-]{1,99}+:(?!\d++\s)(?P<secret>[^\s"'`/]{6,200}+)(?!/)""",
        distinctive=False,
    ),
    _Detector(
        "password in a command",  # of the clients that take one after a bare `-p` or `-a`
        ("mysql", "mariadb", "sshpass ", "mongo", "docker login ", "redis-cli "),
        r"(?:(?:mysql|mariadb)\w*+(?: -\S++(?: [^-\s]\S*+)?){0,9}? -p"
        r"|(?:sshpass|mongo\w*+|docker login)(?: \S++){0,9}? -p ?|redis-cli(?: \S++){0,9}? -a )"
        r"""["']?(?!\d++:)(?P<secret>[^\s"'`]{4,200}+)""",
        distinctive=False,
    ),
    _Detector(
        "token in a URL",
        ("://",),
        r"://(?P<secret>[\w-]{20,200}+)@",
        distinctive=False,
    ),
    _Detector(
        "authorization header",
        ("bearer ", ": basic ", '"basic ', ": token "),
        r"\W{0,2}[A-Za-z]++ {1,9}(?P<secret>[\w.~+/-]{8,}+=*+)",
        distinctive=False,
    ),
    _Detector(
        "secret argument",
        ("-key ", "-token ", "-secret ", "-password ", "-pass "),
        r"""-(?!key .?\S{0,10}+(?!\S))[a-z]++ ["']?(?P<secret>\w[\w.~+/!=-]{5,}+)""",
        distinctive=False,
    ),
    _Detector(
        "password or key",
        ("_key", "?key", "&key", "&sig"),
        r"""....["']? ?[:=] ?["']?(?P<secret>[\w%+/=-]{20,}+)""",
        distinctive=False,
    ),
    _Detector(
        "password or key",
        (*_NAMES.split(), "api key", "access key", "secret key"),
        r"(?i:passw(?:or)?d|passphrase|pwd|(?-i:_PASS)|secret|token|[a-z]{3,10}[-_ ]?key)"
        r"""(?:\\?["'`]|\*\*)?[ \t]{0,9}(?::=|=>|[:=])(?:\*\*)?[ \t]{0,9}(?P<quote>\\?["'`])?"""
        r"""(?P<secret>(?(quote)[^\s"'`\\{<>]{6,}+(?=(?P=quote))|(?!))"""
        r"""|[^\s"'`\\,;&|()\[\]{}<>]{6,}+)""",
        distinctive=False,
    ),
)
_CUES = tuple((cue, detector) for detector in _DETECTORS for cue in detector.cues)
_SHORTEST = 9
_HIDDEN = re.compile(r"""[^\s<>"']+""")  # the lines and quotes around a key's parts stay
_PLACEHOLDER = re.compile(
    r"^[$%~/*=]|^\.\.?/|[<{•…]|\.\.\.|://|xxxx|\*\*\*"
    r"|(?<![a-z0-9])(?:your|placeholder|redacted|changeme)"
    r"|^\^|\[[^\]]{0,20}\w-\w|\\[wds][*+]|\.[*+]|\(\?|[-_]\*$",  # a regular expression, or a glob
    re.IGNORECASE | re.ASCII,
)
# Masked, since one can be wrong about these, but not worth a finding.
_STAND_IN = re.compile(
    r"example|sample|dummy|fake|change.?(?:me|this)|replace|insert|(?<![a-z])(?:here|todo|tbd)$"
    r"|(?:passw(?:or)?d|secret|token|key)(?:\d{0,3}$|[-_])|abc123$|(?-i:^_*[A-Z]++(?:_++[A-Z]*+)++$)|(.)\1{7}",
    re.IGNORECASE,
)
_EXAMPLE = re.compile(
    r"example|sample|dummy|fake|test|demo|secret|passw|12345|abcde|abc123|00000|aaaaa"
    r"|eyJzdWIiOiIxMjM0NTY3ODkw",  # the subject of the token that every tutorial shows
    re.IGNORECASE,
)
# Words joined as code joins them: `string`, `process.env.API_KEY`, `base64Token`, `oauth2-flow`.
_WORDS = re.compile(r"(?:[^\W\d]|[-./:?!*。，]|(?<=[a-zA-Z])(?:2|32|64|256)(?![\da-z]))++")
_ONE_WORD = re.compile("[a-z]+")  # unlike `db_password`, hardly a variable
_VERSION = re.compile(r"[-_]v?\d+\.\d+")
_SHORT_WORD = re.compile("[A-Za-z][a-z]{1,11}")
_STOCK_PASSWORDS = re.compile(
    r"pass(?:word|wd)?|pwd|secret|token|string|[A-Z_]+|postgres|root|admin|test"
)

_SECRET_NAME = re.compile(
    r"(?:key|token|(?<![a-z])(?:pat|auth|pass|pwd|pw|pin|bearer|dsn|sig))$"
    r"|secret|passw|passphrase|credential|authorization|cookie|signature",
    re.IGNORECASE,
)
_ACTIONS = ("allow", "ask", "deny")  # of a permission, whose pattern may be `pwd` or `*.key`
_FRONTMATTER = re.compile(r"\s*+---.*+((?:\n(?!---).*+){1,200}+)\n---")
_ROW = re.compile(
    r"""\n(?P<indent>[ \t]*+)(?=\S)(?:["']?(?P<key>[\w.-]++)["']? ?:(?!\S))?(?P<value>.*)"""
)
_LABEL = re.compile(
    r"(?<![a-z])(?<!public.)key|apikey|token|secret|passw|credential|bearer", re.IGNORECASE
)
# Random, and by its place no secret: a commit, a labelled hash or id, a checksum, the address of
# a contract, an embedded picture, or the name of a file.
_COMMIT = r"[0-9a-f]{40}\b"
_NO_SECRET = rf"""
    /(?:commits?|blob|blame|tree|raw|compare|archive)/{_COMMIT}(?:\.\.\.?{_COMMIT})?
  | github(?:usercontent)?\.com/[\w./-]{{1,200}}?/{_COMMIT}
  | (?<=\w)(?:[@#]|\.\.\.?){_COMMIT} | \b{_COMMIT}(?=\.\.\.?\w|`?\]\(\S{{1,200}}/commit/)
  | \b(?:fetch|checkout|show|diff|log|reset|revert|rebase|cherry-pick|bisect|--base|--rev)
    (?:[ ]++[\w./=-]{{1,39}}+){{0,4}}?[ ]++{_COMMIT}
  | (?:(?<![a-z])(?i:commits?|sha-?\d*|md5|hash|checksum|digest|etag|rev|revision|ref|[gu]uid)
      | (?i:account|subscription|tenant|zone|project)(?:[ ]is)?
      | (?<![a-z])(?<!(?i:secret.|ession.))(?i:id) | (?<=[a-z])(?<!ecret|ssion)(?:Id|ID|Hash|Sha))
    (?:[^\w\n]|<code>){{1,9}}+(?:\d++:)?[0-9a-fA-F-]{{20,}}+\b
  | \bsha(?:256|384|512)-[\w+/]++ | \b0x[0-9a-fA-F]{{40}}\b
  | \bdata:(?:image|font|audio)/[\w.+-]++;base64,[\w+/]++
  | (?<![\w-])[\w-]++(?=\.(?:mdx?|png|jpe?g|gif|svg|webp|css|[jt]sx?|py|sql)\b)
"""


class _Hit(NamedTuple):
    start: int
    end: int
    kind: str  # empty: it is masked to be safe, and nothing says that it is a credential
    certain: bool = False


def mask(text: str) -> str:
    """The text with each credential replaced. Every line stays where it was."""
    if "\0" in text and _hits(legible := text.replace("\0", "")):
        text = legible  # saved as UTF-16, which a page shows without its NULs
    # Masking one credential can uncover the edge of another that touched it.
    while hits := _hits(text):
        pieces: list[str] = []
        done = 0
        for hit in hits:
            pieces += text[done : hit.start], _HIDDEN.sub(MASK, text[hit.start : hit.end])
            done = hit.end
        text = "".join(pieces) + text[done:]
    return text


def find_secrets(text: str) -> list[FoundSecret]:
    """The credentials among what `mask` would hide, in order, with lines counted from 1."""
    found, line, done = [], 1, 0
    for hit in _hits(text):
        line += text.count("\n", done, hit.start)
        done = hit.start
        if hit.kind:
            found.append(FoundSecret(hit.kind, line, hit.certain))
    return found


def is_secret_name(name: str) -> bool:
    """Whether a key, a flag or a variable of this name is meant to hold a credential."""
    return _SECRET_NAME.search(name) is not None


def is_stand_in(value: str) -> bool:
    """Whether a value only stands for a credential: a variable, a placeholder or a pattern."""
    if looks_random(value):
        return "EXAMPLE" in value or "..." in value
    return bool(_PLACEHOLDER.search(value) or _STAND_IN.search(value))


@by_content  # one text is searched, masked and parsed in turn
def _hits(text: str) -> Sequence[_Hit]:
    """Credentials that do not overlap, in order. The more specific detector names each one."""
    if len(text) < _SHORTEST:
        return []
    lowered = text.encode("ascii", "replace").lower().decode()  # as long as the text, and narrow
    candidates = [
        hit
        for cue, detector in _CUES
        if cue in lowered
        for hit in _scan(text, lowered, cue, detector)
    ]
    candidates += _frontmatter_hits(text)
    hits: list[_Hit] = []
    for hit in sorted(candidates, key=lambda hit: hit.start):
        if hits and hit.start < hits[-1].end:
            last = hits[-1]
            end, kind = max(last.end, hit.end), last.kind or hit.kind
            hits[-1] = _Hit(last.start, end, kind, last.certain or hit.certain)
        else:
            hits.append(hit)
    return sorted([*hits, *_random_hits(text, hits)]) if looks_random(text) else tuple(hits)


def _frontmatter_hits(text: str) -> Iterator[_Hit]:
    """Frontmatter that OpenCode fails to read stays in the prompt, with the keys that it set."""
    matter = _FRONTMATTER.match(text)
    private_indent = None  # of the key that these lines belong to
    for row in _ROW.finditer(text, *matter.span(1)) if matter else ():
        key, indent = row["key"] or "", len(row["indent"])
        if private_indent is None or indent <= private_indent:
            is_private = key in (*PRIVATE_MAPS, "options") or is_secret_name(key)
            private_indent = indent if is_private else None
        value = row["value"].replace(MASK, "")
        if private_indent is not None and _HIDDEN.search(value) and value.strip() not in _ACTIONS:
            yield _Hit(*row.span("value"), kind="")


def _random_hits(text: str, known: list[_Hit]) -> Iterator[_Hit]:
    """What looks random outside the hits that are known, and is no commit, id or file."""
    rest = list(text)
    spared = (match.span() for match in _compiled(f"(?x){_NO_SECRET}").finditer(text))
    for start, end in (*((hit.start, hit.end) for hit in known), *spared):
        rest[start:end] = " " * (end - start)
    for start, end in random_spans("".join(rest)):
        before = text[max(start - 40, 0) : start].rpartition("\n")[2]
        is_labelled = _LABEL.search(before) and not is_stand_in(text[start : end + 3])
        yield _Hit(start, end, "random token" if is_labelled else "")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _scan(text: str, lowered: str, cue: str, detector: _Detector) -> Iterator[_Hit]:
    pattern = _compiled(detector.pattern)
    at = lowered.find(cue)
    while at >= 0:
        match = pattern.match(text, at)
        if match and _is_literal(match, detector):
            value = match["secret"]
            kind = "" if is_stand_in(value) else detector.kind
            is_real = _looks_real(value, detector)
            # After a label alone, words and numbers may be an id. With a version, they are one.
            if kind in NO_ISSUER and is_name(value) and "=" not in text[at : match.start("secret")]:
                kind, is_real = "" if _VERSION.search(value) else kind, False
            yield _Hit(*match.span("secret"), kind, is_real)
        at = lowered.find(cue, match.end() if match else at + 1)


def _is_literal(match: re.Match[str], detector: _Detector) -> bool:
    """Whether a match is a value, and not a placeholder, a variable or plain words."""
    value = match["secret"]
    if detector.kind == "private key":
        return True
    if detector.distinctive:
        return not (_PLACEHOLDER.search(value) and _is_words(value))
    if _PLACEHOLDER.search(value) or match.string.startswith(
        ("(", "[", "{", "<"), match.end("secret")
    ):
        return False
    if detector.kind.startswith("password in"):
        return not _STOCK_PASSWORDS.fullmatch(value)
    is_password = match[0].lower().startswith(("pass", "_pass", "pwd"))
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
    return _WORDS.fullmatch(value) is not None and not looks_random(value)


def _looks_real(value: str, detector: _Detector) -> bool:
    if detector.kind == "private key":
        return len(value) >= 60 and len(set(value)) >= 25
    if _EXAMPLE.search(value) or _PLACEHOLDER.search(value) or _is_words(value):
        return False
    if detector.distinctive:
        # In `sk-live-billing-7f3a`, too little is left beside the words to be a key.
        rest = "".join(one for one in re.split("[-_]", value) if not _SHORT_WORD.fullmatch(one))
        return len(set(value)) >= 12 and len(rest) >= 16
    return len(value) >= 20 and len(set(value)) >= 12 and len(re.findall(r"\d+", value)) >= 3
