"""The project's files that a harness has run: those that its code and settings name, and so on."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis.assistants import assistant_file, is_prose
from mkdocs_harness.changes.code import server_entry
from mkdocs_harness.changes.outlines import MODULES
from mkdocs_harness.changes.records import quoted
from mkdocs_harness.changes.sides import Side
from mkdocs_harness.model import Plugin, Tool
from mkdocs_harness.model.paths import from_root, inside
from mkdocs_harness.opencode.blocks import shell_lines
from mkdocs_harness.opencode.layout import SCRIPT_FOLDERS, location_of
from mkdocs_harness.opencode.shell import commands_in
from mkdocs_harness.syntax.jsonc import parse_jsonc
from mkdocs_harness.syntax.nodes import Node, walk

PROGRAMS = (*MODULES, ".py", ".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd", ".rb", ".go", ".php")
TEST = re.compile(r"(?:^|/)(?:tests?|__tests__)/|[._](?:test|spec)\.\w+$")

# A shell line made of these alone only shows the files that it names.
_READERS = {"cat", "head", "tail", "ls", "wc", "grep", "rg", "git", "jq", "echo", "diff", "tree"}
_TASK_FILES = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json",)),
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
}
_PACKAGE_MARKS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "main.go")
_COMMAND_KEYS = ("command", "bash", "powershell")
_SETTINGS_THAT_RUN = ("formatter", "lsp", "shell", "provider", "plugin")

_NOT_A_NAME = re.compile(r"^[ \t]*+(?:#|//|/?\*).*|\$\w++", re.MULTILINE)  # comments and variables
_JOINED = re.compile(r"""(?<=[\w.])["']\s*+[,/]\s*+["'](?=[\w.])""")  # join(dir, "lib", "a.sh")
_QUOTE = re.compile(r"""["'`]""")
_WORD = re.compile(r"[\w@.+/-]++")
_IMPORT = re.compile(
    r"(?:^|[:;])[ \t]*+(?:from ++([\w.]++) *+)?import\b *+(\([^()]*+\)|[^\n;]*+)", re.MULTILINE
)
_DOTTED = re.compile(r"[\w.]++")
_MODULE_IN_QUOTES = re.compile(r"""["'](\w++(?:\.\w++)++)["':]""")
# Python that may load a module whose name it computes.
_COMPUTES = re.compile(
    r"""importlib|__import__|runpy|pkgutil|import \*|\b(?:exec|eval)\(|["']-m["']|-m \{"""
)
# The same means, with the whole name written out.
_LITERAL_IMPORT = re.compile(
    r"""(?:\b__import__|\bimportlib\.import_module)\(\s*+["'](\w[\w.]*+)["']\s*+\)"""
)
_LITERAL_RUN = re.compile(r"""["']-m["'],\s*+["'](\w[\w.]*+)["'](?=\s*+[,\])])""")
_BARE_IMPORTLIB = re.compile(r"^[ \t]*+import importlib$", re.MULTILINE)
_LOCAL_PACKAGE = re.compile(r'"(?:file|link):([^"]++)"')
_ENTERED = re.compile(r"\bcd ++([^\s;&]++) *+(?:&&|;)")
# One package of a registry, with a version or as an MCP server, and no path or further command.
_FETCHED = re.compile(
    r"(?:(?:local|stdio|(?:ba|z)?sh -l?c|cmd /c) ++)*+ *+(?:npx|bunx|uvx|(?:pnpm|yarn) dlx) "
    r"(?=.*(?:\w@\w|mcp))(?: *+[\w@-][\w@/=-]*+(?:\.\d++)*+)++ *+"
)
# Given a file's path, as `node` is, Bun runs no task of `package.json`.
_BUN_FILE = re.compile(r"\bbun ++(?=\.?/\S*\.[cm]?[jt]s(?!\S))")
_RUN_AS_MODULE = re.compile(r"\s-m ++(\w[\w.]*+)")


class _Command(NamedTuple):
    owner: str
    words: list[str]
    folder: str = ""
    cwd: str = ""  # as a server's entry gives it
    is_task: bool = False  # a prompt's shell line: it works on the project, as `npm test` does


class _Unnamed(str):
    """The path of a module that may be loaded only by a name that is not written out."""

    __slots__ = ()


class _InFolder(str):
    """The path of a file of which only a folder is named."""

    __slots__ = ()


class _Alike(str):
    """The path that a word would give if it were an import, which it may not be."""

    __slots__ = ()


_GUESSES: dict[type, str] = {
    _InFolder: "might use, as a folder above it is named",
    _Alike: "might mean by a path with no suffix",
}


def scripts_run(before: Side, after: Side, watched: Sequence[str]) -> dict[str, str]:
    """Each such file after the change, with a clause on who names it. A removed one counts too.

    `watched` holds the files of other assistants. What a program finds by itself is not seen.
    """
    finder = _Finder(before, after)
    scripts = _scripts(after, watched)
    found: dict[str, str] = {}
    pending = list(scripts.items())
    packages: dict[str, str] = {}  # modules that no import names, and who may load them anyway

    def note(paths: Iterable[str], owner: str, through: str = "") -> None:
        for path in paths:
            if isinstance(path, _Unnamed):
                packages.setdefault(str(path), owner)
            elif path not in found and scripts.get(path) != owner:  # it may be named back
                how = _GUESSES.get(type(path), "may run or read")
                found[str(path)] = f"{owner} {how}{through and f', through {quoted(through)}'}"
                if _is_program(path) and path not in scripts:
                    pending.append((str(path), owner))

    for command in _commands(after, watched):
        note(finder.in_command(command), command.owner)
    while pending or packages:
        if not pending:
            script, owner = packages.popitem()
            if script not in found and scripts.get(script) != owner:
                found[script] = f"{owner} might load by a computed name"
                pending.append((script, owner))
            continue
        script, owner = pending.pop()
        paths = (path for path in finder.in_script(script) if path != script)
        if "/workflows/" in script:  # which sets up the project, and so names its manifests
            paths = (path for path in paths if _is_program(path))
        note(paths, owner, "" if script in scripts else script)
    return found


def _is_program(path: str) -> bool:
    return path.endswith(PROGRAMS) or "." not in posixpath.basename(path)


def _scripts(side: Side, watched: Iterable[str]) -> dict[str, str]:
    """The files in which each name may be that of something to run."""
    scripts: dict[str, str] = {}
    for path in watched:
        file, location = assistant_file(path), location_of(side.harness, path)
        is_script = path.endswith((".toml", ".yml", ".yaml", *PROGRAMS))
        # Each person's own config may list a module that OpenCode does not find by itself.
        if location and location.top in SCRIPT_FOLDERS and path.endswith(MODULES):
            if not TEST.search(path):
                scripts[path] = quoted(path)
        elif file and file.role == "settings" and is_script and "/skills/" not in path:
            scripts[path] = quoted(path)
    blocks: list[Plugin | Tool] = [*side.harness.tools.values(), *side.harness.plugins.values()]
    for block in blocks:
        if block.code:
            scripts[block.code.source.path] = f"the {block.kind} {quoted(block.name)}"
    return scripts


def _commands(side: Side, watched: Iterable[str]) -> Iterator[_Command]:
    harness = side.harness
    for server in harness.mcp.values():
        if server.enabled:
            entry = server_entry(side, server)
            yield _configured(f"the MCP server {quoted(server.name)}", entry)
    for key in _SETTINGS_THAT_RUN:
        for text in _texts(side.config.get(key)):
            folder = posixpath.dirname(text.source.path)
            yield _Command(f"the setting {quoted(key)}", [text.value], folder)
    prompts = [
        (f"the {block.kind} {quoted(block.name)}", block.text.unmasked, block.path or "")
        for block in (*harness.commands.values(), *harness.skills.values())
        if block.text
    ]
    for path in watched:
        file = assistant_file(path)
        if file and file.role == "prompt":
            prompts.append((quoted(path), side.text(path) or "", path))
        elif posixpath.basename(path) == "package.json" and not file:
            folders = _LOCAL_PACKAGE.findall(side.text(path) or "")
            yield _Command(quoted(path), folders, posixpath.dirname(path))
        elif file and path.endswith((".json", ".jsonc")):
            for command in _commands_in(parse_jsonc(path, side.text(path) or "").root):
                yield _configured(quoted(path), command, file.folder)
    for owner, template, path in prompts:
        for line in shell_lines(template):
            if any(command.split(" ")[0] not in _READERS for command in commands_in(line)):
                yield _Command(owner, [line], posixpath.dirname(path), is_task=True)


def _configured(owner: str, entry: Node, folder: str = "") -> _Command:
    cwd = entry.get("cwd")
    words = [text.value for text in _texts(entry) if text is not cwd]
    return _Command(owner, words, folder, str(cwd.value) if cwd else "")


def _commands_in(node: Node | None) -> Iterator[Node]:
    """The hooks and servers in another assistant's settings, and not the paths that rules name."""
    if node and not node.members.keys().isdisjoint(_COMMAND_KEYS):
        yield node
    elif node:
        for part in node.parts.values():
            yield from _commands_in(part)


def _texts(node: Node | None) -> list[Node]:
    return [part for _, part in walk(node) if isinstance(part.value, str)] if node else []


class _Finder:
    """From the words of a text to the files that they name."""

    def __init__(self, before: Side, after: Side) -> None:
        self._after = after
        self._indexes = after.harness.paths, before.harness.paths
        self._prefix = after.harness.prefix
        self._modules: set[str] = set()  # the files that were reached by a dotted name

    def in_command(self, command: _Command) -> Iterator[str]:
        line = " ".join(command.words)
        entered = [word for text in (command.cwd, *_ENTERED.findall(line)) for word in _words(text)]
        words = dict.fromkeys([*command.words, *_words(line)])
        runners = _words(_BUN_FILE.sub("", line))
        tasks = [name for word in runners for name in _TASK_FILES.get(word, ())]
        # An assistant that is started in a subfolder runs that folder's tasks, if it has any.
        own = [command.folder + name for name in tasks if command.folder.endswith("/")]
        names = [*words, *(list(filter(self._is_file, own)) or tasks)]
        workplaces = [path for name in entered for path in self._places(command.folder, name)]
        # An unset `{env:…}` leaves an empty word, which does not name the config's folder.
        paths = [
            path
            for folder in (command.folder, *workplaces)
            for name in filter(None, names)
            for path in self._places(folder, name)
        ]
        yield from filter(self._is_file, paths)
        # A package from a registry runs none of the folder that it is merely started in.
        is_fetched = _FETCHED.fullmatch(_ENTERED.sub("", line))
        is_passing = command.is_task and "." not in words
        for path in dict.fromkeys([*paths, *workplaces]):
            is_idle = is_passing or (is_fetched and self._has_no_program(path))
            if not (is_idle and path in workplaces):
                yield from self._package(path)
        for folder in (command.folder, *workplaces):
            yield from self._run_as_modules(folder, line)

    def in_script(self, script: str) -> Iterator[str]:
        folder, text = posixpath.dirname(script), self._after.text(script) or ""
        # These languages quote a file's name, so a bare one is part of some sentence or expression.
        needs_quotes = script.endswith((*MODULES, ".py"))
        quoting = "\n".join(filter(_QUOTE.search, text.split("\n"))) if needs_quotes else text
        names = [word for word in _words(quoting) if "." in word]
        paths = [word for word in _words(f"{text}\n{_JOINED.sub('/', quoting)}") if "/" in word]
        # A slash alone, as between two variables, does not name the script's folder.
        for word in (one for one in dict.fromkeys([*names, *paths]) if one.strip("/")):
            for path in self._places(folder, word):
                for file in filter(self._is_file, _as_imported(path) if "/" in word else [path]):
                    yield file if file == path or "." in word else _Alike(file)
        if script.endswith(".py"):
            names = [*_imported(text), *_MODULE_IN_QUOTES.findall(text)]
            names += _LITERAL_IMPORT.findall(text)
            text = _LITERAL_RUN.sub(r" -m \1 ", _LITERAL_IMPORT.sub("", text))
            yield from self._python_modules(folder, names)
            if _COMPUTES.search(_BARE_IMPORTLIB.sub("", text)):
                own = [".", *re.findall(r"\w+", folder)] if script in self._modules else []
                yield from self._python_packages(folder, [*names, *own])
        yield from self._run_as_modules(folder, text)

    def _places(self, folder: str, name: str) -> list[str]:
        """It may start at the file that names it, at the root, or at the project's top."""
        starts = (folder, "", "../" * self._prefix.count("/"))
        paths = (from_root(inside(start, name.lstrip("/")), self._prefix) for start in starts)
        return [path for path in dict.fromkeys(paths) if path.strip("./")]

    def _package(self, folder: str) -> list[str]:
        """All of a folder that holds a program, for a command or a plugin that names the folder."""
        if not any(self._is_file(f"{folder}/{mark}") for mark in _PACKAGE_MARKS):
            return []
        return list(map(_InFolder, self._below(folder)))

    def _has_no_program(self, folder: str) -> bool:
        """`npx` and its like would run the folder's own program before one from the registry."""
        return '"bin"' not in (self._after.text(f"{folder}/package.json") or "")

    def _run_as_modules(self, folder: str, text: str) -> Iterator[str]:
        for name in _RUN_AS_MODULE.findall(text):
            files = list(self._python_modules(folder, [f"{name}.__main__"]))
            yield from files
            ends = (f"{name.rpartition('.')[2]}.py", "__main__.py")
            if not any(map(ends.__contains__, map(posixpath.basename, files))):
                # With its end computed, it is still within the packages that are written out.
                within = "/".join(name.split(".")[1:-1])
                for start in self._python_starts(folder, name):
                    yield from self._unnamed(f"{start}/{within}".rstrip("/"))

    def _python_modules(self, folder: str, names: Iterable[str]) -> Iterator[str]:
        """The file of each dotted name, and those of the packages on the way to it."""
        for name in dict.fromkeys(names):
            for path in self._python_starts(folder, name):
                for part in ("", *name.lstrip(".").split(".")[1:]):
                    path = inside(path, part) if part else path
                    files = list(filter(self._is_file, [f"{path}.py", f"{path}/__init__.py"]))
                    self._modules.update(files)
                    yield from files

    def _python_packages(self, folder: str, names: Iterable[str]) -> Iterator[str]:
        starts = (path for name in names for path in self._python_starts(folder, name))
        for path in dict.fromkeys(starts):
            yield from self._unnamed(path)

    def _unnamed(self, package: str) -> Iterator[str]:
        return (_Unnamed(one) for one in self._below(package) if one.endswith(".py"))

    def _python_starts(self, folder: str, name: str) -> list[str]:
        """Where the first part of a dotted name may be: any folder above may be on the path."""
        rest = name.lstrip(".")
        first, dots = rest.partition(".")[0], len(name) - len(rest)
        ups = [dots - 1] if dots else range(folder.count("/") + 1)
        paths = [inside(folder, "../" * up + first or ".") for up in ups]
        elsewhere = [] if dots else self._places("src", first)
        return [path for path in dict.fromkeys([*paths, *elsewhere]) if path.strip("./")]

    def _below(self, folder: str) -> list[str]:
        paths = (path for index in self._indexes for path in index.below(folder))
        return [path for path in dict.fromkeys(paths) if not is_prose(path)]

    def _is_file(self, path: str) -> bool:
        """Code may take its rules from a `.txt` file, but Markdown is wording."""
        is_wording = is_prose(path) and not path.endswith(".txt")
        return not is_wording and any(index.has_file(path) for index in self._indexes)


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOT_A_NAME.sub(" ", text))


def _imported(python: str) -> Iterator[str]:
    """What follows `from x import` may be a module too."""
    for package, names in _IMPORT.findall(re.sub(r"\\\n|#.*", " ", python)):
        if package:
            yield package
        start = package if package.endswith(".") or not package else f"{package}."
        yield from (start + name for name in _DOTTED.findall(names))


def _as_imported(path: str) -> list[str]:
    """TypeScript leaves the suffix out, or writes `.js` for `.ts`."""
    stem = path.removesuffix(posixpath.splitext(path)[1]) if path.endswith(MODULES) else path
    return [path, *(base + end for base in (stem, f"{path}/index") for end in (*MODULES, ".json"))]
