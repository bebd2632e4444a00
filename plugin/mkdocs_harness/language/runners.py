"""Programs that run whatever command they are given."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator

# How each runner is given a shell line: as a word, or in code. The rules see only the runner.
_BY_WORD = {
    **{name: f"{name} -c {{}}" for name in ("sh", "bash", "zsh", "npx", "npm exec")},
    **{
        name: f"{name} sh -c {{}}"
        for name in (
            *("pnpm exec", "yarn exec", "uv run", "poetry run", "pipenv run", "bundle exec"),
            *("env", "xargs", "sudo", "time", "nohup"),
        )
    },
    "eval": "eval {}",
    "bun exec": "bun exec {}",
    "timeout": "timeout 60 sh -c {}",
    "find": "find . -maxdepth 0 -exec sh -c {} ';'",
}
_BY_CODE = {
    "python": ("python -c", "import os; os.system({})"),
    "python3": ("python3 -c", "import os; os.system({})"),
    "uvx": ("uvx python -c", "import os; os.system({})"),
    "node": ("node -e", "child_process.execSync({})"),
    "perl": ("perl -e", "system({})"),
    "ruby": ("ruby -e", "system({})"),
    "awk": ("awk", "BEGIN {{ system({}) }}"),
}


def lines_that_run(line: str) -> Iterator[tuple[str, str]]:
    """Each runner, with the shell line in which it runs this one."""
    for name, form in _BY_WORD.items():
        yield name, form.format(shlex.quote(line))
    for name, (start, code) in _BY_CODE.items():
        yield name, f"{start} {shlex.quote(code.format(json.dumps(line)))}"
