"""Prints one Markdown table: each measure of speed beside its peer's, and their ratio."""

import argparse
import compileall
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import mkdocs_harness

from benchmarks import browser
from benchmarks.browser import Edit, Server
from benchmarks.inputs import TIMED, Inputs, our_build
from benchmarks.measure import Job, compare

SMALL = "mockserver"
LARGE = ("config-template", "forge-swarm")
OTHERS = ("openagents", "cheatscale")

_SERVE = ["serve", "-a", "127.0.0.1:{port}"]
_PAGE = f"agents/{TIMED}/"
_PROMPT = (b"Edit 0.", b"Edit %d.")
_PERMISSION = (b"tool0 *", b"tool%d *")


class Row(NamedTuple):
    measure: str
    input: str
    ours: float
    other: float
    against: str
    target: float

    def __str__(self) -> str:
        ratio = self.ours / self.other
        ours, other = (f"{one:.0f}" if one >= 100 else f"{one:.2f}" for one in self[2:4])
        verdict = "met" if round(ratio, 2) <= self.target else "missed"
        cells = (self.measure, self.input, ours, f"{other} {self.against}", f"{ratio:.2f}")
        return f"| {' | '.join(cells)} | {self.target:g}, {verdict} |"


def edits(inputs: Inputs, runs: int) -> Iterator[Row]:
    for name in inputs.chosen(*LARGE, "600", *OTHERS):
        peer = inputs.peer_site(name)
        zensical = Server(["zensical", *_SERVE], peer)
        theirs = Edit(zensical, _PAGE, peer / f"docs/agents/{TIMED}.md", *_PROMPT)
        ours = [_our_edit(inputs, name, change) for change in (_PROMPT, _PERMISSION)]
        prompt, permission, other = browser.save_to_screen([*ours, theirs], runs)
        yield Row("Save to screen, a prompt", name, prompt, other, "Zensical", 0.5)
        yield Row("Save to screen, a permission", name, permission, other, "Zensical", 0.5)


def huge_edits(inputs: Inputs, runs: int) -> Iterator[Row]:
    sizes = [_our_edit(inputs, size, _PROMPT) for size in ("6000", "600")]
    yield Row("Save to screen", "6000", *browser.save_to_screen(sizes, runs), "at 600", 3)


def plugin_edits(inputs: Inputs, runs: int) -> Iterator[Row]:
    for name in inputs.chosen(*LARGE):
        waits = []
        for code in (None, inputs.released()):  # in turn, or each would rebuild for the other
            server = Server(["mkdocs", *_SERVE], inputs.plugin_site(name), code)
            edit = Edit(server, f"harness/{_PAGE}", inputs.timed_file(name), *_PROMPT)
            waits += browser.save_to_screen([edit], runs)
        yield Row("Save to screen, `mkdocs serve`", name, *waits, "released", 0.6)


def starts(inputs: Inputs, runs: int) -> Iterator[Row]:
    for name in inputs.chosen(*LARGE):
        server = Server(["mkdocs-harness", *_SERVE], inputs.harness(name))
        rounds = [
            (
                browser.first_page(server),
                compare({"": inputs.build(name)}, 1, warm_up=False)[""].wall,
            )
            for _ in range(runs)
        ]
        start, build = map(median, zip(*rounds, strict=True))
        yield Row("`serve` to its first page", name, start, build, "`build`", 0.33)


def memory(inputs: Inputs, runs: int) -> Iterator[Row]:
    for name in inputs.chosen("600"):
        cost = compare({"build": inputs.build(name)}, 1, warm_up=False)["build"]
        yield Row("Peak MB, `build`", name, cost.megabytes, 150, "allowed", 1)
        early, late = browser.memory_over_edits(_our_edit(inputs, name, _PROMPT), 200)
        yield Row("Peak MB, `serve` after 200 edits", name, late, early, "after 20", 1.02)


def builds(inputs: Inputs, runs: int) -> Iterator[Row]:
    for name in inputs.chosen(SMALL, *LARGE, "600", *OTHERS):
        jobs = {one: inputs.build(name, one) for one in ("build", "plugin", "zensical")}
        ours, plugin, zensical = compare(jobs, runs).values()
        yield Row("Cold `build`", name, ours.wall, zensical.wall, "Zensical", 0.5)
        yield Row("Cold `build`, CPU time", name, ours.cpu, zensical.cpu, "Zensical", 0.5)
        yield Row("Cold `mkdocs build`", name, plugin.wall, zensical.wall, "Zensical", 1)


def growth(inputs: Inputs, runs: int) -> Iterator[Row]:
    jobs = {size: inputs.build(size) for size in ("6000", "600")}
    huge, large = compare(jobs, runs, warm_up=False).values()
    yield Row("Cold `build`", "6000", huge.wall, large.wall, "at 600", 11)
    jobs = {"among": our_build(inputs.crowded(SMALL, 200_000)), "alone": inputs.build(SMALL)}
    among, alone = compare(jobs, runs).values()
    yield Row("`build` among 200,000 files", SMALL, among.wall, alone.wall, "alone", 1.5)


def checks(inputs: Inputs, runs: int) -> Iterator[Row]:
    for name in inputs.chosen(SMALL, *LARGE, *OTHERS):
        root = inputs.harness(name)
        # `--diff` does all that `--fix` does, but leaves the files as they are for the next run.
        commands = ("check", "check --diff", "upgrade", "diff HEAD")
        jobs = {one: Job(["mkdocs-harness", *one.split()], root, (), (0, 1)) for one in commands}
        costs = compare(
            {**jobs, "skillsaw": Job(["skillsaw", "lint", "."], root, (), (0, 1))}, runs
        )
        check = costs["check"].wall
        yield Row("`check`", name, check, costs["skillsaw"].wall, "skillsaw", 0.5)
        yield from (
            Row(f"`{one}`", name, costs[one].wall, check, "`check`", 3) for one in commands[1:]
        )


def questions(inputs: Inputs, runs: int) -> Iterator[Row]:
    root = inputs.harness(SMALL)
    commands = (["explain", TIMED, "read", ".env"], ["who-can", "read", ".env"], ["--help"])
    jobs = {words[0]: Job(["mkdocs-harness", *words], root) for words in commands}
    costs = compare({"build": our_build(root), **jobs}, runs)
    for command in jobs:
        yield Row(f"`{command}`", SMALL, costs[command].wall, costs["build"].wall, "`build`", 0.3)


def pages(inputs: Inputs, runs: int) -> Iterator[Row]:
    job = inputs.build("forge-swarm")
    subprocess.run(job.command, cwd=job.folder, check=True, capture_output=True)
    site = job.clean[0]
    drawn = (p for p in site.rglob("index.html") if b'class="harness-diagram"' in p.read_bytes())
    heaviest = max(drawn, key=lambda path: path.stat().st_size).relative_to(site).as_posix()
    diagram, result = browser.first_results(site, heaviest, runs)
    yield Row("First diagram", "forge-swarm", diagram, 1, "allowed", 1)
    yield Row("First search result", "forge-swarm", result, 1, "allowed", 1)


def _our_edit(inputs: Inputs, name: str, change: tuple[bytes, bytes]) -> Edit:
    server = Server(["mkdocs-harness", *_SERVE], inputs.harness(name))
    return Edit(server, _PAGE, inputs.timed_file(name), *change)


def main() -> None:
    every = (
        edits,
        huge_edits,
        plugin_edits,
        starts,
        memory,
        builds,
        growth,
        checks,
        questions,
        pages,
    )
    measures = {measure.__name__: measure for measure in every}
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=measures, default=list(measures))
    parser.add_argument("--inputs", nargs="+", help="in place of each measure's own")
    parser.add_argument("--opencode", choices=("1", "2"), help="read each input as this version")
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.inputs or [SMALL]:
        if not (name.isdecimal() or (arguments.corpus / f"{name}.tar.gz").is_file()):
            parser.error(f"{arguments.corpus} holds no {name}.tar.gz. Name a folder with --corpus.")
    compileall.compile_dir(Path(mkdocs_harness.__file__).parent, quiet=1)
    print("| Measure | Input | Ours | Against | Ratio | Target |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(arguments.corpus, Path(scratch), arguments.inputs, arguments.opencode)
        for name in arguments.only:
            for row in measures[name](inputs, arguments.runs):
                print(row, flush=True)


main()
