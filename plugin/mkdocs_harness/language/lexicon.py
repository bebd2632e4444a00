"""The words of each language, by class. They stand in `lexicons/`, one file for each language.

Under `[verbs]`, a verb's class says what it does to its object:

    delegate   hands it work              send    the same, with "to"
    call       starts it                  consult, ask, have    the same, as one asks a person
    use, load, run, follow, choose        as they say
    read       reads it                   check   reads it, or looks for it
    take       gets something from it     see     only points to it
    gather     the same, or lists it in it    alter   changes something in it
    write      writes it                  put     writes something to it, or in it
    keep       keeps it up to date        compare reads what it is compared with
    add        makes it, or writes to it  verify  reads what it is checked against
    tell       speaks to someone          other   only shows that an order begins
    route      turns to it

Under `[words]`, most classes are named after their commonest English word. The others:

    opener     may stand before an order: "first", "please"
    whole      "the contents of", which leaves the object as it is
    content    what a skill or a file holds: "workflow", "rules"
    part       a part of a file: "step", "section"
    goes       "bugs go to", which is as good as an arrow
    value      what a name may be, other than a block's: "label", "field"
    anywhere   a verb that is an order wherever it stands in its clause
    foreign    a negation in a language that has no lexicon, which puts its sentence in doubt
    plain      means nothing here, and keeps a shorter Chinese word from being cut out of it
    assistant  another one's name             parent  the agent that started the reader
    refused    "is denied"                    updated "keep it up to date"
    ends_condition, coverb, possessive, object_first              Chinese grammar
    banned, sample, remedy, format, aside, advice, message, routing, workflow, summary,
    input, output, reading                                        in a title
    request, worker, setting, record                              in a table's header
    read_only, default, role, everything, force_push,
    relative, programming, program_text                           in a claim

Words under `[cues]` are only searched for, and play no part in reading a sentence:

    fallback   another way to do it       unable    the same, after "if"
    by_hand                               a title over what a person starts
    discretion the reader is to judge     suggesting what follows is only put forward
    set_up                                a title over how to install and start
    constraint                            a sentence that says what must hold
    stays, manual                         a section that must stay in its file; a tool's manual
    procedure, knowledge, trigger         what a skill calls itself, and when to load it
    lends                                 a verb with which a skill offers knowledge, and no task
    illustration, result, account, host, reached, version         beside an identifier
    hedge, authoring                      what is named need not exist; a guide that makes up names
    rules                                 the title of a numbered list that is no procedure
    for_copying                           in the path of a text that is meant for another place
    starting, stopping                    an agent is to start another itself; or to leave off
    written    what is kept in a file     asking    a verb that awaits an answer
    changing                              a verb in a ban on edits
    copied                                a comment with which a generator signs a text
    partial, mode, exception              a claim that holds only in part
    sequence   a title over steps         catalogue a title over numbered things that are no steps
    several    titles a set of procedures, and not the steps of one
    sequel     opens what is to be done next
    case       a title over one of several ways
    pronoun    stands for a text just named   every     makes "step" mean all of them
    limit      where an agent's job ends      switching to another primary agent
    coordinating                          what an agent is called that has others do the work
    occasion   a column that says when        abilities a title over what is only allowed
    brief      words for another agent        proposals a title over what someone might do
    insisting                             makes an order of "see"
    subtask                               what one creates by starting an agent
    folder     a place other than the root    root      says that it is the root all the same
    any        beside a name, makes it one of many    more      ends a list of samples
    fitting    before a name, makes it a role doer      makes a noun of a Chinese verb: "loader"
    specimen   a title over calls that only show how  duties    a column that only tells of its row
    handing, session                      together, say that a tool starts another agent
    elsewhere  a session that is not the reader's     upward    a hand-off to one's caller
    form       ends the title of a text to fill in    only      makes a limit of an order
    some       makes samples of the files below       referring an order, given a condition
    yielding   makes a text, maybe in a reply saving    puts it in a file
    making     a verb for a new folder        browser   makes a page of a file
    ready      leaves the moment to a person  adopting  a title over a newcomer's steps
    counsel    a title over ways to choose from, or to mend something
    assigning  with `making`, names whose a new task is
    timing     says when, and not whether     mishap    may never happen, and so says whether
    data       a column of a database's parts persona   the first chapter of a prompt

`[endings]` makes a verb's other forms: `y>ies` replaces an ending. `[forms]` has irregular ones.
`[patterns]` finds the class of a word that is not listed, or else the verb in it.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

_FOLDER = Path(__file__).parent / "lexicons"
# Their words may clash, so each sentence is read in one of them. The first wins a tie.
_LATIN = ("en", "es", "pt")
_OTHER_SCRIPTS = ("shared", "ru", "zh")
_UNACCENTED = str.maketrans("áéíóúâêôãõçñё", "aeiouaeoaocnе")


class Word(NamedTuple):
    classes: frozenset[str] = frozenset()
    verb: str = ""  # its class as a verb
    form: str = ""  # order, finite, gerund or participle


UNKNOWN = Word()


class Lexicon:
    """One language of the Latin script, and those of the other scripts beside it."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.words = {
            text: word
            for name in (*_OTHER_SCRIPTS, language)
            for text, word in _words(name).items()
        }
        self.unlisted = lru_cache(maxsize=1 << 16)(self._unlisted)
        self._patterns = [
            (name, re.compile(pattern))
            for file in (*_OTHER_SCRIPTS, language)
            for name, pattern in _file(file).get("patterns", {}).items()
        ]
        self.longest_phrase: dict[str, int] = {}  # in words, by its first
        for first, *others in (text.split(" ") for text in self.words if " " in text):
            self.longest_phrase[first] = max(self.longest_phrase.get(first, 0), len(others) + 1)

    def _unlisted(self, text: str) -> Word:
        """An adverb, or a verb with something joined to it: "re-run", "guárdalo"."""
        for name, pattern in self._patterns:
            if name != "affix" and pattern.search(text):
                return Word(frozenset({name}))
            if name == "affix" and (
                word := self.words.get(pattern.sub("", text).translate(_UNACCENTED))
            ):
                return word._replace(classes=frozenset()) if pattern.search(text) else UNKNOWN
        return UNKNOWN


@cache
def lexicon(language: str = "en") -> Lexicon:
    return Lexicon(language)


def lexicon_for(words: Sequence[str], usual: str = "en") -> Lexicon:
    """The one that knows most of some lower-case words."""
    if usual == "en" and _not_english().isdisjoint(words):
        return lexicon()
    counts = {name: sum(map(_words(name).__contains__, words)) for name in (usual, *_LATIN)}
    return lexicon(max(counts, key=counts.__getitem__))


@cache
def _not_english() -> frozenset[str]:
    return frozenset(text for name in _LATIN for text in _words(name)) - _words("en").keys()


@cache
def _file(language: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{language}.toml").read_text("utf-8"))


@cache
def _words(language: str) -> dict[str, Word]:
    words = dict(_verbs(_file(language)))
    for name, listed in _file(language)["words"].items():
        for text in listed.split():
            known = words.get(text, UNKNOWN)
            words[text] = Word(known.classes | {name}, known.verb, known.form)
    accented = (text for text in words if len(text) > 2 and not text.isascii())
    careless = {text.translate(_UNACCENTED): words[text] for text in accented}
    return {text.replace("_", " "): word for text, word in (careless | words).items()}


def _verbs(file: dict[str, Any]) -> Iterator[tuple[str, Word]]:
    """Each form of each verb. Of two that are spelt alike, the later one counts."""
    classes = {text: name for name, all in file.get("verbs", {}).items() for text in all.split()}
    endings = file.get("endings", {})
    for form in ("participle", "gerund", "finite", "order"):
        words = {name: Word(verb=name, form=form) for name in file.get("verbs", {})}
        for old, _, new in (ending.partition(">") for ending in endings.get(form, "").split()):
            for text, name in classes.items():
                verb, gap, rest = text.partition("_")
                if verb.endswith(old):
                    yield verb.removesuffix(old) + new + gap + rest, words[name]
    for text, described in file.get("forms", {}).items():
        form, base = described.split()
        yield text, Word(verb=classes[base], form=form)
    imperatives = tuple(endings.get("anywhere", "").split())
    for text, name in classes.items():
        is_imperative = text.partition("_")[0].endswith(imperatives)
        yield text, Word(frozenset({"anywhere"} if is_imperative else ()), name, "order")


@cache
def words_of_class(name: str) -> frozenset[str]:
    """In every language."""
    files = [_file(language) for language in (*_LATIN, *_OTHER_SCRIPTS)]
    lists = (file.get(table, {}).get(name, "") for file in files for table in ("words", "cues"))
    return frozenset(text.replace("_", " ") for listed in lists for text in listed.split())


def language_of(words: Sequence[str]) -> str | None:
    """The Latin lexicon for a whole text. None: it is in a language that has no lexicon."""
    chosen = lexicon_for(words)
    known = sum(word in chosen.words and word not in _words("shared") for word in words)
    return chosen.language if known * 5 >= len(words) else None


@cache
def words_before_names() -> frozenset[str]:
    """Those beside which an unknown word in backticks may be a name."""
    verbs = ("delegate", "call", "run", "use", "load")
    words = (entry for language in (*_LATIN, "ru") for entry in _words(language).items())
    return frozenset(
        text.partition(" ")[0]
        for text, word in words
        if "tool" in word.classes or word.verb in verbs
    )
