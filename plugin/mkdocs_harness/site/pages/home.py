"""The handbook's home page: a new engineer's first five minutes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from mkdocs_harness.analysis import first_day
from mkdocs_harness.analysis.commands import Runner, default_agent
from mkdocs_harness.analysis.lifecycle import Workflow, workflows
from mkdocs_harness.analysis.names.pointers import all_mentions, named_by, pointers_to
from mkdocs_harness.analysis.own_account import OwnAccount, own_accounts
from mkdocs_harness.analysis.routes import skills_loaded_by
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.analysis.security.abilities import loadable_skills
from mkdocs_harness.analysis.security.acts import ACTS, Act
from mkdocs_harness.analysis.security.defences import interceptors, opaque_plugins
from mkdocs_harness.analysis.security.delegation import delegating
from mkdocs_harness.analysis.security.limits import Bypass, Limit, bypass, limits
from mkdocs_harness.analysis.security.unbounded import unjudged_tools
from mkdocs_harness.analysis.security.who_can import fullest_attempt, handing_on
from mkdocs_harness.analysis.skills import skill_kind
from mkdocs_harness.analysis.traces import command_trace
from mkdocs_harness.markdown.render import anchor_of
from mkdocs_harness.model import Agent, Block, Command, Document, Skill
from mkdocs_harness.opencode.layout import SKILL_FILE
from mkdocs_harness.outsiders.view import unless_withheld
from mkdocs_harness.permissions.decide import OUTSIDE
from mkdocs_harness.permissions.wording import phrase
from mkdocs_harness.site.handbook import Handbook, PagePlan
from mkdocs_harness.site.markup import Badge, Safe, code, escaped, listed
from mkdocs_harness.site.pages import agents
from mkdocs_harness.site.pages.blocks import Context
from mkdocs_harness.site.pages.changes import headlines
from mkdocs_harness.site.pages.home_lead import for_the_lead
from mkdocs_harness.site.pages.home_set_up import host_link, set_up
from mkdocs_harness.site.text_links import OWN_TEXT
from mkdocs_harness.text.words import count, shorten

_MOST_LIMITS = 4
_MOST_PATTERNS = 4  # of one limit
# Words in the name of a command with which work tends to begin.
_OPENERS = frozenset({"start", "onboard", "orient", "setup", "help", "brainstorm", "spec", "plan"})
_OUTCOMES = {"deny": Badge("blocked", "danger"), "ask": Badge("asks first", "warning")}
# For each tool, the verb for its calls, and the words for all of them.
_USES = {
    "edit": ("Using the edit tool on", "any file"),
    "read": ("Reading", "any file"),
    "glob": ("Listing", "files"),
    "grep": ("Searching", "in files"),
    "webfetch": ("Fetching", "a web page"),
    "websearch": ("Searching", "the web"),
    "skill": ("Loading", "any skill"),
    "todowrite": ("Keeping", "a to-do list"),
    "question": ("Asking you", "a multiple-choice question"),
    OUTSIDE: ("Going to", "a folder outside the project"),
}


class Request(NamedTuple):
    """Something to ask for in words, and who or what then takes it."""

    wish: str
    phrases: tuple[str, ...]
    targets: list[Block]


class AccountLink(NamedTuple):
    block: Block | None  # None: it has no page, and the title leads to the host
    title: str
    anchor: str
    path: str


class CommandRow(NamedTuple):
    phase: str
    command: Command
    typed: str
    run: Runner
    warning: Badge | None = None


class LimitRow(NamedTuple):
    limit: Limit
    outcome: Badge
    stopped: Safe  # "Reading any file but `*.md`"
    is_cut_short: bool
    bypass: Bypass | None


def pages(book: Handbook) -> Iterator[PagePlan]:
    yield PagePlan("index.md", "Start here", "home.md", partial(_home, book))


def _home(book: Handbook) -> Context:
    analysis = book.analysis
    default = default_agent(analysis)
    first = default if default in book.kinds and not book.unread_for(default) else None
    commands = [one for one in book.blocks_of("command") if isinstance(one, Command)]
    mentions = _ranked(book, first_day.mentionable(analysis))
    selectable = _ranked(book, first_day.selectable(analysis))
    rows, routes, skills = _commands(book), _routes(book), _skills(book, default)
    menus = {"commands": rows, "skills": skills, "mentions": mentions}
    has_own = any(not agent.builtin for agent in mentions)
    # Skills that the team tells people to type are in sight, even beside commands.
    typed = {one.name for one in _told(book) if one.kind == "skill"} - book.harness.commands.keys()
    leading = ("skills" if typed else "commands", "mentions" if has_own else "skills", "mentions")
    guards = dict.fromkeys(one.plugin for one in unless_withheld(interceptors, analysis) or ())
    opaque = [plugin for plugin in opaque_plugins(analysis) if plugin in book.kinds]
    return {
        "introduction": analysis.settings.introduction,
        "headlines": partial(headlines, book),
        "mostly_lost": unless_withheld(_mostly_lost, book) if book.is_complete else None,
        **set_up(book),
        "first": _first_agent(book, first) if first else None,
        "others": [agent for agent in selectable if agent is not first],
        "only_by_tab": [
            one for one in selectable if not (one.builtin or one is first or one in mentions)
        ],
        "unrefused": [] if first else [one for one in selectable if _is_unrefused(book, one)],
        **menus,
        "opened": next((name for name in leading if menus[name]), None),
        "routes": routes,
        "accounts": [_account_link(book, one) for one in _accounts(book)],
        "sequence": next((one for one in _workflows(book) if one.source and one.phases[2:]), None),
        "builtins": [command for command in commands if not command.source],
        "is_in_order": any(one.basis == "named" for one in _workflows(book)),
        "has_arguments": any(command.placeholders for command in commands if command.source),
        "tells_writing": any(agents.writing_of(book, agent) for agent in mentions),
        "writing": partial(agents.writing_of, book, as_child=True),
        "guards": [plugin for plugin in guards if plugin in book.kinds and plugin not in opaque],
        "opaque": opaque,
        "cards": _cards(
            book, first_day.tour(analysis, [x for x in _told(book) if x in commands] or commands)
        ),
        **for_the_lead(book),
    }


def _mostly_lost(book: Handbook) -> list[str]:
    """A sentence for the skills and for the agents, if OpenCode misses more than half."""
    harness = book.harness
    faults = [one for one in harness.problems if one.effect in ("skipped", "unparsed")]
    faulty = {one.source.path for one in faults if one.source.path.endswith(f"/{SKILL_FILE}")}
    loaded = {path for one in harness.skills.values() for path in (one.path, *one.rivals)}
    # A faulty copy of a skill that loads is no loss.
    skills = {path for path in faulty - loaded if path.split("/")[-2] not in harness.skills}
    own = {name for name, agent in harness.agents.items() if not agent.builtin}
    named = [
        (one.block.id, one.effect) for one in faults if one.block and one.block.kind == "agent"
    ]
    skipped = {name for name, _ in named if name not in harness.agents}
    bare = {name for name, effect in named if effect == "unparsed"} & own
    shares = (
        ("does not load", len(skills), len(skills) + len(harness.skills), "skill"),
        ("does not load", len(skipped), len(skipped | own), "agent"),
        ("ignores the settings of", len(bare), len(skipped | own), "agent"),
    )
    return [
        f"OpenCode {verb} {lost:,} of the {count(total, noun)}."
        for verb, lost, total, noun in shares
        if 2 * lost > total > 1
    ]


def _cards(book: Handbook, toured: Command | None) -> list[tuple[Block | str, str, str, str]]:
    """Where to go next: a page, its anchor, a title and a sentence."""
    cards: list[tuple[Block | str, str, str, str]] = [
        ("guide/index.md", "", "What goes where", "Add a rule, a checklist or an agent."),
        ("agents/index.md", "", "The agents", "What each is for, and what it may do."),
    ]
    if not book.public:
        cards.append(("security/who-can.md", "", "Who can do this?", "Push, edit or read .env."))
    if toured:
        about = f"What happens when you type /{toured.name}."
        cards.insert(0, (toured, "trace", "Follow one request", about))
    return [card for card in cards if book.href(card[0])]


def _ranked(book: Handbook, agents: list[Agent]) -> list[Agent]:
    """As the team's own account names them, and then the most named."""
    told = (one for one in _told(book) if isinstance(one, Agent) and one in agents)
    rest = sorted(agents, key=lambda agent: (agent.builtin, -_times_named(book, agent)))
    return [agent for agent in dict.fromkeys([*told, *rest]) if agent in book.kinds]


def _told(book: Handbook) -> list[Block]:
    """An account of the way of working leads, then the first agent's description, then lists."""
    accounts, first = _accounts(book), default_agent(book.analysis)
    mentions = (
        all_mentions(book.analysis, first) if first and book.is_ranked and not book.public else ()
    )
    described = (one.target for one in mentions if first and one.text is not first.text)
    return [
        *(one for account in accounts if account.is_titled for one in account.named),
        *(one for one in described if isinstance(one, Command)),
        *(one for account in accounts for one in account.named),
    ]


def _times_named(book: Handbook, block: Block) -> int:
    return len(pointers_to(book.analysis, block)) if book.is_ranked else 0


def _workflows(book: Handbook) -> Sequence[Workflow]:
    found = workflows(book.analysis)[:1] if book.is_ranked else ()
    return [one for one in found if not one.source or book.quotes(one.source)]


def _accounts(book: Handbook) -> list[OwnAccount]:
    found = unless_withheld(own_accounts, book.analysis) if book.is_ranked else None
    return [one for one in found or () if book.quotes(one.source)]


def _account_link(book: Handbook, account: OwnAccount) -> AccountLink:
    title = account.title.replace("`", "")
    words, anchor, path = f"“{shorten(title, 60)}”", anchor_of(title), account.source.path
    if account.block in book.kinds:
        return AccountLink(account.block, words, OWN_TEXT + (anchor or "section"), path)
    return AccountLink(None, host_link(book, path, words, anchor), "", path)


def _first_agent(book: Handbook, agent: Agent) -> Context:
    analysis = book.analysis
    found = sorted(limits(analysis, agent), key=lambda one: not (one.rule and one.rule.source))
    shown = found if len(found) <= _MOST_LIMITS + 1 else found[:_MOST_LIMITS]
    tried = unless_withheld(_acts, book, agent) or {}
    return {
        **agents.summary(book, agent),
        "agent": agent,
        "can_delegate": delegating(analysis, agent).level != "denied",
        "limits": [_limit_row(book, agent, one) for one in shown],
        "phrase": partial(phrase, book.harness.toolset),
        "more_limits": list(dict.fromkeys(one.tool for one in found[len(shown) :])),
        "unjudged": unjudged_tools(analysis, agent),
        "is_ever_refused": any(one.action == "deny" for one in found),
        "open_acts": tried.get("itself", []),
        "handed_acts": tried.get("by another", []),
    }


def _limit_row(book: Handbook, agent: Agent, limit: Limit) -> LimitRow:
    toolset = book.harness.toolset
    where = " in its shell" if unjudged_tools(book.analysis, agent) else ""
    uses = _USES | {
        toolset.shell: ("Running", f"any command{where}"),
        toolset.delegate: ("Handing work to", "any agent"),
    }
    verb, anything = uses.get(limit.tool, ("Using", code(limit.tool)))
    what: str = listed((code(shorten(one, 50)) for one in limit.patterns), _MOST_PATTERNS)
    if limit.general:
        what = f"{escaped(anything)} but {what}" if what else escaped(anything)
    is_cut_short = len(limit.patterns) > _MOST_PATTERNS + 1 and limit.tool != OUTSIDE
    way = unless_withheld(bypass, book.analysis, agent, limit)
    return LimitRow(limit, _OUTCOMES[limit.action], Safe(f"{verb} {what}"), is_cut_short, way)


def _is_unrefused(book: Handbook, agent: Agent) -> bool:
    return not book.unread_for(agent) and all(
        one.action != "deny" for one in limits(book.analysis, agent)
    )


def _acts(book: Handbook, agent: Agent) -> dict[str, list[Act]]:
    """The risky acts that nobody is asked about."""
    found: dict[str, list[Act]] = {"itself": [], "by another": []}
    for act in ACTS.values():
        if fullest_attempt(book.analysis, agent, act).action == "allow":
            found["itself"].append(act)
        elif agent in handing_on(book.analysis, act):
            found["by another"].append(act)
    return found


def _commands(book: Handbook) -> list[CommandRow]:
    """By the team's own phases, then as its own account names them, then by their names and use.

    An order that we derive may be any part of the work, so it does not lead.
    """
    own = (one for one in _workflows(book) if one.basis in ("named", "grouped"))
    phases = [phase for workflow in own for phase in workflow.phases]
    told = [one for one in _told(book) if isinstance(one, Command)]
    phase_of = {command: phase.name for phase in phases for command in phase.commands}
    rest = sorted(book.own_commands, key=lambda command: -_times_named(book, command))
    rest.sort(key=lambda command: _OPENERS.isdisjoint(command.name.replace("_", "-").split("-")))
    commands = (one for one in dict.fromkeys([*phase_of, *told, *rest]) if one in book.kinds)
    rows = (_command_row(book, command, phase_of.get(command, "")) for command in commands)
    return sorted(rows, key=lambda row: row.run.agent is None)  # those fail for everyone


def _command_row(book: Handbook, command: Command, phase: str) -> CommandRow:
    trace = command_trace(book.analysis, command)
    typed = f"/{command.name} …" if command.placeholders else f"/{command.name}"
    row = CommandRow(phase, command, typed, trace.runner)
    if trace.breaks:
        return row._replace(warning=Badge("a step fails", "danger"))
    if trace.better_agent and trace.better_agent in book.kinds:
        return row._replace(warning=Badge(f"select {trace.better_agent.name} first", "warning"))
    return row


def _routes(book: Handbook) -> list[Request]:
    requests: dict[object, Request] = {}
    for route in first_day.spoken_routes(book.analysis):
        targets = [block for block in (route.agent, route.skill, route.command) if block]
        if all(block in book.kinds for block in (route.origin, *targets)):
            wording = route.trigger, route.examples
            request = requests.setdefault(wording, Request(*wording, []))
            request.targets.extend(block for block in targets if block not in request.targets)
    return list(requests.values())


def _always_named(book: Handbook) -> set[str]:
    """Skills, by their name or as `/name`, which a command of that name answers to."""
    documents = (one for one in blocks(book.analysis).values() if isinstance(one, Document))
    loaded = (one for one in documents if one.loading == "always")
    named = (target for one in loaded for target in named_by(book.analysis, one))
    return {one.name for one in named if one.kind in ("skill", "command")}


def _skills(book: Handbook, first: Agent | None) -> list[tuple[Skill, list[str]]]:
    """Each with the words that make the first agent load it.

    First come those of the team's own account, then those that every conversation is told of.
    The others with a command are last.
    """
    analysis = book.analysis
    loadable = set(loadable_skills(analysis, first).skills if first else ())
    skills = [one for one in book.blocks_of("skill") if isinstance(one, Skill) and one.description]
    commanded = {s for c in book.blocks_of("command") for s in skills_loaded_by(analysis, c)}
    if book.is_ranked:
        skills.sort(key=lambda one: skill_kind(analysis, one).kind != "workflow")
    skills.sort(key=commanded.__contains__)
    always_named = _always_named(book)
    skills.sort(key=lambda one: one.name not in always_named)
    told = [one for one in _told(book) if isinstance(one, Skill) and one in skills]
    skills = list(dict.fromkeys([*told, *skills]))
    said = {
        one: first_day.trigger_phrases(one) for one in skills if one in loadable and one.is_listed
    }
    uses = Counter(phrase for phrases in said.values() for phrase in phrases)
    # Words that several skills claim pick none of them.
    return [(skill, [one for one in said.get(skill, ()) if uses[one] == 1]) for skill in skills]
