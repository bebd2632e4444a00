"""Package scripts and `make` targets that prompts name, and that the project does not define."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.pointers import mentions_with
from mkdocs_harness.analysis.names.project_paths import is_meant_to_work
from mkdocs_harness.analysis.names.provided import text_of
from mkdocs_harness.analysis.scope import blocks, is_prompt
from mkdocs_harness.cache import by_content
from mkdocs_harness.checks.finding import Facts, Finding
from mkdocs_harness.checks.wording import quotation
from mkdocs_harness.language.cues import quoting

_TASK = re.compile(
    r"(?:(?:p?npm|yarn|bun) run|(?:pnpm|yarn|bun)(?= [\w-]+:\w)|make) ([a-z][\w:-]*+)(?![./=*<{])"
)
_PACKAGE, _MAKEFILE = "package.json", "Makefile"
_OPEN_ENDED = re.compile(r"^(?:-?include |%:|\$\(\w+\):)", re.MULTILINE)
_MOST_FILES = 60


def undefined_tasks(analysis: Analysis) -> Iterator[Finding]:
    for block in filter(is_prompt, blocks(analysis).values()):
        written = _tasks_in(block.text.content) if block.text else ()
        absent = {one for one in written if _is_undefined(analysis, one)}
        for mention in mentions_with(analysis, block, quoting(absent)) if absent else ():
            statement = mention.statement
            found = (
                _TASK.search(statement.object.name) if statement.object.form == "shell" else None
            )
            if found and found[0] in absent and is_meant_to_work(statement):
                line = statement.object.name[: found.end()].split("&& ")[-1]
                said = quotation(mention.source, statement.sentence)
                certain = f"No `{_file_for(line)}` of the project defines `{line}`."
                yield Finding(
                    subject=line,
                    message=f"`{mention.source.path}` gives the command `{line}`, which no "
                    f"`{_file_for(line)}` of the project defines.",
                    fix="Mend the command, or define it.",
                    evidence=(said,),
                    blocks=(block.key,),
                    cause="undefined",
                    facts=Facts(quotation=said, certain=certain),
                )


@by_content
def _tasks_in(text: str) -> set[str]:
    return {one[0] for one in _TASK.finditer(text)}


def _file_for(line: str) -> str:
    return _MAKEFILE if line.startswith("make") else _PACKAGE


@derived
def _is_undefined(analysis: Analysis, line: str) -> bool:
    """Any word of the file will do: a runner also starts the programs of its dependencies."""
    words = _words_in(analysis, _file_for(line))
    return bool(words) and line.rpartition(" ")[2] not in words


@derived
def _words_in(analysis: Analysis, name: str) -> frozenset[str]:
    """Of each file of that name. None at all if they cannot be judged."""
    harness = analysis.harness
    paths = [path for path in harness.paths.paths if path.endswith(name)]
    paths = [path for path in paths if not path.startswith(harness.folder)]
    if len(paths) > _MOST_FILES:
        return frozenset()
    text = "\n".join(text_of(analysis, path) for path in paths)
    words = re.findall(r"[\w-]+(?::[\w-]+)*", text)
    return frozenset(() if _OPEN_ENDED.search(text) else words)
