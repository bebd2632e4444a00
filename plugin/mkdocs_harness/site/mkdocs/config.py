"""The plugin's options in `mkdocs.yml`."""

from __future__ import annotations

from mkdocs.config import config_options as option
from mkdocs.config.base import Config


class HarnessConfig(Config):
    root = option.Type(str, default=".")
    """The folder where OpenCode would start, from `mkdocs.yml`."""

    path = option.Type(str, default="harness")
    """Where the handbook goes in the site. Empty puts it at the top."""

    title = option.Type(str, default="Harness")
    """Its name in the navigation."""

    base = option.Optional(option.Type(str))
    """A git revision to compare with. Adds `changes/`."""

    audience = option.Choice(("team", "public"), default="team")
    """`public` leaves out findings, ways round limits and prompt texts."""

    include_ignored = option.Type(bool, default=False)
    """Also read files that git ignores."""

    templates = option.Optional(option.Dir(exists=True))
    """A folder of templates that replace ours."""
