"""What `explain` and `who-can` share: a tool call, typed on the command line."""

from __future__ import annotations

import os
from pathlib import Path

import click

from mkdocs_harness.errors import HarnessError
from mkdocs_harness.files.worktree import WorkingTree
from mkdocs_harness.model import Call
from mkdocs_harness.opencode.decide import PATH_TOOLS, TEXT_TOOLS
from mkdocs_harness.opencode.machine import Machine


class TakesAnyInput(click.Command):
    """An INPUT such as `-rh` is no option, so `-h` asks for help only as the first word."""

    ignore_unknown_options = True

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["--help"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, ["--help"] if args[:1] == ["-h"] else args)


def typed_call(tool: str, text: str | None) -> Call:
    if text is None and tool in ("bash", *PATH_TOOLS, *TEXT_TOOLS):
        raise HarnessError(f"The answer for `{tool}` depends on its input. Give one after it.")
    return Call(tool, "*" if text is None else text)


def this_machine(tree: WorkingTree) -> Machine:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises where there is none)
    return Machine(tree.top.as_posix(), home.as_posix(), os.path.isdir)
