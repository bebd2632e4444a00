"""The values that are known to be harmless: names, variables, paths and parts of addresses.

Each function returns what may be shown of a text, and gives the rest to `withhold`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from mkdocs_harness.text.randomness import is_name, looks_random
from mkdocs_harness.text.secrets import MASK, is_secret_name, mask

# Takes a value's name, which may be empty, and the value. Returns what stands in its place.
Withhold = Callable[[str, str], str]

PLACEHOLDER = re.compile(r"\{env:[^{}\n]++\}|\{file:(?P<path>(?:[^{}\n]|\{env:[^{}\n]++\})++)\}")
# The words of subcommands, switches and the paths of servers. Nobody's password is one of them.
_COMMON_WORDS = """
    true false yes no on off none null auto all default latest stable beta local remote cloud
    minimal low medium high xhigh max enabled disabled always never strict debug info warn error
    stdio stdin stdout sse http https ws streamable stream json yaml toml text markdown oauth basic
    mcp lsp api apis rpc graphql server servers serve service gateway proxy bridge agent language
    run start dev exec launch connect watch check fix format fmt lint write read only readonly tool
    tools docs web search reader messages chat completions inference models compatible openai
    anthropic deployments projects locations apps coding paas public internal cli s x ai
    allow ask deny image audio video pdf concise detailed adaptive
"""
_WORDS = frozenset(_COMMON_WORDS.split())
# A setting or flag whose name ends in one of these holds a choice, a quantity or a label.
_HARMLESS_NAMES = """
    model models provider variant mode level effort verbosity summary tier include type kind status
    transport protocol format parser style theme language locale timezone encoding edition version
    region location host hostname port browser backend engine context toolsets tools caps features
    profile project branch scope scopes platform target timeout interval delay ms seconds size
    width length limit budget tokens ctx bytes lines retries depth window
    author maintainer origin audience category area topics stack runtime workflow phase stage
    invocation impact priority complexity tone family order agent skill rule dependencies
"""
_NAMES = frozenset(_HARMLESS_NAMES.split())
# What goes by one of these may be a way in, though it reads as plain words.
_ACCESS_WORDS = """
    login logins logon signin cred creds pass passcode passkey pin pins otp totp mfa mnemonic seed
    account accounts user users username admin auth key keys token tokens code codes phrase wifi
    db database conn connection
"""

_VARIABLE = re.compile(
    rf"{PLACEHOLDER.pattern}|\$\{{(?:\w++:)?[A-Za-z_]\w*+\}}|(?<!\w)\$[A-Z_][A-Z\d_]*+\b"
    r"|%[A-Z_][A-Z\d_]++%"
)
_SCHEMES = ("", "bearer", "basic", "token")
_LAST_WORD = re.compile(r"(?:[A-Z]?[a-z]+|[A-Z]+)$")
_WORD = re.compile(r"/?[^\W\d_]++(?:[-_/.'’，、。][^\W\d_]*+)*+|\d{1,3}%?|[-–—&+]?")
_SMALL_NUMBER = re.compile(
    r"-?\d{1,3}(?:\.\d{1,6})?|[\^~]?\d{1,2}(?:\.\d{1,3}){2}|v\d{1,2}(?:alpha|beta)?\d?"
)
_DATE = re.compile(r"20\d\d-[01]\d-[0-3]\d(?:[T ]\d\d:\d\d(?::\d\d)?Z?)?")
_PATH_START = re.compile(r"\.{1,2}(?:[/\\]|$)|~?/|[A-Za-z]:[/\\]|\.[a-z]+/")
_FILE_END = re.compile(
    r"\.(?:[cm]?[jt]sx?|py|rb|php|go|rs|lua|pl|sh|bash|zsh|ps1|bat|cmd|exe|jar|dll|csproj|jsonc?"
    r"|ya?ml|toml|ini|cfg|conf|xml|md|txt|env|db|sqlite3?|log|git)$"
    r"|^\.env\.(?:local|dev|development|prod|production|staging|test|mcp)$"
)
_SLASH = re.compile(r"([/\\])(?![^{}]{0,200}+\})")  # outside `{file:a/b}`
_URL = re.compile(
    r"""(?P<scheme>(?:@?[\w./-]{1,200}@)?(?:jdbc:)?[A-Za-z][A-Za-z0-9+]{0,30}://)?+
    (?:(?P<user>(?>\{[^{}]*+\}|[^/?\#\s])*)@)?+
    (?P<host>(?:\$?\{[^{}]*+\}|[\w.$-]|\[[\da-f:]++\])*+)(?P<port>:(?:\d{1,5}+|\$?\{[^{}]*+\}))?
    (?P<path>/[^?\#\s]*+)?(?:\?(?P<query>[^\#\s]*+))?(?:\#(?P<fragment>\S*+))?""",
    re.VERBOSE,
)
_CODE_HOST = re.compile(r"(?:^|\.)(?:github|githubusercontent|gitlab|bitbucket|codeberg)\.\w+$")
_COMMIT = re.compile(r"[0-9a-f]{7,40}")

_COMMENT_WORD = re.compile(r"""(["'`(]*+)(\S*[^\s"'`).,;:])(["'`).,;:]*+)""")
_COMMENT_FLAG = re.compile(r"--[A-Za-z][\w-]*|-[A-Za-z]{1,3}")
_LINKING = ("is", "was", "=", "Bearer", "Basic")  # between a label and its value
# What follows a label in a sentence: "the key is read from", "the token is required".
_GOES_ON = re.compile(r"[A-Za-z]{1,4}|[a-z]+(?:ed|ing|ly|al)")
_NUMBERED_WORD = re.compile(r"[A-Za-z]{5,}+\d++\W*+")  # as people make up a password
_COMMENT_SETTING = re.compile(r"-[A-Za-z]|[^:@]++:.+@")  # `-pVALUE`, or `user:password@host`


def is_variable_name(text: str) -> bool:
    return text.isupper() and text.isidentifier() and "_" in text and is_name(text)


def is_common(text: str) -> bool:
    """A small number, or words such as `stdio` and `start-mcp-server`."""
    words = re.split("[-_]", text.lower())
    return _WORDS.issuperset(words) or _SMALL_NUMBER.fullmatch(text) is not None


def is_wording(text: object) -> bool:
    """Only words and small numbers, with no flag, and no label that a secret would follow."""
    if not isinstance(text, str):
        return False
    words = [word.strip("\"'`()[].,;:!?") for word in text.split()]
    is_plain = all(_WORD.fullmatch(word) and not looks_random(word) for word in words)
    has_label = any(is_secret_name(word) or word in _LINKING[2:] for word in words)
    return is_plain and not has_label


@lru_cache(maxsize=4096)  # each key of each file is asked about
def names_access(name: str) -> bool:
    """Whether a key has a word such as `login` or `codes`, so that no wording vouches for it."""
    words = {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)}
    return not words.isdisjoint(_ACCESS_WORDS.split())


def is_path(text: str) -> bool:
    rest = _VARIABLE.sub("", text)
    if re.search(r"[=;?]|:[^@]*+@|\s[-./]", rest[:1000]):
        return False
    first, *others = rest.split(" ")
    if others:  # a folder with a space in its name, unless these are the words of a command
        is_one = all("/" in word for word in others) or first[1:3] == ":\\"
        return is_one and _PATH_START.match(rest) is not None
    return bool(_PATH_START.match(rest) or _FILE_END.search(rest))


def without_variables(text: str) -> str:
    """What is typed out beside `{env:NAME}`, `$NAME` and a word such as `Bearer`."""
    literal = _VARIABLE.sub("", text).strip("\"' :")
    return "" if literal.lower() in _SCHEMES else literal


def has_harmless_name(name: str) -> bool:
    last = _LAST_WORD.search(name[-30:])
    return bool(last and last[0].lower() in _NAMES) and not is_secret_name(name)


def value(name: str, text: str, withhold: Withhold) -> str:
    """The value of a setting or a flag that OpenCode does not define."""
    if is_secret_name(name):
        return withhold(name, text)
    if "://" in text:
        return address(text, withhold)
    is_choice = has_harmless_name(name) and all(map(is_name, text.split("/")))
    is_a_date = _DATE.fullmatch(text) and not names_access(name)
    if is_choice or is_a_date or is_common(text):
        return text
    return path(text, withhold) if is_path(text) else withhold(name, text)


def path(text: str, withhold: Withhold) -> str:
    """A file's path, less any part that is no name."""
    parts = _SLASH.split(mask(text))
    for at in range(0, len(parts), 2):
        literal = without_variables(parts[at])
        if not (is_name(literal) or (at == 0 and re.fullmatch("~|[A-Za-z]", literal))):
            parts[at] = withhold("", parts[at])
    return "".join(parts)


def location(text: str, withhold: Withhold) -> str:
    """Where a document, a repository or a package is. Its path says which one, so names stay."""
    if "://" in text and not text.startswith("file://"):
        return address(text, withhold, shows_names=True)
    if login := re.match(r"([^\s/@:{]++:[^\s@]++)@(?=[\w.-]++:|[\w.-]+\.[a-z]{2,}/)", text):
        return _user(login[1], withhold) + text[login.end(1) :]
    return text


def address(text: str, withhold: Withhold, *, shows_names: bool = False) -> str:
    """A server's URL: its host, the common words of its path, and the names in its query."""
    url = _URL.fullmatch(text)
    if not url or not _is_plain(url):
        scheme = re.match(r"(?:jdbc:)?[a-z][a-z0-9+]{0,30}://", text)
        return f"{scheme[0]}{withhold('', text)}" if scheme else withhold("", text)
    shows_names = shows_names or bool(_CODE_HOST.search(url["host"]))
    shown = url["scheme"] or ""
    if url["user"]:
        shown += _user(url["user"], withhold) + "@"
    shown += _host(url["host"], withhold) + (url["port"] or "")
    shown += _url_path(url, withhold, shows_names)
    if url["query"]:
        shown += "?" + "&".join(_parameter(pair, withhold) for pair in url["query"].split("&"))
    if fragment := url["fragment"]:
        is_revision = shows_names and (is_name(fragment) or _COMMIT.fullmatch(fragment))
        shown += "#" + (fragment if is_revision else _parameter(fragment, withhold))
    return shown


def _is_plain(url: re.Match[str]) -> bool:
    """A password with `/`, `?` or `#` in it would pass for a host and a path."""
    host = url["host"]
    is_host = "." in host or host == "localhost" or not without_variables(host)
    if "@" in url.string[url.end("host") :]:
        return is_host and not url["port"]
    return is_host or bool(url["scheme"])


def _user(text: str, withhold: Withhold) -> str:
    if text == "git":
        return text
    name, *password = re.split(r":(?![^{}]{0,200}+\})", text, maxsplit=1)
    if password:
        return f"{withhold('user', name)}:{withhold('password', password[0])}"
    return withhold("", text)


def _host(text: str, withhold: Withhold) -> str:
    """Some services put the key in a subdomain."""
    if not re.fullmatch(r"[\w.-]+", text):
        return text
    return ".".join(
        label if is_name(label) else withhold("host", label) for label in text.split(".")
    )


def _url_path(url: re.Match[str], withhold: Withhold, shows_names: bool) -> str:
    parts = _SLASH.split(url["path"] or "")
    for at in range(2, len(parts), 2):
        name, _, revision = parts[at].partition("@")
        is_commit = _COMMIT.fullmatch(revision or name) and (
            revision or _CODE_HOST.search(url["host"])
        )
        is_named = shows_names and is_name(name if is_commit else parts[at])
        if not (is_named or (is_commit and not revision) or is_common(parts[at])):
            parts[at] = withhold("", parts[at])
    return "".join(parts)


def _parameter(text: str, withhold: Withhold) -> str:
    name, _, given = text.partition("=")
    if given.strip("=") and is_name(name):
        return f"{name}={withhold(name, given)}"
    return withhold("", text)


def comment_prose(comment: str, *, names_commands: bool) -> str:
    """`names_commands`: it is on a permission, so what follows a flag is what the rule is about."""
    shown = []
    after_flag = after_label = is_announced = is_about_access = False
    for typed in mask(comment).split():
        parts = _COMMENT_WORD.fullmatch(typed)
        opening, word, closing = parts.groups() if parts else ("", typed, "")
        is_flag = bool(_COMMENT_FLAG.fullmatch(word)) and is_name(word)
        is_linking = after_label and word in _LINKING
        is_value = after_flag or (after_label and not word.isalpha())
        is_value = is_value or (is_about_access and bool(_NUMBERED_WORD.fullmatch(word)))
        is_about_access = is_about_access or names_access(word) or is_secret_name(word)
        if is_flag or is_linking:
            kept = word
        elif is_value or (is_announced and not _GOES_ON.fullmatch(word)):
            kept = value("", word, _mask_literal)
        else:
            kept = _comment_word(word, names_commands)
        shown.append(opening + kept + closing)
        is_label = is_variable_name(word) or (is_secret_name(word) and is_name(word))
        after_flag = is_flag and (is_label or not names_commands)
        after_label = is_linking or (is_label and closing.strip("\"'`") in ("", ":"))
        is_announced = is_linking or (is_label and ":" in closing)
    return " ".join(shown)


def _comment_word(word: str, names_commands: bool) -> str:
    name, _, given = word.partition("=")
    if given and is_name(name):
        return f"{name}={value(name, given, _mask_literal)}"
    if "://" in word:
        return address(word, _mask_literal)
    is_setting = _COMMENT_SETTING.match(word) and not (names_commands and word.startswith("-"))
    is_words = all(map(is_name, re.findall("[A-Za-z0-9]+", word)))
    return word if is_words and not is_setting else MASK


def _mask_literal(name: str, text: str) -> str:
    return MASK if without_variables(text) else text
