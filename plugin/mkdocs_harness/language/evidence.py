"""What shows that an order is meant. A link needs some of it, and a break needs more.

When permissions refuse what a text seems to ask, the likeliest cause is that it does not ask it.
"""

from __future__ import annotations

import re
from itertools import pairwise

from mkdocs_harness.cache import by_content
from mkdocs_harness.language.records import Statement
from mkdocs_harness.language.references import is_distinctive
from mkdocs_harness.language.steps import is_in_a_step, is_step, is_title, runs_in, title_of
from mkdocs_harness.language.tokens import has_word, title_tokens
from mkdocs_harness.markdown import Element, Markdown
from mkdocs_harness.model import Kind

_BLANK = re.compile(r"(?<![\w/`$-])(?:\[[^\[\]]+\]|\{[^{}]+\})(?![\w/`.(-])")  # to be filled in
_CLAUSE_END = re.compile(r"[\n.,;:()。，；]| [—–-] ")
_WORD = re.compile(r"[^\W\d]")
_LABEL = re.compile(r"[:：→]|[-=]>")
_ARROW = re.compile(r"→|[-=]>")
_TOOL_NAME = re.compile(r"[A-Za-z][\w-]*+")
_MARKED_TOOL = re.compile(r"(?<=`)[a-z][\w-]*+\*?(?=[`(])|\b[a-z][a-z\d-]*+_[\w-]*+\*?")
_TOPIC = re.compile(r"[A-Za-z]+/[A-Za-z]+ (?P<noun>[A-Za-z]+)\b[^`]*(?: [—–-]|:) `?")
_COMMAND = re.compile(r"(?<![^\s`(])/[a-z][\w:-]*+(?![/.]\w)")
_LONGEST_OWN_TITLE = 4  # words: "When to use me"
_ACTS = (("delegate", "call", "send", "route"), ("write", "put", "add", "alter"), ("run",))
_FEWEST_BLANKS = 3  # of a form
_FOLDER = re.compile(r"(?<![^\s`(])[^\s`(]*[\w>}\]]/(?![^\s`),.:])")


def is_own_order(statement: Statement) -> bool:
    """Whether it is said to the reader, and stands in nothing that may be meant for another."""
    element, reference = statement.element, statement.object
    if element.kind == "code" and reference.form not in ("call", "shell", "at"):
        return False
    return not _may_lie_in_content(element)


def is_outright(statement: Statement) -> bool:
    """Whether a verb asks for it, and its object is marked as a name. Not by layout alone."""
    name, form, _, _, kind, *_ = statement.object
    is_a_name = form != "word" or bool(kind) or is_distinctive(name) or statement.verb == "delegate"
    return is_a_name and not statement.is_implied


def is_beyond_doubt(statement: Statement, origin: Kind, *, is_handoff: bool) -> bool:
    """A plain order that the reader is to carry out itself, as a warning needs."""
    element, reference = statement.element, statement.object
    before = element.text[statement.passage.start : reference.start]
    after = element.text[reference.end : statement.passage.end]
    holders = list(element.ancestors())
    if any(one.kind == "list" and has_word(title_of(one), "reporting") for one in holders):
        return False
    if element.kind == "code" or reference.form == "call":
        is_due = origin == "command" or title_of(element) or any(map(is_step, holders))
        return bool(is_due) or reference.form == "call"
    is_led_in = is_handoff and bool(statement.request)
    if statement.is_implied or (not (statement.has_verb or is_led_in) and _WORD.search(before)):
        return False
    if reference.is_file and _ARROW.search(before):  # the verb after it may be a noun
        return False
    if _is_after_a_title(statement):
        return False
    others = ("agent", "parent", "coordinating")
    is_through_another = has_word(after, "via") or any(has_word(before, one) for one in others)
    return not (_offers_a_command(after) if is_handoff else is_through_another)


def outweighs_a_denial(statement: Statement) -> bool:
    """Whether an agent's prompt surely asks for a tool that its author took from that agent.

    Such a prompt is full of what others are to do: remedies, criteria, advice. So the order must
    stand in the agent's steps, or be a sentence of its own. A mere bullet is not enough.
    """
    element, reference, before = statement.element, statement.object, statement.words_before
    if reference.form == "call":
        return True
    titles = [title_of(one) for one in element.ancestors() if not is_title(one)]
    titles += _LABEL.split(before)[:-1]
    is_a_report = _saves_a_report(statement)
    kinds = ("counsel", "suggesting", "by_hand", *(() if is_a_report else ("specimen",)))
    if any(has_word(title, *kinds) for title in titles):
        return False
    steps = (step for run in runs_in(statement.passage.markdown.root) for step in run.steps)
    is_the_only_step = is_step(element) and element.parent and not element.parent.children[1:]
    if is_the_only_step or any(step.first <= element.first <= step.last for step in steps):
        return True
    if statement.verb == "write" and not is_a_report:
        return False
    if element.kind == "code" or not before.strip("` "):  # the order is in the words over it
        lead_in = title_of(element if element.kind == "code" else element.parent or element)
        return any(one.form == "order" for one in title_tokens(lead_in)[:2])
    is_set_apart = element.kind == "paragraph" and not element.inside("item")
    is_told = statement.has_verb and not _LABEL.search(before)
    return is_told and (is_set_apart or has_word(before, "insisting", "you"))


def _saves_a_report(statement: Statement) -> bool:
    """What an agent that only reads is most often told to write."""
    name = statement.object.name
    is_put_away = name.endswith("/") and has_word(statement.words_before, "saving")
    return statement.verb == "write" and (name.endswith(".md") or is_put_away)


def names_no_doer(statement: Statement) -> bool:
    """ "It must be registered in `x`" is as often a criterion, or another's duty."""
    words = statement.words_before.split()[-8:] + statement.words_after.split()[:4]
    pairs = pairwise(title_tokens(" ".join(words).replace("`", "")))
    return any("be" in one.classes and other.form == "participle" for one, other in pairs)


def is_for_the_caller(statement: Statement) -> bool:
    """An order beside "this agent" is not said to that agent."""
    return statement.actor == "reader" and has_word(statement.sentence, "itself")


def is_left_to_the_user(statement: Statement) -> bool:
    """Whether any sentence of its text has a person do that kind of thing."""
    verb = "run" if statement.object.form == "shell" else statement.verb
    verb = "call" if verb == "use" and statement.object.form == "at" else verb
    act = next((verbs for verbs in _ACTS if verb in verbs), ())
    is_due = statement.object.form == "call" or _saves_a_report(statement)
    return not is_due and not _done_by_the_user(statement.passage.markdown).isdisjoint(act)


@by_content
def _done_by_the_user(markdown: Markdown) -> frozenset[str]:
    """The verbs after "the user will" or "the user to", and those beside "by hand"."""
    verbs = set()
    for line in markdown.content.split("\n"):
        tokens = title_tokens(line) if has_word(line, "user", "by_hand") else ()
        for one, then, verb in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if "user" in one.classes and then.classes & {"to", "must", "will", "may"}:
                verbs.add(verb.verb)
        for one, then in pairwise(tokens):
            if has_word(f"{one.text} {then.text}", "by_hand"):
                verbs.update((one.verb, then.verb))
    return frozenset(verbs)


def _is_after_a_title(statement: Statement) -> bool:
    """In "the **Change → update** table of `x.md`", the arrow and the verb are part of a name."""
    element, start = statement.element, statement.passage.start
    marks = (one for one in element.inlines if start < one.start < statement.object.start)
    return any(one.kind != "code" and "→" in element.text[one.start : one.end] for one in marks)


def leaves_a_choice(statement: Statement) -> bool:
    """Whether the reader can keep to its text without it: "if needed", "or call `x`"."""
    element, before = statement.element, statement.words_before
    holders = (one for one in element.ancestors() if not is_title(one))
    titles = [title_of(one) for one in (element, *holders) if one.kind != "item"]
    titles = titles[element.kind != "code" :]
    if any(has_word(one, "suggesting") for one in (before, *titles)):
        return True
    if any(has_word(one, "discretion") for one in (statement.sentence, *titles[:2])):
        return True
    if element.kind == "code":
        return False
    following = " ".join(statement.words_after.lstrip("` ").split()[:2])
    near = f"{' '.join(before.split()[-3:])} {following}"
    is_one_way = not statement.alternatives and has_word(near.replace("/", " "), "or")
    return is_one_way or (statement.object.form == "shell" and has_word(following, "only"))


def only_suggests(purpose: str) -> bool:
    """Of a description: "Suggest tests for a change". What such a text lists is its advice."""
    return has_word(" ".join(purpose.split()[:2])[:20], "suggesting")


def is_set_to_work(statement: Statement, origin: Kind) -> bool:
    """Whether a call in a fence is one to make. Elsewhere it shows how calls are written."""
    code, form = statement.element, statement.object.form
    is_a_call = form == "call" or (statement.verb == "call" and not statement.has_verb)
    if code.kind != "code" or not is_a_call:
        return True
    if has_word(code.section_title, "specimen"):
        return False
    is_due = origin == "command" or statement.condition or (origin == "agent" and title_of(code))
    return bool(is_due) or is_in_a_step(code)


def is_an_aside(statement: Statement) -> bool:
    """In brackets, a clause is as often a remark: "Retries: 3 (set in `app.toml`)"."""
    reference = statement.object
    if statement.is_implied and _is_only_an_arrow(statement):
        return True
    if not statement.is_bracketed or reference.form == "call" or statement.element.kind == "code":
        return False
    if statement.is_apposed:  # "Read the brief (`brief.md`)"
        noun = statement.words_before.rpartition("(")[0].split()[-1:]
        is_of_its_kind = not reference.is_file and has_word("".join(noun), "skill", "agent")
        return statement.verb in ("write", "route", "use", "run") and not is_of_its_kind
    if reference.is_file or not statement.has_verb:
        return True
    return not (statement.verb == "delegate" or is_in_a_step(statement.element))


def _is_only_an_arrow(statement: Statement) -> bool:
    """In a title or a cell, an arrow joins two topics as often as it sends a request."""
    element = statement.element
    if element.kind == "heading":
        return not is_step(element)
    return element.kind == "cell" and bool(_ARROW.search(statement.words_before))


def says_when_it_applies(statement: Statement) -> bool:
    """Under "When to use", a skill or a rule lists its occasions, and those who need it."""
    element = statement.element
    title = element.section_title
    is_of_itself = len(title.split()) <= _LONGEST_OWN_TITLE or has_word(title, "itself")
    if not (is_of_itself and has_word(title, "trigger")) or element.kind not in ("item", "cell"):
        return False
    return statement.object.is_file or statement.object.form == "at"


def is_to_be_reported(statement: Statement) -> bool:
    """Under "When done, report:" stands what the reply is to say."""
    holder = statement.element.parent
    lead_in = holder and holder.kind == "list" and holder.previous
    is_a_point = statement.has_verb and not is_step(statement.element)  # and no object of its verb
    if not (lead_in and lead_in.kind == "paragraph" and is_a_point):
        return False
    title = lead_in.text.rstrip()
    is_of_a_report = title.endswith((":", "：")) and has_word(title.split()[-1][-9:], "form")
    return is_of_a_report and not has_word(title, "saving", "changing", "making", "for_copying")


def heads_its_row(statement: Statement) -> bool:
    row = statement.element.parent
    return (
        statement.verb == "route"
        and row is not None
        and statement.element.kind == "cell"
        and (row.children[0] is statement.element)
    )


def is_a_setting_of_the_machine(statement: Statement) -> bool:
    """ "Add it to `~/.toolrc.json`" tells a person how to set up."""
    name = statement.object.name
    is_outside = name.startswith(("~/.", "/etc/")) and not name.endswith((".md", "/"))
    return is_outside and not is_in_a_step(statement.element)


def is_for_the_model(statement: Statement, origin: Kind) -> bool:
    """Of a command to run. Outside the steps, a section's prose tells a person what to type."""
    element = statement.element
    is_in_a_section = any(not is_title(one) for one in element.headings())
    if not is_in_a_section or is_in_a_step(element):
        return True
    if origin == "command":
        return False
    is_a_pointer = statement.verb == "use" and origin == "skill" and element.kind == "paragraph"
    return has_an_occasion(statement, origin) and not is_a_pointer


def has_an_occasion(statement: Statement, origin: Kind) -> bool:
    """ "Releases: use `/x`". With none, "use `/x`" is as often said to whoever types."""
    element = statement.element
    if statement.is_bracketed or element.inside("quote"):
        return False
    if element.kind == "cell" or is_step(element):
        return True
    is_labelled = element.kind == "item" and (
        statement.request or _LABEL.search(statement.words_before)
    )
    return bool(is_labelled or statement.condition) and origin != "command"


def is_under_a_topic(statement: Statement) -> bool:
    """In "Read/write locks — `x.md`", the pair of verbs only says what the file is about."""
    topic = _TOPIC.fullmatch(statement.words_before) if statement.object.is_file else None
    return topic is not None and not has_word(topic["noun"], "article", "to", "in", "these")


def is_for_whoever_types(statement: Statement) -> bool:
    """ "Use `/fix`, or call `x`": a choice that opens with a command is the person's."""
    return _offers_a_command(statement.words_before)


def _offers_a_command(words: str) -> bool:
    return bool(_COMMAND.search(words)) and has_word(words, "or")


def is_for_a_newcomer(statement: Statement) -> bool:
    """Under "Getting started" stands what a person does to take a harness into use."""
    return any(has_word(one.text, "adopting") for one in statement.element.headings())


def is_started_by_hand(statement: Statement) -> bool:
    """Under "Manual invocation", a person is told whom to call."""
    titles = (one.text for one in statement.element.headings() if not is_title(one))
    return not statement.object.is_file and any(has_word(one, "by_hand") for one in titles)


def names_an_assignee(statement: Statement) -> bool:
    """ "Create a ticket and assign it to `x`" fills in a field, and starts no one."""
    before = statement.words_before
    return has_word(before, "assigning") and has_word(before, "making")


def looks_ahead(statement: Statement) -> bool:
    """ "You will hand them to `x`" may speak of a later step."""
    return has_word(statement.words_before, "will")


def makes_a_folder(statement: Statement) -> bool:
    """ "Create `out/`", and not "Create a report in `out/`"."""
    before = statement.words_before
    is_a_place = has_word(before, "in", "to", "saving")
    is_written = statement.verb == "write" and statement.object.name.endswith("/")
    return is_written and not is_a_place and has_word(statement.sentence, "making")


def folder_given(statement: Statement) -> str | None:
    """Where a file is said to be, right after its name or over its list. "": told only in words."""
    element = statement.element
    after = statement.words_after.lstrip("` ")
    where = _CLAUSE_END.split(after)[0] if has_word(after.partition(" ")[0], "in") else ""
    if folder := _FOLDER.search(" ".join(after.split()[:3]) if where else ""):
        return folder[0]
    if has_word(" ".join(where.split()[:5]), "folder") and not has_word(where, "root"):
        return ""
    holder = element.inside("list", "table") if element.kind in ("item", "cell") else None
    over = holder and (holder.previous or holder.parent)
    is_a_lead_in = over and over.kind in ("item", "paragraph") and not has_word(over.text, "root")
    return next(iter(_FOLDER.findall(over.text)), None) if over and is_a_lead_in else None


@by_content
def disowns_editing(markdown: Markdown) -> bool:
    """ "You never write code": the changes that such a text lists are for a plan."""
    clauses = _CLAUSE_END.split(markdown.content)
    return any(
        has_word(one, "everything") and has_word(one, "changing") and has_word(one, "not")
        for one in clauses
    )


@by_content
def _may_lie_in_content(element: Element) -> bool:
    # Right under a report's title stands what to do with it, and in its parts what it is to say.
    is_in_a_report = any(map(_is_a_report, list(element.headings())[1:]))
    return is_in_a_report or any(map(_may_be_content, (element, *element.ancestors())))


def _may_be_content(holder: Element) -> bool:
    """A quotation, a box to tick, a part of a form, advice, or a prompt to be passed on."""
    if holder.kind == "heading":
        is_a_form = holder.previous is not None and bool(_BLANK.search(holder.text[:200]))
        return is_a_form or has_word(holder.text[-40:], "proposals")
    if holder.kind in ("list", "code"):
        ending = " ".join(title_of(holder).split()[-2:])
        return has_word(ending, "brief") and not has_word(ending, "workflow")
    return (holder.kind == "quote" and not holder.info) or holder.info in ("[ ]", "[x]")


@by_content
def _is_a_report(section: Element) -> bool:
    """The template of one, with no fence round it: its title says so, and it has blanks."""
    if section.previous is None or is_step(section) or section.text.count(" ") > 4:
        return False
    if not has_word(section.text.rpartition(" ")[2], "form"):
        return False
    texts = (one.text for one in section.walk() if one.kind != "code")
    return sum(bool(_BLANK.search(text)) for text in texts) >= _FEWEST_BLANKS


def is_done_elsewhere(statement: Statement) -> bool:
    """ "In a child session, run the tests", in its sentence or in any title over it."""
    titles = (title_of(one) for one in statement.element.ancestors())
    return any(has_word(text, "elsewhere") for text in (statement.sentence, *titles))


@by_content
def words_for_handing_over(content: str) -> frozenset[str]:
    """Those of each line that speaks of starting a session. A tool among them may be the means."""
    lines = (one for one in content.split("\n") if has_word(one, "handing"))
    told = (one for one in lines if has_word(one, "session", "agent"))
    return frozenset(word for line in told for word in _TOOL_NAME.findall(line))


def words_for_writing(content: str, path: str) -> set[str]:
    """Those that may be tools, of each line that speaks of writing that file."""
    name = path.rstrip("/").rpartition("/")[2]
    told = (
        one for one in content.split("\n") if name in one and has_word(one, "changing", "saving")
    )
    return {word for line in told for word in _MARKED_TOOL.findall(line)}


def sets_a_limit(statement: Statement) -> bool:
    """Whether a hand-off only says where the reader's job ends: "No styling (ask `x`)"."""
    element, before = statement.element, statement.words_before
    section = element.inside("heading", "tag")
    holder = element.parent.previous if element.kind == "item" and element.parent else None
    titles = [title_of(section) if section else "", holder.text[-60:] if holder else "", before]
    if any(has_word(title, "limit", "not") for title in titles):
        return True
    if statement.verb == "route" or statement.actor == "itself":
        return True  # it says whose job something is, or how the team works
    is_redirect = statement.verb == "use" and not has_word(
        statement.sentence, "starting", "insisting"
    )
    return (statement.is_bracketed or is_redirect) and not is_in_a_step(element)


def starts_an_agent(statement: Statement, tool: str) -> bool:
    """Whether it takes the tool. Work is also "handed", "routed" or "sent" by ending one's turn."""
    if statement.verb in ("call", "use", "run") or statement.object.form == "call":
        return True
    element, text = statement.element, statement.passage.markdown.content.replace("`", "").lower()
    holder = element.inside("list", "table") or element
    header = holder.children[0].children if holder.kind == "table" else ()
    over = (holder.previous, holder.parent, *header)
    words = " ".join([statement.sentence, *(one.text[-80:] for one in over if one)])
    return has_word(words, "starting") or f"{tool} tool" in text or "subagent_type" in text


def names_other_means(statement: Statement, tool: str) -> bool:
    """ "Call `x` through `next.sh`", "via your report", or "with the `mail` tool"."""
    is_told_how = has_word(statement.words_after, "via") or has_word(statement.sentence, "tool")
    return is_told_how and tool not in statement.sentence.lower()


def bans_tool(statement: Statement, tool: str) -> bool:
    """Whether its text says not to use a tool, and so means the order to be met in another way."""
    return _bans(statement.passage.markdown.content, tool)


@by_content
def _bans(content: str, tool: str) -> bool:
    lines = content.lower().replace("`", "").split("\n")
    parts = (line.partition(f"{tool} tool") for line in lines)
    return any(has_word(before[-30:], "not") for before, named, _ in parts if named)


def has_fallback(statement: Statement, tool: str, delegating_tool: str) -> bool:
    """Whether the text says what to do if an order cannot be carried out.

    That is said beside the order, or anywhere in words that name its object or its tool.
    """
    element, name = statement.element, statement.object.name.lower()
    beside = {element, element.parent, element.previous, *element.children}
    for place, sentence in _fallbacks(statement.passage.markdown):
        is_of_agents = has_word(sentence, "agent", "routing")
        is_named = name in sentence or f"{tool} tool" in sentence or f"`{tool}`" in sentence
        is_named |= statement.verb == "write" and has_word(sentence, "changing", "saving")
        if place in beside or place.previous in (element, element.parent) or is_named:
            return True
        if tool == delegating_tool and is_of_agents and not has_word(sentence, "fallback"):
            return True
    join, *others = statement.words_after.lstrip("` ").split()[:3] or [""]
    is_a_choice = statement.object.form == "shell" and has_word(join, "or")
    if is_a_choice and has_word(" ".join(others), "file"):
        return True  # it may read the files in place of a program
    return has_word(statement.condition, "unable") or has_word(statement.sentence[:3], "or")


@by_content
def _fallbacks(markdown: Markdown) -> list[tuple[Element, str]]:
    texts = [one for one in markdown.elements if one.kind != "code" and _is_fallback(one.text)]
    sentences = ((one, one.text[slice(*span)]) for one in texts for span in one.sentences())
    return [(one, text.lower()) for one, text in sentences if _is_fallback(text)]


def _is_fallback(text: str) -> bool:
    return has_word(text, "fallback") or (has_word(text, "unable") and has_word(text, "if"))
