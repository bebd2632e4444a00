"""The command line. Each command is a module here, imported only when it is called."""

from __future__ import annotations

import io
import sys
from importlib import import_module
from typing import Any, cast

import click

from mkdocs_harness import garbage
from mkdocs_harness.cli.failures import no_such_command, suggesting_options, without_tracebacks

COMMANDS = {
    "serve": "Serve the handbook, and reload it on each edit.",
    "build": "Write the handbook as a static site.",
    "check": "Report what does not work as its authors think.",
    "diff": "Show how a change alters the harness's behaviour.",
    "upgrade": "Show what changes from OpenCode 1 to 2.",
    "explain": "Say whether an agent may make a call, and why.",
    "who-can": "List the agents that may make a call.",
    "dump": "Print the harness as OpenCode resolves it, in JSON.",
    "export": "Write the handbook as Markdown files.",
    "init": "Add the handbook to a MkDocs site, or make one.",
}


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{cmd_name.replace('-', '_')}")
        return cast("click.Command", module.command)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(no_such_command(args[0], list(COMMANDS)))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        with without_tracebacks(), suggesting_options():
            return super().invoke(ctx)


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mkdocs-harness")
def main() -> None:
    """Turn an OpenCode harness into a handbook that shows what OpenCode will really do.

    Run it in the folder where you start OpenCode, and begin with serve or check. Each command has
    its own --help.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def run() -> None:
    """The program. Nearly all that it makes lives to its end, so collecting garbage is waste."""
    garbage.put_off()
    main(windows_expand_args=False)  # or click would put file names for `rm *` and `*.env`
