"""Shows MkDocs's log on stderr."""

from __future__ import annotations

import logging

import click


class _Echo(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.name.endswith(".harness"):
            click.echo(message.removeprefix("harness: "), err=True)
        elif record.levelno == logging.WARNING or "Serving on" in message:
            click.echo(message, err=True)


_HANDLER = _Echo(logging.INFO)


def show_log() -> None:
    """Our own lines, warnings and the address. MkDocs's errors become ours, said once."""
    logger = logging.getLogger("mkdocs")
    logger.setLevel(logging.INFO)
    logger.addHandler(_HANDLER)
