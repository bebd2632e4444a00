"""Arguments that several commands share."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click
from click.core import ParameterSource

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.disk import spelled
from mkdocs_harness.files.personal import PersonalTree
from mkdocs_harness.files.revision import Revision
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.opencode.generations import GENERATIONS
from mkdocs_harness.opencode.layout import CONFIG_FOLDER_NAME, nearest_harness


def as_utf8(_context: click.Context, _parameter: click.Parameter, word: str | None) -> str | None:
    """A word that is compared with the harness's text, which is UTF-8 whatever the locale."""
    return word and spelled(word)


def harness_above(context: click.Context, folder: Path) -> str | None:
    """The way to the harness's folder, if one inside it was taken by default or by mistake."""
    is_default = ParameterSource.DEFAULT in map(context.get_parameter_source, ("root", "roots"))
    if not (is_default or folder.name == CONFIG_FOLDER_NAME):
        return None
    found = nearest_harness(folder)
    return os.path.relpath(found) if found and found in folder.resolve().parents else None


def _noting_harness_above(
    context: click.Context, _parameter: click.Parameter, folder: Path
) -> Path:
    if above := harness_above(context, folder):
        click.echo(
            "Note: this is what OpenCode finds when it starts in a subfolder, with no settings "
            f"from above. For the whole harness, run this in {above}{os.sep}",
            err=True,
        )
    return folder


def directory_argument(**more: Any) -> Callable[[Any], Any]:
    return click.argument(
        "root", metavar="[DIR]", default=".", type=click.Path(path_type=Path), **more
    )


directory = directory_argument(callback=_noting_harness_above)
root = click.option(
    "--root",
    metavar="DIR",
    default=".",
    type=click.Path(path_type=Path),
    callback=_noting_harness_above,
    help="The folder where OpenCode would start. Default: the current one.",
)
roots = click.option(
    "--root",
    "roots",
    metavar="DIR",
    default=["."],
    multiple=True,
    type=click.Path(path_type=Path),
    callback=lambda context, parameter, folders: tuple(
        _noting_harness_above(context, parameter, one) for one in folders
    ),
    help="The folder where OpenCode would start. Default: the current one. Repeat it for a table.",
)
rev = click.option("--rev", metavar="REV", help="Read the harness as this git revision has it.")
personal = click.option(
    "--personal",
    is_flag=True,
    help="Add your own config, instructions and skills, and the files that git ignores.",
)
include_ignored = click.option(
    "--include-ignored", is_flag=True, help="Also read files that git ignores."
)


def generation(**more: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--opencode",
        type=click.Choice([str(number) for number in GENERATIONS]),
        callback=lambda _context, _parameter, number: number and int(number),
        **more,
    )


opencode = generation(
    help="The generation of OpenCode to read the harness as. Default: that of opencode_version in "
    "the settings, or else 2 if the harness has a form that 1 cannot use.",
)
base = click.option(
    "--base",
    metavar="REV",
    help="Add changes/, which compares with this git revision. REV... is where it and HEAD parted.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
public = click.option(
    "--public",
    is_flag=True,
    help="For outsiders: leave out findings, ways round limits and prompt texts.",
)
call_input = click.argument("text", metavar="INPUT", required=False, callback=as_utf8)
everything = click.option("--all", "everything", is_flag=True, help="In text, cut no list short.")


def form(*others: str, explained: str) -> Callable[[Any], Any]:
    """`--format`: text, or one of the others."""
    choice = click.Choice(["text", *others])
    return click.option(
        "--format", "form", type=choice, default="text", show_default=True, help=explained
    )


def output(**more: Any) -> Callable[[Any], Any]:
    return click.option(
        "-o", "--output", "out", metavar="OUT", type=click.Path(path_type=Path), **more
    )


class Inputs(NamedTuple):
    """Which files a question is asked of, and as which generation they are read."""

    rev: str | None
    personal: bool
    opencode: int | None
    include_ignored: bool

    def tree(self, root: Path) -> Tree:
        if self.personal:
            return PersonalTree(root)
        if self.rev is None:
            return WorkingTree(root, self.include_ignored)
        revision = Revision(root, self.rev)
        if not revision.is_folder("."):
            raise HarnessError(f"The revision `{self.rev}` has no folder {spelled(str(root))}.")
        return revision


def inputs(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options of `Inputs`, which the command gets as one argument."""

    @wraps(command)
    def bundled(**values: Any) -> None:
        given = Inputs(*map(values.pop, Inputs._fields))
        on_disk = {"--personal": given.personal, "--include-ignored": given.include_ignored}
        refuse_together("--rev", given.rev, on_disk)
        command(inputs=given, **values)

    return rev(personal(opencode(include_ignored(bundled))))


def refuse_together(name: str, value: object, others: Mapping[str, object]) -> None:
    """Each option is given with its value, which is false if it was not used."""
    if value and (other := next(filter(others.get, others), None)):
        raise click.UsageError(f"{name} cannot be used with {other}.")
