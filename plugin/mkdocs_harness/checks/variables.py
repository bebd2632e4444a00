"""Variables and imports in a prompt that OpenCode leaves as they are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.lost_variables import unfilled_values
from mkdocs_harness.analysis.names.written_paths import block_at
from mkdocs_harness.analysis.scope import blocks, is_prompt, prompt_texts
from mkdocs_harness.cache import by_content
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check, joined
from mkdocs_harness.checks.wording import quotation, quoted
from mkdocs_harness.language.cues import elements_with
from mkdocs_harness.language.shell import is_shell
from mkdocs_harness.markdown import parse
from mkdocs_harness.model import Block, Command, Text
from mkdocs_harness.text.words import shorten

_CODE = re.compile(r"`[^`]*`")  # there it may be the shell's
_OTHERS_ARGUMENTS = re.compile(r"(?<![\w$=])\{\{ ?(?i:arguments?|args|input) ?\}\}")
_VARIABLE = re.compile(
    r"(?<![\w$\\])\$(?!ARGUMENTS)(?P<name>[A-Z][A-Z_]{2,}+)(?![\w/])"
    rf"|\$\{{(?i:arguments|args)\}}|\$(?:arguments|args)\b|{_OTHERS_ARGUMENTS.pattern}"
)
_VARIABLE_OR_BLANK = re.compile(rf"{_VARIABLE.pattern}|(?<![\w$=])\{{\{{ ?\w+ ?\}}\}}")
_BARE_SHELL_LINE = re.compile(r"^[ \t]*`?!([a-z./][^`\n]*)`?$", re.MULTILINE)
_SHELL_LINE = re.compile(r"!`[^`]+`")
_IMPORT = re.compile(r"^(?:@|\{file:)([\w./-]+\.md)\}?[ \t]*$", re.MULTILINE)
_WORDS = {
    "unfilled": (
        "Commands hold variables that OpenCode does not fill in: {}.",
        "Use `$ARGUMENTS` or `$1` for what is typed, or a shell line's output.",
    ),
    "config": (
        "A server or a provider is sent a shell's variable or a blank, as it is typed, for {}.",
        "Write `{env:NAME}`: OpenCode fills in no `${NAME}`.",
    ),
    "shell": (
        "Commands hold shell lines that OpenCode does not run, so their output is missing: {}.",
        "Put the `!` first, and the line in backticks right after it.",
    ),
    "ignored": (
        "Prompts show arguments for commands whose shell lines are given none: {}.",
        "Pass `$ARGUMENTS` or `$1` to the shell line, or mend the text.",
    ),
    "agent": (
        "OpenCode fills in variables only in commands, and agents' prompts hold {}.",
        "An agent gets the request as a message. Say so in words.",
    ),
    "import": (
        "OpenCode imports no file into instructions or an agent's prompt, so a model sees only "
        "the name of {}.",
        "List the file under `instructions`, or say when to read it.",
    ),
}


def _sum_up(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    names = quoted(one.subject.rpartition(": ")[2] for one in findings)
    return joined(findings)._replace(message=_WORDS[findings[0].cause][0].format(names))


@check(
    id="unfilled-variable",
    title="A variable or an import is never filled in",
    topic="names",
    severity="note",
    about="OpenCode fills in only `$ARGUMENTS` and `$1`, `$2` and so on. Any other, such as "
    "`$SESSION_ID` or `{{args}}`, reaches the model as it is typed. Code, and a variable that the "
    "text sets or explains, are left alone. Outside a command nothing is filled in: "
    "not `$ARGUMENTS`, nor a line such as `@docs/style.md` or `{file:style.md}`. It is only a "
    "note, since a plugin may fill it in, and a model may read the file. Also a command "
    "that only runs a shell line with no arguments, while a prompt shows it with some; a line such "
    "as `!git status`, which lacks its backticks; and `${NAME}` or a blank as a server's token.",
    summarise=_sum_up,
)
def unfilled_variable(analysis: Analysis) -> Iterator[Finding]:
    for one in unfilled_values(analysis):
        user = one.needed_by
        yield Finding(
            subject=f"{user if isinstance(user, str) else f'mcp/{user.name}'}: {one.name}",
            message=_WORDS["config"][0].format(f"`{one.name}`"),
            fix=_WORDS["config"][1],
            evidence=(Evidence(one.source),) if one.source else (),
            blocks=() if isinstance(user, str) else (user.key,),
            cause="config",
        )
    for block in filter(is_prompt, blocks(analysis).values()):
        if block.text and block.kind != "command":
            yield from _outside_a_command(analysis, block, block.text)
    for command in analysis.harness.commands.values():
        yield from _ignored_arguments(analysis, command)
        yield from _not_run(command)
        text = command.text
        # In one line, with nothing else for what is typed, a blank is no part of a form.
        is_one_line = text and "\n" not in text.content.strip() and not command.placeholders
        variable = _VARIABLE_OR_BLANK if is_one_line else _VARIABLE
        if not (text and variable.search(text.content)):
            continue
        for element in elements_with(parse(text.content), variable.search):
            prose = "" if element.kind == "code" else _CODE.sub("", element.text)
            if not command.placeholders:  # then in code too, it can mean nothing else
                prose = " ".join([prose, *_OTHERS_ARGUMENTS.findall(element.text)])
            for found in {one[0]: one for one in variable.finditer(prose)}.values():
                if not (found["name"] and _is_explained(found["name"], text.content)):
                    yield Finding(
                        subject=f"/{command.name}: {found[0]}",
                        message=f"OpenCode does not fill in `{found[0]}` in `/{command.name}`, so "
                        "the model is given those very characters.",
                        fix=_WORDS["unfilled"][1],
                        evidence=(quotation(text.source_at(element.first), element.text),),
                        blocks=(command.key,),
                        cause="unfilled",
                    )


def _not_run(command: Command) -> Iterator[Finding]:
    text = command.text
    for found in _BARE_SHELL_LINE.finditer(text.content) if text else ():
        if text and is_shell(line := found[1]):
            source = text.source_of(found.start())
            shown = f"!{shorten(line, 40)}"
            yield Finding(
                subject=f"/{command.name}: {shown}",
                message=_WORDS["shell"][0].format(f"`{shown}`"),
                fix=_WORDS["shell"][1],
                evidence=(quotation(source, line),),
                blocks=(command.key,),
                cause="shell",
            )


def _ignored_arguments(analysis: Analysis, command: Command) -> Iterator[Finding]:
    """What is typed goes after the prompt, which is too late if a shell line does all the work."""
    text = command.text
    if not text or command.placeholders or not command.injections:
        return
    if _SHELL_LINE.sub("", text.content).strip():
        return
    call = re.compile(rf"`/{re.escape(command.name)} [^`\n]+`")
    for other in prompt_texts(analysis):
        if found := call.search(other.content):
            said = quotation(other.source_of(found.start()), found[0])
            certain = f"`/{command.name}` only runs a shell line, and passes it no arguments."
            yield Finding(
                subject=f"command/{command.name}: /{command.name}",
                message=f"{certain} A prompt shows it with some.",
                fix=_WORDS["ignored"][1],
                evidence=(Evidence(command.injections[0].source), said),
                blocks=(command.key,),
                cause="ignored",
                facts=Facts(quotation=said, certain=certain),
            )
            return


@by_content
def _has_command_syntax(content: str) -> bool:
    return "$ARGUMENTS" in content or bool(_IMPORT.search(content))


def _outside_a_command(analysis: Analysis, block: Block, text: Text) -> Iterator[Finding]:
    for element in parse(text.content).elements if _has_command_syntax(text.content) else ():
        prose = "" if element.kind == "code" else _CODE.sub("", element.text)
        found = [("$ARGUMENTS", "agent")] * (block.kind == "agent" and "$ARGUMENTS" in prose)
        for path in _IMPORT.findall(prose):
            target = block_at(analysis, block, path)
            if not (target and target.kind != "agent" and is_prompt(target)):
                found.append((path, "import"))
        for name, cause in found:
            yield Finding(
                subject=f"{block.kind}/{block.key.id}: {name}",
                message=_WORDS[cause][0].format(f"`{name}`"),
                fix=_WORDS[cause][1],
                evidence=(quotation(text.source_at(element.first), element.text),),
                blocks=(block.key,),
                cause=cause,
            )


def _is_explained(name: str, content: str) -> bool:
    """It stands with no `$`, is given a value, or is in code too: the model keeps track of it."""
    uses = rf"(?<![\w$]){name}\b|\${name}\W{{0,3}}[=:]|\bas \W{{0,2}}\${name}\b"
    code = (*_CODE.findall(content), *(one.text for one in parse(content).of_kind("code")))
    return bool(re.search(uses, content)) or any(f"${name}" in one for one in code)
