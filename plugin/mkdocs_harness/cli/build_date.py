"""The date that MkDocs stamps a site with."""

from __future__ import annotations

import os

from mkdocs_harness.errors import HarnessError

_END_OF_DATES = 2**32  # seconds; the gzipped sitemap can hold no later date


def require_build_date() -> None:
    """MkDocs takes `SOURCE_DATE_EPOCH` unchecked, and fails on a bad one with a traceback."""
    try:
        is_sound = 0 <= int(os.environ.get("SOURCE_DATE_EPOCH", "0")) < _END_OF_DATES
    except ValueError:
        is_sound = False
    if not is_sound:
        raise HarnessError(
            "SOURCE_DATE_EPOCH is not a date in whole seconds since 1970. "
            "Set it to one, such as 1700000000, or unset it."
        )
