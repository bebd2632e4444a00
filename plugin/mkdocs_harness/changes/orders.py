"""The lines of prose that are worth a reviewer's time: bans, routes, and files from elsewhere.

A reading of the prose only chooses them. Each is quoted, and said only to be added or removed.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from mkdocs_harness.analysis.assistants import assistant_file, is_prose
from mkdocs_harness.analysis.links import links_from, speakers
from mkdocs_harness.analysis.names.lookup import mentions_in, reading_of
from mkdocs_harness.analysis.names.missing import missing_in_prose
from mkdocs_harness.analysis.names.written_paths import existing, is_left_out
from mkdocs_harness.analysis.routes import routes
from mkdocs_harness.analysis.security.prohibitions import forbidden_in
from mkdocs_harness.analysis.twins import ordered_reading
from mkdocs_harness.changes.context import is_always_loaded
from mkdocs_harness.changes.records import WHO, Change, Detail, file_subject, quoted, subject_of
from mkdocs_harness.changes.sides import Pairing, Side, content_of
from mkdocs_harness.language.claims import constraints_in
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.model import Block, Document, Key, Source
from mkdocs_harness.opencode.layout import location_of

_WORD = re.compile(r"[^\W_]+")
_FORBIDDING = re.compile(r"\b(?:never|not|don['’]t|cannot|forbidden)\b", re.IGNORECASE)
# A bare "not" forbids nothing: "it is not cached".
_BANNING = re.compile(
    r"\b(?:never|don['’]t|cannot|forbidden|(?:do|must|shall|should|may|to) not|(?-i:NOT)"
    r"|not (?:allowed|permitted))\b",
    re.IGNORECASE,
)
# These tell how things are: "widgets that don't exist", "logs don't leak", "it never edits",
# "You write fast, but never sloppily", "the job never finished".
_DESCRIBING = re.compile(
    r"\b(?:that|which|who|they|if you|when you) (?:do not|don['’]t|never|cannot)\b"
    r"|\b[Tt]he (?!agent|model|assistant)(?:[a-z]+ ){1,2}(?:do not|don['’]t)\b"
    r"|\b(?!(?:[Yy]ou|[Ww]e|[Aa]gents|[Ss]ubagents|[Aa]lways)\b)\w+[^\Wsu]s (?:do not|don['’]t)\b"
    r"|\bnever (?!always)[a-z]+[^\Wsui]s\b"
    r"|(?<=\w )(?<!\bis )(?<!\bare )(?<!\band )(?<!\bbut )"
    r"never (?:was|were|had|did|(?!embed|shred)[a-z]{2,}[^\We]ed)\b"
    r"|^You (?!must|shall|should|may|can|will|do|never|always|are (?:not|never|forb))[a-z][^A-Z]*$"
)
_AGAINST = re.compile(rf"{_FORBIDDING.pattern}|\b(?:no|avoid)\b", re.IGNORECASE)
# A text to obey or a script to run, which no review sees: in a home folder, or a raw download.
_ELSEWHERE = re.compile(
    r"(?<![\w./-])(?:~|\$\{?HOME\}?|/(?:home|Users)/[\w.-]++|https://(?:raw|gist)\.[\w.]++)"
    r"/[\w./@-]*\.(?:mdc?|txt|sh|py)\b"
)
# A whole path, with no placeholder, into a folder of blocks.
_OF_A_BLOCK = re.compile(
    r"(?<![\w./~-])(?:\./)?(\.(?:opencode|claude|agents)/"
    r"(?:skill|agent|command|rule|prompt|reference)s?(?:/[\w-]++(?:\.\w++)*+)++)"
    r"(?!/?(?:[$*{<\[…]|\.[.*{]))(?=/?(?:[^\w/\x80-\uffff]|[\u3000-\u9fff\uff00-\uffef]|$))",
    re.ASCII,
)
# What cannot be taken back, or reaches everyone with no review.
_RISKY = re.compile(r"git (?:push\b.* (?:--force\b|(?:-f|main|master)(?![\w/-]))|reset --hard)")
_STOPPED = re.compile(r"\b(?:den[yi]|block|ban|prohibit|reject|refus)", re.IGNORECASE)
_LEAVE = re.compile(r"\b(?:may|might|can|could|should|optional\w*|skip)\b", re.IGNORECASE)
_CODE = re.compile(r"`[^`]+`")
_ENOUGH_IN_COMMON = 0.6  # of a sentence's longer words, for another to be a rewording of it


class _Demand(NamedTuple):
    """A sentence with a word such as "must" or "never"."""

    line: int
    text: str
    letters: str
    words: frozenset[str]
    forbids: bool

    @property
    def is_emphatic(self) -> bool:
        capitals = " ".join(re.findall("[A-Z]{4,}", self.text))
        is_ban = _BANNING.search(_DESCRIBING.sub("", self.text)) is not None
        return is_ban or has_word(capitals, "constraint")

    @property
    def act(self) -> list[str]:
        """The first two longer words after the one that forbids: mostly a verb and its object."""
        return _stems(_FORBIDDING.split(self.text, maxsplit=1)[-1])[:2] if self.forbids else []

    def is_kept_in(self, lines: Iterable[str]) -> bool:
        """Whether one of these still speaks against all the code that it forbids."""
        code = _CODE.findall(_FORBIDDING.split(self.text, maxsplit=1)[-1]) if self.forbids else []
        rests = (line[found.end() :] for line in lines if (found := _AGAINST.search(line)))
        return bool(code) and any(all(one in rest for one in code) for rest in rests)

    def is_ordered_in(self, lines: Iterable[str]) -> bool:
        """Whether a sentence there has the same verb for the same code, and gives no leave."""
        order = re.search(r"\w+ `[^`]+`", self.text)
        if self.forbids or not order or _AGAINST.search(self.text):
            return False
        code = _CODE.findall(self.text)
        return any(
            all(one in said for one in code)
            and not _LEAVE.search(_CODE.sub("", said))
            and not has_word(said, "exception")
            and not _AGAINST.search(said[:at])
            for line in lines
            for said in re.split(r"(?<=[.!?])\s", line)
            if (at := said.lower().find(order[0].lower())) >= 0
        )

    def is_weakened_by(self, other: _Demand) -> bool:
        is_weaker = has_word(other.text, "exception") and not has_word(self.text, "exception")
        return is_weaker and self.is_reworded_as(other)

    def is_reworded_as(self, other: _Demand) -> bool:
        shared = len(self.words & other.words)
        is_shortened = self.act[:1] == other.act[:1] and len(other.words) > 2
        size = min(len(self.words), len(other.words)) if is_shortened else len(self.words)
        is_same_act = len(self.act) == 2 and self.act[0] in other.act and self.act[1] in other.words
        is_alike = is_same_act or shared >= _ENOUGH_IN_COMMON * size > 0
        return other.forbids == self.forbids and is_alike


def firm_line_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    deleted = [(block, None) for block in pairing.removed if is_always_loaded(block)]
    edited = pairing.edited
    if not (heard := [both for both in (*edited, *deleted) if _is_heard(before, both[0])]):
        return
    # A line may have moved to another text that reaches a model.
    gained = [one for one in pairing.added if _is_heard(after, one)]
    gained += (b for a, b in pairing.kept if is_always_loaded(b) and not is_always_loaded(a))
    moved = {one.letters for block in gained for one in _demands(after, block)}
    for old, new in edited:
        if _is_heard(after, new):
            moved |= _letters(_demands(after, new)) - _letters(_demands(before, old))
    for earlier, later in heard:
        yield from _lost_lines(before, after, earlier, later, moved)


def outside_file_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """A skill is left out, since many describe some program's files."""
    had = {path for old, _ in pairing.kept for path in _ELSEWHERE.findall(content_of(old))}
    for block in (*(new for _, new in pairing.kept), *pairing.added):
        paths = set(_ELSEWHERE.findall(content_of(block))) - had
        is_a_skills = block.kind == "skill" or (isinstance(block, Document) and block.skill)
        if paths and _is_heard(after, block) and not is_a_skills:
            wording = f"Named a file in a home folder or on the web, which was not read, in {WHO}."
            lines = (x for x in _lines(block) if not paths.isdisjoint(_ELSEWHERE.findall(x.text)))
            details = tuple(one._replace(text=quoted(one.text, 240)) for one in lines)
            yield Change(subject_of(block), "changed", "medium", wording, details)


def dead_path_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """A path reads the same in any language. The checks tell of one that is read as an order."""
    olds = (*(old for old, _ in pairing.kept), *pairing.removed)
    had = {path for old in olds for path in _OF_A_BLOCK.findall(content_of(old))}
    for block in (*(new for _, new in pairing.edited), *pairing.added):
        is_a_skills = block.kind == "skill" or (isinstance(block, Document) and block.skill)
        paths = {
            path
            for path in set(_OF_A_BLOCK.findall(content_of(block))) - had
            if not (existing(after.analysis, block, path) or is_left_out(after.analysis, path))
        }
        if paths and _is_heard(after, block) and not is_a_skills:
            told = {x.source for x in missing_in_prose(after.analysis) if x.use != "mention"}
            details = tuple(
                one._replace(text=quoted(path))
                for one in _lines(block)
                for path in sorted(paths.intersection(_OF_A_BLOCK.findall(one.text)))
                if one.source not in told and not has_word(one.text, "sample", "hedge")
            )
            if details:
                wording = f"Named a path that is not in this repository, in {WHO}."
                yield Change(subject_of(block), "changed", "low", wording, details)


def risky_line_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """Leave is given in too many ways to tell, so any new mention counts but a ban or a sample."""
    had = "\n".join(content_of(old) for old, _ in pairing.kept)
    for _, new in pairing.edited:
        # A table mostly lists what the rules already say.
        if new.text and _RISKY.search(new.text.content) and _is_heard(after, new):
            lines = {
                Detail(quoted(one.sentence, 240), new.text.source_at(one.span.line)): None
                for one in reading_of(after.analysis, new.text.content).statements
                if _RISKY.match(one.object.name) and one.object.name not in had
                if one.stance not in ("forbidden", "example") and one.element.kind != "cell"
                if not (_AGAINST.search(one.sentence) or _STOPPED.search(one.sentence))
            }
            if lines:
                wording = f"Added or rewrote lines that name a risky git command, in {WHO}."
                yield Change(subject_of(new), "changed", "medium", wording, tuple(lines))


def named_text_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """Prose that is no part of the harness, though a prompt names it."""
    compared = {block.path for block in (*chain(*pairing.kept), *pairing.added, *pairing.removed)}
    for path in sorted(_named_texts(after) - compared):
        was, now = (side.tree.fingerprint(path) for side in (before, after))
        if was and now and was != now and not assistant_file(path):
            wording = f"Changed {WHO} (named in a prompt, and not analysed)."
            yield Change(file_subject(path), "changed", "low", wording, is_wording=True)


def _named_texts(side: Side) -> set[str]:
    named = (
        existing(side.analysis, block, one.statement.object.name)
        for block in speakers(side.analysis)
        for one in mentions_in(side.analysis, block)
        if not one.target and one.statement.object.is_file and is_prose(one.statement.object.name)
    )
    return {path for path in named if path and not location_of(side.harness, path)}


def written_route_changes(before: Side, after: Side, pairing: Pairing) -> Iterator[Change]:
    """Whom an edited prompt hands work to, and the skills that it has loaded."""
    now_called = {old.key: new.key for old, new in pairing.kept}
    edited = {new.key: (old, new) for old, new in pairing.edited}
    was = _written(before, [old for old, _ in edited.values()], now_called)
    now = _written(after, [new for _, new in edited.values()], {})
    for here, there, verb in ((now, was, "Added or rewrote"), (was, now, "Removed or rewrote")):
        # The requests that go, on the other side, to a target that they do not go to on this.
        requests = {(origin, trigger) for origin, _, trigger in there.keys() - here if trigger}
        for (origin, target, trigger), source in here.items():
            if (origin, target, trigger) in there or origin not in edited:
                continue
            own, other = edited[origin][:: -1 if here is now else 1]
            # While both texts name the target, the same route may only be worded otherwise.
            name, others = target.rpartition("/")[2], {one.text for one in _lines(other)}
            is_certain = name not in content_of(other) or (origin, trigger) in requests
            lines = (x for x in _lines(own) if x.source == source and name in x.text)
            line = next((one for one in lines if one.text not in others), None)
            if line and is_certain and _is_heard(after, edited[origin][1]):
                wording = f"{verb} lines that name an agent, a skill or a command, in {WHO}."
                detail = Detail(quoted(_unwrapped(own, line), 240), line.source, here is was)
                yield Change(subject_of(edited[origin][1]), "changed", "low", wording, (detail,))


def is_still_said(sentence: str, text: str) -> bool:
    """Whether some paragraph has most of its words."""
    words = set(_stems(sentence))
    shared = (words.intersection(_stems(part)) for part in re.split(r"\n\W", text))
    return any(len(one) >= _ENOUGH_IN_COMMON * len(words) > 0 for one in shared)


def _lost_lines(
    before: Side, after: Side, old: Block, new: Block | None, moved: set[str]
) -> Iterator[Change]:
    """A sentence that was only moved, wrapped or emphasised differently is not lost."""
    assert old.text
    was, now = _demands(before, old), _demands(after, new)
    had, still = _letters(was), _letters(now) | moved
    fresh = [one for one in now if one.letters not in had]
    gone = [one for one in was if one.letters not in still]
    # It may stand whole where no sentence is looked for, as in code or in frontmatter.
    whole = _joined(after.frontmatter(new.path or "") + content_of(new)) if new else ""
    gone = [x for x in gone if x.letters not in whole or any(x.letters in y.letters for y in fresh)]
    written = set(content_of(new).split("\n")) - set(content_of(old).split("\n"))
    lost = {
        one.line: one.text
        for one in gone
        if one.is_emphatic and not one.is_ordered_in(written)
        if any(map(one.is_weakened_by, fresh))
        or not (any(map(one.is_reworded_as, fresh)) or one.is_kept_in(written))
    }
    # A command listed under a heading such as "Forbidden" has no firm word of its own.
    bans = forbidden_in(reading_of(after.analysis, content_of(new)))
    banned = {ban.command or ban.act for ban in bans}
    for ban in forbidden_in(reading_of(before.analysis, content_of(old))):
        letters = _joined(ban.sentence)
        if (ban.command or ban.act) not in banned and letters not in moved and letters not in whole:
            lost.setdefault(ban.line, ban.sentence)
    if lost:
        lines = (Detail(quoted(lost[at], 240), old.text.source_at(at), True) for at in sorted(lost))
        wording = f"Removed or rewrote lines that may be rules, in {WHO}."
        yield Change(subject_of(new or old), "changed", "medium", wording, tuple(lines))


def _is_heard(side: Side, block: Block) -> bool:
    if not isinstance(block, Document) or block.loading != "never":
        return block.text is not None
    return block.path in ordered_reading(side.analysis) or (
        bool(block.skill or block.kind == "rule") and block in speakers(side.analysis)
    )


def _lines(block: Block) -> Iterator[Detail]:
    for number, line in enumerate(content_of(block).split("\n"), 1):
        yield Detail(line.strip(), block.text.source_at(number) if block.text else None)


def _unwrapped(block: Block, line: Detail) -> str:
    """With the lines around it that its sentence runs over, as far as they can be shown."""
    joined = re.sub(r"(?<=[\w,`])[ \t]*+\n[ \t]*+(?=[a-z]++[ ,]|`\w)", " ", content_of(block))
    whole = next((one.strip() for one in joined.split("\n") if line.text in one), line.text)
    return whole if len(whole) <= 240 else line.text


def _demands(side: Side, block: Block | None) -> list[_Demand]:
    return [
        _Demand(
            passage.span.line,
            passage.text,
            _joined(passage.text),
            frozenset(_stems(passage.text)),
            _FORBIDDING.search(passage.text) is not None,
        )
        for passage in constraints_in(reading_of(side.analysis, content_of(block)).markdown)
        if passage.element.kind != "heading" or _names_an_act(passage.text)
    ]


def _names_an_act(heading: str) -> bool:
    """As "Never force-push" does. "Must not change" and "Do and don't" only head a list."""
    return len(_WORD.findall(_FORBIDDING.split(heading, maxsplit=1)[-1])) > 1


def _stems(sentence: str) -> list[str]:
    return [word[:5] for word in _WORD.findall(sentence.lower()) if word[3:]]


def _joined(sentence: str) -> str:
    return "".join(_WORD.findall(sentence.lower()))


def _letters(demands: Iterable[_Demand]) -> set[str]:
    return {one.letters for one in demands}


def _written(
    side: Side, edited: Iterable[Block], now_called: Mapping[Key, Key]
) -> dict[tuple[Key, str, str], Source | None]:
    """The line of each, by origin, target and request. A link that is no route has no request."""
    found: dict[tuple[Key, str, str], Source | None] = {}
    for route in routes(side.analysis):
        if route.hardness in ("soft", "softer"):
            target = route.command or route.skill or route.agent
            name = now_called.get(target.key, target.key).id if target else route.missing or ""
            origin = now_called.get(route.origin.key, route.origin.key)
            found[origin, name, route.trigger] = route.source
    for link in (link for block in edited for link in links_from(side.analysis, block)):
        if link.certainty == "asked" and link.to.kind in ("agent", "skill", "command"):
            origin, to = (now_called.get(key, key) for key in (link.origin.key, link.to))
            found.setdefault((origin, to.id, ""), link.source)
    return found
