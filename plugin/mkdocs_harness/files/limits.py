"""Limits far above real use, so that a hostile project is refused quickly."""

from mkdocs_harness.errors import HarnessError

MAX_FILE_BYTES = 2 * 1024 * 1024
MAX_FILES = 20_000
MAX_TOTAL_BYTES = 100 * 1024 * 1024
MAX_INSERTED = 20 * 1024 * 1024  # characters that `{file:}` puts into one config


def check_size(path: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise HarnessError(
            f"{path} is larger than 2 MB, the limit for one file of a harness. "
            "Shorten it, or take it out of the harness."
        )


def check_total(path: str, total: int) -> None:
    if total > MAX_TOTAL_BYTES:
        raise HarnessError(
            f"{path} takes the harness past 100 MB, which is the limit. "
            "Remove files or links from the harness's folders, or narrow its `instructions`."
        )


def check_inserted(place: str, inserted: int) -> None:
    if inserted > MAX_INSERTED:
        raise HarnessError(
            f"{place}: `{{file:}}` puts more than 20 MB into this config, which is the limit. "
            "Insert fewer files, or shorter ones."
        )


def check_count(path: str, count: int) -> None:
    if count > MAX_FILES:
        raise HarnessError(
            f"{path} takes the harness past {MAX_FILES:,} files, which is the limit. "
            "Remove files or links from the harness's folders, or narrow its `instructions`."
        )
