"""Runs contenders in turn, so that a noisy machine slows them all alike."""

import json
import os
import shutil
import subprocess
import sys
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
    command = [sys.executable, "-S", Path(__file__).with_name("stopwatch.py"), *job.command]
    done = subprocess.run(command, cwd=job.folder, env=ENVIRONMENT, capture_output=True, check=True)
    status, *figures = json.loads(done.stdout)
    if status not in job.statuses:
        raise SystemExit(f"{job.command} failed:\n{done.stderr.decode()[-2000:]}")
    return Cost(*figures)
