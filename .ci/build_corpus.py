"""Build the handbook of each NAME.tar.gz in a folder, strictly. Usage: build_corpus.py FOLDER"""

import os
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def builds(archive: Path) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, archive.name.removesuffix(".tar.gz"))
        with tarfile.open(archive) as tar:
            tar.extractall(root, filter="data")
        subprocess.run(["git", "init", "-q", "--template=", root], check=True)
        command = ["mkdocs-harness", "build", root.name, "--strict", "-o", "handbook"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
    print(f"FAIL {root.name}\n{done.stderr}" if done.returncode else f"ok   {root.name}")
    return done.returncode == 0


def main() -> int:
    archives = sorted(Path(sys.argv[1]).glob("*.tar.gz"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = sum(pool.map(builds, archives))
    print(f"{passed} passed, {len(archives) - passed} failed")
    return 0 if archives and passed == len(archives) else 1


if __name__ == "__main__":
    sys.exit(main())
