"""What a check is, and what it yields."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.model import Agent, Call, Key, Permission, Problem, Source
from mkdocs_harness.settings import Severity

Topic = Literal["loading", "permissions", "names", "promises", "context", "structure", "staleness"]


class Evidence(NamedTuple):
    source: Source
    note: str = ""  # what stands there, or why it matters


class Facts(NamedTuple):
    """What a finding rests on, for code that acts on it."""

    problem: Problem | None = None  # that reading the harness met
    agent: Agent | None = None  # whose rules or prompt it is about; None for the global rules
    rules: tuple[Permission, ...] = ()  # the one at fault, then those that it bears on
    calls: tuple[Call, ...] = ()  # that show the fault
    missing: Key | None = None  # a name or a path that leads nowhere
    meant: str = ""  # the name, path or pattern that was evidently meant
    # Of a finding that rests on how a sentence is read: that sentence, and what is so in any case.
    quotation: Evidence | None = None
    certain: str = ""


class Finding(NamedTuple):
    """One fault of one subject. Waivers and `diff` know it by its check and subject."""

    subject: str  # names only, never a line number, so that it survives moved lines
    message: str  # what happens as a result
    fix: str  # what to aim for, or to decide. An edit is advised only once `fixes/` has tried it
    evidence: tuple[Evidence, ...]  # the place to mend comes first
    blocks: tuple[Key, ...] = ()  # whose pages show it
    severity: Severity | None = None  # when it is not the check's own
    cause: str = ""  # a check's findings with one cause are shown as one
    tokens: int = 0  # of the text that it is about, by which advice is ranked
    is_minor: bool = False  # less is at stake than its check's place in the table says
    bars_a_fix: bool = False  # though it is a note, no edit may cause it
    # Another finding has its cause, or it is advice on a copied text. Only waivers see it.
    muted: bool = False
    facts: Facts = Facts()
    # Another check's id and subject for the same fault. A waiver of that covers this too.
    also_known_as: tuple[tuple[str, str], ...] = ()


Find = Callable[[Analysis], Iterable[Finding]]
Summarise = Callable[[Analysis, Sequence[Finding]], Finding]


class Check(NamedTuple):
    id: str
    title: str
    topic: Topic
    severity: Severity
    about: str  # for the manual: what it looks for, and why that matters
    find: Find
    # Words several findings of one cause as one. Without it, the first speaks for them all.
    summarise: Summarise | None = None
    classic: int | None = None  # its number among the nine classic anti-patterns

    @property
    def gives_advice(self) -> bool:
        """On size, tiering or placement: nothing is broken."""
        return self.classic is not None


def check(
    *,
    id: str,
    title: str,
    topic: Topic,
    severity: Severity,
    about: str,
    summarise: Summarise | None = None,
    classic: int | None = None,
) -> Callable[[Find], Check]:
    """Makes a check of the function that finds its faults."""
    return lambda find: Check(id, title, topic, severity, about, find, summarise, classic)


def joined(findings: Sequence[Finding]) -> Finding:
    """The first, with the places, blocks and tokens of them all."""
    if len(findings) == 1:
        return findings[0]
    places = dict.fromkeys(place for finding in findings for place in finding.evidence)
    keys = dict.fromkeys(key for finding in findings for key in finding.blocks)
    tokens = sum(finding.tokens for finding in findings)
    whole = findings[0]._replace(evidence=tuple(places), blocks=tuple(keys), tokens=tokens)
    return whole._replace(is_minor=all(finding.is_minor for finding in findings))
