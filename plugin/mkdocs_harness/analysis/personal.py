"""How one person's own layers bear on an answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.security.abilities import typed_verdict
from mkdocs_harness.analysis.security.acts import Act
from mkdocs_harness.analysis.security.caveats import switched_off
from mkdocs_harness.analysis.security.who_can import attempt
from mkdocs_harness.model import Call, Permission, Verdict
from mkdocs_harness.model.paths import is_personal
from mkdocs_harness.opencode.loader import Loader
from mkdocs_harness.opencode.personal import OwnLayers
from mkdocs_harness.text.words import listed

_MOST_NAMED = 5


class Decided(NamedTuple):
    """Beside one agent's verdict."""

    layer: str | None  # that holds the deciding rule. None: no rule decides
    team_action: str | None  # with the team's files alone. None: they have no such agent


class OwnShare(NamedTuple):
    by_agent: Mapping[str, Decided]
    notes: Sequence[str]


def own_share(
    mine: Analysis,
    team: Analysis,
    what: Act | Call,
    verdicts: Mapping[str, Verdict],
    as_child: bool | None = None,
) -> OwnShare:
    """`verdicts` are by agent, as the person gets them."""
    by_agent = {
        name: Decided(
            found.rule and _layer_of(mine, found.rule), _action(team, name, what, as_child)
        )
        for name, found in verdicts.items()
    }
    return OwnShare(by_agent, [*_sentences(by_agent, verdicts)])


def _sentences(by_agent: Mapping[str, Decided], verdicts: Mapping[str, Verdict]) -> Iterator[str]:
    """Who decides for whom, and then where the team's answer differs."""
    layers: dict[str, list[str]] = {}
    differing: dict[str | None, list[str]] = {}
    for name, (layer, team_action) in by_agent.items():
        if layer:
            layers.setdefault(layer, []).append(name)
        if team_action != verdicts[name].action:
            differing.setdefault(team_action, []).append(name)
    for layer, names in layers.items():
        yield f"For {_named(names)}, the rule that decides comes from {layer}."
    for team_action, names in differing.items():
        if team_action:
            yield f"With the team's files alone, it would be {team_action} for {_named(names)}."
        else:
            yield f"With the team's files alone, there would be no {_named(names, 'or')}."
    if by_agent and not differing:
        yield "The team's files alone give the same answer."


def _layer_of(mine: Analysis, rule: Permission) -> str:
    if rule.source is None or mine.tree is None:
        return "OpenCode itself"
    path = rule.source.path
    if name := _own_layers(mine).name_of(path):
        return name
    if not mine.tree.is_own(path):
        return "the team's files"
    is_outside = is_personal(mine.tree.real(path) or path)
    return "a file of yours outside the project" if is_outside else "a file that git ignores"


@derived
def _own_layers(mine: Analysis) -> OwnLayers:
    return Loader(mine.tree, mine.dialect).own if mine.tree else OwnLayers()


def _action(team: Analysis, name: str, what: Act | Call, as_child: bool | None) -> str | None:
    agent = team.harness.agents.get(name)
    if team.harness.unread_for(agent):
        return "unknown"
    if agent is None:
        return None
    if isinstance(what, Act):
        return attempt(team, agent, what).action
    is_off = switched_off(team.harness, what)
    return "deny" if is_off else typed_verdict(team, agent, what, as_child).action


def _named(names: Iterable[str], conjunction: str = "and") -> str:
    return listed((f"`{name}`" for name in names), _MOST_NAMED, conjunction)
