"""Compares `dump` and `explain` with the real OpenCode, on seeded random harnesses.

Recording needs $OPENCODE_BIN and $OPENCODE2_BIN. The records are kept, so a second run needs
neither. Fails if a harness disagrees or could not be recorded.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from importlib import import_module
from pathlib import Path
from types import ModuleType

from click.testing import CliRunner
from mkdocs_harness import cli

from benchmarks.random_cases import Json, random_case

_RECORDERS = {1: "record.py", 2: "record2.py"}


def run_here(words: list[str], env: dict[str, str]) -> Json:
    """In place of the kit's process for each question, which costs ten times as much."""
    result = CliRunner().invoke(cli.main, words, env=dict.fromkeys(os.environ) | env)
    if result.exit_code > 128:  # a signal, which was meant for us
        sys.exit(result.exit_code)
    if result.stdout.startswith("{"):
        return json.loads(result.stdout)
    return dict.fromkeys(("action", "error"), f"{result.exception!r} {result.stderr.strip()}")


def can_be_recorded(probe: Json, generation: int, dump: Json) -> bool:
    """If we are wrong about which agents or skills there are, the comparison of those shows it."""
    if not dump.get("loads") or probe["agent"] not in dump["agents"]:
        return False
    if generation == 2:
        return True
    # OpenCode 1 fails these before it looks at any rule, and that is recorded as allow.
    is_absent = probe["tool"] == "skill" and probe["input"] not in dump["skills"]
    is_blanked = probe["tool"] == "edit" and probe["input"].endswith(".ts")  # by the recorder
    return not (is_absent or is_blanked)


def less_chance(case: Json) -> Json:
    """Of two files for one agent, OpenCode 1 takes either, so what rests on it is left out."""
    expected = dict(case["expected"])
    unsure = {name for name, agent in expected.get("agents", {}).items() if "ambiguous" in agent}
    if unsure:
        del expected["default_agent"]  # which goes by each agent's mode
    probes = [one for one in case["probes"] if one["agent"] not in unsure]
    return {**case, "expected": expected, "probes": probes}


def record(check: ModuleType, case: Json, generation: int, path: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root, draft = Path(scratch, "project"), Path(scratch, "case.json")
        check.lay_out_files(case, root)
        dump = run_here(["dump", str(root), f"--opencode={generation}"], {"HOME": scratch})
        probes = [one for one in case["probes"] if can_be_recorded(one, generation, dump)]
        draft.write_text(json.dumps({**case, "probes": probes}))
        recorder = Path(check.__file__).with_name(_RECORDERS[generation])
        done = subprocess.run(
            [sys.executable, recorder, "--case", draft], capture_output=True, text=True
        )
        if done.returncode:
            print(f"FAIL {path}", *done.stderr.splitlines()[-2:], sep="\n  ", flush=True)
        else:
            path.write_text(json.dumps(less_chance(check.read_case(draft))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kit", type=Path, default=Path("../shared/conformance"))
    parser.add_argument("--records", type=Path, default=Path(".agreement_cache"))
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=300, help="seeds for each generation")
    parser.add_argument("--opencode", type=int, choices=_RECORDERS, help="only this generation")
    parser.add_argument("--recorded", action="store_true", help="pass over seeds with no record")
    arguments = parser.parse_args()
    if not (arguments.kit / "check.py").is_file():
        parser.error(f"{arguments.kit} holds no check.py. Name the conformance kit with --kit.")
    sys.path.insert(0, str(arguments.kit))
    check = import_module("check")
    check.run_json = run_here
    arguments.records.mkdir(parents=True, exist_ok=True)
    counts = {one: Counter[str]() for one in _RECORDERS if arguments.opencode in (one, None)}
    for seed in range(arguments.first, arguments.first + arguments.count):
        for generation, count in counts.items():
            case = random_case(generation, seed)
            path = arguments.records / f"{generation}-{seed}.json"
            if path.exists() and check.read_case(path)["files"] != case["files"]:
                path.unlink()  # the generator has changed since
            if not path.exists():
                if arguments.recorded:
                    continue
                record(check, case, generation, path)
            count["harnesses"] += 1
            if not path.exists():
                count["unrecorded"] += 1
                continue
            problems = check.check_case(path, ["dump"], ["explain"], [f"--opencode={generation}"])
            case = check.read_case(path)
            count["agree"] += not problems
            count["refused"] += not case["expected"]["loads"]
            count["probes"] += sum(one["action"] is not None for one in case["probes"])
            if problems:
                print(f"FAIL {path}", *problems[:6], sep="\n  ", flush=True)
    for generation, count in counts.items():
        print(
            f"OpenCode {generation}: {count['agree']} of {count['harnesses']} agree "
            f"({count['probes']} probes; {count['refused']} configs refused by OpenCode; "
            f"{count['unrecorded']} not recorded)"
        )
    return int(any(not 0 < one["agree"] == one["harnesses"] for one in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
