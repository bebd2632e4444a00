"""`explain`: whether an agent may make a call, and why."""

from __future__ import annotations

from pathlib import Path

import click

from mkdocs_harness.analysis.generations.answers import other_answers
from mkdocs_harness.analysis.personal import own_share
from mkdocs_harness.analysis.security.abilities import typed_verdict
from mkdocs_harness.analysis.security.answers import other_spellings
from mkdocs_harness.analysis.security.caveats import caveats, switched_off, unknown_names
from mkdocs_harness.cli import options
from mkdocs_harness.cli.calls import TakesAnyInput, echo_answer, on_this_machine, typed_call
from mkdocs_harness.errors import HarnessError
from mkdocs_harness.formats.verdict import (
    off_text,
    unknown_json,
    unknown_text,
    verdict_json,
    verdict_text,
)
from mkdocs_harness.formats.who_can import spellings_note
from mkdocs_harness.model import Agent, Harness, Verdict
from mkdocs_harness.project import analyse, teams_alone
from mkdocs_harness.text.words import listed, nearest


@click.command("explain", cls=TakesAnyInput)
@click.argument("name", metavar="AGENT", callback=options.as_utf8)
@click.argument("tool", callback=options.as_utf8)
@options.call_input
@options.root
@options.as_json
@options.inputs
def command(
    name: str,
    tool: str,
    text: str | None,
    root: Path,
    as_json: bool,
    inputs: options.Inputs,
) -> None:
    """Say whether an agent may make a call: allow, ask or deny, and the rule that decides.

    INPUT is a shell line for bash or shell, a path for read, edit and write, a pattern for glob
    and grep, a name for task, subagent and skill, or a URL for webfetch. Other tools need none.
    Either generation's name for a tool will do. Nothing is run.

    \b
    Examples:
      mkdocs-harness explain build bash 'git push --force'
      mkdocs-harness explain plan edit src/main.py
      mkdocs-harness explain build github_create_issue
    """
    analysis = analyse(inputs.tree(root), inputs.opencode, allow_empty=True, nested=False)
    analysis, harness = on_this_machine(analysis), analysis.harness
    # An unread config may define the agent, so its name is then not looked up.
    unread = harness.unread_for() or harness.unread_for(_agent(harness, name))
    call = typed_call(harness, tool, text)
    if unread:
        click.echo(unknown_json(name, call, unread) if as_json else unknown_text(name, unread))
        return
    agent = _agent(harness, name)
    others, elsewhere = other_answers(analysis, [agent], call)
    if off := switched_off(harness, call):
        found, notes = Verdict(call, "deny", None, hidden=True), [*elsewhere]
    else:
        found = typed_verdict(analysis, agent, call, as_child=False)
        notes = [*elsewhere, *caveats(analysis, agent, found)]
    if spellings := other_spellings(analysis, call, {agent: found.action}):
        notes.append(spellings_note(harness.toolset, spellings))
    more = {}
    if inputs.personal:
        team = teams_alone(analysis, nested=False)
        own = own_share(analysis, team, call, {agent.name: found}, as_child=False)
        notes, more = [*own.notes, *notes], own.by_agent[agent.name]._asdict()
    elif not (inputs.rev or as_json):
        notes.append("Your own config was not read. To count it too, add --personal.")
    if as_json:
        notes = [*([off] if off else unknown_names(harness, call)), *notes]
        click.echo(verdict_json(agent.name, found, notes, others.get(agent), **more))
    elif off:
        click.echo(off_text(off, notes))
    else:
        echo_answer(verdict_text(harness.toolset, agent.name, found, notes), harness, call)


def _agent(harness: Harness, name: str) -> Agent:
    if agent := harness.agents.get(name) or harness.agents.get(name.removeprefix("@")):
        return agent
    if name in harness.disabled_agents:
        source = harness.disabled_agents[name]
        raise HarnessError(f"The agent `{name}` is disabled at {source}. Name another one.")
    if name in (*harness.toolset.builtin, *harness.toolset.aliases):
        raise HarnessError(f"`{name}` is a tool. Name an agent before it, or ask who-can.")
    in_folder = (other for other in harness.agents if other.endswith(f"/{name}"))
    if meant := next(in_folder, None) or nearest(name, harness.agents):
        raise HarnessError(f"There is no agent `{name}`. Did you mean `{meant}`?")
    visible = [f"`{other.name}`" for other in harness.agents.values() if not other.hidden]
    raise HarnessError(f"There is no agent `{name}`. Try {listed(visible, 8, 'or')}.")
