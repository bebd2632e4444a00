"""Runs the shell steps of a GitHub workflow's jobs in a local repository."""

import json
import os
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

import yaml
from scripts import run_script

FAKE_GH = Path(__file__).parent / "scaffold" / "fake_gh.py"


class Runner:
    """`gh` and `pip` are fakes. Of the actions, only those that move artifacts do anything."""

    def __init__(self, repository, workflow, scratch):
        self.repository, self.scratch = repository, scratch
        self.workflow = yaml.safe_load(workflow.read_text("utf-8"))
        self.context = {"github.token": "token", "github.event.pull_request.number": "7"}
        self.artifacts = {}
        self.github = scratch / "github.json"
        self.set_github(comments=[])
        self._program("gh", f'exec {shlex.join([sys.executable, "-IS", str(FAKE_GH)])} "$@"')
        self._program("pip", 'printf "pip"; printf " <%s>" "$@"; echo')

    def set_github(self, **state):
        self.github.write_text(json.dumps(state))

    @property
    def comments(self):
        return json.loads(self.github.read_text())["comments"]

    def run(self, name):
        """Whether the job passed. It leaves its `log`, its `summary` and its outputs."""
        job = self.workflow["jobs"][name]
        temp = Path(tempfile.mkdtemp(prefix="runner temp", dir=self.scratch))
        self.context["runner.temp"], self.log = str(temp), ""
        (temp / "summary").touch()
        has_checkout = "checkout" in job["steps"][0].get("uses", "")
        passed = all(
            self._step(step, job, self.repository if has_checkout else temp, temp)
            for step in job["steps"]
            if self.holds(step.get("if"))
        )
        self.summary = (temp / "summary").read_text("utf-8")
        self.context[f"needs.{name}.result"] = "success" if passed else "failure"
        for key, value in job.get("outputs", {}).items():
            self.context[f"needs.{name}.outputs.{key}"] = self._filled(value)
        self.context = {k: v for k, v in self.context.items() if not k.startswith("steps.")}
        return passed

    def holds(self, condition):
        """Knows `a == b` and `a != b`, joined by `&&` and `||`."""
        return any(map(self._all_hold, (condition or "").split("||")))

    def _all_hold(self, condition):
        terms = condition.replace("!cancelled() &&", "").split("&&")
        for left, sign, right in (term.split() for term in terms if term):
            if (self._value(left) == self._value(right)) != (sign == "=="):
                return False
        return True

    def _step(self, step, job, folder, temp):
        if "uses" in step:
            self._action(step)
            return True
        outputs = temp / "outputs"
        outputs.write_text("")
        settings = self.workflow["env"] | job.get("env", {}) | step.get("env", {})
        programs = [self.scratch / "bin", Path(sys.executable).parent, os.environ["PATH"]]
        environment = os.environ | {
            **{key: self._filled(value) for key, value in settings.items()},
            "PATH": os.pathsep.join(map(str, programs)),
            "FAKE_GITHUB": str(self.github),
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_REPOSITORY": "team/project",
            "GITHUB_RUN_ID": "1",
            "GITHUB_SERVER_URL": "https://github.example",
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "RUNNER_TEMP": str(temp),
        }
        done = run_script(step["run"], folder, environment)
        self.log += done.stdout + done.stderr
        for key, _, value in (line.partition("=") for line in outputs.read_text().splitlines()):
            self.context[f"steps.{step['id']}.outputs.{key}"] = value
        return done.returncode == 0

    def _action(self, step):
        inputs = step.get("with", {})
        name, path = inputs.get("name", "github-pages"), Path(self._filled(inputs.get("path", "")))
        if "upload-" in step["uses"]:
            self.artifacts[name] = path
            url = f"https://github.example/{name}"
            self.context[f"steps.{step.get('id')}.outputs.artifact-url"] = url
        elif "download-" in step["uses"]:
            shutil.copy(self.artifacts[name], path)

    def _value(self, word):
        return word.strip("'") if word.startswith("'") else self.context.get(word, "")

    def _filled(self, text):
        return re.sub(r"\$\{\{ (.+?) \}\}", lambda found: self._value(found[1]), text)

    def _program(self, name, script):
        path = self.scratch / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
