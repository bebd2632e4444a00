"""What may be shown of a command: its program, its package or image, and its flags' names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.opencode.credentials import values
from mkdocs_harness.opencode.credentials.values import Withhold
from mkdocs_harness.text.randomness import is_name
from mkdocs_harness.text.secrets import is_secret_name


class _Launcher(NamedTuple):
    """A program that starts another. Its flags must be known, to tell which word names that."""

    switches: str = ""
    valued: str = ""  # flags that take the next word
    naming: str = ""  # flags whose value is a package
    scripted: str = ""  # flags whose value is a command line
    subcommands: str = ""  # those that start something


_PACKAGES = _Launcher(
    switches="-y --yes -q --quiet -s --silent --bun --no-install --prefer-online --prefer-offline "
    "--offline --isolated --refresh --no-cache --frozen --locked --no-sync --no-project",
    valued="--directory --dir --cwd -C --project --prefix --python --env-file --registry --index "
    "--index-url --extra-index-url --extra --group",
    naming="-p --package --from --with --spec --filter",
)
_MANAGER = _PACKAGES._replace(subcommands="run exec dlx tool")
_INTERPRETER = _Launcher(
    switches="-u -B -I -3 -A --allow-all --allow-net --allow-read --allow-env --no-warnings "
    "--enable-source-maps --experimental-strip-types",
    valued="--env-file --import --loader -r --require -cp",
    naming="-m -jar",
    subcommands="run",
)
_CONTAINERS = _Launcher(
    switches="-i -t -it -ti -d -T --rm --init --interactive --tty --read-only --privileged",
    valued="-e --env --env-file -v --volume --mount -p --publish --name --network --net -w "
    "--workdir -u --user --pull --platform --entrypoint --add-host -l --label -f --file -m "
    "--memory --cpus --cap-add --cap-drop --security-opt --gpus",
    subcommands="run exec compose container",
)
_SHELL = _Launcher(
    switches="-l -e /d /s -NoProfile -NoLogo -NonInteractive -File",
    valued="-ExecutionPolicy",
    scripted="-c -lc -ic -ec -lic /c -Command",
)
_LAUNCHERS = {
    **dict.fromkeys(("npx", "pnpx", "bunx", "uvx"), _PACKAGES),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "go", "uv", "pipx", "poetry"), _MANAGER),
    **dict.fromkeys(("node", "deno", "tsx", "python", "py", "ruby", "php", "java"), _INTERPRETER),
    **dict.fromkeys(("docker", "podman", "nerdctl"), _CONTAINERS),
    **dict.fromkeys(("sh", "bash", "zsh", "cmd", "pwsh", "powershell"), _SHELL),
    **dict.fromkeys(("env", "exec", "sudo", "wsl", "cross-env", "xcrun"), _Launcher()),
    "dotnet": _Launcher(valued="--project", subcommands="run tool"),
}
_OPERATORS = ("&&", "||", "|", ";")
_VARIABLE_FLAGS = ("-e", "--env", "--set-env", "--build-arg")
_HEADER_FLAGS = ("-H", "--header", "--headers")

_WORD = re.compile(r"""(?:"[^"]*+"?|'[^']*+'?|\S)++""")
_PROGRAM = re.compile(r"(?:.*[/\\])?(.*?)[\d.]*(?:\.exe|\.cmd)?", re.DOTALL)
_PACKAGE = re.compile(
    r"(?:(?:npm|jsr|github):|[\w.-]++:\d++/)?@?\w[\w./-]*+(?:\[[\w,-]++\])?"
    r"(?::\w[\w.-]*+|(?:@[~^]?|[=>~]=)\w[\w.-]*+)?(?:@sha256:[0-9a-f]{64})?"
)
# No password looks like these: a scope, a registry, or `mcp` as a word of the name.
_PLAINLY_A_PACKAGE = re.compile(r"@[a-z\d-]++/|[a-z.]+\.(?:io|com)/|(?:[a-z\d]++[-_/.])*mcp\b")
_FLAG = re.compile(r"--[A-Za-z][\w.-]*+|-[A-Za-z]")
_ASSIGNMENT = re.compile(r"([A-Za-z_][\w.-]*+)=(?!=*+$)(.*)", re.DOTALL)

# Whether the next word that is no flag names the program. After a flag that the launcher is not
# known to have, it may as well be that flag's value.
_Next = Literal["program", "unsure", "argument"]


def arguments(words: Sequence[str], withhold: Withhold, *, has_program: bool = True) -> list[str]:
    """A command as a list of words."""
    reader = _Reader(withhold, has_program)
    return [reader.shown(word) for word in words]


def line(text: str, withhold: Withhold, *, has_program: bool = True) -> str:
    """A command as one text, in which quotes hold a word together."""
    reader = _Reader(withhold, has_program, is_line=True)

    def shown(word: re.Match[str]) -> str:
        quote = word[0][0]
        if quote in "\"'" and word[0][1:].endswith(quote):
            return quote + reader.shown(word[0][1:-1]) + quote
        return reader.shown(word[0])

    return _WORD.sub(shown, text)


def _launcher(program: str) -> _Launcher | None:
    name = _PROGRAM.fullmatch(program[-200:])
    return _LAUNCHERS.get(name[1].lower()) if name else None


class _Reader:
    """Takes the words of one command, in order."""

    def __init__(self, withhold: Withhold, has_program: bool, *, is_line: bool = False) -> None:
        self.withhold = withhold
        self.is_line = is_line
        self.next: _Next = "program" if has_program else "unsure"
        self.launcher = _Launcher()
        self.flag = ""  # the word before, if it may take this one as its value

    def shown(self, word: str) -> str:
        flag, self.flag = self.flag, ""
        if self.is_line and word in _OPERATORS:
            self.next, self.launcher = "program", _Launcher()
            return word
        if word == "--":
            self.next = "unsure"
            return word
        if is_secret_name(flag) and not word.startswith("--"):
            return self.withhold(flag, word)
        if not flag and self._is_one_of(word, self.launcher.subcommands):
            return word
        if word.startswith("-") or (word.startswith("/") and self._is_one_of(word, *self.launcher)):
            return self._flag(word)
        return self._value(flag, word) if flag else self._positional(word)

    def _is_one_of(self, flag: str, *lists: str) -> bool:
        return self.next != "argument" and any(flag in one.split() for one in lists)

    def _flag(self, word: str) -> str:
        flag, equals, given = word.partition("=")
        is_known = self._is_one_of(flag, *self.launcher)
        if not (is_known or _is_flag_name(flag, equals)):
            self.next = "argument" if self.next == "argument" else "unsure"
            if re.match("-[A-Za-z]", word):  # a value with no space before it, as in `-pVALUE`
                return word[:2] + self.withhold(word[:2], word[2:])
            return values.value("", word, self.withhold)
        if equals:
            return f"{flag}={self._value(flag, given)}"
        if not is_known and self.next == "program":
            self.next = "unsure"
        self.flag = "" if self._is_one_of(flag, self.launcher.switches) else flag
        return word

    def _value(self, flag: str, word: str) -> str:
        if self._is_one_of(flag, self.launcher.scripted):
            # A shell takes one script, then its arguments; `cmd /c` takes the rest as words.
            self.next = "argument" if " " in word else "program"
            return line(word, self.withhold) if " " in word else self._positional(word)
        if self._is_one_of(flag, self.launcher.naming):
            self.next = "argument" if self.launcher is _INTERPRETER else self.next
            return self._package(word)
        if flag in _VARIABLE_FLAGS and values.is_variable_name(word):
            return word  # handed on from the environment
        if flag in _HEADER_FLAGS and (header := re.fullmatch(r"([\w-]++)(: ?)(.*)", word)):
            return header[1] + header[2] + self.withhold(header[1], header[3])
        may_be_a_switch = flag == "-y" or (flag.startswith("--") and not is_secret_name(flag))
        if self.next == "unsure" and may_be_a_switch and _is_plainly_a_package(word):
            return self._positional(word)
        return self._argument(flag, word)

    def _positional(self, word: str) -> str:
        if word.startswith("@") and _is_plainly_a_package(word):
            self.next = "argument"
            return word
        if self.next == "argument" or _ASSIGNMENT.fullmatch(word):
            return self._argument("", word)
        launcher = _launcher(word)
        if self.next == "unsure" and not (launcher or _is_plainly_a_package(word)):
            return self._argument("", word)
        if " " in word and not (self.is_line or values.is_path(word)):
            self.next = "argument"
            return line(word, self.withhold)
        self.next = "program" if launcher else "argument"
        self.launcher = launcher or _Launcher()
        return self._package(word)

    def _package(self, word: str) -> str:
        if "://" in word:
            return values.address(word, self.withhold, shows_names=word.startswith("git+"))
        if _PACKAGE.fullmatch(word):
            return word
        is_file = " " not in word or values.is_path(word)
        return values.path(word, self.withhold) if is_file else self.withhold("", word)

    def _argument(self, flag: str, word: str) -> str:
        if is_secret_name(flag):
            return self.withhold(flag, word)
        if " " in word and not self.is_line:
            is_started = word.partition(" ")[0] in _LAUNCHERS
            if is_started or " --" in word:
                return line(word, self.withhold, has_program=is_started)
        pair = _ASSIGNMENT.fullmatch(word)
        if pair and _is_assigned_name(flag, pair[1]):
            return f"{pair[1]}={self.withhold(pair[1], pair[2])}"
        return values.value(flag, word, self.withhold)


def _is_flag_name(flag: str, equals: str) -> bool:
    """Go's and Java's flags have one dash, as has a short flag with its value joined on."""
    if _FLAG.fullmatch(flag) or (equals and flag.startswith("-D")):
        return is_name(flag)
    words = flag[1:]
    is_telling = re.fullmatch(r"(?:api|access|auth|client)?-?(?:key|token|secret|password)", words)
    return bool(is_telling) or (words.islower() and values.is_common(words)) or not words


def _is_assigned_name(flag: str, name: str) -> bool:
    """A password may hold `=` too, so what stands before one is not always a name."""
    is_expected = flag in _VARIABLE_FLAGS or not flag or name.isupper()
    return is_name(name) and (is_expected or is_secret_name(name) or values.is_common(name))


def _is_plainly_a_package(word: str) -> bool:
    return bool(_PLAINLY_A_PACKAGE.match(word) and _PACKAGE.fullmatch(word))
