"""Runs a command in a process of its own, for what cannot be tried inside the tests' one."""

import multiprocessing
import os
import resource
import runpy
import subprocess
import sys
import tempfile
from contextlib import chdir, contextmanager
from multiprocessing import forkserver
from pathlib import Path

COMMAND = [sys.executable, "-m", "mkdocs_harness"]
# Root may read and write anything, unless it gives that right up.
AS_A_USER = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def run(*words, env=None, before=(), **options):
    """In a new interpreter, under a cap on memory and on processor time."""
    result = subprocess.run(
        [*before, *COMMAND, *map(str, words)],
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        env={**os.environ, **(env or {})},
        preexec_fn=_cap,
        encoding="utf-8",
        check=False,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def run_forked(*words, module="mkdocs_harness", cwd="."):
    """As `run` and quicker, where how the interpreter starts and ends does not matter."""
    with forked(module, *words, cwd=cwd, is_capped=True) as (process, log):
        process.join()
        result = subprocess.CompletedProcess(words, process.exitcode, stderr=log.read_text("utf-8"))
    assert "Traceback" not in result.stderr, result.stderr
    return result


@contextmanager
def forked(module, *words, cwd, is_capped=False):
    """Runs `python -m module`. Yields the process, and the file that takes its stderr."""
    forkserver.set_forkserver_preload(["fork_server"])
    with chdir(Path(__file__).parent):  # where the server finds that
        forkserver.ensure_running()
    with tempfile.NamedTemporaryFile() as log:
        call = (
            module,
            [*map(str, words)],
            Path(cwd).absolute(),
            dict(os.environ),
            log.name,
            is_capped,
        )
        process = multiprocessing.get_context("forkserver").Process(target=_as_main, args=call)
        process.start()
        try:
            yield process, Path(log.name)
        finally:
            process.terminate()
            process.join()
            sys.stderr.write(log.read().decode())  # which pytest shows if the test fails


def _as_main(module, words, cwd, environment, log, is_capped):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(log, os.O_WRONLY), sys.stderr.fileno())
    if is_capped:
        _cap()
    sys.argv = [module, *words]
    runpy.run_module(module, run_name="__main__")


def _cap():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def refusal(result):
    """The one line of a command that could not run."""
    assert result.returncode == 2, result.stderr
    (line,) = result.stderr.splitlines()
    return line
