"""The guide's one definition: the questions, and the answers that they lead to."""

from __future__ import annotations

from typing import NamedTuple

from mkdocs_harness.model import Kind


class Answer(NamedTuple):
    """A place to put things. Its sentences hold for every harness."""

    id: str
    title: str
    kind: Kind | None  # None: a setting, which is no block
    reason: str
    trap: str


class Option(NamedTuple):
    words: str
    example: str  # completes "such as ..."
    target: Question | Answer


class Question(NamedTuple):
    text: str
    options: tuple[Option, ...]


RULE = Answer(
    "rule",
    "A rule",
    "rule",
    "A constraint helps only if the model has it before it acts, so it must always be loaded. "
    "For that, `instructions` in the config must match its path.",
    "A `rules` folder means nothing to OpenCode: a rule is loaded only when `instructions` "
    "matches it. And a rule only asks. To enforce it, add a permission.",
)
INSTRUCTIONS = Answer(
    "instructions",
    "The instructions file",
    "instructions",
    "OpenCode loads this file by itself, for every agent and subagent.",
    "OpenCode reads only the first of `AGENTS.md`, `CLAUDE.md` and `CONTEXT.md` that exists. "
    "An `@path` in it is plain text, and loads nothing.",
)
PROMPT = Answer(
    "prompt",
    "An agent's prompt",
    "agent",
    "Only that agent needs it, and it is too short to be worth a skill.",
    "A prompt replaces OpenCode's own system prompt, so giving one to `build` or `plan` takes "
    "theirs away. A prompt restricts nothing, whatever it says.",
)
WORKFLOW = Answer(
    "workflow-skill",
    "A workflow skill",
    "skill",
    "Only some tasks follow these steps, and past about 50 lines they are too long for a prompt. "
    "So they are loaded on demand, and a command sends the right agent to them.",
    "The file must be called exactly `SKILL.md`, and have a `name` and a `description`. A skill "
    "has no permissions of its own: the agent that loads it must be allowed each step.",
)
KNOWLEDGE = Answer(
    "reference-skill",
    "A reference skill",
    "skill",
    "Any agent may need it now and then. Its description tells the model when to load it.",
    "The description is all that the model sees beforehand. Say when to use the skill, in the "
    "words that people would use.",
)
REFERENCE = Answer(
    "reference",
    "A reference file",
    "reference",
    "Plain facts need no instructions round them. The model reads the file when it is told to.",
    "OpenCode never loads or lists this file. Unless a loaded text names its path, no model "
    "knows that it is there.",
)
COMMAND = Answer(
    "command",
    "A command",
    "command",
    "OpenCode itself sends a command to its agent, so no model has to guess the route.",
    "With no `agent`, it runs on whichever agent is selected. Shell lines and `@` files in its "
    "template are run and read with no permission check.",
)
AGENT = Answer(
    "agent",
    "An agent with limits",
    "agent",
    "Permissions belong to agents, so other limits need another agent.",
    "Denying `edit` is not enough: the shell, subagents and MCP tools can all write. Deny `*` "
    "first, then allow what it needs, since the last rule that matches wins.",
)
MODEL = Answer(
    "model",
    "An agent with its own model",
    "agent",
    "A model is set for an agent or a command, so routine work can go to a cheaper one.",
    "Write the model as `provider/id`. A command's `model` beats the agent's. A subagent does "
    "not inherit the limits of the agent that starts it.",
)
PLUGIN = Answer(
    "plugin",
    "A plugin",
    "plugin",
    "Only a plugin runs on an event, with nobody asking for it.",
    "An event's name is not a hook: test `event.type` inside `event`. Export only functions, or "
    "the whole file fails to load. No permission applies to a plugin's code.",
)
TOOL = Answer(
    "tool",
    "A custom tool",
    "tool",
    "A tool does one thing with typed arguments, and can be denied by name.",
    "Only exports of `.ts` and `.js` files are tools. A syntax error in one makes every prompt "
    "fail, and `ask` never asks for a custom tool.",
)
MCP = Answer(
    "mcp",
    "An MCP server",
    "mcp",
    "The service's own server brings its tools, so there is no code to maintain.",
    "Each agent gets all its tools unless a rule denies them. Write a token as `{env:NAME}`, "
    "never as its value.",
)
PERMISSION = Answer(
    "permission",
    "A permission, with a rule",
    None,
    "OpenCode enforces a permission whatever the model thinks. The rule says why, so that the "
    "model does not look for a way round.",
    "A pattern matches text, so `git push --force*` misses `git push -f`. An agent's own rules "
    "come later, and win. A deny-list stops slips, not a determined model.",
)

_ALWAYS = Question(
    "What is it?",
    (
        Option("A constraint", "a project convention for every agent", RULE),
        Option("Project context", "what the project is, and how to build it", INSTRUCTIONS),
        Option("One agent's identity", "its role or tone", PROMPT),
    ),
)
_SOMETIMES = Question(
    "What is it?",
    (
        Option("Under about 50 lines, for one agent", "a few review criteria", PROMPT),
        Option("A procedure", "a release checklist or a long runbook", WORKFLOW),
        Option("Knowledge, or a tool's guide", "long review criteria that agents share", KNOWLEDGE),
        Option("Plain facts to look up", "a table of error codes", REFERENCE),
    ),
)
_WORK = Question(
    "What does it need?",
    (
        Option("To always reach one agent", "a slash shortcut for a frequent request", COMMAND),
        Option("Its own tool limits", "a read-only agent, or a new subagent", AGENT),
        Option("Its own model", "one model for building and another for testing", MODEL),
        Option("To run on an event", "a look at CI whenever a session starts", PLUGIN),
    ),
)
_ABILITY = Question(
    "Who provides it?",
    (
        Option("A script of ours", "one that an agent with no shell must run", TOOL),
        Option("An outside service", "the issue tracker", MCP),
    ),
)

START = Question(
    "What are you adding?",
    (
        Option("Text needed in every conversation", "a convention, or how to build", _ALWAYS),
        Option("Text needed only sometimes", "a checklist, or facts to look up", _SOMETIMES),
        Option("A way to get work done", "a slash shortcut, or a new agent", _WORK),
        Option("A new ability", "a script to run, or a service to call", _ABILITY),
        Option("Something that must never happen", "a force-push", PERMISSION),
    ),
)


def answers_below(question: Question) -> list[Answer]:
    """Each answer once, in the order of the questions."""
    found: list[Answer] = []
    for _, _, target in question.options:
        found += answers_below(target) if isinstance(target, Question) else [target]
    return list(dict.fromkeys(found))
