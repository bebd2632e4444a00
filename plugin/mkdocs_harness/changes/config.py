"""Whether OpenCode accepts the config, its keys that belong to no block, and what it takes in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mkdocs_harness.analysis.assistants import is_prose
from mkdocs_harness.changes.records import (
    CONFIG,
    NOT_ANALYSED,
    WHO,
    Change,
    Detail,
    Risk,
    Subject,
    fact_words,
    from_to,
    place,
    quoted,
    unproven,
)
from mkdocs_harness.changes.sides import Pairing, Side, read_unalike
from mkdocs_harness.opencode.config_keys import changed_keys, is_harmless
from mkdocs_harness.opencode.layout import CONFIG_FILES
from mkdocs_harness.syntax.jsonc import parse_jsonc
from mkdocs_harness.syntax.nodes import Keys, data_of
from mkdocs_harness.text.secrets import mask
from mkdocs_harness.text.words import listed

_SUPPLIED = {"env": "variable", "file": "personal"}
_UNKNOWN = Detail("This OpenCode does not know the key. Another version or a plugin may read it.")


def becomes_unreadable(before: Side, after: Side) -> bool:
    """Rules that cannot be read would look as if they had been removed."""
    is_new = after.harness.unread_for() and not before.harness.unread_for()
    return bool(is_new) and not after.harness.loads


def layout_changes(before: Side, after: Side) -> Iterator[Change]:
    """Whether a root is used as a config folder is not written anywhere, so the reading is told."""
    if folders := listed(map(quoted, read_unalike(before, after))):
        was, now = ("a project" if x.harness.folder else "a config folder" for x in (before, after))
        wording = (
            f"The root is now read as {now}, and the base as {was}. What is said here of the files "
            f"in {folders} follows from that. OpenCode loads them only where the root is used as "
            "its config folder."
        )
        yield Change(CONFIG, "changed", "high", wording)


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
        if files := listed(map(quoted, _unparsed(before))):
            wording += f" Nothing of {files} was read before, so all that it sets counts as new."
        if not any(after.tree.is_file(x.source.path) for x in before.harness.refusals):
            wording = "OpenCode no longer refuses the config: the files at fault are gone."
        yield Change(CONFIG, "changed", "high", wording, _refusals(before, in_base=True))


def as_far_as_known(before: Side, changes: Sequence[Change]) -> Iterator[Change]:
    """What was not read of the base is not said to have been absent. No gain is left out."""
    unparsed = _unparsed(before)
    for change in changes:
        subject, wording = change.subject, change.wording
        if before.harness.unread_for() and change.effect in ("narrowed", "changed"):
            is_of_rules = change.effect == "narrowed" or change.cause in ("tier", "reach", "detour")
            if is_of_rules or (unparsed and change.cause == "model"):
                continue
        path = subject.path or ""
        had_file = is_prose(path) and before.tree.fingerprint(path)
        was_off = subject.kind == "agent" and subject.name in before.harness.disabled_agents
        was_written = had_file or was_off or path in unparsed
        if subject.key and was_written and wording.startswith(f"Added {WHO}"):
            wording = wording.replace("Added", "OpenCode now has", 1)
        yield change._replace(wording=wording)


def _unparsed(side: Side) -> list[str]:
    unread = {one.source.path for one in side.harness.unread if one.source and not one.agent}
    paths = (path for path in sorted(unread) if path.endswith(CONFIG_FILES))
    return [path for path in paths if parse_jsonc(path, side.text(path) or "").root is None]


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
    had, has = (side.config.get(*keys) is not None for side in (before, after))
    if not (had or was) and _unparsed(before):
        return f"OpenCode now has {WHO}{f', set to {fact_words(now)}' if now else ''}."
    if was or now:
        return f"Changed {WHO}{from_to(was, now, had=had, has=has)}."
    return f"{'Removed' if not has else 'Changed' if had else 'Added'} {WHO}."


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
