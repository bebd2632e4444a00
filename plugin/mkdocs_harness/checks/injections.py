"""What a command puts into its prompt before the model reads a word of it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.context.budget import text_tokens
from mkdocs_harness.analysis.context.tokens import estimate
from mkdocs_harness.analysis.names.provided import text_of
from mkdocs_harness.analysis.security.ways_round import UncheckedInjection, unchecked_injections
from mkdocs_harness.checks.finding import Evidence, Finding, check
from mkdocs_harness.checks.wording import label_of, likewise, quotation
from mkdocs_harness.model import Block, Command
from mkdocs_harness.model.paths import inside
from mkdocs_harness.text.words import count, shorten

_HUGE = 5_000  # tokens
_PRINTED = re.compile(r"(?:^|&&|;|\|\|) *cat ([\w./ -]+?) *(?:2>\S+ *)?(?=$|&&|;|\|\|)")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_CHANGING = re.compile(
    r"(?:^|[;&|\n]) *(?:rm|mv|sed -i|git (?:add|commit|push|pull|merge|rebase|reset|checkout|switch"
    r"|tag (?!-)\S+)|gh \w+ (?:create|merge|close)|\w+ (?:publish|deploy))(?![\w-])"
    r"|(?<=\s)>>? *(?!/dev/|/tmp/|&)[\w.]"
)
_BLANK = re.compile(r"(?<!<)<[a-z][\w-]*>")
_SHELL_LINES = {
    "blank": (
        "has a blank for the model to fill in, and OpenCode runs it as it stands",
        "Drop the `!`, so that the model runs it.",
    ),
    "change": (
        "changes something. OpenCode runs it unasked, before the model reads the steps round it",
        "Unless it must run every time, drop the `!`, so that the model runs it.",
    ),
    "arguments": (
        "is given what is typed, unescaped and with no permission check. A quote or a `;` there "
        "breaks the line, or runs as a command",
        "Unless its input is always trusted, drop the `!`, so that the agent's rules apply.",
    ),
}


@check(
    id="early-shell-line",
    title="A command's shell line runs at once, with no check",
    topic="promises",
    severity="note",
    about="OpenCode runs each shell line of a command as soon as it is typed, with no permission "
    "check and whatever the text round it says. This finds one that changes files or a repository, "
    "has a blank such as `<version>`, or takes the arguments.",
    summarise=likewise,
)
def early_shell_line(analysis: Analysis) -> Iterator[Finding]:
    for one in unchecked_injections(analysis):
        if one.witness.tool == analysis.harness.toolset.shell and (cause := _fault(one)):
            line, (result, fix) = shorten(one.witness.input, 60), _SHELL_LINES[cause]
            yield Finding(
                subject=f"command/{one.command.name}: {line}",
                message=f"The shell line `{line}` of `/{one.command.name}` {result}.",
                fix=fix,
                evidence=(quotation(one.source, one.witness.input),),
                blocks=(one.command.key,),
                cause=cause,
            )


def _fault(one: UncheckedInjection) -> str | None:
    bare = _QUOTED.sub("x", one.witness.input)
    signs = (_BLANK.search(bare), _CHANGING.search(bare), one.takes_arguments)
    return next((cause for cause, sign in zip(_SHELL_LINES, signs, strict=True) if sign), None)


@check(
    id="huge-prompt",
    title="A huge prompt",
    topic="context",
    severity="note",
    about="An agent's prompt or a command of 5,000 tokens or more. A command counts with the files "
    "that it attaches with `@`, or that a shell line prints whole. All of that is sent with each "
    "later request of the session.",
    summarise=likewise,
)
def huge_prompt(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    owned = (one for one in (*harness.agents.values(), *harness.commands.values()) if one.source)
    found = (one for block in owned for one in _if_huge(analysis, block))
    yield from sorted(found, key=lambda one: -one.tokens)


def _if_huge(analysis: Analysis, block: Block) -> Iterator[Finding]:
    files = dict(_inlined(analysis, block)) if isinstance(block, Command) else {}
    own, inlined = text_tokens(analysis, block), sum(tokens for tokens, _ in files.values())
    if own + inlined < _HUGE or block.source is None:
        return
    size = f"`{label_of(block.key)}` puts about {count(own + inlined, 'token')} into the context"
    finding = Finding(
        subject=f"{block.kind}/{block.name}",
        message=f"The prompt of {size}, whatever the task.",
        fix="Keep what every task needs, and move the rest to skills and reference files.",
        evidence=(Evidence(block.source),),
        blocks=(block.key,),
        cause=block.kind,
        tokens=own + inlined,
    )
    if inlined > own:
        largest = max(files, key=lambda path: files[path][0])
        finding = finding._replace(
            message=f"{size} each time, since it takes in all of `{largest}`.",
            fix="Name the file in backticks, and say which part of it to read.",
            evidence=tuple(place for _, place in files.values()),
            cause="inlined",
        )
    yield finding


def _inlined(analysis: Analysis, command: Command) -> Iterator[tuple[str, tuple[int, Evidence]]]:
    for kind, text, source in command.injections:
        written = [text] if kind == "file" else " ".join(_PRINTED.findall(text)).split()
        for path in (inside("", one) for one in written):
            if analysis.harness.paths.has_file(path):
                tokens = estimate(text_of(analysis, path))
                yield path, (tokens, Evidence(source, f"`{path}`: about {count(tokens, 'token')}"))
