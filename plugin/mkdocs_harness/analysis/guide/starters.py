"""A starter for each answer: the edits that add such a thing, in the repository's spelling."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.claims import read_only_claims
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.context.budget import unloaded_rules
from mkdocs_harness.analysis.drafts import Draft, from_project
from mkdocs_harness.analysis.guide import conventions, samples
from mkdocs_harness.analysis.hiding import is_unpublished
from mkdocs_harness.analysis.models import model_uses
from mkdocs_harness.analysis.security.abilities import ability, action_of, lookalike, visible_agents
from mkdocs_harness.analysis.security.acts import FORCE_PUSH, as_calls
from mkdocs_harness.analysis.security.delegation import delegates
from mkdocs_harness.analysis.security.tiers import tier
from mkdocs_harness.analysis.security.who_can import attempt
from mkdocs_harness.model import Action, Agent, Call, Fact, Fix, Harness, Permission
from mkdocs_harness.opencode.instructions import covering_entry
from mkdocs_harness.opencode.layout import AGENT_FOLDERS, COMMAND_FOLDERS, PLUGIN_FOLDERS
from mkdocs_harness.permissions.abilities import in_effect
from mkdocs_harness.permissions.decide import decide
from mkdocs_harness.syntax.editor import Snippet
from mkdocs_harness.syntax.writing import yaml_text
from mkdocs_harness.text.words import count

_READING_TOOLS = ("read", "glob", "grep")


class Starter(NamedTuple):
    path: str  # of the file that holds the thing itself
    snippets: tuple[Snippet, ...]
    here: str = ""  # sentences on what is special in this harness
    name: str = ""  # of the block that it adds or changes
    # What goes into the entries of agents whose own rules would win, each with those agents.
    in_agents: tuple[tuple[Snippet, tuple[Agent, ...]], ...] = ()
    fix: Fix = Fix()


def _starter(draft: Draft, here: str = "", name: str = "") -> Starter:
    fix, snippets = draft.finish()
    in_agents: dict[Snippet, list[Agent]] = {}
    for agent, snippet in snippets:
        if agent:
            in_agents.setdefault(snippet._replace(path=""), []).append(agent)
    if refusals := list(draft.refused.values()):
        here += f" The starter leaves out {count(len(refusals), 'file')}. {refusals[0]}"
    return Starter(
        draft.paths[0],
        tuple(snippet for agent, snippet in snippets if agent is None),
        here.strip(),
        name,
        tuple((snippet, tuple(agents)) for snippet, agents in in_agents.items()),
        fix,
    )


def rule(analysis: Analysis) -> Starter:
    draft, path = Draft(analysis), conventions.rule_path(analysis.harness, "small-commits")
    _add_rule(draft, analysis.harness, path, samples.RULE)
    return _starter(draft, _whether_loaded(analysis, path))


def _add_rule(draft: Draft, harness: Harness, path: str, text: str) -> None:
    """With the `instructions` entry that it needs, if any. That matches no other file."""
    draft.create(path, text)
    if not covering_entry(harness, path):
        sources = [one.pattern.source for one in harness.instructions if one.pattern.source]
        file = sources[-1].path if sources else None
        draft.insert(file, ("instructions",), [from_project(harness, path)])


def _whether_loaded(analysis: Analysis, path: str) -> str:
    harness = analysis.harness
    if entry := covering_entry(harness, path):
        return f"A new rule is loaded by itself: `instructions` has `{entry.value}`."
    said = "A new rule is not loaded until you list it under `instructions` in the config."
    if (unloaded := unloaded_rules(analysis)).parts:
        said += (
            f" That is why {count(len(unloaded.parts), 'rule is', 'rules are')} not loaded now."
            f" A pattern for all would add about {unloaded.tokens:,} tokens to every conversation."
        )
    if not harness.folder:
        said += (
            " The entry is a path from the project where OpenCode starts. If this folder is your"
            f" global config, write `~/.config/opencode/{path}`."
        )
    return said


def instructions(analysis: Analysis) -> Starter:
    draft, path = Draft(analysis), conventions.instructions_path(analysis.harness)
    draft.append(path, samples.INSTRUCTIONS)
    if path not in analysis.harness.documents:
        return _starter(draft, "This project has no such file yet.")
    lines = analysis.harness.documents[path].text.line_count
    limit = analysis.settings.thresholds.instructions_lines
    advice = "move something out first" if lines > limit else f"keep it under {limit}"
    return _starter(draft, f"`{path}` has {count(lines, 'line')}: {advice}.")


def prompt(analysis: Analysis) -> Starter:
    config_files = analysis.harness.config_files
    files = {
        agent: path
        for agent in visible_agents(analysis)
        if agent.text and agent.text.content and not is_unpublished(analysis, agent)
        if (path := agent.text.source_at(agent.text.line_count).path) not in config_files
    }
    if not files:
        here = (
            "No agent has its prompt in a file of its own, so this starter adds an agent. "
            "In the config, an agent's prompt is the text under "
            f"`{analysis.dialect.key('prompt')}`."
        )
        return read_only_agent(analysis, f"You review code.\n\n{samples.PROMPT}")._replace(
            here=here
        )
    draft, agent = Draft(analysis), min(files, key=lambda one: "review" not in one.name.lower())
    draft.append(files[agent], samples.PROMPT)
    here = f"The starter changes `{agent.name}`. Each agent's page names the file with its prompt."
    return _starter(draft, here, agent.name)


def reference(analysis: Analysis) -> Starter:
    harness, draft = analysis.harness, Draft(analysis)
    path = conventions.reference_path(harness, "error-codes")
    draft.create(path, samples.REFERENCE)
    pointer = f"To look up an error code, read `{from_project(harness, path)}`.\n"
    draft.append(conventions.instructions_path(harness), pointer)
    return _starter(draft)


def workflow_skill(analysis: Analysis) -> Starter:
    draft, first = Draft(analysis), default_agent(analysis)
    about = "Go through the checklist for a release. Use when asked to prepare a release."
    name, loaders = _add_skill(draft, analysis, "release-checklist", about, samples.WORKFLOW)

    def fitness(agent: Agent) -> tuple[object, ...]:
        is_primary = agent.mode.value != "subagent"
        shown = not is_unpublished(analysis, agent)
        return shown, tier(analysis, agent).rank, agent is first, is_primary

    if loaders:
        template = f"Load the `{name}` skill and follow it for: $ARGUMENTS\n"
        agent = max(loaders, key=fitness)
        _add_command(draft, analysis, "run-checklist", "Check a release", agent, template)
    return _starter(draft, _who_could_load(analysis, name, loaders), name)


def reference_skill(analysis: Analysis) -> Starter:
    draft = Draft(analysis)
    about = "Reference for the query tool's options. Use when a task needs data from it."
    name, loaders = _add_skill(draft, analysis, "query-tool", about, samples.KNOWLEDGE)
    return _starter(draft, _who_could_load(analysis, name, loaders), name)


def _add_skill(
    draft: Draft, analysis: Analysis, wanted: str, about: str, body: str
) -> tuple[str, list[Agent]]:
    """Returns its name, and the agents that may then load it."""
    name, path = conventions.skill_name_and_path(analysis.harness, wanted)
    draft.create(path, _markdown({"name": name, "description": about}, body))
    call, agents = Call("skill", name), visible_agents(analysis)
    loaders = [one for one in agents if action_of(analysis, one, call) != "deny"]
    if not loaders:
        loaders = [one for one in agents if _despite_global(analysis, one, call, "allow") != "deny"]
        if loaders:
            draft.add_rules(None, [Permission("skill", name, "allow")])
    return name, loaders


def _who_could_load(analysis: Analysis, name: str, loaders: Sequence[Agent]) -> str:
    agents = visible_agents(analysis)
    here = "Every agent could load this skill."
    if len(loaders) < len(agents):
        here = (
            f"{len(loaders) or 'None'} of the {count(len(agents), 'agent')} could load this skill. "
            "For another to load it, allow the skill's name in its rules for `skill`."
        )
    if not analysis.dialect.skills_are_commands:
        return f"{here} Anyone could attach it to a message."
    return f"{here} Anyone could type `/{name}`."


def command(analysis: Analysis) -> Starter:
    draft = Draft(analysis)
    agents = (one for one in visible_agents(analysis) if not is_unpublished(analysis, one))
    agent = min(agents, key=lambda one: one is not default_agent(analysis), default=None)
    template = "Explain this to someone who is new to the project: $ARGUMENTS\n"
    name = _add_command(draft, analysis, "explain", "Explain a part of the code", agent, template)
    return _starter(draft, f"You would type `/{name} the login flow`.", name)


def _add_command(
    draft: Draft, analysis: Analysis, wanted: str, about: str, agent: Agent | None, template: str
) -> str:
    harness = analysis.harness
    name = conventions.free_name(wanted, harness.commands, harness.skills)
    fields = {"description": about, **({"agent": agent.name} if agent else {})}
    if file := conventions.usual_config(harness, harness.commands.values()):
        draft.insert(
            file,
            (analysis.dialect.key("command"),),
            {name: {**fields, "template": template.strip()}},
        )
    else:
        folder = conventions.usual_folder(harness, COMMAND_FOLDERS)
        draft.create(f"{folder}/{name}.md", _markdown(fields, template))
    return name


def read_only_agent(analysis: Analysis, prompt: str = samples.READER) -> Starter:
    """An agent's own rules come last, so its `*: deny` closes all that the config opens."""
    rules = [Permission("*", "*", "deny")]
    for tool in _READING_TOOLS:
        rules += _limits_on(analysis, tool)
    fields = {"description": "Answers questions about the code. Read-only.", "mode": "subagent"}
    return _subagent(analysis, "code-reader", fields, rules, prompt)


def _limits_on(analysis: Analysis, tool: str) -> list[Permission]:
    """A plain `allow` would undo the limits on `.env` and the project's own, so they are copied."""
    shared = (*analysis.dialect.default_rules, *analysis.harness.permissions)
    rules = [Permission(tool, "*", "allow"), *(one for one in shared if one.permission == tool)]
    general, later = in_effect(tuple((one.pattern, one.action) for one in rules))
    return [Permission(tool, "*", rules[general].action), *(rules[at] for at in later)]


def agent_with_model(analysis: Analysis) -> Starter:
    uses = [use for use in model_uses(analysis) if use.provider and not use.is_supplied]
    cheap = next((use.model for use in uses if use.cheap), None)
    enabled = analysis.harness.setting("enabled_providers")
    providers = [*(use.provider for use in uses), *(enabled.value if enabled else ()), "PROVIDER"]
    fields = {
        "description": "Sums up a test run: what failed, and where.",
        "mode": "subagent",
        "model": cheap or f"{providers[0]}/MODEL",
    }
    rules = [Permission(tool, "*", "deny") for tool in ("edit", analysis.harness.toolset.shell)]
    prompt = "You are given the output of a test run. Report each failure in one line.\n"
    starter = _subagent(analysis, "test-reporter", fields, rules, prompt)
    here = (
        f"This project already uses `{cheap}`, which looks like a cheap model."
        if cheap
        else "This project names no small model. Put in one that `opencode models` lists."
    )
    return starter._replace(here=f"{here} {starter.here}")


def _subagent(
    analysis: Analysis, wanted: str, fields: dict[str, str], rules: list[Permission], prompt: str
) -> Starter:
    harness, draft = analysis.harness, Draft(analysis)
    name = conventions.free_name(wanted, harness.agents, harness.disabled_agents)
    new = Agent(kind="agent", name=name, source=None, mode=Fact("subagent"))
    file = conventions.usual_config(harness, harness.agents.values())
    keys, written = analysis.dialect.write_rules(harness, new, file or "", rules)
    if file and keys[0] == analysis.dialect.key("agent"):  # the section whose other keys we know
        entry = {**fields, keys[-1]: written, analysis.dialect.key("prompt"): prompt.strip()}
        draft.insert(file, keys[:1], {name: entry})
    else:
        path = f"{conventions.usual_folder(harness, AGENT_FOLDERS)}/{name}.md"
        keys, written = analysis.dialect.write_rules(harness, new, path, rules)
        draft.create(path, _markdown({**fields, keys[-1]: written}, prompt))
    here, tool = f"You would type `@{name}`.", harness.toolset.delegate
    choosy = [agent for agent in visible_agents(analysis) if _leaves_out(analysis, agent, name)]
    for agent in choosy:
        draft.add_rules(agent, [Permission(tool, name, "allow")])
    if choosy:
        here += f" An agent with a `{tool}` allow-list cannot hand work to it until it is listed."
    return _starter(draft, here, name)


def _leaves_out(analysis: Analysis, agent: Agent, name: str) -> bool:
    """Whether it is an orchestrator whose own allow-list would refuse the new subagent."""
    tool = analysis.harness.toolset.delegate
    has_list = any(rule.origin == "agent" for rule in ability(analysis, agent, tool).exceptions)
    is_orchestrator = agent.mode.value != "subagent" and delegates(analysis, agent).can
    return has_list and is_orchestrator and action_of(analysis, agent, Call(tool, name)) == "deny"


def plugin(analysis: Analysis) -> Starter:
    draft = Draft(analysis)
    path = conventions.script_path(analysis.harness, PLUGIN_FOLDERS, "ci-status")
    draft.create(path, analysis.dialect.guide.plugin, "typescript")
    return _starter(draft)


def tool(analysis: Analysis) -> Starter:
    draft = Draft(analysis)
    path = conventions.script_path(analysis.harness, analysis.dialect.guide.tool_folders, "history")
    draft.create(path, analysis.dialect.guide.tool, "typescript")
    return _starter(draft)


def server(analysis: Analysis) -> Starter:
    harness, draft = analysis.harness, Draft(analysis)
    name = conventions.free_name("tracker", harness.mcp)
    file = next((one.path for one in harness.mcp.values()), None)
    draft.insert(file, tuple(analysis.dialect.key("mcp").split(".")), {name: samples.SERVER})
    for agent in visible_agents(analysis):
        if agent.sources and read_only_claims(analysis, agent):  # the server may change things
            draft.add_rules(agent, [Permission(f"{name}_*", "*", "deny")])
    here = f"To keep its tools from an agent, deny `{name}_*` in that agent's rules."
    return _starter(draft, here, name)


def no_force_push(analysis: Analysis) -> Starter:
    """Policies, or global denies that each agent repeats if it must, and a rule that says why."""
    harness, draft, agents = analysis.harness, Draft(analysis), visible_agents(analysis)
    denies = [Permission(harness.toolset.shell, one, "deny") for one in samples.FORCE_PUSHES]
    calls = [call for way in FORCE_PUSH.ways for call in as_calls(harness.toolset, way)]
    is_policy = analysis.dialect.has_policies
    draft.add_rules(
        None, [one._replace(origin="policy") for one in denies] if is_policy else denies
    )
    for agent in () if is_policy else agents:
        if any(_despite_global(analysis, agent, call, "deny") != "deny" for call in calls):
            draft.add_rules(agent, denies)
    _add_rule(draft, harness, conventions.rule_path(harness, "no-force-push"), samples.PUSH_RULE)
    able = sum(attempt(analysis, agent, FORCE_PUSH).action == "allow" for agent in agents)
    here = (
        f"Today {count(able, 'agent')} can force-push without asking."
        if able
        else "No agent can force-push without asking, so take this as a pattern for other limits."
    )
    return _starter(draft, here)


def _despite_global(analysis: Analysis, agent: Agent, call: Call, action: Action) -> Action:
    """What an agent's call gets if the last global rule gives it `action`: its own come later."""
    return _after_own_rules(analysis, lookalike(analysis, agent), call, action)


@derived
def _after_own_rules(analysis: Analysis, agent: Agent, call: Call, action: Action) -> Action:
    rules = (Permission(call.tool, "*", action, "global"), *agent.own_rules)
    return decide(analysis.harness, rules, call).action


def _markdown(frontmatter: Mapping[str, Any], body: str) -> str:
    return f"---\n{yaml_text(frontmatter)}---\n\n{body}"
