"""Whether OpenCode accepts the config, its keys that belong to no block, and what it takes in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.changes.records import (
    CONFIG,
    NOT_ANALYSED,
    WHO,
    Change,
    Detail,
    Risk,
    Subject,
    from_to,
    place,
    quoted,
    unproven,
)
from mkdocs_harness.changes.sides import Pairing, Side
from mkdocs_harness.opencode.config_keys import changed_keys, is_harmless
from mkdocs_harness.syntax.nodes import Keys, data_of
from mkdocs_harness.text.secrets import mask

_SUPPLIED = {"env": "variable", "file": "personal"}
_UNKNOWN = Detail("This OpenCode does not know the key. Another version or a plugin may read it.")


def becomes_unreadable(before: Side, after: Side) -> bool:
    """Rules that cannot be read would look as if they had been removed."""
    is_new = after.harness.unread_for() and not before.harness.unread_for()
    return bool(is_new) and not after.harness.loads


def refusal_changes(before: Side, after: Side) -> Iterator[Change]:
    known = {(one.code, one.subject, one.block) for one in before.harness.refusals}
    new = [x for x in after.harness.refusals if (x.code, x.subject, x.block) not in known]
    refuses = "OpenCode would now refuse the config, and not start."
    if becomes_unreadable(before, after):
        wording = f"{refuses} What else changes cannot be told until that is mended."
        yield unproven(CONFIG, wording, _refusals(after))
    elif new:
        start = refuses if before.harness.loads else "OpenCode refuses the config for a new reason."
        wording = f"{start} The other changes are those that follow once it is mended."
        yield unproven(CONFIG, wording, tuple(Detail(one.cause, one.source) for one in new))
    if after.harness.loads and not before.harness.loads:
        wording = (
            "OpenCode now accepts the config that it refused. "
            "So the whole harness takes effect, and not only what is listed here."
        )
        yield Change(CONFIG, "changed", "high", wording, _refusals(before, in_base=True))


def unread_changes(before: Side, after: Side, changes: Sequence[Change]) -> Iterator[Change]:
    """Rules that were not read cannot be compared, so what may bear on them is not harmless."""
    if any(change.subject == CONFIG and change.effect == "unproven" for change in changes):
        return
    may_bear = not all(change.is_wording and not change.is_data for change in changes)
    details: dict[object, Detail] = {}
    for side in (sides := (before, after)):
        for one in side.harness.unread:
            path = one.source.path if one.source else ""
            was, now = ((not one.is_code and x.frontmatter(path)) or x.text(path) for x in sides)
            is_reached = _rules(before, one.agent) != _rules(after, one.agent)
            is_gone = one.agent and one.agent not in after.harness.agents and side is before
            if not is_gone and (was != now or (is_reached if one.agent else may_bear)):
                details[one.agent, one.cause] = Detail(one.cause, one.source, side is before)
    if details:
        wording = "Some permissions could not be read, so what changes in them is unknown."
        told = {one for change in changes if change.subject == CONFIG for one in change.details}
        yield unproven(CONFIG, wording, tuple(x for x in details.values() if x not in told))


def config_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """The files themselves are compared, since the harness holds no secret and no unknown key."""
    for keys in changed_keys(before.config, after.config):
        subject = Subject("config", ".".join(map(mask, keys)))
        wording, details = _wording(before, after, keys), _place(before, after, keys)
        is_modelled = any(side.harness.setting(*map(mask, keys)) for side in (before, after))
        cause = keys[0] if is_modelled else "other settings"
        is_fine = is_harmless(keys, before.config, after.config)
        if is_fine and keys[2:3] == ("models",) and keys[4:]:
            # A model has many options, which say little one by one.
            line = wording.replace(WHO, quoted(".".join(map(mask, keys[3:]))))
            details = tuple(one._replace(text=line) for one in details)
            wording = f"Changed {WHO} for the models of {quoted(mask(keys[1]))}."
            yield Change(
                subject, "changed", "low" if keys[4] == "name" else "medium", wording, details
            )
        elif is_fine:
            is_label = keys[-1] == "description"
            risk: Risk = "low" if is_label else "medium"
            yield Change(subject, "changed", risk, wording, details, cause, is_wording=is_label)
        else:
            is_unknown = any(_is_dropped(side, keys) for side in (before, after))
            why = _UNKNOWN if is_unknown else NOT_ANALYSED
            yield unproven(subject, wording, (*details, why), (cause, is_unknown))
    if _plugin_options(before) != _plugin_options(after):
        wording = "Changed the options or the address of a plugin, which are not shown."
        details = (*_place(before, after, ("plugin",)), NOT_ANALYSED)
        yield unproven(Subject("config", "plugin.options"), wording, details)


def supplied_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    had = {(one.kind, one.name) for one in before.harness.supplied}
    for kind, name, source in dict.fromkeys(one[:3] for one in after.harness.supplied):
        if (kind, name) not in had:
            wording = f"The config now takes in {WHO}, whose content differs for each person."
            yield unproven(Subject(_SUPPLIED[kind], name), wording, place(source))


def _wording(before: Side, after: Side, keys: Keys) -> str:
    was, now = (side.harness.setting(*map(mask, keys)) for side in (before, after))
    if was or now:
        return f"Changed {WHO} {from_to(was, now)}."
    if after.config.get(*keys) is None:
        return f"Removed {WHO}."
    return f"{'Changed' if before.config.get(*keys) else 'Added'} {WHO}."


def _is_dropped(side: Side, keys: Keys) -> bool:
    places = {node.source for at in range(len(keys)) if (node := side.config.get(*keys[: at + 1]))}
    unknown = (one for one in side.harness.problems if one.code == "unknown-key")
    return any(one.source in places and one.subject in keys for one in unknown)


def _place(before: Side, after: Side, keys: Keys) -> tuple[Detail, ...]:
    if now := after.config.get(*keys):
        return place(now.source)
    was = before.config.get(*keys)
    return place(was.source if was else None, in_base=True)


def _plugin_options(side: Side) -> list[object]:
    """The entries of `plugin` that hold more than their blocks show."""
    entries = map(data_of, side.config.elements_of("plugin"))
    return [entry for entry in entries if not isinstance(entry, str) or mask(entry) != entry]


def _rules(side: Side, name: str | None) -> object:
    """Those of an agent that could be read."""
    agent = side.harness.agents.get(name or "")
    return agent and [rule.content for rule in agent.permissions]


def _refusals(side: Side, *, in_base: bool = False) -> tuple[Detail, ...]:
    return tuple(Detail(one.cause, one.source, in_base) for one in side.harness.refusals)
