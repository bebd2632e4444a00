"""Install the last commit from its git URL, as a user would, and use it outside the checkout."""

import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        venv.create(scratch / "venv", with_pip=True)
        programs = scratch / "venv" / "bin"
        install = ["install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([programs / "pip", *install, f"git+{REPOSITORY.as_uri()}"], check=True)

        shutil.copytree(REPOSITORY / "example", scratch / "example", symlinks=True)
        build = ["build", "example", "--strict", "-o", "handbook"]
        subprocess.run([programs / "mkdocs-harness", *build], cwd=scratch, check=True)
        if not any((scratch / "handbook").rglob("mermaid.min.js")):
            sys.exit("The handbook has no mermaid.min.js, so it would draw no diagram.")


if __name__ == "__main__":
    main()
