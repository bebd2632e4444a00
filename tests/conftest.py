"""Fixtures that turn a dict of files into a project, so that a test reads as a small harness."""

import contextlib
import gc
import hashlib
import itertools
import shutil
from pathlib import Path

import pytest
import quick_mkdocs  # noqa: F401
from built_site import Site
from click.testing import CliRunner
from hypothesis import settings
from mkdocs_harness import garbage
from mkdocs_harness.cli import main
from mkdocs_harness.files.worktree import _BUILD_FOLDERS, WorkingTree
from support import git, write_files

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_NUMBERS = itertools.count()  # pytest gives the path of a test that passed to a later one


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="fail if any test is skipped")


def pytest_configure():
    """Looking through the tests and their imports for garbage took a seventh of the time."""
    gc.set_threshold(50_000)
    garbage._USUAL = gc.get_threshold()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def empty_repository(tmp_path_factory):
    root = tmp_path_factory.mktemp("empty")
    git(root, "init", "-q", "-b", "main", "--template=")
    return root


@pytest.fixture
def plain_folder(tmp_path):
    """Write files into a new folder that is no repository, and return it."""

    def make(files):
        root = tmp_path / f"{next(_NUMBERS)}" / "project"
        root.mkdir(parents=True)
        write_files(root, files)
        return root

    return make


@pytest.fixture
def project(plain_folder, empty_repository):
    """Write files into a new git repository, and return its folder."""

    def make(files, *, commit=False):
        root = plain_folder(files)
        shutil.copytree(empty_repository, root, dirs_exist_ok=True)
        if commit:
            git(root, "add", "-A")
            git(root, "commit", "-qm", "base")
        return root

    return make


@pytest.fixture
def quick_project(project, plain_folder):
    """A repository only if git could change what is read: asking it costs more than the reading."""

    def make(files):
        names = {name for path in files for name in path.split("/")}
        needs_git = any(name.startswith(".git") or name in _BUILD_FOLDERS for name in names)
        return project(files) if needs_git else plain_folder(files)

    return make


@pytest.fixture
def analysed(quick_project):
    """The Analysis of some files."""
    from mkdocs_harness.project import analyse

    return lambda files, opencode=None: analyse(WorkingTree(quick_project(files)), opencode)


@pytest.fixture
def cli():
    """Run a command in this process, and return click's Result."""
    return lambda *words: CliRunner().invoke(main, [str(w) for w in words], catch_exceptions=False)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder for the sites that a module's tests share."""
    folder = tmp_path_factory.mktemp("built")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def site(quick_project, cli, built, request):
    """Build the handbook of some files with `--strict`, and return it as a Site.

    A module builds the same files once, so do not write into the result. A folder is always built
    anew, as is anything in a test that patches.
    """

    def build(files, *options):
        is_shared = isinstance(files, dict) and "monkeypatch" not in request.fixturenames
        out = built / hashlib.sha256(repr((files, options)).encode()).hexdigest()[:16]
        if not (is_shared and (out / "index.html").exists()):
            root = files if isinstance(files, Path) else quick_project(files)
            out = out if is_shared else root.parent / "out"
            result = cli("build", root, "-o", out, "--strict", *options)
            assert result.exit_code == 0, result.output
        return Site(out)

    return build


@pytest.fixture
def team_site(project):
    """Build a team's own site with `--strict`, given its files and the keys of its mkdocs.yml."""
    from mkdocs.commands.build import build
    from mkdocs.config import load_config

    def make(files, *, strict=True, **config):
        config = {"site_name": "Team", "theme": "material", "plugins": ["harness"], **config}
        root = project({"mkdocs.yml": config, ".gitignore": "site", **files}, commit=True)
        with contextlib.chdir(root):  # where some plugins look for things
            loaded = load_config("mkdocs.yml", strict=strict)
            loaded.plugins.on_startup(command="build", dirty=False)
            build(loaded)
        return Site(root / "site")

    return make


@pytest.fixture
def found(analysed):
    """What one check says of some files, as the groups that the report shows."""
    from mkdocs_harness.checks.report import report

    return lambda files, check: [g for g in report(analysed(files)).groups if g.check.id == check]


@pytest.fixture
def mended(analysed):
    """Some files as `check --fix --unsafe-fixes` leaves them. Those that it edits become text."""
    from mkdocs_harness.fixes.offers import fix_all

    def mend(files, opencode=None, unsafe=True):
        fix = fix_all(analysed(files, opencode), unsafe=unsafe).fix
        edited = {**files, **{path: fix.edited(path) for path in fix.edits}, **fix.created}
        return {fix.renamed.get(path, path): text for path, text in edited.items()}

    return mend
