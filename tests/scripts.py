"""Runs a CI job's script. This process answers its `mkdocs-harness`, which saves the imports."""

import json
import os
import shlex
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, suppress
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner
from mkdocs_harness.cli import main

_ASK = """
import json, os, socket, sys
with socket.socket(socket.AF_UNIX) as line:
    line.connect(sys.argv[1])
    line.sendall(json.dumps([sys.argv[2:], os.getcwd(), dict(os.environ)]).encode() + b"\\n")
    out, err, status = json.load(line.makefile())
sys.stdout.write(out)
sys.stderr.write(err)
sys.exit(status)
"""


def run_script(script, folder, environment):
    with (
        tempfile.TemporaryDirectory() as programs,
        socket.socket(socket.AF_UNIX) as listener,
        ThreadPoolExecutor(1) as waiter,
    ):
        address, program = f"{programs}/socket", Path(programs, "mkdocs-harness")
        listener.bind(address)
        listener.listen()
        listener.settimeout(0.01)
        ask = shlex.join([sys.executable, "-IS", "-Xutf8", "-c", _ASK, address])
        program.write_text(f'#!/bin/sh\nexec {ask} "$@"\n')
        program.chmod(0o755)
        done = waiter.submit(
            subprocess.run,
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
            cwd=folder,
            env=environment | {"PATH": programs + os.pathsep + environment["PATH"]},
            capture_output=True,
            text=True,
        )
        with listener:  # closed first, or after a crash the script would wait for ever
            while not done.done():
                with suppress(TimeoutError):
                    _answer(listener.accept()[0])
        return done.result()


def _answer(line):
    with line, line.makefile() as asked:
        words, folder, environment = json.loads(asked.readline())
        with chdir(folder), patch.dict(os.environ, environment, clear=True):
            result = CliRunner().invoke(main, words, catch_exceptions=False)
        line.sendall(json.dumps([result.stdout, result.stderr, result.exit_code]).encode())
