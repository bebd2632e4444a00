"""Agents and skills that load, and cannot do their job."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.commands import default_agent
from mkdocs_harness.analysis.models import provider_of
from mkdocs_harness.analysis.names.provided import is_provided, supplier
from mkdocs_harness.analysis.names.suggestions import unloaded_file
from mkdocs_harness.analysis.security.abilities import ability, skill_loaders, verdict
from mkdocs_harness.analysis.supplies import entry_of
from mkdocs_harness.checks.definitions import split_agent
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check
from mkdocs_harness.checks.layers import place_of
from mkdocs_harness.checks.loading import finding_for, lost_frontmatter, problems
from mkdocs_harness.checks.places import FOR_PEOPLE
from mkdocs_harness.checks.wording import likewise
from mkdocs_harness.model import Agent, Call, Fact, Key
from mkdocs_harness.permissions.decide import denying_policy

_PROMPT_KEYS = ("instructions", "system", "systemPrompt", "system_prompt", "promptFile")
_LOST_PROMPTS = (
    "prompt-path-key",
    "prompt-overridden",
    "v2-key-dropped",
    "frontmatter-unclosed",
    "file-missing",
)
_UNWRITTEN = re.compile(
    r"\W*(?:TODO\b(?![ -]\w)|TBD\b)|(?i:replace (?:this )?with|(?:[\w,-]+ ){0,3}description of "
    r"(?:what|the skill|this skill))|\[[^]]*\]$|<[^>]*>$"
)
_PATH = re.compile(r"\s*(?P<mark>@|file:(?://)?)?(?P<path>[\w~./\\:-]+\.(?:md[cx]?|txt|prompt))\s*")
_BLANK = re.compile(r"__\w+__|\$?\{.*\}|<.*>|\$\w+|%\w+%|@\w+@")  # that an installer fills in
_OWN_PROVIDER = re.compile(r"local|proxy|custom|litellm|vllm|llama.?cpp|^(?:ollama|provider)$")
_LONGEST_DESCRIPTION = 3000  # characters. One with a few worked examples has half that


@check(
    id="agent-fails",
    title="An agent cannot start",
    topic="loading",
    severity="error",
    about="A `default_agent` that is missing, hidden or a subagent, or an agent whose `name` "
    "differs from its key in JSON or is not text. The config loads, and then prompts fail.",
)
def agent_fails(analysis: Analysis) -> Iterator[Finding]:
    yield from map(finding_for, problems(analysis, "agent-name"))
    for problem in problems(analysis, "default-agent"):
        is_missing = problem.subject not in analysis.harness.agents
        if not (is_missing and is_provided(analysis, "agent", problem.subject)):
            yield finding_for(
                problem,
                "note" if is_missing and supplier(analysis, "agent", problem.subject) else None,
            )


@check(
    id="unusable-model",
    title="A model cannot be used",
    topic="names",
    severity="error",
    about="A model with no provider before it, such as `sonnet` or `inherit`, or one whose "
    "provider `enabled_providers` leaves out, `disabled_providers` lists or a policy denies. "
    "A template's blank, such as `__MODEL__`, is a note. So is a provider such as `ollama` that "
    "the config does not define.",
    summarise=likewise,
)
def unusable_model(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    for key in ("model", "small_model"):
        yield from _judged(analysis, harness.setting(key), f"the config's `{key}`", key)
    for agent in harness.agents.values():
        yield from _judged(analysis, agent.model, f"`{agent.name}`", agent.key)
    for command in harness.commands.values():
        yield from _judged(analysis, command.model, f"`/{command.name}`", command.key)


def _judged(
    analysis: Analysis, model: Fact[str] | None, user: str, owner: Key | str
) -> Iterator[Finding]:
    if model is None or model.source is None or model.written or not model.value:
        return
    name, provider = str(model.value), provider_of(str(model.value))
    enabled = analysis.harness.setting("enabled_providers")
    disabled = analysis.harness.setting("disabled_providers")
    limit, is_sure = None, not _BLANK.fullmatch(name)
    if "/" not in name:
        why = "it has no slash, so OpenCode takes it for a provider with no model"
        fix = "Write it as `provider/model`, as `opencode models` lists it, or remove `model`."
    elif disabled and provider in disabled.value:
        why, limit = f"`disabled_providers` turns `{provider}` off", disabled.source
        fix = f"Choose another provider's model, or take `{provider}` out of that list."
    elif enabled and not enabled.written and provider not in enabled.value:
        why, limit = f"`enabled_providers` does not list `{provider}`", enabled.source
        fix = f'Choose a model of an enabled provider, or add `"{provider}"` to that list.'
    elif policy := denying_policy(analysis.harness.policies, "provider.use", provider or ""):
        why, limit = f"a policy denies `{provider}`", policy.source
        fix = "Choose another provider's model, or narrow the policy."
    elif _is_undefined(analysis, provider):
        why = f"the project does not define the provider `{provider}`, so each person must"
        fix, is_sure = "Add it under `provider`, or say in the README how to set it up.", False
    else:
        return
    is_block = isinstance(owner, Key)
    yield Finding(
        subject=f"{'/'.join(owner) if is_block else owner}: {name}",
        message=f"The model `{name}` cannot be used{' as it stands' * (not is_sure)}: {why}. "
        f"{'So' if is_sure else 'Until then,'} requests fail for {user}.",
        fix=fix,
        evidence=(Evidence(model.source, f"`{name}`"), *([Evidence(limit)] if limit else [])),
        blocks=(owner,) if isinstance(owner, Key) else (),
        severity=None if is_sure else "note",
        cause=why,
    )


def _is_undefined(analysis: Analysis, provider: str) -> bool:
    """OpenCode's list of providers is not known here, so only a telling name counts."""
    entries = map(entry_of, analysis.harness.config)
    return bool(_OWN_PROVIDER.search(provider)) and ("provider", provider) not in entries


@check(
    id="skill-undescribed",
    title="A skill has no description",
    topic="names",
    severity="warning",
    about="The model chooses skills by their descriptions. OpenCode loads a skill without one, and "
    "leaves it out of the list that the model sees. One that is still a template's is a note.",
    summarise=likewise,
)
def skill_undescribed(analysis: Analysis) -> Iterator[Finding]:
    lost = {one.block for one in analysis.harness.problems if one.effect == "unparsed"}
    for skill in analysis.harness.skills.values():
        if skill.source and skill.autoinvoke and not skill.description.strip():
            yield Finding(
                subject=f"skill/{skill.name}",
                message=f"The skill `{skill.name}` has no `description`, so the model is not told "
                "of it and never loads it by itself.",
                fix="Add a `description` that says what it does and when to use it.",
                evidence=(Evidence(skill.source),),
                blocks=(skill.key,),
                cause="description",
                muted=skill.name == "README" or skill.key in lost,  # another check has the cause
            )
        elif skill.source and _UNWRITTEN.match(skill.description.strip()):
            yield Finding(
                subject=f"skill/{skill.name}",
                message=f"The skill `{skill.name}` still has a template's `description`, and is "
                "offered to the model with it.",
                fix="Say what it does and when to use it, or move it out of the skills folder.",
                evidence=(Evidence(skill.source),),
                blocks=(skill.key,),
                severity="note",
                cause="template",
            )


@check(
    id="agent-description",
    title="A subagent's description is missing or overgrown",
    topic="names",
    severity="note",
    about="The model chooses subagents by their descriptions, and is sent each one with every "
    "request. This finds a subagent with none, and one whose description is as long as a prompt. "
    "Among three or more agents, one that is both primary and subagent counts too.",
    summarise=likewise,
)
def agent_description(analysis: Analysis) -> Iterator[Finding]:
    is_a_team = sum(not one.builtin for one in analysis.harness.agents.values()) > 2
    for agent in analysis.harness.agents.values():
        if not agent.source or agent.builtin or agent.mode.value == "primary":
            continue
        size = len(agent.description.strip())
        if agent.mode.value != "subagent" and not (agent.text and is_a_team):
            continue  # people may choose it, or it only holds settings for an agent from elsewhere
        if agent.name.rpartition("/")[2] in FOR_PEOPLE:
            continue
        if agent.name in lost_frontmatter(analysis) or 0 < size < _LONGEST_DESCRIPTION:
            continue
        message = f"`{agent.name}` has no `description`, so no model is told when to use it."
        if size:
            message = (
                f"The `description` of `{agent.name}` has {size:,} characters, which every agent "
                "that may delegate to it is sent with each request."
            )
        yield Finding(
            subject=f"agent/{agent.name}",
            message=message,
            fix="Say in a sentence or two what it does and when to use it.",
            evidence=(Evidence(agent.source),),
            blocks=(agent.key,),
            cause="long" if size else "none",
        )


@check(
    id="skill-unloadable",
    title="No agent may load a skill",
    topic="names",
    severity="warning",
    about="Every agent's `skill` rules deny it. It is a note when the skill is only left off an "
    "allow-list. A skill that is denied by its own name is taken as meant for people alone.",
    summarise=likewise,
)
def skill_unloadable(analysis: Analysis) -> Iterator[Finding]:
    agent = default_agent(analysis)
    for skill in analysis.harness.skills.values():
        if not skill.source or not agent or skill_loaders(analysis, skill).agents:
            continue
        rule = verdict(analysis, agent, Call("skill", skill.name)).rule
        if rule and rule.pattern == skill.name:
            continue  # denied by name, so that only people start it
        is_list = rule is not None and bool(ability(analysis, agent, "skill").exceptions)
        yield Finding(
            subject=f"skill/{skill.name}",
            message=f"No agent may load the skill `{skill.name}`, so it is used only when a "
            f"person types `/{skill.name}`.",
            fix="Allow it under `skill` for the agents that need it, or delete it.",
            evidence=(Evidence(skill.source), *place_of(rule)),
            blocks=(skill.key,),
            # Left off an allow-list, it may be kept for people or for another assistant.
            severity="note" if is_list else None,
            cause="denied",
        )


@check(
    id="agent-without-prompt",
    title="An agent has no prompt",
    topic="loading",
    severity="warning",
    about="An agent whose file has no body, or whose prompt is in a file or under a key that "
    "OpenCode does not read. It runs on OpenCode's general prompt. One that is only "
    "described is a note.",
    summarise=likewise,
)
def agent_without_prompt(analysis: Analysis) -> Iterator[Finding]:
    explained = {key for one in split_agent.find(analysis) for key in one.blocks}
    explained |= {one.block for one in problems(analysis, *_LOST_PROMPTS) if one.block}
    for agent in analysis.harness.agents.values():
        if agent.builtin or not agent.source or (agent.text and agent.text.content.strip()):
            continue
        if agent.key in explained or analysis.harness.unread_for(agent):
            continue
        if (prompt := agent.fields.get("prompt")) and prompt.written:
            continue  # each person supplies it
        where = _stray_prompt(analysis, agent)
        is_file = any(source.path.endswith(".md") for source in agent.sources)
        is_described = agent.description and (agent.mode.value != "primary" or _is_plain(agent))
        if where or is_file or (is_described and not supplier(analysis, "agent", agent.name)):
            stray = f" OpenCode does not read {where}." if where else ""
            yield Finding(
                subject=f"agent/{agent.name}",
                message=f"`{agent.name}` has no prompt, so it is told nothing of its role.{stray}",
                fix="Write its prompt as the body of its file, or under "
                f"`{analysis.dialect.key('prompt')}` in the config, "
                "where `{file:PATH}` includes a file.",
                evidence=(Evidence(agent.source, where),),
                blocks=(agent.key,),
                severity=None if where or is_file else "note",
                cause="stray" if where else "none",
                facts=Facts(agent=agent),
            )


@check(
    id="path-as-prompt",
    title="A prompt is only the path of a file",
    topic="loading",
    severity="warning",
    about="An agent's prompt or a command's template in the config that is nothing but a path. "
    "OpenCode gives the model those very characters, and not the text of the file.",
    summarise=likewise,
)
def path_as_prompt(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    for block in (*harness.agents.values(), *harness.commands.values()):
        text = block.text
        found = text and text.source.path in harness.config_files and _PATH.fullmatch(text.content)
        # A command attaches the file that `@` names.
        if text and found and not (block.kind == "command" and found["mark"] == "@"):
            name = f"/{block.name}" if block.kind == "command" else block.name
            yield Finding(
                subject=f"{block.kind}/{block.name}",
                message=f"The whole prompt of `{name}` is the path `{text.content.strip()}`. "
                "OpenCode does not put the file's text in its place.",
                fix=f"Write `{{file:{found['path']}}}`, with the path from the config's folder.",
                evidence=(Evidence(text.source),),
                blocks=(block.key,),
                cause="path",
            )


def _is_plain(agent: Agent) -> bool:
    """A primary agent with no prompt is often only a choice of model or of rules."""
    return not (agent.model or agent.own_rules)


def _stray_prompt(analysis: Analysis, agent: Agent) -> str:
    if key := next((key for key in _PROMPT_KEYS if key in agent.fields), None):
        return f"its key `{key}`"
    path = unloaded_file(analysis, "agent", agent.name)
    return f"`{path}`" if path else ""
