"""Runs contenders in turn, so that a noisy machine slows them all alike."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

ENVIRONMENT = {**os.environ, "NO_MKDOCS_2_WARNING": "1"}


class Job(NamedTuple):
    command: Sequence[str | Path]
    folder: Path
    clean: Sequence[Path] = ()  # removed before each run
    statuses: Sequence[int] = (0,)


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the peak of the largest process


def compare(jobs: Mapping[str, Job], runs: int, *, warm_up: bool = True) -> dict[str, Cost]:
    """The median cost of each. The round that compiles bytecode is not counted."""
    rounds = [{name: _run(job) for name, job in jobs.items()} for _ in range(runs + warm_up)]
    return {
        name: Cost(*map(median, zip(*(costs[name] for costs in rounds[warm_up:]), strict=True)))
        for name in jobs
    }


def _run(job: Job) -> Cost:
    for path in job.clean:
        shutil.rmtree(path, ignore_errors=True)
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            job.command, cwd=job.folder, env=ENVIRONMENT, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in job.statuses:
            log.seek(0)
            raise SystemExit(f"{job.command} failed:\n{log.read().decode()[-2000:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
