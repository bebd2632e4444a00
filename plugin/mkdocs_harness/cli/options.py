"""Arguments that several commands share."""

from __future__ import annotations

from pathlib import Path

import click

from mkdocs_harness.files.disk import spelled


def as_utf8(_context: click.Context, _parameter: click.Parameter, word: str | None) -> str | None:
    """A word that is compared with the harness's text, which is UTF-8 whatever the locale."""
    return word and spelled(word)


directory = click.argument("root", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
root = click.option(
    "--root",
    metavar="DIR",
    default=".",
    type=click.Path(path_type=Path),
    help="The folder where OpenCode would start. Default: the current one.",
)
include_ignored = click.option(
    "--include-ignored", is_flag=True, help="Also read files that git ignores."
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
