"""Runs the scripts of a GitLab pipeline's jobs in a local repository, against a local server."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import yaml
from scripts import run_script

TOKEN = "stand-in"
BOT = {"id": 5}


class _Loader(yaml.SafeLoader):
    """Gives a `!reference` as its list of keys, which is how the schema has it."""


_Loader.add_constructor("!reference", yaml.SafeLoader.construct_sequence)


def read_pipeline(path):
    return yaml.load(path.read_text("utf-8"), _Loader)


def jobs_of(path):
    """With `extends` merged in."""
    document = read_pipeline(path)

    def whole(job):
        parent = whole(document[job["extends"]]) if "extends" in job else {}
        return parent | job | {"variables": parent.get("variables", {}) | job.get("variables", {})}

    return {name: whole(job) for name, job in document.items() if name[0] != "."}


class GitLab(HTTPServer):
    """A private project, number 3, with the merge request 7 from the branch `change`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.notes, self.is_public, self.pages_level, self.pages_ask = [], False, "private", True

    def answer(self, method, path, query, fields, is_known):
        match method, path.removeprefix("/api/v4/").removeprefix("projects/3").split("/"):
            case "GET", ["", "site", ""]:
                return (302, None) if self.pages_ask else (200, None)
            case "GET", ["", "repository", "tree"] if self.is_public:
                return 200, []
            case _ if not is_known:
                return 404, {}
            case "GET", ["user"]:
                return 200, BOT
            case "GET", [""]:
                return 200, {"pages_access_level": self.pages_level}
            case "GET", ["", "merge_requests"] if query["source_branch"] == ["change"]:
                own = {"iid": 7, "project_id": 3, "source_project_id": 3}
                return 200, [own | {"iid": 8, "source_project_id": 4}, own]
            case "GET", ["", "merge_requests", "7", "notes"]:
                return 200, self.notes[int(query["page"][0]) - 1 :][:1]
            case "POST", ["", "merge_requests", "7", "notes"]:
                self.notes.append({"id": 100 + len(self.notes), "author": BOT, **fields})
                return 201, {}
            case "PUT" | "DELETE", ["", "merge_requests", "7", "notes", number]:
                [note] = [one for one in self.notes if one["id"] == int(number)]
                note.update(fields) if fields else self.notes.remove(note)
                return 204, None
        return 404, {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        fields = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        is_known = self.headers["PRIVATE-TOKEN"] == TOKEN
        status, body = self.server.answer(
            self.command, url.path, parse_qs(url.query), fields, is_known
        )
        self.send_response(status)
        if status == 302:
            self.send_header("Location", f"{self.server.url}/auth?domain=site")
        self.end_headers()
        self.wfile.write(b"" if body is None else json.dumps(body).encode())

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        pass


class Runner:
    """`pip` is a fake. Rules are not evaluated: a test names the job to run."""

    def __init__(self, repository, gitlab, scratch):
        self.repository, self.scratch = repository, scratch
        self.jobs = jobs_of(next(repository.glob(".gitlab/*.yml")))
        self.folders, self.token = {}, TOKEN
        self.variables = {
            "CI_API_V4_URL": f"{gitlab.url}/api/v4",
            "CI_DEFAULT_BRANCH": "main",
            "CI_JOB_URL": "https://gitlab.example/jobs/1",
            "CI_PAGES_URL": f"{gitlab.url}/site",
            "CI_PIPELINE_URL": "https://gitlab.example/pipelines/1",
            "CI_PROJECT_ID": "3",
            "CI_PROJECT_VISIBILITY": "private",
            "no_proxy": "127.0.0.1",
        }
        (scratch / "pip").write_text('#!/bin/sh\nprintf "pip"; printf " <%s>" "$@"; echo\n')
        (scratch / "pip").chmod(0o755)

    def run(self, short_name):
        """Whether the job passed. It leaves its `log`, and its folder in `folders`."""
        [job] = [job for name, job in self.jobs.items() if name.endswith(f":{short_name}")]
        folder = self.folders[short_name] = Path(tempfile.mkdtemp(dir=self.scratch))
        if job["variables"].get("GIT_STRATEGY") != "empty":
            subprocess.run(["git", "clone", "-q", self.repository, folder], check=True)
        variables = self.variables | {
            key: re.sub(r"\$(\$|\w+)", lambda m: self.variables.get(m[1], m[1]), value)
            for key, value in job["variables"].items()
        }
        if job.get("environment", {}).get("name") == "harness-api":
            variables["HARNESS_TOKEN"] = self.token
        for name in job["needs"]:
            variables |= self._take_over(name, folder)
        path = os.pathsep.join([str(self.scratch), str(Path(sys.executable).parent)])
        done = run_script(
            "\n".join(job.get("before_script", []) + job["script"]),
            folder,
            os.environ | variables | {"PATH": path + os.pathsep + os.environ["PATH"]},
        )
        self.log = done.stdout + done.stderr
        return done.returncode == 0

    def _take_over(self, name, folder):
        artifacts, earlier = self.jobs[name]["artifacts"], self.folders[name.rpartition(":")[2]]
        for path in artifacts.get("paths", []):
            shutil.copytree(earlier / path, folder / path)
        dotenv = artifacts.get("reports", {}).get("dotenv")
        return dict(x.split("=") for x in (earlier / dotenv).read_text().split()) if dotenv else {}
