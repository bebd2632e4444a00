"""What to type instead of a command or an option that does not exist."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click


def no_such_command(name: str, commands: Sequence[str]) -> str:
    from mkdocs_harness.text.words import listed, nearest

    if meant := nearest(name, commands):
        return f"No such command {name!r}. Did you mean {meant!r}?"
    return f"No such command {name!r}. Try {listed(commands, conjunction='or')}."


@contextmanager
def options_named() -> Iterator[None]:
    """Click suggests only an option that is spelled alike, and `--port` is not like `--address`."""
    try:
        yield
    except click.NoSuchOption as error:
        if error.possibilities or not error.ctx:
            raise
        names = [one.opts[-1] for one in error.ctx.command.params if isinstance(one, click.Option)]
        error.ctx.fail(f"No such option {error.option_name!r}. It takes {', '.join(names)}.")
