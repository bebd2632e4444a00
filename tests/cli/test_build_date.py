"""`SOURCE_DATE_EPOCH`, which dates a site."""

import pytest

HARNESS = {"AGENTS.md": "Be brief."}


@pytest.mark.parametrize("value", ["today", "", "1.5", "-1", "4294967296", "1700000000000"])
def test_build_refuses_what_is_no_date(project, cli, monkeypatch, tmp_path, value):
    root = project(HARNESS)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", value)
    result = cli("build", root, "-o", tmp_path / "out")
    assert result.exit_code == 2
    assert "SOURCE_DATE_EPOCH is not a date" in result.stderr
    assert not (tmp_path / "out").exists()


def test_serve_refuses_it_too(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "today")
    assert "SOURCE_DATE_EPOCH is not a date" in cli("serve", tmp_path / "missing").stderr


@pytest.mark.parametrize(("command", "value"), [("build", "4294967295"), ("export", "today")])
def test_the_last_date_builds_and_export_needs_none(
    project, cli, monkeypatch, tmp_path, command, value
):
    root = project(HARNESS)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", value)
    assert cli(command, root, "-o", tmp_path / "out").exit_code == 0
