"""Follows a starter's edits as its reader would, and says what each starter must achieve."""

import json
import re
from functools import reduce

import json5
import yaml
from mkdocs_harness.analysis.commands import runner
from mkdocs_harness.analysis.names.links import links_to, paths_in
from mkdocs_harness.analysis.security.abilities import (
    ability,
    action_of,
    tool_names,
    visible_agents,
)
from mkdocs_harness.analysis.security.acts import EDIT_SOURCE, FORCE_PUSH
from mkdocs_harness.analysis.security.delegation import delegates
from mkdocs_harness.analysis.security.who_can import attempt
from mkdocs_harness.analysis.skills import skill_kind
from mkdocs_harness.model import Call
from support import write_files


def apply(root, starter):
    for edit in starter.edits:
        file = root / edit.path
        if edit.how == "create":
            assert not file.exists()
            write_files(root, {edit.path: edit.text})
        elif edit.how == "append":
            file.write_text(f"{file.read_text('utf-8')}\n{edit.text}", "utf-8")
        elif edit.how == "each":
            for agent in edit.agents:
                _end_rules(root, agent, edit.keys[-1], yaml.safe_load(edit.text))
        else:
            _paste(file, edit)


def _paste(file, edit):
    config = json5.loads(file.read_text("utf-8"))
    keys = edit.keys[:-1] if edit.how == "replace" else edit.keys
    container = reduce(dict.__getitem__, keys, config)
    if isinstance(container, list):
        container += json.loads(f"[{edit.text}]")
    else:
        entries = json.loads(f"{{{edit.text}}}")
        # A repeated key would erase the value that is there.
        assert edit.how == "replace" or not any(container.get(key) for key in entries)
        container.update(entries)
    file.write_text(json.dumps(config, indent=2), "utf-8")


def _end_rules(root, agent, tool, rules):
    own = [rule for rule in agent.permissions if rule.origin == "agent"]
    named = [rule for rule in own if rule.permission == tool]
    file = root / (named or own)[-1].source.path
    if file.suffix == ".md":
        _, frontmatter, body = file.read_text("utf-8").split("---", 2)
        # OpenCode lets a description hold a bare colon, and YAML does not.
        quoted = f"description: {json.dumps(agent.description)}"
        frontmatter = re.sub(r"(?m)^description: \w.*: .*", lambda _: quoted, frontmatter)
        config = entry = yaml.safe_load(frontmatter)
    else:
        config = json5.loads(file.read_text("utf-8"))
        entry = config["agent"][agent.name]
    permission = entry.setdefault("permission", {})
    there = permission.pop(tool, named[-1].action if named else {})
    permission[tool] = ({"*": there} if isinstance(there, str) else there) | rules
    if file.suffix == ".md":
        file.write_text(f"---\n{yaml.safe_dump(config, sort_keys=False)}---{body}", "utf-8")
    else:
        file.write_text(json.dumps(config, indent=2), "utf-8")


def loaded_files(analysis):
    return {path for path, one in analysis.harness.documents.items() if one.loading == "always"}


def _is_loaded(after, starter):
    edit = starter.edits[0]
    assert edit.path in loaded_files(after)
    assert edit.text.strip() in after.harness.documents[edit.path].text.content


def _is_in_prompt(after, starter):
    assert "Start with what could lose data" in after.harness.agents[starter.name].text.content


def _is_workflow(after, starter):
    skill = after.harness.skills[starter.name]
    assert skill_kind(after, skill).kind == "workflow"
    (command,) = {link.origin for link in links_to(after, skill)}
    assert action_of(after, runner(after, command).agent, Call("skill", skill.name)) != "deny"


def _is_knowledge(after, starter):
    assert skill_kind(after, after.harness.skills[starter.name]).kind == "reference"


def _is_on_demand(after, starter):
    path = starter.edits[0].path
    assert path not in loaded_files(after)
    pointer = starter.edits[1].path
    assert pointer in loaded_files(after)
    named = [mention.name for mention, _ in paths_in(after.harness.documents[pointer])]
    assert (path if after.harness.folder else f".opencode/{path}") in named


def _reaches_one_agent(after, starter):
    run = runner(after, after.harness.commands[starter.name])
    assert run.agent
    assert not run.is_current


def _is_read_only(after, starter):
    agent = after.harness.agents[starter.name]
    usable = {t for t in tool_names(after) if ability(after, agent, t).level != "denied"}
    assert usable == {"read", "glob", "grep"}
    assert attempt(after, agent, EDIT_SOURCE).action == "deny"
    assert action_of(after, agent, Call("any_other_tool")) == "deny"
    for orchestrator in (one for edit in starter.edits for one in edit.agents):
        targets = delegates(after, after.harness.agents[orchestrator.name]).targets
        assert agent in [target.agent for target in targets]


def _has_its_model(after, starter):
    assert after.harness.agents[starter.name].model.value in starter.edits[0].text


def _runs_at_start(after, starter):
    (plugin,) = [p for p in after.harness.plugins.values() if p.path == starter.edits[0].path]
    assert [event.value for event in plugin.events] == ["session.created"]


def _is_tool(after, starter):
    (tool,) = [t for t in after.harness.tools.values() if t.path == starter.edits[0].path]
    assert tool.arguments == (("path", "The file"),)


def _is_server(after, starter):
    assert after.harness.mcp[starter.name].type == "remote"


def _stops_force_pushes(after, starter):
    assert {attempt(after, one, FORCE_PUSH).action for one in visible_agents(after)} == {"deny"}
    assert starter.edits[-1].path in loaded_files(after)


EFFECTS = {
    "rule": _is_loaded,
    "instructions": _is_loaded,
    "prompt": _is_in_prompt,
    "workflow-skill": _is_workflow,
    "reference-skill": _is_knowledge,
    "reference": _is_on_demand,
    "command": _reaches_one_agent,
    "agent": _is_read_only,
    "model": _has_its_model,
    "plugin": _runs_at_start,
    "tool": _is_tool,
    "mcp": _is_server,
    "permission": _stops_force_pushes,
}
