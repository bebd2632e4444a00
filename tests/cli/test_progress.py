import io
import sys

from mkdocs_harness.text.progress import with_progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_is_told_how_far_work_has_come_and_is_left_clean(monkeypatch):
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert list(with_progress("ab", "Checking")) == ["a", "b"]
    lines = [line.strip() for line in sys.stderr.getvalue().split("\r")[:-1]]
    assert lines == ["Checking...", "Checking: 0%", "Checking: 50%", ""]


def test_a_pipe_is_told_nothing(project, cli):
    assert cli("check", project({"AGENTS.md": "Hello."})).stderr == ""
