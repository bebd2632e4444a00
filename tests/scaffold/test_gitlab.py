"""What `init --ci gitlab` writes, and its scripts, run against a local stand-in."""

import json
import threading
from importlib.resources import files

import jsonschema
import pytest
from gitlab_runner import BOT, GitLab, Runner, jobs_of, read_pipeline
from support import git, write_files

APP = "my apps/it's $HOME"
AGENT = f"{APP}/.opencode/agents/reviewer.md"
LIMITED = "---\ndescription: Reviews\npermission:\n  edit: deny\n---\nReview it.\n"
WIDENED = LIMITED.replace("deny", "allow")
SOURCE = "git+https://example.com/a/b@v1"
OURS = {"local": "/.gitlab/harness.yml"}
UNIT = "unit:\n  script: make test\n"
MARKER = "<!-- mkdocs-harness -->"


@pytest.fixture
def joined(project, cli):
    def init(theirs, more=None):
        root = project({"AGENTS.md": "Hello", ".gitlab-ci.yml": theirs, **(more or {})})
        result = cli("init", root, "--ci", "gitlab", "--source", SOURCE)
        assert result.exit_code == 0, result.output
        return root

    return init


@pytest.fixture
def gitlab():
    with GitLab() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def runner(project, cli, gitlab, tmp_path):
    root = project({AGENT: LIMITED})
    cli("init", root / APP, "--ci", "gitlab", "--source", SOURCE)
    commit(root, {})
    return Runner(root, gitlab, tmp_path)


def commit(root, files):
    write_files(root, files)
    git(root, "add", "-A")
    git(root, "commit", "-qm", "change")


def test_both_files_pass_gitlabs_schema(runner):
    schema = files("check_jsonschema") / "builtin_schemas/vendor/gitlab-ci.json"
    validator = jsonschema.Draft7Validator(json.loads(schema.read_bytes()))
    [ours] = runner.repository.glob(".gitlab/*")
    for document in read_pipeline(ours), read_pipeline(runner.repository / ".gitlab-ci.yml"):
        validator.validate(document)
    validator.validate(runner.jobs)
    assert not validator.is_valid({"job": {"script": "x", "artifacts": {"access": "some"}}})


def test_no_job_with_the_token_has_the_repositorys_files(runner):
    for job in runner.jobs.values():
        assert ("environment" in job) == (job["variables"].get("GIT_STRATEGY") == "empty")
        assert job["inherit"] == {"default": ["tags"]}
        assert job["allow_failure"]


@pytest.mark.parametrize(
    ("start", "earlier"),
    [
        ("# ours\n", []),
        ("\ufeff# ours\r\ninclude:\r\n  - a.yml # ours\r\n", ["a.yml"]),
        ("include: a.yml # ours\n", ["a.yml"]),
        (
            "# ours\ninclude:\n  project: a/b\n  file: c.yml\n",
            [{"project": "a/b", "file": "c.yml"}],
        ),
        (
            ".a: &a\n  script: [x] # ours\nb:\n  <<: *a\n  after_script: !reference [.a, script]\n",
            [],
        ),
    ],
)
def test_joins_the_teams_file(joined, tmp_path, start, earlier):
    main = joined(start + UNIT) / ".gitlab-ci.yml"
    (tmp_path / "was.yml").write_text(start + UNIT, "utf-8")
    assert read_pipeline(main) == read_pipeline(tmp_path / "was.yml") | {
        "include": [*earlier, OURS]
    }
    assert "# ours" in main.read_text("utf-8")


def test_a_second_run_includes_it_once(joined, cli):
    root = joined(UNIT)
    (root / ".gitlab/harness.yml").unlink()
    cli("init", root, "--ci", "gitlab", "--source", SOURCE)
    assert read_pipeline(root / ".gitlab-ci.yml")["include"] == [OURS]


def test_broken_yaml_is_named_and_nothing_is_written(project, cli):
    root = project({"AGENTS.md": "Hello", ".gitlab-ci.yml": "a: 1\nb: [\n"}, commit=True)
    assert ".gitlab-ci.yml:3" in cli("init", root, "--ci", "gitlab").output
    assert git(root, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("rules", "in_merge_requests"),
    [
        ("tags: [big]", False),
        ("rules: [{if: $CI_PIPELINE_SOURCE == 'merge_request_event'}]", True),
        ("rules: [{if: $CI_MERGE_REQUEST_IID}]", True),
        ("only: [merge_requests]", True),
        ("except: [merge_requests]", False),
        ("rules: [{if: $CI_MERGE_REQUEST_IID, when: never}, {when: always}]", False),
    ],
)
def test_starts_no_pipeline_that_lacks_the_teams_tests(joined, rules, in_merge_requests):
    root = joined("include: ci/**.yml\n", {"ci/a/unit.yml": f"{UNIT}  {rules}\n"})
    [rule] = read_pipeline(root / ".gitlab/harness.yml")[".harness:rules"]["change"]
    assert ("merge_request_event" in rule["if"]) == in_merge_requests


@pytest.mark.parametrize(
    ("pattern", "path", "is_included"),
    [
        ("ci/job-**.yml", "ci/job-a.yml", True),
        ("./ci/job-**.yml", "ci/job-a/b.yml", True),
        ("ci/job-**.yml", "ci/a/job-b.yml", False),
        ("ci/**/*.yml", "ci/a/b/c.yml", True),
        ("ci/**/unit.yml", "ci/a/no-unit.yml", False),
        ("ci/*.yml", "ci/a/b.yml", False),
    ],
)
def test_a_wildcard_may_stand_anywhere_in_an_include(joined, pattern, path, is_included):
    root = joined(f"include: {pattern}\n", {path: f"{UNIT}  only: [merge_requests]\n"})
    [rule] = read_pipeline(root / ".gitlab/harness.yml")[".harness:rules"]["change"]
    assert ("merge_request_event" in rule["if"]) == is_included


@pytest.mark.parametrize(
    ("theirs", "stage", "deploy"),
    [
        (UNIT, "deploy", "safe"),
        ("stages: [make, ship, .post]\npages:\n  script: x\n", "ship", "never"),
        ("include: {template: A.yml}\ndocs:\n  script: x\n  pages: true\n", ".post", "never"),
    ],
)
def test_keeps_to_the_teams_stages_and_pages(joined, theirs, stage, deploy):
    job = jobs_of(joined(theirs) / ".gitlab/harness.yml")["harness:pages"]
    assert (job["stage"], job["variables"]["DEPLOY"]) == (stage, deploy)


def test_the_life_of_a_merge_request(runner, gitlab):
    root = runner.repository
    base = git(root, "rev-parse", "HEAD").strip()
    runner.variables |= {"CI_MERGE_REQUEST_IID": "7", "CI_MERGE_REQUEST_DIFF_BASE_SHA": base}
    theirs = {"id": 1, "author": {"id": 9}, "body": f"{MARKER} <!-- harness: . -->"}
    another = {"id": 2, "author": BOT, "body": f"{MARKER} <!-- harness: other -->"}
    gitlab.notes = [theirs, another]
    commit(root, {AGENT: WIDENED})
    assert runner.run("preview"), runner.log
    assert f"pip <install> <{SOURCE}>" in runner.log
    assert (runner.folders["preview"] / ".harness-ci/preview/changes/index.html").is_file()
    assert runner.run("note"), runner.log
    [note] = gitlab.notes[2:]
    assert "Widened" in note["body"]
    assert "https://gitlab.example/jobs/1/artifacts/download" in note["body"]

    commit(root, {f"{APP}/mkdocs-harness.yml": "no_such_key: 1\n"})
    assert not runner.run("preview")
    assert runner.run("note"), runner.log
    assert gitlab.notes[2:] == [note]
    assert "has no report" in note["body"]

    commit(root, {AGENT: LIMITED, f"{APP}/mkdocs-harness.yml": ""})
    assert runner.run("preview"), runner.log
    assert runner.run("note"), runner.log
    assert gitlab.notes == [theirs, another]


def test_a_branch_pipeline_finds_its_merge_request(runner, gitlab):
    git(runner.repository, "checkout", "-qb", "change")
    commit(
        runner.repository,
        {AGENT: WIDENED, f"{APP}/.opencode/commands/a.md": "---\nagent: no\n---\nx"},
    )
    runner.variables["CI_COMMIT_BRANCH"] = "change"
    assert runner.run("preview"), runner.log
    token, runner.token = runner.token, ""
    assert runner.run("note")
    assert "HARNESS_TOKEN is not set" in runner.log
    runner.token = token
    assert runner.run("note"), runner.log
    assert len(gitlab.notes) == 1

    assert runner.run("quality"), runner.log
    issue = json.loads((runner.folders["quality"] / ".harness-ci/quality.json").read_text())[0]
    assert issue["location"] == {"path": f"{APP}/.opencode/commands/a.md", "lines": {"begin": 2}}
    assert issue["severity"] == "critical"
    assert issue.keys() >= {"description", "check_name", "fingerprint"}


@pytest.mark.parametrize(
    ("state", "has_token", "publishes"),
    [
        ({}, True, True),
        ({}, False, False),
        ({"is_public": True, "pages_ask": False}, False, True),
        ({"pages_level": "public"}, True, False),
        ({"pages_ask": False}, True, False),
    ],
)
def test_a_private_repository_gets_no_public_site(runner, gitlab, state, has_token, publishes):
    vars(gitlab).update(state)
    runner.token *= has_token
    assert runner.run("decide"), runner.log
    assert ("will not be published" in runner.log) != publishes
    if not state:
        assert runner.run("pages") == publishes, runner.log
        assert (runner.folders["pages"] / "harness-site/index.html").exists() == publishes
