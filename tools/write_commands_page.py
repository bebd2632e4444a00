"""Writes docs/reference/commands.md from each command's help. A test holds it fresh."""

from pathlib import Path

import click
from mkdocs_harness.cli import COMMANDS, main

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "commands.md"

OPENING = """\
<!-- Written by tools/write_commands_page.py. Edit a command's help, and run that. -->

# Commands

`DIR` and `--root` name the folder where OpenCode would start, by default the current one. The
project is its git root or, outside git, the folder itself. A subfolder is read as OpenCode would
read it from there, with a note. Results go to stdout, and all else to stderr.

| Exit status | Meaning |
|---|---|
| 0 | Fine |
| 1 | What `--fail-on`, `--check` or `--strict` asked about; or `check --diff` has a patch |
| 2 | It could not run. One line names the cause and the remedy |
"""


def entry(name: str) -> str:
    command = main.get_command(click.Context(main), name)
    context = click.Context(command, info_name=name)
    usage = " ".join(["mkdocs-harness", name, *command.collect_usage_pieces(context)])
    paragraphs = [" ".join(part.split()) for part in command.help.split("\n\n") if "\b" not in part]
    options = [
        one.get_help_record(context) for one in command.params if isinstance(one, click.Option)
    ]
    rows = [f"| `{spelling.replace('|', ', ')}` | {use} |" for spelling, use in options]
    table = "\n".join(["| Option | Use |", "|---|---|", *rows])
    return "\n\n".join([f"## {name}", f"```text\n{usage}\n```", *paragraphs, table]) + "\n"


def page() -> str:
    return "\n".join([OPENING, *map(entry, COMMANDS)])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
