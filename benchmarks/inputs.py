"""The harnesses to time, and the sites that build each."""

import json
import subprocess
import tarfile
from pathlib import Path

import mkdocs_harness

from benchmarks.measure import Job
from benchmarks.synthetic import write_harness

_MERMAID = Path(mkdocs_harness.__file__).parent / "site/assets/vendor/mermaid.min.js"
_EXTENSIONS = ["tables", "pymdownx.superfences"]
_PRUNED = {"name": "material", "features": ["navigation.prune"], "font": False}
_PEERS = {
    # A local script, or mermaid2 would wait for its CDN.
    "stock": {"theme": "material", "plugins": ["search", {"mermaid2": {"javascript": "m.js"}}]},
    "tuned": {"theme": _PRUNED, "plugins": ["search"]},
    "zensical": {"theme": _PRUNED, "plugins": ["search"]},
}


class Inputs:
    def __init__(self, corpus: Path, scratch: Path) -> None:
        self._corpus = corpus
        self.scratch = scratch

    def harness(self, name: str) -> Path:
        """A committed repository. A number names the synthetic harness of so many blocks."""
        root = self.scratch / name / "project"
        if not root.exists():
            self._lay_out(name, root)
            _commit(root)
        return root

    def crowded(self, name: str, others: int) -> Path:
        """The same harness among many other files."""
        root = self.scratch / f"{name}-crowded" / "project"
        self._lay_out(name, root)
        for number in range(others):
            path = root / f"src/p{number // 2000}/m{number // 40}/f{number}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        _commit(root)
        return root

    def peer_site(self, name: str, peer: str) -> Path:
        """A folder with `mkdocs.yml` and, as its pages, what `export` writes."""
        folder = self.harness(name).parent / peer
        if not folder.exists():
            command = ["mkdocs-harness", "export", self.harness(name), "-o", folder / "docs"]
            subprocess.run(command, check=True, capture_output=True)
            (folder / "docs/m.js").write_bytes(_MERMAID.read_bytes())
            _configure(folder, markdown_extensions=_EXTENSIONS, **_PEERS[peer])
        return folder

    def plugin_site(self, name: str) -> Path:
        folder = self.harness(name).parent / "plugin"
        (folder / "docs").mkdir(parents=True, exist_ok=True)
        (folder / "docs/index.md").write_text("# Team")
        _configure(folder, theme=_PRUNED, plugins=["search", {"harness": {"root": "../project"}}])
        return folder

    def build(self, name: str, builder: str) -> Job:
        if builder == "build":
            return our_build(self.harness(name))
        folder = self.plugin_site(name) if builder == "plugin" else self.peer_site(name, builder)
        program = "zensical" if builder == "zensical" else "mkdocs"
        return Job([program, "build"], folder, [folder / "site", folder / ".cache"])

    def _lay_out(self, name: str, root: Path) -> None:
        if name.isdecimal():
            write_harness(root, int(name))
        else:
            with tarfile.open(self._corpus / f"{name}.tar.gz") as archive:
                archive.extractall(root, filter="data")


def our_build(root: Path) -> Job:
    out = root.parent / "site"
    return Job(["mkdocs-harness", "build", "-o", out], root, [out])


def _configure(folder: Path, **config: object) -> None:
    (folder / "mkdocs.yml").write_text(json.dumps({"site_name": "Team", **config}))


def _commit(root: Path) -> None:
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for words in (["init", "-q"], ["add", "-A", "-f"], ["commit", "-qm", "Harness"]):
        subprocess.run([*git, *words], cwd=root, check=True)
