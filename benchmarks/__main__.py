"""Prints Markdown tables of wall time, CPU time and peak memory."""

import argparse
import compileall
import json
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

import mkdocs_harness

from benchmarks import browser
from benchmarks.inputs import Inputs, our_build
from benchmarks.measure import Cost, Job, compare

SMALL = "mockserver"
LARGE = ("config-template", "forge-swarm")
HELD_OUT = ("openagents", "cheatscale")  # never used for tuning


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def cost_heading(title: str, ratio: str) -> None:
    heading(title, "Input", "Command", "Wall s", "CPU s", "Peak MB", ratio)


def cost_rows(name: str, costs: Mapping[str, Cost], ratios: Mapping[str, float]) -> None:
    for job, cost in costs.items():
        ratio = f"{ratios[job]:.2f}" if job in ratios else ""
        figures = f"{cost.wall:.2f} | {cost.cpu:.2f} | {cost.megabytes:.0f}"
        print(f"| {name} | {job} | {figures} | {ratio} |", flush=True)


def first_over_each(costs: Mapping[str, Cost]) -> dict[str, float]:
    first, *others = costs
    return {job: costs[first].wall / costs[job].wall for job in others}


def each_over_first(costs: Mapping[str, Cost]) -> dict[str, float]:
    return {job: 1 / ratio for job, ratio in first_over_each(costs).items()}


def builds(inputs: Inputs, runs: int) -> None:
    cost_heading("Cold build", "`build` ÷ this")
    for name in (SMALL, *LARGE, "600", *HELD_OUT):
        builders = ["build", "plugin", "tuned", "zensical", *(["stock"] if name == SMALL else [])]
        costs = compare({builder: inputs.build(name, builder) for builder in builders}, runs)
        cost_rows(name, costs, first_over_each(costs))


def growth(inputs: Inputs, runs: int) -> None:
    cost_heading("Growth", "This ÷ the first")
    jobs = {f"build, {size} blocks": inputs.build(size, "build") for size in ("600", "6000")}
    costs = compare(jobs, runs, warm_up=False)
    cost_rows("synthetic", costs, each_over_first(costs))
    crowded = our_build(inputs.crowded(SMALL, 200_000))
    costs = compare({"build": inputs.build(SMALL, "build"), "among 200,000 files": crowded}, runs)
    cost_rows(SMALL, costs, each_over_first(costs))
    small, large = (sum(map(_size, job.clean[0].rglob("*"))) / 1e6 for job in jobs.values())
    print(f"\nThe site grows from {small:.0f} MB to {large:.0f} MB: {large / small:.1f} times.")


def checks(inputs: Inputs, runs: int) -> None:
    cost_heading("Check", "`check` ÷ this")
    commands = {
        "check": ["mkdocs-harness", "check"],
        "diff HEAD": ["mkdocs-harness", "diff", "HEAD"],
        "skillsaw": ["skillsaw", "lint", "."],
        "agnix": ["agnix", "."],
    }
    for name in (SMALL, *LARGE, *HELD_OUT):
        root = inputs.harness(name)
        costs = compare(
            {job: Job(words, root, (), (0, 1)) for job, words in commands.items()}, runs
        )
        cost_rows(name, costs, first_over_each(costs))


def questions(inputs: Inputs, runs: int) -> None:
    cost_heading("Other commands", "This ÷ `build`")
    root = inputs.harness(SMALL)
    commands = [
        ["explain", "implementer", "bash", "git push --force"],
        ["who-can", "bash", "git push --force"],
        ["--help"],
        ["dump"],
        ["export", "-o", "../export"],
    ]
    jobs = {words[0]: Job(["mkdocs-harness", *words], root) for words in commands}
    costs = compare({"build": our_build(root), **jobs}, runs)
    cost_rows(SMALL, costs, each_over_first(costs))


def edits(inputs: Inputs, runs: int) -> None:
    heading("From saving a prompt to seeing it, in seconds", "Input", "serve", "plugin", "tuned")
    with browser.chromium() as chromium:
        for name in (SMALL, *LARGE):
            root, tuned = inputs.harness(name), inputs.peer_site(name, "tuned")
            pages = json.loads((tuned / "docs/harness.json").read_text("utf-8"))["pages"]
            agent = next(p for p in pages if p["kind"] == "agent" and ".md" in (p["path"] or ""))
            prompt, page = root / agent["path"], agent["url"].removesuffix(".md") + "/"
            waits = []
            for program, folder, path, file in (
                ("mkdocs-harness", root, page, prompt),
                ("mkdocs", inputs.plugin_site(name), f"harness/{page}", prompt),
                ("mkdocs", tuned, page, tuned / "docs" / agent["url"]),
            ):
                with browser.serving([program, "serve", "-a", "127.0.0.1:{port}"], folder) as url:
                    waits.append(f"{browser.edit_to_screen(chromium, url + path, file, runs):.2f}")
            print(f"| {name} | {' | '.join(waits)} |", flush=True)


def pages(inputs: Inputs, runs: int) -> None:
    heading("In Chromium, in seconds", "Input", "Heaviest page", "First diagram", "First result")
    job = inputs.build("forge-swarm", "build")
    subprocess.run(job.command, cwd=job.folder, check=True, capture_output=True)
    site = job.clean[0]
    drawn = (p for p in site.rglob("index.html") if b'class="harness-diagram"' in p.read_bytes())
    path = max(drawn, key=_size).relative_to(site).as_posix()
    with browser.chromium() as chromium:
        diagram, result = browser.first_results(chromium, site, path, runs)
    print(f"| forge-swarm | `{path}` | {diagram:.2f} | {result:.2f} |")


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def main() -> None:
    tables = {table.__name__: table for table in (builds, growth, checks, questions, edits, pages)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if not (arguments.corpus / f"{SMALL}.tar.gz").is_file():
        parser.error(f"{arguments.corpus} holds no {SMALL}.tar.gz. Name the folder with --corpus.")
    compileall.compile_dir(Path(mkdocs_harness.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only:
            tables[name](Inputs(arguments.corpus, Path(scratch)), arguments.runs)


main()
