"""What OpenCode 2 checks in a shell line, by bash's rules.

It has a scanner of its own, which fails a call that it cannot read. tree-sitter's grammar is no
stand-in: it rejects some sound lines, accepts some broken ones, and misses commands in others.
"""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from mkdocs_harness.model import ShellLine
from mkdocs_harness.opencode.shell import FOLDER_COMMANDS

_MAX_LENGTH = 65_536
_MAX_DEPTH = 32

_BLANKS = re.compile(r"(?:[ \t]|\\\n)*+(?:#[^\n]*+)?")
_RESERVED = re.compile(
    r"(?:if|then|elif|else|fi|while|until|for|select|in|do|done|case|esac|function|[{}!]|\[\[|\]\])"
    r"(?=[ \t\n;&|()<>]|\Z)|\(\(|[()]|;;&|;;|;&"
)
_JOINER = re.compile(r"&&|\|\||\|&|\|")
_SEPARATOR = re.compile(r";(?![;&])|&")
_REDIRECT = re.compile(r"(?:\d++|\{\w++\})?(&>>|&>|<<<|<<-|<<|<>|<&|>&|>\||>>|[<>](?!\())")
_DESCRIPTOR = re.compile(r"\d++-?|-")
_FUNCTION_NAME = re.compile(r"""[^\s;&|()<>'"`$=\\]++[ \t]*+\([ \t]*+\)""")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*+(?:\[[^\]]*+\])?\+?=")
_PLAIN = re.compile(r"""[^ \t\n;&|()<>'"`$\\]++""")
_SINGLE_QUOTED = re.compile(r"'([^']*+)'|\$'((?:[^'\\]|\\.)*+)'", re.DOTALL)
_BACKTICKED = re.compile(r"`((?:[^`\\]|\\.)*+)`", re.DOTALL)
_VARIABLE = re.compile(r"\$[\w@*#?$!-]")
_TEST_OPERATOR = re.compile(r"&&|[|()<>\n]")
_BRACKET = re.compile(r"[()]")
_TIMED_COMPOUND = re.compile(
    r"time[ \t]++(?:(?:-p|--|!)[ \t]++)*+(?=\(|(?:\{|\[\[|if|for|select|while|until|case)\s)"
)
_BRACES = re.compile(r"\{[^{}]*(?:,|\.\.)[^{}]*\}")

_DECLARATIONS = ("declare", "typeset", "export", "readonly", "local", "unset", "unsetenv")
_WRAPPERS = ("builtin", "command")
# With such an argument, these make the shell run what no scanner can see.
_HIDING_CODE = {"alias": ".*=.*", "set": r"-\w*k.*|keyword", "compgen": "-.*[CF].*"}


class _Unreadable(Exception):
    pass


class _ShellWord(NamedTuple):
    typed: str
    value: str  # less its quotes and expansions
    is_literal: bool


@dataclass
class _ScanState:
    """Shared by the scanners of a line and of the texts within it."""

    commands: list[str] = field(default_factory=list)  # "": one that is not checked
    folders: list[str] = field(default_factory=list)
    depth: int = 0
    stores_code: bool = False  # a variable is given a quoted `$(`
    evaluates: bool = False


class _HereDocument(NamedTuple):
    end: _ShellWord
    strips_tabs: bool


@lru_cache(maxsize=1 << 16)
def scan(line: str) -> ShellLine:
    found, well_formed = _ScanState(), False
    with suppress(_Unreadable):
        _require(len(line) <= _MAX_LENGTH)
        _Scanner(line, found).script()
        well_formed = not (found.stores_code and found.evaluates)
    commands = dict.fromkeys(filter(None, found.commands))
    return ShellLine(tuple(commands), tuple(dict.fromkeys(found.folders)), well_formed)


def _require(condition: object) -> None:
    if not condition:
        raise _Unreadable


class _Scanner:
    """Each method reads one part of the grammar, from `at` on."""

    def __init__(self, text: str, found: _ScanState) -> None:
        self.text, self.found, self.at = text, found, 0
        self._waiting: list[_HereDocument] = []  # their bodies start after the next newline

    def script(self) -> None:
        self._commands("", may_be_empty=True)
        _require(not self._waiting)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def _skip(self, text: str) -> bool:
        is_next = self.text.startswith(text, self.at)
        self.at += len(text) * is_next
        return is_next

    def _reserved(self) -> str | None:
        """The keyword or bracket that comes next, which is not taken. At the end it is empty."""
        self._take(_BLANKS)
        if match := _RESERVED.match(self.text, self.at):
            return match[0]
        return "" if self.at >= len(self.text) else None

    def _blank_lines(self) -> None:
        while self._take(_BLANKS) and self._skip("\n"):
            self._here_documents()

    def _deeper(self, levels: int) -> None:
        self.found.depth += levels
        _require(self.found.depth <= _MAX_DEPTH + 1)

    def _commands(self, *closers: str, may_be_empty: bool = False) -> str:
        """Up to and with one of the closers, which is returned."""
        self._deeper(1)
        self._blank_lines()
        _require(may_be_empty or self._reserved() not in closers)
        while (closer := self._reserved()) not in closers:
            self._command()
            while self._take(_JOINER):
                self._blank_lines()
                self._command()
            is_ended = self._take(_SEPARATOR) or self.text.startswith("\n", self.at)
            _require(is_ended or self._reserved() in closers)
            self._blank_lines()
        self._skip(closer)
        self._deeper(-1)
        return closer

    def _command(self) -> None:
        while self._reserved() == "!":
            self._skip("!")
        self._take(_TIMED_COMPOUND)
        is_function = self._function_name()
        keyword = self._reserved()
        if keyword == "((" and not self._is_arithmetic():
            keyword = "("
        if keyword is None or keyword == "in":
            _require(not is_function)
            self._simple_command()
        else:
            self._skip(keyword)
            self._compound(keyword)
            self._simple_command(after_compound=True)

    def _function_name(self) -> bool:
        if self._reserved() == "function":
            self._skip("function")
            self._take(_BLANKS)
            _require(self._take(_FUNCTION_NAME) or self._word())
        elif not self._take(_FUNCTION_NAME):
            return False
        self._blank_lines()
        return True

    def _is_arithmetic(self) -> bool:
        """Whether the `((` that comes next closes as `))`, and so is not two brackets."""
        start, depth = self.text.index("((", self.at) + 1, 0
        for bracket in _BRACKET.finditer(self.text, start):
            depth += 1 if bracket[0] == "(" else -1
            if depth == 0:
                return self.text.startswith("))", bracket.start())
        return False

    def _compound(self, keyword: str) -> None:
        if keyword in ("{", "("):
            self._commands("}" if keyword == "{" else ")")
        elif keyword == "((":
            self._expansions(until="))")
        elif keyword == "[[":
            while self._reserved() != "]]":
                _require(self._word() or self._take(_TEST_OPERATOR))
            self._skip("]]")
        elif keyword == "if":
            while keyword in ("if", "elif"):
                self._commands("then")
                keyword = self._commands("elif", "else", "fi")
            if keyword == "else":
                self._commands("fi")
        elif keyword in ("while", "until"):
            self._commands("do")
            self._commands("done")
        elif keyword in ("for", "select"):
            self._loop()
        else:
            _require(keyword == "case")
            self._case()

    def _loop(self) -> None:
        if self._reserved() == "((":
            self._skip("((")
            self._expansions(until="))")
        else:
            _require(self._word())
            self._blank_lines()
            if self._reserved() == "in":
                self._words()
        self._take(_BLANKS)
        self._skip(";")
        self._blank_lines()
        _require(self._reserved() == "do" and self._skip("do"))
        self._commands("done")

    def _case(self) -> None:
        _require(self._word())
        self._blank_lines()
        _require(self._reserved() == "in" and self._skip("in"))
        self._blank_lines()
        while not (self._reserved() == "esac" and self._skip("esac")):
            self._skip("(")
            while self._words() and self._skip("|"):
                continue
            _require(self._skip(")"))
            if self._commands(";;", ";&", ";;&", "esac", may_be_empty=True) == "esac":
                return
            self._blank_lines()

    def _simple_command(self, *, after_compound: bool = False) -> None:
        """After a compound, only redirects can stand, and those to a file are checked."""
        self._take(_BLANKS)
        start = end = self.at
        slot, waiting = len(self.found.commands), len(self._waiting)
        self.found.commands.append("")  # so that it comes before the commands within it
        words: list[_ShellWord] = []
        is_redirected = False
        while self._take(_BLANKS):
            if operator := self._take(_REDIRECT):
                is_redirected |= self._redirect(operator[1]) or not after_compound
            elif not after_compound and (word := self._word()):
                _require(word.typed != "}")
                words.append(word)
            else:
                break
            end = self.at
        _require(after_compound or end > start)
        if len(self._waiting) > waiting and self.text.startswith("\n", self.at):
            self.at += 1
            self._here_documents()
            self.at -= self.text[self.at - 1] == "\n"  # which still ends the command
            end = self.at
        if self._is_complete(words, is_redirected):
            self.found.commands[slot] = self.text[start:end]

    def _is_complete(self, words: list[_ShellWord], is_redirected: bool) -> bool:
        at = next((n for n, word in enumerate(words) if not _ASSIGNMENT.match(word.typed)), None)
        assigned = (word.value for word in words if _ASSIGNMENT.match(word.typed))
        self.found.stores_code |= any("$(" in value or "`" in value for value in assigned)
        if at is None:
            return is_redirected
        _require(words[at].value or not words[at].is_literal)
        name, *arguments = _unwrapped(words[at:])
        self.found.evaluates |= name.value == "eval"
        if hiding := _HIDING_CODE.get(name.value):
            _require(not any(re.fullmatch(hiding, word.value) for word in arguments))
        if name.typed in FOLDER_COMMANDS and name.typed != "popd":
            operands = [word for word in arguments if word.value == "-" or word.value[:1] != "-"]
            known = [word.value for word in operands if word.is_literal and word.value != "-"]
            self.found.folders += (f"{folder}/" for folder in known)
            return name is not words[at] or not operands or len(known) < len(operands)
        return is_redirected or words[0].typed not in _DECLARATIONS

    def _redirect(self, operator: str) -> bool:
        """Whether it does more than join two descriptors."""
        target = self._word()
        if target is None:
            raise _Unreadable
        if operator in ("<<", "<<-"):
            self._waiting.append(_HereDocument(target, operator == "<<-"))
        return not (operator in ("<&", ">&") and _DESCRIPTOR.fullmatch(target.typed))

    def _here_documents(self) -> None:
        waiting, self._waiting = self._waiting, []
        for end, strips_tabs in waiting:
            indent = r"\t*" if strips_tabs else ""
            last_line = re.compile(rf"^{indent}{re.escape(end.value)}$\n?", re.MULTILINE)
            last = last_line.search(self.text, self.at)
            if last is None:
                raise _Unreadable
            if end.typed == end.value:
                _Scanner(self.text[self.at : last.start()], self.found)._expansions(until="")
            self.at = last.end()

    def _words(self) -> bool:
        """Whether there were any."""
        start = self.at
        while self._word():
            continue
        return self.at > start

    def _word(self) -> _ShellWord | None:
        self._take(_BLANKS)
        start, value, is_literal = self.at, "", True
        while self.at < len(self.text):
            if plain := self._take(_PLAIN):
                value += plain[0]
                is_literal &= not _BRACES.search(plain[0])
            elif quoted := self._take(_SINGLE_QUOTED):
                value += quoted[1] or quoted[2] or ""
            elif self._skip('"') or self._skip('$"'):
                text, is_plain = self._expansions(until='"')
                value, is_literal = value + text, is_literal and is_plain
            elif self._skip("<(") or self._skip(">("):
                self._commands(")", may_be_empty=True)
                is_literal = False
            elif self._expansion():
                is_literal = False
            elif self.text[self.at] in "\\$":
                value += self._character()
            elif self._opens_group(start):
                self._group()
            else:
                _require(self.text[self.at] != "'")
                break
        return (
            _ShellWord(self.text[start : self.at], value, is_literal) if self.at > start else None
        )

    def _opens_group(self, start: int) -> bool:
        """An array, as in `A=(a b)`, or a glob such as `@(a|b)`."""
        is_glob = self.at > start and self.text[self.at - 1] in "@?*+!"
        return bool(is_glob or _ASSIGNMENT.fullmatch(self.text, start, self.at)) and self._skip("(")

    def _group(self) -> None:
        self._deeper(1)
        while not self._skip(")"):
            _require(self._words() or self._skip("\n") or self._skip("|"))
        self._deeper(-1)

    def _character(self) -> str:
        """One that stands for itself, perhaps after a backslash."""
        is_escaped = self._skip("\\")
        _require(self.at < len(self.text))
        self.at += 1
        character = self.text[self.at - 1]
        return "" if is_escaped and character == "\n" else character

    def _expansion(self) -> bool:
        """Whether one starts here."""
        if self.text.startswith("$((", self.at) and self._is_arithmetic():
            self._skip("$((")
            self._expansions(until="))")
        elif self._skip("$("):
            self._commands(")", may_be_empty=True)
        elif self._skip("${"):
            inner, _ = self._expansions(until="}")
            _require(not inner.endswith(("@P", "@E")))
        elif backticked := self._take(_BACKTICKED):
            _Scanner(re.sub(r"\\([$`\\])", r"\1", backticked[1]), self.found).script()
        else:
            _require(not self.text.startswith("`", self.at))
            return bool(self._take(_VARIABLE))
        return True

    def _expansions(self, until: str) -> tuple[str, bool]:
        """Text in which only expansions count: what is left of it, and whether that is all."""
        self._deeper(1)
        value, is_literal, brackets = "", True, 0
        while brackets or not (self._skip(until) if until else self.at == len(self.text)):
            if self._expansion():
                is_literal = False
            elif until == "}" and self._skip('"'):
                self._expansions(until='"')
            elif until != "}" or not self._take(_SINGLE_QUOTED):
                value += self._character()
                if until == "))":
                    brackets += {"(": 1, ")": -1}.get(value[-1:], 0)
        self._deeper(-1)
        return value, is_literal


def _unwrapped(words: list[_ShellWord]) -> list[_ShellWord]:
    """Less a leading `command` or `builtin`, with its options."""
    while words[0].typed in _WRAPPERS and words[1:] and words[1].typed not in ("-v", "-V"):
        words = words[1:]
        while words[0].typed.startswith("-") and words[1:]:
            words = words[1:]
    return words
