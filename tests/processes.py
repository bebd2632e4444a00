"""Runs a command in a process of its own, for what cannot be tried inside the tests' one."""

import os
import resource
import subprocess
import sys

COMMAND = [sys.executable, "-m", "mkdocs_harness"]
# Root may read and write anything, unless it gives that right up.
AS_A_USER = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def run(*words, env=None, cpu_seconds=60, before=(), **options):
    """Under a cap on memory and on processor time. Never ends in a traceback."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    result = subprocess.run(
        [*before, *COMMAND, *map(str, words)],
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        env={**os.environ, **(env or {})},
        preexec_fn=cap,
        encoding="utf-8",
        check=False,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def refusal(result):
    """The one line of a command that could not run."""
    assert result.returncode == 2, result.stderr
    (line,) = result.stderr.splitlines()
    return line
