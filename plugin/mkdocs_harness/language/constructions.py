"""The ways of writing that ask for something, and the statements made of them.

What fits none of them is a plain mention.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from mkdocs_harness.language.frames import weaker
from mkdocs_harness.language.lexicon import words_of_class
from mkdocs_harness.language.phrases import Governed, PhraseReader
from mkdocs_harness.language.records import (
    Actor,
    Passage,
    Reference,
    Stance,
    Standing,
    Statement,
    Verb,
)
from mkdocs_harness.language.references import is_distinctive
from mkdocs_harness.language.tokens import JOINS, Sentence, Token, classes_in, has_word


def _table(*rows: tuple[str, str, Verb]) -> dict[tuple[str, str], Verb]:
    """From the classes of verbs, and the roles of the reference, to what is to be done with it."""
    return {
        (v, r): verb for verbs, roles, verb in rows for v in verbs.split() for r in roles.split()
    }


_WITH_NAMES = _table(
    ("delegate", "direct to in", "delegate"),
    ("send", "direct to", "delegate"),
    ("route", "direct", "route"),
    ("call consult ask have take tell", "direct", "call"),
    ("ask", "to from", "call"),
    ("use", "direct", "use"),
    ("load", "direct", "load"),
    ("run", "direct", "run"),
    ("follow", "direct in from of", "follow"),
    ("read use run", "in from", "read"),
    ("read see", "direct", "read"),
)
_WITH_FILES = _table(
    ("read check load consult see", "direct in from", "read"),
    ("read", "of", "read"),
    ("take gather", "in from", "read"),
    ("compare", "direct", "read"),
    ("compare check verify", "against", "read"),
    ("compare", "with to", "use"),
    ("use", "direct in from", "use"),
    ("follow", "direct in from of", "follow"),
    ("run", "direct in from", "run"),
    ("write", "direct to in as", "write"),
    ("put add", "to in", "write"),
    ("alter", "in from", "write"),
    ("produce add", "direct", "write"),
)
_WITH_SHELL_LINES = _table(("run use call check", "direct", "run"))
_AGENT_FILE = re.compile(r"(?:^|/)agents?/[^*]+\.md$")
_TOOLS: dict[str, Verb] = {"skill": "load", "task": "call"}
_CAUSATIVES = ("have", "take", "tell")  # "Have `x` fix it", "Get `x` to", "Tell `x` to"
_MOST_WORDS_BETWEEN = 3  # from a verb or a preposition to its object
_BESIDE_A_NAME = frozenset({"article", "to", "skill", "agent", "tool"})
_NEXT = frozenset({"arrow", "then"})
_ENDS = ("stop", "dash", "colon", "comma", "opening", "closing", "arrow", "then", "but")


class Meaning(NamedTuple):
    verb: Verb
    stance: Stance = "ordered"  # at the most
    request: str = ""


_MENTION = Meaning("", "described")


def statements_in(reader: PhraseReader, passage: Passage) -> Iterator[Statement]:
    sentence, references = reader.sentence, reader.found
    classes = classes_in(sentence.tokens)
    is_doubtful = "foreign" in classes or sentence.has(len(sentence.tokens) - 1, "question")
    earlier = None
    for run in _runs(sentence, references):
        is_a_choice = any(sentence.has(at, "or") for at in range(run[0].at, run[-1].at))
        for found in run:
            at, reference, clause = found
            frame, part = clause.frame, _part(sentence, found)
            meanings = (construction(sentence, found) for construction in _CONSTRUCTIONS)
            meaning = next(filter(None, meanings), _MENTION)
            stance = clause.stance if is_doubtful else _stance(sentence, found, meaning)
            is_a_sample = stance == "ordered" and _trails_off(sentence, run[-1].at)
            between = sentence.tokens[earlier.at : at] if earlier else ()
            yield Statement(
                meaning.verb,
                reference._replace(part=part) if part else reference,
                actor_of(reference, frame.actor if "subject" in clause.role else clause.actor),
                weaker(stance, "described") if is_doubtful or is_a_sample else stance,
                frame.condition or (meaning.verb and _trailing_condition(sentence, at)),
                passage,
                meaning.request or frame.request or _what_is_handed_over(sentence, found),
                frame.topic,
                frame.parallel or "parallel" in classes,
                tuple(one.reference for one in run) if is_a_choice else (),
                earlier.reference if earlier and classes_in(between) & _NEXT else None,
                frame.is_implied and not clause.has_verb and reference.form != "call",
                clause.has_verb,
                _standing(sentence, run) if reference.is_file and meaning.verb else "alone",
                clause.is_apposed,
            )
            earlier = found


def actor_of(reference: Reference, actor: Actor) -> Actor:
    """Below "Launch `x`:" stands what `x` is to do, or else the call that launches it."""
    if not isinstance(actor, Reference):
        is_a_start = actor == "other" and (reference.form, reference.kind) == ("call", "agent")
        return "reader" if is_a_start else actor
    is_launch = reference.form == "call" or reference.name.lower() == actor.name.lower()
    return "reader" if is_launch else actor


def _call(sentence: Sentence, found: Governed) -> Meaning | None:
    """skill("x"), subagent_type: "x" """
    at, reference, clause = found
    if reference.form != "call":
        return _MENTION if reference.form == "argument" else None
    stands_alone = clause.is_open and not (clause.main or sentence.token(at + 1).is_unknown)
    is_told = clause.is_order or (stands_alone and not clause.has_verb)
    verb: Verb = "load" if reference.kind == "skill" else "delegate"
    return Meaning(verb, "ordered" if is_told else "described")


def _subject(sentence: Sentence, found: Governed) -> Meaning | None:
    """`git push` is forbidden. `x` reviews it."""
    at, reference, clause = found
    if "subject" not in clause.role:
        return None
    classes = classes_in(sentence.tokens[at + 1 : at + 6])
    if "is" in classes and classes & {"banned", "refused"}:
        return Meaning("run" if reference.form == "shell" else "use", "forbidden")
    return Meaning("", "described")


def _object(sentence: Sentence, found: Governed) -> Meaning | None:
    """Delegate the tests to `x`. Save it in `x.md`. Check it with the `x` skill."""
    at, reference, clause = found
    is_a_key = (
        not at
        and reference.is_file
        and sentence.has(1, "colon", "arrow")
        and sentence.token(2).reference
    )
    if not clause.verb or clause.gap > _MOST_WORDS_BETWEEN or is_a_key:
        return None
    verb: Verb | None
    if clause.role in ("via", "with", "per", "by") and clause.verb != "compare":
        verb = _by_means(sentence, found)
    elif reference.form == "shell":
        verb = _WITH_SHELL_LINES.get((clause.verb, clause.role))
    else:
        verb = (_done_to_file if reference.is_file else _done_to_name)(sentence, found)
    if verb is None or _qualifies_a_noun(sentence, found):
        return None
    if not clause.is_order:
        return Meaning(verb, "described")
    # "See `x.md`" only offers it, unless "always" comes first or "and follow it" next.
    is_followed = sentence.has(at + 1, "and") and sentence.token(at + 2).verb == "follow"
    words = sentence.tokens[clause.start : at]
    is_due = is_followed or any(one.text in words_of_class("insisting") for one in words)
    if reference.is_file and any(one.text in words_of_class("referring") for one in words):
        condition = clause.frame.condition or _trailing_condition(sentence, at)
        is_due |= has_word(condition.partition(" ")[0], "if")
    is_offered = (clause.verb == "see" and not is_due) or _is_a_limit(sentence, found, verb)
    return Meaning(verb, "optional" if is_offered else "ordered")


def _is_a_limit(sentence: Sentence, found: Governed, verb: Verb) -> bool:
    """ "Only change `src/`" and "Write access to `a.md`" say where one may, and ask for nothing."""
    at, reference, clause = found
    limits = words_of_class("abilities") if reference.is_file else ()
    for one in range(clause.start, at):
        word, is_after = sentence.token(one).text, sentence.token(one - 1).verb == clause.verb
        if is_after and word in limits:
            return True
        if verb == "write" and word in words_of_class("only"):
            is_of_the_place = one + 1 == at or sentence.has(one + 1, "file", "in", "to")
            if sentence.token(one + 1).verb == clause.verb or (is_after and is_of_the_place):
                return True
    return False


def _listed_route(sentence: Sentence, found: Governed) -> Meaning | None:
    """`x`: use when a test fails. Or, in a list of routes, `x`: failing tests."""
    at = sentence.past(found.at) + 1
    if found.at or found.reference.is_file or not sentence.has(at - 1, "colon", "dash", "arrow"):
        return None
    at += sentence.has(at, "must") and sentence.token(at + 1).verb in ("use", "load", "call")
    first = sentence.token(at)
    is_use = first.verb in ("use", "load", "call") and first.form == "order"
    at += is_use + (is_use and sentence.has(at + 1, "they"))
    is_when = sentence.has(at, "if") or (is_use and sentence.has(at, "for", "while"))
    modals = classes_in(sentence.tokens[at:]) & ({"may"} if is_when else {"must", "may"})
    if "step" in first.classes:  # "`x` - stage 2" says where it stands, and not what it is for
        return None
    frame = found.clause.frame
    is_of_routes = frame.routes and (frame.topic or not frame.lists_requests)
    if first.reference or (modals and not is_use) or not (is_when or is_of_routes):
        return None
    ends = (
        one
        for one in range(at, sentence.end)
        if sentence.has(one, "comma") and sentence.token(one + 1).verb == "delegate"
    )
    return Meaning("route", request=sentence.words(at, next(ends, sentence.end)))


def _addressed(sentence: Sentence, found: Governed) -> Meaning | None:
    """@x run the tests. Or, within a step, "@x to run the tests" and "`x` - to run the tests"."""
    at, reference, clause = found
    if not clause.is_open or clause.has_verb:
        return None
    if reference.form == "at" and sentence.token(at + 1).form == "order":
        return Meaning("call")
    to = sentence.past(at) + sentence.has(sentence.past(at), "dash", "colon")
    is_sent = sentence.has(to, "to") and sentence.token(to + 1).form == "order"
    is_name = sentence.tokens[at].is_known and reference.form != "slash" and _is_marked(reference)
    return Meaning("call") if is_sent and is_name and clause.frame.in_step and not at else None


def _step(sentence: Sentence, found: Governed) -> Meaning | None:
    """A step that is nothing but a shell line, or that says "Agent: x" or "Audit via @x"."""
    at, reference, clause = found
    is_by_an_agent = (
        reference.form == "at" and sentence.tokens[at].is_known and clause.start < at - 1
    )
    if is_by_an_agent and sentence.has(at - 1, "via") and clause.frame.in_step:
        return None if clause.is_statement or clause.has_verb or clause.main else Meaning("use")
    if not (clause.frame.in_step and clause.is_open) or clause.has_verb or clause.main:
        return None
    if reference.form == "shell":  # not "Anything risky - `git push`, deleting data - needs"
        is_among_nouns = at and sentence.has(at + 1, "comma") and sentence.token(at + 2).is_unknown
        return None if is_among_nouns else Meaning("run")
    is_label = at == 2 and sentence.has(1, "colon") and not sentence.token(0).text.endswith("s")
    is_named = is_label and sentence.has(0, "agent", "skill") and sentence.tokens[at].is_known
    return Meaning("use") if is_named else None


# The first that fits counts.
_CONSTRUCTIONS: tuple[Callable[[Sentence, Governed], Meaning | None], ...] = (
    *(_call, _subject, _object, _listed_route, _addressed, _step),
)


def _done_to_file(sentence: Sentence, found: Governed) -> Verb | None:
    at, reference, clause = found
    if clause.verb == "keep":  # "Keep `x.md` up to date", "Keep notes in `x.md`"
        is_kept = sentence.has(at + 1, "updated") or (
            clause.role == "in" and reference.name.endswith(".md")
        )
        return "write" if is_kept and not clause.has_strayed else None
    if clause.verb == "route":  # "Routing:", then "Slides → `slides.md`"
        return "use" if clause.frame.routes and clause.role == "direct" and not clause.gap else None
    if clause.verb == "call" and reference.name.endswith("/SKILL.md") and not clause.gap:
        return "load" if clause.role == "direct" else None
    if clause.verb in ("delegate", "call") and _AGENT_FILE.search(reference.name):
        is_named = clause.is_apposed or not clause.gap  # "Architect (`agents/architect.md`)"
        return _WITH_NAMES.get((clause.verb, clause.role)) if is_named else None
    verb = _WITH_FILES.get((clause.verb, clause.role))
    if clause.verb in ("gather", "take") and clause.role == "in":
        since = takewhile(lambda one: one.verb != clause.verb, reversed(sentence.tokens[:at]))
        is_moved = any("to" in one.classes for one in since)
        # "List them in `x.md`" may be to read or to write.
        is_either = clause.verb == "gather" and not reference.name.endswith("/")
        return None if is_moved or is_either else verb
    if verb == "follow" and clause.awaits_verb and clause.gap and ".md" not in reference.name:
        return (
            None  # among unknown words may be the verb whose object it is: "按此顺序整理 `a.txt`"
        )
    if verb == "use" and clause.role == "direct" and clause.gap:
        return None  # "Use forward slashes (`a/b.md`)"
    if not (clause.has_verb or _is_an_entry(sentence, found)):
        return None
    if clause.verb == "load" and verb and reference.name.endswith("SKILL.md"):
        return "load"
    if clause.verb == "load" and reference.name.endswith((".js", ".mjs", ".css", ".html")):
        return None  # as a page does
    if verb == "use" and reference.form == "link" and sentence.text[reference.start] == "`":
        return verb if ".md" in sentence.text[reference.start : reference.end] else None  # an API
    if clause.verb == "alter" and (clause.has_strayed or reference.name.endswith("/")):
        return None
    if verb == "write" and clause.role == "in" and clause.has_strayed and clause.verb == "write":
        return None  # "Write tests for the cases in `x.md`"
    if verb != "read" and clause.is_apposed:  # not "Generate an image (`make.ts`)"
        is_a_file = "file" in classes_in(sentence.tokens[clause.start : at])
        return verb if is_a_file or reference.name.endswith(".md") else None
    if clause.verb == "add" and clause.role == "direct":  # but not "Add `x.md` to the index"
        return None if clause.gap or classes_in(sentence.tokens[at:]) & {"to", "in"} else verb
    return verb


def _is_an_entry(sentence: Sentence, found: Governed) -> bool:
    """Whether a file is what an item under "Read:" lists, and not something that it speaks of."""
    at, reference, clause = found
    is_marked = reference.quoted or reference.form == "link" or "/" in reference.name
    if clause.verb == "follow" and clause.subject and not reference.name.endswith(".md"):
        # Among conventions to follow, "Source in `lib/`" is one, and "The rules in `lib/`" more.
        return is_marked and "content" in classes_in(sentence.tokens[clause.start : at])
    if clause.gap or clause.is_apposed:
        return is_marked and not clause.frame.is_implied and clause.verb != "check"
    if not clause.frame.is_implied:
        return is_marked or not sentence.token(at + 1).is_unknown
    is_given = clause.verb == "read" and sentence.has(at + 1, "file")  # "Input: `x.md` path"
    return (
        (is_marked or reference.name.endswith(".md")) and clause.role == "direct" and not is_given
    )


def _done_to_name(sentence: Sentence, found: Governed) -> Verb | None:
    at, reference, clause = found
    verb = _WITH_NAMES.get((clause.verb, clause.role))
    previous, after = sentence.token(at - 1), sentence.past(at)
    # "The lead architect" need not be `architect`, and "результаты `x`" are its results.
    is_plain = not _is_marked(reference) if previous.text.isascii() else verb in ("use", "follow")
    if previous.is_unknown and is_plain:
        return None
    if not (clause.has_verb or _is_marked(reference)) and _is_among_words(sentence, at):
        return None
    if "value" in previous.classes or clause.subject == "user":
        return None  # "Use the label `x`", "Refer the user to `x`"
    if sentence.has(after, "as") and "value" in classes_in(sentence.tokens[after : after + 4]):
        return None
    if verb == "use" and not reference.kind and sentence.has(after, "workflow"):
        return "follow"  # "Use the `x` workflow" starts no agent
    if clause.verb in ("use", "have", "route") and clause.has_verb and not _is_marked(reference):
        return None  # "Use Atlas", "Let developer decide": a product, or a person
    if clause.verb in ("write", "add") and clause.role == "direct" and not clause.gap:
        return "call" if has_word(sentence.token(at + 1).text, "subtask") else None
    fits = True
    if clause.verb in _CAUSATIVES:
        has_to = sentence.has(after, "to")
        action = sentence.token(after + has_to)
        fits = (action.form == "order" or action.is_unknown) and has_to == (clause.verb != "have")
        fits &= not (clause.gap or "or" in previous.classes or reference.form == "slash")
    elif verb == "read":
        fits = (reference.kind or clause.frame.topic) == "skill"
    elif verb == "delegate" and clause.role == "direct":  # not the `a` of "Route `a` to `b`"
        fits = not (sentence.has(at + 1, "to") and sentence.token(at + 2).is_known)
        if clause.verb == "send":  # "Give the `x` agent the diff", "Тесты передай `x`"
            is_last = sentence.has(after, "stop") and not sentence.text.isascii()
            fits &= is_last or (reference.kind == "agent" and not clause.gap)
    elif verb == "route":  # not "DNA→protein", nor a name and then words that we cannot read
        is_glued = at > 0 and previous.end == reference.start and not _is_marked(reference)
        fits = not (clause.gap or is_glued or sentence.token(after).is_unknown)
        file = sentence.token(at - 2).reference  # "`x.md` → `/x`" shows how it gets its name
        fits &= not (file and f"/{file.name}".endswith(f"/{reference.name}.md"))
    return verb if fits else None


def _is_among_words(sentence: Sentence, at: int) -> bool:
    """ "Design, naming, speed" lists topics, though an agent be called `design`."""
    return any(
        sentence.has(at + step, "comma")
        and not sentence.token(at + 2 * step).reference
        and sentence.has(at + 3 * step, "comma", "colon", "stop", "and", "or")
        for step in (-1, 1)
    )


def _by_means(sentence: Sentence, found: Governed) -> Verb | None:
    """With any verb: "using `x`", "per `x.md`", "with the `x` skill", "must be done by `x`"."""
    at, reference, clause = found
    words = sentence.tokens[clause.start : at]
    if clause.verb == "tell" or [w.form for w in words[:2]] == ["order", "gerund"]:
        return None  # "Stop using `x`"
    tools = [_TOOLS[text] for one in words if (text := one.text.strip("`")) in _TOOLS]
    if tools and clause.role == "with" and clause.verb in ("use", "call") and not reference.is_file:
        return tools[0]  # "Call the skill tool with the name `x`"
    if _says_how_it_is_started(words, found):
        return None
    is_near = clause.gap <= 1 or (reference.is_file and (clause.role == "per" or clause.is_apposed))
    if not (is_near and _is_marked(reference)):
        return None
    if reference.form == "shell":
        return "run" if clause.role in ("via", "with") else None
    if clause.role == "per":
        return "follow"
    if reference.is_file:  # one is "using" a file, but not "via" or "with" one
        return "use" if any(one.verb == "use" and "via" in one.classes for one in words) else None
    if clause.role == "by":  # not "You will be called by `x`"
        is_passive = classes_in(words) & {"be", "you"} == {"be"}
        return "call" if is_passive and not clause.has_strayed else None
    if clause.role == "via" or (clause.role == "with" and reference.kind in ("skill", "tool")):
        return "use"
    is_a_word = reference.form == "word" and reference.name.isalnum()
    if clause.gap or is_a_word or clause.verb not in ("write", "check", "verify"):
        return None  # "Write it with TypeScript"
    # One also writes with an agent, as with a colleague, and that starts none.
    return "load" if clause.verb == "write" or reference.form == "slash" else "use"


def _says_how_it_is_started(words: Sequence[Token], found: Governed) -> bool:
    """In "Invoke via `/x`" and "Run this skill with `/x`", what is started is the text itself."""
    _, reference, clause = found
    if clause.verb not in ("call", "run", "use", "load") or clause.role == "per":
        return False
    if reference.is_file or reference.form == "shell" or reference.kind == "tool":
        return False
    verb = next((at for at, one in enumerate(words) if one.verb == clause.verb), len(words))
    started = list(takewhile(lambda one: clause.role not in one.classes, words[verb + 1 :]))
    return clause.has_verb and all(one.classes & {"itself", "they", "opener"} for one in started)


def _is_marked(reference: Reference) -> bool:
    return reference.form != "word" or bool(reference.kind) or is_distinctive(reference.name)


def _qualifies_a_noun(sentence: Sentence, found: Governed) -> bool:
    """ "Use the `x` output" does not use `x`."""
    at, reference, clause = found
    following = sentence.token(sentence.past(at))
    if reference.is_file or reference.form == "shell":
        return False
    if following.text in ("s", "result", "results") or following.classes & {"possessive", "output"}:
        return True
    if following.text.endswith("'s"):
        return True
    if sentence.past(at) > at + 1 or clause.verb == "have":
        return False
    is_noun = following.is_unknown or following.form in ("order", "finite")
    is_noun |= sentence.has(at + 1, "file", "setting", "role", "part", "value")
    # "The Atlas Build Protocol" is one name.
    is_noun |= not _is_marked(reference) and sentence.text[following.start :][:2].istitle()
    is_noun &= following.text.isascii() and following.text[:1].isalpha()
    if not is_noun or following.classes & {"content", "parallel"}:
        return False
    is_plain = reference.form == "code" and not (reference.kind or is_distinctive(reference.name))
    is_plain &= clause.verb == "use" and following.is_unknown
    return is_plain or reference.form == "word" or sentence.has(at - 1, "article")


def _stance(sentence: Sentence, found: Governed, meaning: Meaning) -> Stance:
    at, reference, clause = found
    if meaning is _MENTION:  # it may stand in a list of what is forbidden
        is_listed = clause.stance == "forbidden" and not clause.verb
        return "forbidden" if is_listed else weaker(clause.stance, "described")
    stance, at = weaker(clause.stance, meaning.stance), sentence.past(at)
    # What follows the object may take the order back: "(optional)", "in Cursor", "нельзя".
    marks = (at, sentence.end - 2)
    hedges = (one for one in marks if sentence.has(one, "opening", "dash"))
    if any(sentence.has(one + 1, "may") and not sentence.has(one + 2, "not") for one in hedges):
        return weaker(stance, "optional")
    # In "If `x.md` does not exist, create it", what follows is the condition's.
    is_negated = sentence.has(at, "not") and reference.name not in clause.frame.condition
    if is_negated and sentence.has(at + 1 + bool(sentence.token(at + 1).verb), *_ENDS):
        return weaker(stance, "forbidden")
    if is_negated and _is_a_predicate(sentence, at + 1):
        return weaker(stance, "described")  # "Executar `x` não basta": the verb was its subject
    near = classes_in(sentence.tokens[at : at + 4])
    is_elsewhere = sentence.has(at, "in", "via") and near & {"assistant", "parent"}
    means = sentence.token(at + 1).reference if sentence.has(at, "via") else None
    if reference.is_file and means and means.form == "at":  # that agent is to do it
        return weaker(stance, "described")
    is_a_request = clause.frame.lists_requests and reference.is_file and not clause.frame.condition
    return weaker(stance, "described") if is_elsewhere or is_a_request else stance


def _is_a_predicate(sentence: Sentence, at: int) -> bool:
    """After a negation. In English an unknown word there is a noun: "Use `x` not prettier"."""
    word = sentence.token(at)
    is_a_verb = word.form == "finite" or sentence.has(at, "is", "must", "will", "may")
    return is_a_verb or (word.is_unknown and sentence.token(at - 1).text != "not")


def _trailing_condition(sentence: Sentence, at: int) -> str:
    if sentence.has(at + 1, "opening") and not sentence.has(at + 2, "if"):  # past an aside
        end = next((one for one in range(at, sentence.end) if sentence.has(one, "closing")), at)
        at = end if sentence.has(end + 1, "if") else at
    at += sentence.has(at + 1, "opening", "comma") and sentence.has(at + 2, "if")  # "(if any)"
    later = range(at + 1, len(sentence.tokens))
    rest = list(takewhile(lambda at: not sentence.has(at, *_ENDS), later))
    first = next((at for at in rest if sentence.has(at, "if", "while")), None)
    first = first or next((at for at in rest[:2] if sentence.tokens[at].text == "for"), None)
    return sentence.words(first, rest[-1] + 1) if first else ""


def _what_is_handed_over(sentence: Sentence, found: Governed) -> str:
    """The "code review" of "Delegate code review to `x`"."""
    at, _, clause = found
    if clause.verb not in ("delegate", "send") or clause.role != "to" or not clause.has_verb:
        return ""
    earlier = range(at - 1, -1, -1)
    verb = next((at for at in earlier if sentence.tokens[at].verb == clause.verb), 0)
    return sentence.words(verb + 1, next((at for at in earlier if sentence.has(at, "to")), 0))


def _part(sentence: Sentence, found: Governed) -> str:
    """ "Step 3 of `x.md`", "`x.md`, step 3" and `x.md#setup`."""
    at = found.at + 1 + sentence.has(found.at + 1, "comma", "opening", "file", "skill")
    if found.reference.part or found.clause.part or not sentence.has(at, "part"):
        return found.reference.part or found.clause.part
    end = at + 1 + sentence.token(at + 1).text[:1].isdigit()
    while sentence.token(end).quoted:
        end += 1
    return sentence.words(at, end) if end > at + 1 else ""


def _runs(sentence: Sentence, references: Sequence[Governed]) -> list[list[Governed]]:
    """The references, with those of "A, B or C" together."""
    runs: list[list[Governed]] = []
    for found in references:
        between = sentence.tokens[runs[-1][-1].at + 1 : found.at] if runs else ()
        joins = [one for one in between if not one.classes & _BESIDE_A_NAME]
        if 0 < len(joins) <= 2 and all(one.classes & JOINS for one in joins):
            so_far = classes_in(sentence.tokens[runs[-1][0].at : runs[-1][-1].at])
            if "and" in joins[-1].classes and "or" in so_far:
                runs.append([])  # "A or B, and C"
            runs[-1].append(found)
        else:
            runs.append([found])
    return runs


def _trails_off(sentence: Sentence, last: int) -> bool:
    """ "A, B, etc." gives samples."""
    return sentence.token(last + 1 + sentence.has(last + 1, "comma")).text in words_of_class("more")


def _standing(sentence: Sentence, run: Sequence[Governed]) -> Standing:
    (first, _, clause), last = run[0], run[-1].at
    before, after = sentence.token(first - 1), sentence.token(last + 1)
    is_described = before.is_unknown and before.text not in words_of_class("root")
    is_a_noun = after.is_unknown and after.text.isascii() and after.text.isalpha()
    if is_a_noun and ("article" in before.classes or is_described or before.form == "participle"):
        return "attributive"
    is_any = not words_of_class("any").isdisjoint((before.text, after.text))
    if is_described or is_any or before.form == "participle":
        return "qualified"
    is_among_others = run[1:] or (clause.is_apposed and "comma" in after.classes)
    return "listed" if is_among_others else "aside" if clause.has_strayed else "alone"
