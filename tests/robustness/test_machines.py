"""The commands on machines and in folders that are not like their authors'."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from built_site import Site
from processes import AS_A_USER, COMMAND, refusal, run
from support import write_files

AGENT = {".opencode/agents/a.md": "Help."}
CHINESE = {".opencode/agents/评审.md": "---\npermission:\n  read: {说明.md: deny}\n---\n读"}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize("env", [ASCII_LOCALE, {"PYTHONIOENCODING": "cp1252"}, {"PATH": ""}])
def test_chinese_names_need_no_utf8_locale_and_no_git(project, env):
    root = project(CHINESE)
    if "PATH" in env:
        shutil.rmtree(root / ".git")
    root = root.rename(root.with_name("项目"))
    assert run("build", root, "-o", root.parent / "出", "--strict", env=env).returncode == 0
    assert "项目 handbook" in Site(root.parent / "出").block("agent", "评审").html
    answer = run("explain", "评审", "read", "说明.md", "--root", root, env=env)
    assert answer.stdout.startswith("deny: `评审` may not read `说明.md`")
    assert "无 is not a folder" in refusal(run("check", root / "无", env=env))


def test_a_folders_name_stays_text(project, site):
    root = project(AGENT)
    book = site(root.rename(root.with_name('it\'s "<planted>" {{ x }} \x85 😀')))
    assert book.holding("<planted") == []
    assert "&lt;planted&gt;&quot; {{ x }}  😀" in book["index.html"].html


@pytest.mark.parametrize("name", ["AGENTS.md", "missing", "loop"])
@pytest.mark.parametrize("words", [["build"], ["export", "-o", "out"], ["serve"], ["check"]])
def test_dir_must_be_a_folder(project, cli, monkeypatch, words, name):
    monkeypatch.chdir(project({"AGENTS.md": "x", "loop": Path("loop")}))
    result = cli(*words, name)
    assert result.exit_code == 2
    assert result.output.startswith(f"Error: {name} is not a folder. Give the folder")


@pytest.mark.parametrize("out", ["AGENTS.md", "AGENTS.md/site", "loop", "loop/site", ".."])
@pytest.mark.parametrize("command", ["build", "export"])
def test_out_must_be_a_folder_of_ours(project, cli, monkeypatch, command, out):
    monkeypatch.chdir(project({"AGENTS.md": "x", "loop": Path("loop")}))
    result = cli(command, "-o", out)
    assert result.exit_code == 2
    assert result.output.endswith("with -o.\n")
    assert cli("export", "-o", "AGENTS.md", "--check").exit_code == 1


@pytest.mark.parametrize(
    "address", ["localhost", ":", "localhost:x", "127.0.0.1:99999", "[::1]:-1"]
)
def test_a_malformed_address_is_shown_a_good_one(project, cli, address):
    result = cli("serve", project(AGENT), "-a", address)
    assert result.exit_code == 2
    assert "such as 127.0.0.1:8001" in result.output


def test_a_read_only_project_with_unreadable_files(project, tmp_path):
    root = project({**AGENT, ".opencode/agents/b.md": "x", ".opencode/skills/s/SKILL.md": "x"})
    for path in [root, *root.rglob("*")]:
        path.chmod(0 if path.name in ("b.md", "s") else 0o555)
    assert run("build", root, "-o", tmp_path / "out", before=AS_A_USER).returncode == 0
    left_out = Site(tmp_path / "out")["config"].text
    assert ".opencode/agents/b.md" in left_out
    assert ".opencode/skills/s" in left_out
    line = refusal(run("build", cwd=root, before=AS_A_USER))
    assert line.endswith("Permission denied. Name another folder with -o.")


def test_the_cache_is_not_needed(project, tmp_path):
    (tmp_path / f"_jinja2-cache-{os.getuid()}").write_text("taken")
    result = run("build", project(AGENT), "-o", tmp_path / "out", env={"TMPDIR": str(tmp_path)})
    assert result.returncode == 0


def test_a_file_removed_once_it_is_listed_is_left_out(project, site, monkeypatch):
    root = project({**AGENT, ".opencode/agents/gone.md": "x"})

    def remove_first(path):
        if path.endswith("gone.md"):
            Path(path).unlink(missing_ok=True)
        return open(path, "rb")  # noqa: PTH123

    monkeypatch.setattr("mkdocs_harness.files.worktree.FileIO", remove_first)
    assert ".opencode/agents/gone.md" in site(root)["config"].text


def test_the_installed_program_runs(project):
    program = Path(sys.executable).with_name("mkdocs-harness")
    assert json.loads(subprocess.check_output([program, "dump", project(AGENT)]))


def test_a_closed_pipe_is_no_finding(project):
    reader, writer = os.pipe()
    os.close(reader)
    result = run("check", project(AGENT), stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_one_line(project):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in refusal(run("dump", project(AGENT), stdout=full))


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_build_leaves_nothing_in_the_way(project, cli, tmp_path, how):
    root = project({"opencode.json": {"agent": {f"a{n}": {"prompt": "x"} for n in range(300)}}})
    scratch, out = tmp_path / "scratch", tmp_path / "out"
    scratch.mkdir()
    with subprocess.Popen(
        [*COMMAND, "build", root, "-o", out],
        env={**os.environ, "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        while process.poll() is None and not any(out.glob("*/agents")):
            time.sleep(0.002)
        process.send_signal(how)
        assert (process.stderr.read(), process.wait()) == (b"", 128 + how)
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    assert list(scratch.glob("mkdocs*")) == []
    write_files(root, {"opencode.json": {}})
    assert cli("build", root, "-o", out).exit_code == 0
    assert "a1" not in [p["name"] for p in json.loads((out / "harness.json").read_text())["pages"]]


@pytest.mark.parametrize("command", ["build", "export"])
@pytest.mark.parametrize(
    "planted",
    [
        {"out/.mkdocs-harness": Path("../.opencode/agents/a.md")},
        {"out/.mkdocs-harness": '["agents"]', "out/agents": Path("../.opencode/agents")},
    ],
)
def test_nothing_is_written_through_a_link_in_out(project, cli, command, planted):
    root = project({**AGENT, **planted})
    result = cli(command, root, "-o", root / "out")
    assert result.exit_code == 2
    assert "did not write" in result.output
    assert Site(root / ".opencode").files() == {"agents/a.md": b"Help."}
