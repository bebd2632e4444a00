"""Names and paths that lead nowhere."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.assistants import assistant_file
from mkdocs_harness.analysis.names.lookup import named
from mkdocs_harness.analysis.names.missing import Missing, missing_in_config, missing_in_prose
from mkdocs_harness.analysis.names.provided import credited_in, supplier
from mkdocs_harness.analysis.names.suggestions import (
    meant_file,
    meant_name,
    other_name,
    unloaded_file,
)
from mkdocs_harness.analysis.names.written_paths import skill_of
from mkdocs_harness.analysis.scope import is_prompt
from mkdocs_harness.analysis.skills import is_copied
from mkdocs_harness.checks.finding import Facts, Finding, check, joined
from mkdocs_harness.checks.wording import label_of, quotation, quoted
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Block, Key, Skill
from mkdocs_harness.settings import SETTINGS_FILE, Severity
from mkdocs_harness.text.words import count, uncapitalised

_RESULTS = {
    "file": "a model that is sent to read it goes on without it",
    "skill": "loading it fails",
    "agent": "delegating to it fails",
    "command": "typing it runs nothing",
    "tool": "the model cannot call it",
}
_RESULTS_OF_USE = {
    "command": "`{origin}` fails",
    "permission": "`{origin}` cannot use it, though its rules allow that",
    "route": "work that `{origin}` sends to it goes nowhere",
}
_PACKS = {
    "copied": "Skills that seem to be copied from elsewhere",
    "skills": "Skills",
    "references": "Reference files",
}
_CLAUDE_CODE_AGENTS = ("general-purpose", "Explore", "Plan")  # the model finds OpenCode's own
_NOT_HERE = "is not in this repository"
_SUGGESTIONS = 50  # each passes over every name
_COLLECTION = 40  # skills
_SMALLEST_PACK = 10  # skills
_SMALLEST_FAMILY = 3  # names that start with one word, such as `spec-plan` and `spec-tasks`


class _Absence(NamedTuple):
    """What is known of one missing thing."""

    key: Key
    places: list[Missing]
    state: str  # completes "It ..."
    fix: str
    meant: str = ""
    doubt: str = ""  # a sentence on what could supply it
    cause: str = ""  # when it is missing for a known reason, which others may share


@derived
def _absences(analysis: Analysis) -> list[_Absence]:
    places: dict[Key, list[Missing]] = {}
    for one in (*missing_in_config(analysis), *missing_in_prose(analysis)):
        places.setdefault(one.key, []).append(one)
    absences = [
        _absence(analysis, key, found, may_guess=position < _SUGGESTIONS)
        for position, (key, found) in enumerate(places.items())
    ]
    return [
        _with_its_list(analysis, one, absences) for one in _with_their_packs(analysis, absences)
    ]


def _with_their_packs(analysis: Analysis, absences: list[_Absence]) -> Iterator[_Absence]:
    """Nobody overlooks that most of the skills are gone: each person installs those."""
    gone = [one for one in absences if one.key.kind == "skill" and one.state == _NOT_HERE]
    is_a_pack = len(gone) >= max(_SMALLEST_PACK, len(analysis.harness.skills))
    doubt = "So many skills are missing that each person may install them."
    for one in absences:
        is_of_it = is_a_pack and one.key.kind == "skill" and one.state == _NOT_HERE
        yield one._replace(doubt=one.doubt or doubt) if is_of_it else one


def _with_its_list(analysis: Analysis, absence: _Absence, all_: list[_Absence]) -> _Absence:
    """A README seldom names every agent of a plugin. One listed among them may be another."""
    lists = _allow_lists(absence)
    if not lists or absence.doubt or absence.meant or absence.state != _NOT_HERE:
        return absence
    beside = [one for one in all_ if lists & _allow_lists(one)]
    credited = [one for one in beside if one.doubt and credited_in(analysis, one.key.id)]
    if 2 * len(credited) <= len(beside):
        return absence
    doubt = f"It is listed with `{credited[0].key.id}`, and may have the same outside source."
    return absence._replace(doubt=doubt, cause=f"supplied agent {credited[0].doubt}")


def _allow_lists(absence: _Absence) -> set[Key]:
    """The blocks whose rules allow a missing agent."""
    places = absence.places if absence.key.kind == "agent" else ()
    return {one.origin.key for one in places if one.use == "permission"}


def _absence(analysis: Analysis, key: Key, places: list[Missing], *, may_guess: bool) -> _Absence:
    kind, name = key
    if kind == "agent" and name in analysis.harness.disabled_agents:
        fix = f"Remove its `{analysis.dialect.key('disable')}`, or name another agent."
        return _Absence(key, places, "is disabled", fix)
    if real := other_name(analysis, kind, name):
        state, fix = f"is really called {_shown(kind, real)}", "Use the name that OpenCode knows."
        return _Absence(key, places, state, fix, real, cause=f"renamed {kind}")
    doubt = supplier(analysis, kind, name)
    if path := unloaded_file(analysis, kind, name):
        state = f"is in `{path}`, which OpenCode does not load"
        fix = f"Move or link it into `{analysis.harness.folder}{kind}s/`."
        if kind == "skill" and not path.endswith("/SKILL.md"):
            fix = f"A skill needs a folder: move it to `{path.removesuffix('.md')}/SKILL.md`."
        elif kind == "skill":
            setting = analysis.dialect.key("skills.paths")
            fix = f"Add its folder to `{setting}`, or {uncapitalised(fix)}"
        return _Absence(key, places, state, fix, "", doubt, f"unloaded {kind}")
    fix, meant = "Add it, or take the mention out.", None
    if may_guess:
        meant = meant_file(analysis, name) if kind == "file" else meant_name(analysis, kind, name)
    if meant:
        fix = f"Did you mean {_shown(kind, meant)}? If not, {fix.lower()}"
    return _Absence(key, places, _NOT_HERE, fix + _declaring(kind), meant or "", doubt)


def _shown(kind: str, name: str) -> str:
    return f"`/{name}`" if kind == "command" else f"`{name}`"


def _declaring(kind: str) -> str:
    if kind in ("file", "tool"):
        return ""
    return f" If it comes from elsewhere, list it under `external.{kind}s` in `{SETTINGS_FILE}`."


def _is_teams_own(analysis: Analysis, origin: Block, key: Key) -> bool:
    """A copied skill is not theirs to mend. A shared text may mean what another assistant has."""
    skill = skill_of(analysis.harness, origin)
    is_shared = key.kind in ("agent", "tool") and assistant_file(origin.path or "") is not None
    is_shared |= key.kind in ("tool", "skill") and skill is not None
    is_shared = is_shared or (key.id in _CLAUDE_CODE_AGENTS and key.kind == "agent")
    return not (is_shared or (skill and _is_from_elsewhere(analysis, skill)))


@derived
def _is_from_elsewhere(analysis: Analysis, skill: Skill) -> bool:
    """One that has none of the many files that it points to was copied without them.

    Nobody writes a great many skills and then names them in no prompt.
    """
    if len(analysis.harness.skills) >= _COLLECTION and skill.name not in _prompts(analysis):
        return True
    home = f"{posixpath.dirname(skill.path or '')}/"
    missing = () if skill.files else missing_in_prose(analysis)
    own = {one.key for one in missing if one.origin is skill and one.key.id.startswith(home)}
    return len(own) >= _SMALLEST_FAMILY or is_copied(analysis, skill)


@derived
def _prompts(analysis: Analysis) -> str:
    prompts = filter(is_prompt, analysis.harness.blocks())
    return "\n".join(one.text.content for one in prompts if one.text)


def _is_firm(analysis: Analysis, absence: _Absence, place: Missing) -> bool:
    is_wanted = place.use != "mention" and _is_teams_own(analysis, place.origin, place.key)
    # A leftover on an allow-list costs nothing while no text asks for it.
    is_wanted &= bool(absence.meant) or any(one.use != "permission" for one in absence.places)
    is_typo = place.use in ("command", "permission") and bool(absence.meant)
    is_typo = is_typo and not (absence.doubt and credited_in(analysis, place.key.id))
    # A plain word is taken for a name only if something else shows that it is one.
    is_borne_out = absence.meant or absence.state != _NOT_HERE
    is_wanted &= bool(is_borne_out) or any(one.is_marked for one in absence.places)
    # One of a kit names another without their prefix, and the model is shown both.
    in_full = f"{place.origin.name.partition('-')[0]}-{place.key.id}"
    is_shorthand = place.use in ("order", "route") and place.key.kind in named(analysis, in_full)
    # A model takes the tool that it has for the job.
    is_shorthand |= place.key.kind == "tool" and absence.cause == "renamed tool"
    return is_wanted and (is_typo or not (absence.doubt or is_shorthand or _is_misread(place)))


def _is_misread(place: Missing) -> bool:
    """A description holds sample dialogue, and an "agent" that is called a skill is none."""
    if place.use not in ("order", "route") or place.key.kind != "agent":
        return False
    is_a_skill = has_word(place.sentence.replace("-", " "), "skill")
    opening = " ".join(place.sentence.replace("`", "").split()[:5])
    return is_a_skill or opening in " ".join(place.origin.description.replace("`", "").split())


def _sum_up_targets(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    first, whole = findings[0], joined(findings)
    keys = dict.fromkeys(one.facts.missing for one in findings if one.facts.missing)
    others = [label_of(key) for key in whole.blocks if key not in first.blocks]
    if len(keys) > 1:
        kind, *_ = next(iter(keys))
        more = quoted(key.id for key in list(keys)[1:])
        rest = f"The same goes for the {kind}{'s' * (len(keys) > 2)} {more}."
        return whole._replace(message=f"{first.message} {rest}")
    return whole._replace(
        message=first.message + f" It is also named in {quoted(others)}." * bool(others)
    )


@check(
    id="missing-target",
    title="A route leads to a missing agent or skill",
    topic="names",
    severity="error",
    about="A command whose `agent` does not exist fails. A missing name in a routing "
    "table is a warning, and so is one in an allow-list of subagents or skills that is misspelt or "
    "that a text names. Each is a note when a plugin, a "
    "path outside the project, an installer or an example config could supply the name, or "
    "the README credits it, or most missing agents of its allow-list, to a plugin. Declare such "
    "names under `external`.",
    summarise=_sum_up_targets,
)
def missing_target(analysis: Analysis) -> Iterator[Finding]:
    causes = _causes(analysis)
    for absence in _absences(analysis):
        routed = [one for one in absence.places if one.use in _RESULTS_OF_USE]
        firm = [one.use for one in routed if _is_firm(analysis, absence, one)]
        severity: Severity = "error" if "command" in firm else "warning" if firm else "note"
        for place in routed:
            yield _target(absence, place)._replace(severity=severity, cause=causes[absence.key])


def _route_subject(place: Missing) -> str:
    return f"{place.key.kind}/{place.key.id} in {place.origin.kind}/{place.origin.key.id}"


def _target(absence: _Absence, place: Missing) -> Finding:
    (kind, name), origin = absence.key, place.origin
    result = _RESULTS_OF_USE[place.use].format(origin=label_of(origin.key))
    return Finding(
        subject=_route_subject(place),
        message=f"The {kind} `{name}` {absence.state}, so {result}. {absence.doubt}".strip(),
        fix=absence.fix,
        evidence=(quotation(place.source, place.sentence),),
        blocks=(origin.key,),
        also_known_as=(("broken-mention", f"{kind} {name}"),) if place.use == "route" else (),
        facts=_facts(absence, place)._replace(rules=(place.rule,) if place.rule else ()),
    )


def _facts(absence: _Absence, place: Missing) -> Facts:
    facts = Facts(missing=absence.key, meant=absence.meant)
    if place.use in ("command", "permission"):
        return facts
    kind, name = absence.key
    certain = f"The {kind} {_shown(kind, name)} {absence.state}."
    if absence.state == _NOT_HERE:
        certain = f"This repository has no {kind} {_shown(kind, name)}."
    said = quotation(place.source, place.sentence)
    return facts._replace(quotation=said, certain=f"{certain} {absence.doubt}".strip())


def _sum_up_mentions(_analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    first, whole = findings[0], joined(findings)
    keys = [one.facts.missing for one in findings if one.facts.missing]
    cause, _, detail = first.cause.partition(" ")
    names = quoted((key.id for key in keys), 3)
    if cause == "folder":
        message = f"Prompts send the model to {names}, but there is no folder `{detail}`."
        return whole._replace(message=message, fix="Add the folder, or mend the paths.")
    if who := _PACKS.get(cause):
        guesses = ((key.id, one.facts.meant) for key, one in zip(keys, findings, strict=True))
        hints = (f"Does `{name}` mean `{meant}`? " for name, meant in guesses if meant)
        return whole._replace(
            message=f"{who} point to {count(len(keys), 'thing')} that OpenCode does not find: "
            f"{names}. A model that is sent to one goes on without it.",
            fix=f"{next(hints, '')}Add what is missing, or take the pointers out.",
        )
    others = quoted((key.id for key in keys[1:]), 3)
    return whole._replace(message=f"{first.message} The same goes for {others}.")


@check(
    id="broken-mention",
    title="A mention of something that is not there",
    topic="names",
    severity="warning",
    about="A prompt, skill or rule that orders the use of an agent, skill or tool that is not "
    "there, or points to a missing file of the config folder. It is a note when the name is only "
    "mentioned, lacks its folder or is a plain word that nothing marks as a name, when something "
    "could supply it, when no model reads the text, in a sample, in a reference's index or a list "
    "of further reading, for a skill that a skill names, and in a skill that is copied, or that "
    "is one of 40 or more and named by no prompt. `diff` warns of any name that the change "
    "removes while it is still cited.",
    summarise=_sum_up_mentions,
)
def broken_mention(analysis: Analysis) -> Iterator[Finding]:
    causes = _causes(analysis)
    warned = {one.cause for one in missing_target.find(analysis) if one.severity != "note"}
    for absence in _absences(analysis):
        kind, name = absence.key
        places = sorted(
            absence.places,
            key=lambda one: (not _is_firm(analysis, absence, one), one.use not in _RESULTS_OF_USE),
        )
        routed = [one for one in places if one.use in _RESULTS_OF_USE]
        first = places[0]
        # One cause gives one warning. What else it breaks is a note.
        is_own = bool(routed) or causes[absence.key] not in warned
        yield Finding(
            subject=f"{kind} {name}",
            message=f"The {kind} {_shown(kind, name)} is named in `{first.source.path}` but "
            f"{absence.state}, so {_RESULTS[kind]}. {absence.doubt}".strip(),
            fix=absence.fix,
            evidence=tuple(quotation(one.source, one.sentence) for one in places),
            blocks=tuple(dict.fromkeys(one.origin.key for one in places)),
            severity=None if is_own and _is_firm(analysis, absence, first) else "note",
            cause=causes[absence.key],
            muted=first in routed or len(routed) == len(places),
            also_known_as=tuple(("missing-target", _route_subject(one)) for one in places),
            facts=_facts(absence, first),
        )


@derived
def _causes(analysis: Analysis) -> dict[Key, str]:
    """Many names break at once: a folder goes, a kit is half copied, or one text falls behind."""
    absences = _absences(analysis)
    families = Counter(_family(one.key) for one in absences)
    # A text that names others too has fallen behind as a whole.
    strays = {_text(one) for one in absences if families[_family(one.key)] < _SMALLEST_FAMILY}
    return {
        one.key: _cause(analysis, one, is_of_a_family=_text(one) not in strays) for one in absences
    }


def _cause(analysis: Analysis, absence: _Absence, *, is_of_a_family: bool) -> str:
    kind, name = absence.key
    skills = [skill_of(analysis.harness, one.origin) for one in absence.places]
    if all(skill and _is_from_elsewhere(analysis, skill) for skill in skills):
        return "copied"
    top, *rest = name.removeprefix(analysis.harness.folder).split("/")
    if top in ("skill", "skills") and rest and unloaded_file(analysis, "skill", rest[0]):
        return "unloaded skill"
    if kind == "file" and all(skills):
        return "skills"
    if kind == "file" and all(one.origin.kind in ("file", "reference") for one in absence.places):
        return "references"
    if kind == "file" and (gone := _missing_folder(analysis, name)):
        return f"folder {gone}"
    if absence.cause or absence.doubt:
        return absence.cause or f"supplied {kind} {absence.doubt}"
    if kind != "file" and is_of_a_family:
        return f"family {_family(absence.key)}"
    if kind == "skill" and all(one.builtin for one in analysis.harness.skills.values()):
        return "no skill"
    return _text(absence)


def _text(absence: _Absence) -> str:
    shown = min(absence.places, key=lambda one: (one.use == "mention", one.use == "order"))
    return f"text {absence.key.kind} {shown.source.path}"


def _family(key: Key) -> str:
    return f"{key.kind} {key.id.partition('-')[0]}"


def _missing_folder(analysis: Analysis, path: str) -> str:
    folder, gone = posixpath.dirname(path), ""
    while folder and not analysis.harness.paths.has_folder(folder):
        folder, gone = posixpath.dirname(folder), f"{folder}/"
    return gone
