"""`build` and `export` replace what they wrote, and lose nothing else."""

import json
import os
import shutil
import stat

import pytest
from built_site import Site
from mkdocs_harness.cli import build
from mkdocs_harness.site import output
from processes import refusal, run
from support import FEW_PAGES, write_files

AGENTS = {".opencode/agents/a.md": "First words.", ".opencode/skills/s/SKILL.md": "Steps."}
EDIT = {".opencode/agents/a.md": None, ".opencode/agents/b.md": "Second words."}


@pytest.fixture
def root(project):
    return project({**AGENTS, **FEW_PAGES})


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def write(cli, root, out):
    return lambda command, *options: cli(command, root, "-o", out, *options)


@pytest.mark.parametrize(
    ("name", "status"), [("CNAME", 0), ("agents/mine.txt", 0), ("404.html", 2)]
)
def test_a_file_added_during_a_build_is_not_taken_for_ours(write, out, monkeypatch, name, status):
    plain_build = build.write_site

    def build_and_add(*arguments):
        write_files(out, {name: "Mine."})
        return plain_build(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(build, "write_site", build_and_add)
        assert write("build").exit_code == status
    assert f"did not write, such as {name}" in write("build").stderr
    assert (out / name).read_text() == "Mine."


@pytest.mark.parametrize("command", ["build", "export"])
def test_a_full_disk_leaves_the_last_output_whole(write, root, out, command):
    write(command)
    before = Site(out).files()
    write_files(root, EDIT)
    full = {"before": ["prlimit", "--fsize=2000"], "env": {"PYTHONDONTWRITEBYTECODE": "1"}}
    assert "File too large" in refusal(run(command, root, "-o", out, **full))
    assert Site(out).files() == before
    assert write(command).exit_code == 0


@pytest.mark.parametrize("earlier", [None, "build", "export"])
def test_a_kill_at_any_point_leaves_a_folder_that_is_accepted(
    write, root, out, tmp_path, monkeypatch, earlier
):
    if earlier:
        write(earlier)
    write_files(root, EDIT)
    moments = []

    def copy_before(step):
        def wrapped(*arguments):
            copy = tmp_path / f"killed-{len(moments)}"
            # Links will do, since no file is changed in place.
            moments.append(shutil.copytree(out, copy, copy_function=os.link))
            step(*arguments)

        return wrapped

    with monkeypatch.context() as patch:
        for step in ("move_file", "write_file"):
            patch.setattr(output, step, copy_before(getattr(output, step)))
        write("export")
    write_files(root, {".opencode/agents/c.md": "Third words."})
    write("export")
    expected = Site(out).files()
    for moment in [*moments[:2], moments[len(moments) // 2], moments[-1]]:
        shutil.rmtree(out)
        moment.rename(out)
        assert write("export").exit_code == 0
        assert Site(out).files() == expected


@pytest.mark.parametrize("page", ["index.md", "agents/a.md", "harness.json"])
@pytest.mark.parametrize("command", ["export", "build"])
def test_an_edited_export_is_named_and_kept_unless_forced(write, root, out, page, command):
    write("export")
    write_files(out, {page: (out / page).read_text() + "Mine."})
    before = Site(out).files()
    write_files(root, EDIT)
    result = write(command)
    assert result.exit_code == 2
    assert f"would be lost, in {page}. " in result.stderr
    assert Site(out).files() == before
    assert write("export", "--force").exit_code == 0
    assert Site(out).holding("Mine.") == []


def test_force_spares_what_we_never_wrote(write, out):
    write_files(out, {"index.md": "Mine."})
    assert write("export", "--force").exit_code == 2
    assert Site(out).files() == {"index.md": b"Mine."}


def test_other_line_ends_and_a_deleted_page_are_no_edits(write, root, out):
    write("export")
    write_files(out, {name: t.replace(b"\n", b"\r\n") for name, t in Site(out).files().items()})
    write_files(out, {"index.md": None})
    write_files(root, EDIT)
    assert write("export").exit_code == 0
    assert write("export", "--check").exit_code == 0


def test_an_edit_that_the_harness_now_has_too_is_not_lost(write, root, out):
    write("export")
    for page in Site(out).holding("First words"):
        write_files(out, {page: (out / page).read_text().replace("First", "Other")})
    write_files(root, {".opencode/agents/a.md": "Other words."})
    assert write("export").exit_code == 0


@pytest.mark.parametrize("command", ["build", "export"])
def test_a_manifest_of_names_alone_is_accepted(write, out, command):
    """As version 0.1.0 wrote it."""
    pages = {"agents/old.md": "Old.", "gone/deep/index.html": "Old.", "index.md": "Old."}
    write_files(out, {**pages, ".mkdocs-harness": json.dumps(list(pages), indent=0)})
    assert write(command).exit_code == 0
    assert Site(out).holding("Old.") == []
    assert not (out / "gone").exists()


@pytest.mark.parametrize("manifest", ["", "5", "[[]]", '{"a": 1}', "<<<<<<< HEAD\n{}", b"\xff\xff"])
def test_a_damaged_manifest_is_named(write, out, manifest):
    write_files(out, {"index.md": "Old.", ".mkdocs-harness": manifest})
    assert ".mkdocs-harness, the list of what" in write("export", "--force").stderr
    assert (out / "index.md").read_text() == "Old."


def test_a_manifest_cannot_name_a_file_outside_its_folder(write, out):
    write_files(out, {"../mine.md": "Mine.", ".mkdocs-harness": {"../mine.md": ""}})
    assert write("export").exit_code == 0
    assert (out.parent / "mine.md").read_text() == "Mine."


def test_a_page_keeps_its_mode(write, out):
    write("export")
    (out / "index.md").chmod(0o660)
    write("export")
    assert stat.S_IMODE((out / "index.md").stat().st_mode) == 0o660


def test_a_harness_that_cannot_be_read_leaves_the_last_site(write, root, out):
    write("build")
    before = Site(out).files()
    write_files(root, {"mkdocs-harness.yml": "policy: [{agents: a, act: no-such-act}]"})
    assert write("build").exit_code == 2
    assert Site(out).files() == before
