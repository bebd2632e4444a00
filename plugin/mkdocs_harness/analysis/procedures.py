"""The steps that a text leads its reader through, into the texts that it points to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.lookup import reading_of
from mkdocs_harness.analysis.orders import Order, orders_in
from mkdocs_harness.analysis.refusals import Session
from mkdocs_harness.analysis.skills import skill_kind
from mkdocs_harness.language.branches import conditions_in, loop_of
from mkdocs_harness.language.evidence import is_own_order, looks_ahead
from mkdocs_harness.language.following import (
    is_of_rules,
    is_of_steps,
    is_sequel,
    part_named,
    retells,
)
from mkdocs_harness.language.remainder import remainder
from mkdocs_harness.language.steps import (
    Step,
    are_much_of,
    cases_in,
    has_gaps,
    is_step,
    is_title,
    length_of,
    line_numbers,
    runs_in,
    steps_in,
    title_of,
)
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element, Markdown, parse
from mkdocs_harness.model import Block, Command, Document, Skill, Source

_DEEPEST = 3  # a command, its skill, the rule that this follows, and a file of that
_SCRIPTS = (".py", ".sh", ".ps1")
_MOST_TEXTS = 12


@dataclass(frozen=True, eq=False)
class Stage:
    """One step. With no title, it holds what a text orders outside its steps."""

    source: Source
    label: str = ""  # "Step 1", "3"
    title: str = ""
    orders: tuple[Order, ...] = ()
    followed: tuple[Procedure, ...] = ()  # each is opened by one of the orders, or is a case
    conditions: tuple[str, ...] = ()  # its sentences that open with "if" or "otherwise"
    loop: str = ""  # "For each file"
    is_placed: bool = True  # False: the text does not say when these orders are due
    end: Source | None = None  # of a step, its last line

    @property
    def openers(self) -> list[Order]:
        return [one.opened_by for one in self.followed if one.opened_by]

    @property
    def heading(self) -> str:
        if not self.label or self.label == self.title:
            return self.title
        return f"{self.label}{'.' if self.label[0].isdigit() else ':'} {self.title}"


class Passed(NamedTuple):
    """A part of a text that lies outside its steps."""

    title: str  # or its first words
    source: Source
    end: Source
    is_numbered: bool


class Procedure(NamedTuple):
    """One text, as a reader is led through it."""

    block: Block
    stages: tuple[Stage, ...]
    opened_by: Order | None = None
    section: str = ""  # the words over its steps
    # part: only the steps that are named. case: one of the text's procedures, of which one is due.
    # retold: its own steps only sum up those of the text that it follows.
    extent: Literal["whole", "part", "case", "retold"] = "whole"
    passed: tuple[Passed, ...] = ()
    has_gaps: bool = False  # in the numbers of its steps
    lines: frozenset[int] | None = None  # of the text, if only those are to be carried out

    @property
    def steps(self) -> list[Stage]:
        return [stage for stage in self.stages if stage.title]

    @property
    def is_conditional(self) -> bool:
        opener = self.opened_by
        return self.extent == "case" or bool(opener and (opener.is_conditional or opener.choice))

    @property
    def has_other_steps(self) -> bool:
        """Whether its text has numbered parts that are not drawn."""
        return self.extent != "retold" and any(one.is_numbered for one in self.passed)

    def walk(self) -> Iterator[Procedure]:
        """It, and all that it leads into."""
        yield self
        for stage in self.stages:
            for inner in stage.followed:
                yield from inner.walk()

    def steps_alone(self) -> Procedure | None:
        """Less what is ordered outside them, but for a pointer to the steps."""
        stages = [
            one if one.title else replace(one, orders=tuple(one.openers))
            for one in self.stages
            if one.title or any(inner.steps for inner in one.followed)
        ]
        return self._replace(stages=tuple(stages)) if stages else None

    def all_orders(self) -> list[Order]:
        return [order for one in self.walk() for stage in one.stages for order in stage.orders]


class _Part(NamedTuple):
    """What is to be carried out of a text."""

    scope: Element | None  # None: only the steps
    steps: Sequence[Step]

    @property
    def is_whole(self) -> bool:
        return self.scope is not None and self.scope.kind == "root"

    @property
    def lines(self) -> frozenset[int]:
        return frozenset(line_numbers([self.scope] if self.scope else self.steps))


@derived
def procedure_of(analysis: Analysis, block: Block, sessions: tuple[Session, ...]) -> Procedure:
    """Of a command, or of an agent's prompt, for the sessions that may be given it."""
    if block.text is None:
        return Procedure(block, ())
    whole = _Part(markdown_of(block).root, steps_of(analysis, block))
    return _Walk(analysis, sessions, {block}).through(block, whole, None, 0)


def procedure_opened(analysis: Analysis, order: Order, session: Session) -> Procedure | None:
    """Of the text that one order leads to, as if nothing else were asked."""
    walk = _Walk(analysis, (session,), {order.origin})
    part = walk.part_meant(order)
    return walk.through(order.target, part, order, 1) if order.target and part else None


def markdown_of(block: Block) -> Markdown:
    return parse(block.text.content if block.text else "")


@derived
def steps_of(analysis: Analysis, block: Block) -> Sequence[Step]:
    """A text of many procedures, none of which is most of them, is a handbook and has none."""
    markdown, is_command = markdown_of(block), isinstance(block, Command)
    steps = steps_in(markdown, is_command=is_command)
    if not steps or _are_for_another(analysis, markdown, steps):
        return ()
    if is_command or cases_in(markdown, is_command=False):
        return steps
    runs = (run.steps for run in runs_in(markdown.root) if run.rank)
    others = [run for run in runs if run[-1].last < steps[0].first or run[0].first > steps[-1].last]
    is_a_handbook = len(others) > 1 and sum(length_of(*run) for run in others) > length_of(*steps)
    return () if is_a_handbook else steps


def _are_for_another(analysis: Analysis, markdown: Markdown, steps: Sequence[Step]) -> bool:
    """As under "Tell the user to:" or "Ask `x` to:"."""
    frame = reading_of(analysis, markdown.content).frame_of(steps[0].element)
    is_a_sample = frame.stance == "example" and not frame.condition  # not "Given one like `x`:"
    return steps[0].form == "list" and (frame.actor == "user" or is_a_sample)


class _Walk:
    def __init__(
        self, analysis: Analysis, sessions: tuple[Session, ...], seen: set[object]
    ) -> None:
        self._analysis = analysis
        self._sessions = sessions
        self._seen = seen  # each text, or part of one, is followed once

    def through(self, block: Block, part: _Part, opened_by: Order | None, depth: int) -> Procedure:
        orders = orders_in(self._analysis, block, self._sessions)
        orders = tuple(order for order in orders if _lies_in(part, order) and _is_sure(order))
        procedure = Procedure(block, (), opened_by, extent="whole" if part.is_whole else "part")
        shown = steps = part.steps
        cases = cases_in(markdown_of(block), is_command=block.kind == "command")
        if steps and part.is_whole and cases:
            # Each case is a step as far as the text round it goes.
            shown = [_as_step(section) for section, _ in cases]
            outer = [order for order in orders if _slot(shown, order) % 2 == 0]
            stages = list(self._stages(block, shown, outer, depth))
            *before, fork = stages[: next(n for n, one in enumerate(stages) if one.title) + 1]
            after = [one for one in stages[len(before) :] if not one.title]
            ways = tuple(self._case(block, _Part(*case), depth) for case in cases)
            stages, steps = [*before, Stage(fork.source, followed=ways), *after], ()
        elif steps and part.is_whole and (pointer := self._told_in_full(orders, steps, depth)):
            procedure, steps, shown = procedure._replace(extent="retold"), (), ()
            stages = list(self._stages(block, (), [pointer], depth))
        else:
            if opened_by and not steps:  # the rest of a text in prose may be mere reference
                orders = tuple(one for one in orders if one.is_handoff or one.kind == "follows")
            stages = list(self._stages(block, steps, orders, depth))
        assert block.text
        at = block.text.source_at
        rest = remainder(markdown_of(block), part.scope, tuple(shown)) if part.scope else ()
        return procedure._replace(
            stages=tuple(stages),
            section=_title_over(steps[0]) if steps else "",
            passed=tuple(
                Passed(one.title, at(one.first), at(one.last), one.is_numbered) for one in rest
            ),
            has_gaps=part.is_whole and has_gaps(steps),
            lines=None if part.is_whole else part.lines,
        )

    def _case(self, block: Block, part: _Part, depth: int) -> Procedure:
        assert part.scope
        case = self.through(
            block, part._replace(steps=part.steps or [_as_step(part.scope)]), None, depth
        )
        return case._replace(extent="case", section=part.scope.text)

    def part_meant(self, order: Order) -> _Part | None:
        """None: it leads to no text, or it is not clear what of that is to be carried out."""
        target = order.target
        if not (target and target.text) or order.is_denied:
            return None
        markdown = markdown_of(target)
        part = part_named(order.statement, markdown) if order.statement else markdown.root
        if not isinstance(part, Element):
            return _Part(None, part) if part else None
        if part is not markdown.root:
            inner = () if is_step(part) else steps_in(markdown, is_command=True, scope=part)
            return _Part(part, inner or [_as_step(part)])
        steps = steps_of(self._analysis, target)
        if order.kind == "follows" and not steps:
            steps = steps_in(markdown, is_command=True) if _is_called_steps(order) else ()
        return _Part(part, steps) if self._is_a_procedure(order, target, steps) else None

    def _is_a_procedure(self, order: Order, target: Block, steps: Sequence[Step]) -> bool:
        """Skills are also loaded, and documents followed, for their facts and their rules."""
        is_mostly_steps = are_much_of(markdown_of(target).root, steps)
        if isinstance(target, Skill):
            # A short list in one of its numbered chapters is not what it is loaded for.
            is_minor = steps and any(map(is_step, steps[0].element.ancestors()))
            is_workflow = skill_kind(self._analysis, target).kind == "workflow"
            return order.kind == "follows" or (is_workflow and (is_mostly_steps or not is_minor))
        if isinstance(target, Document) and target.loading == "always":
            return bool(steps) and _is_called_steps(order)
        return is_mostly_steps or not steps or _is_called_steps(order)

    def _told_in_full(
        self, orders: Sequence[Order], steps: Sequence[Step], depth: int
    ) -> Order | None:
        """The pointer, outside a text's steps, to the procedure that those steps retell."""
        for order in orders if depth < _DEEPEST else ():
            is_outside = _slot(steps, order) % 2 == 0 and not (order.condition or order.choice)
            is_new = order.kind == "follows" and order.target not in self._seen
            part = self.part_meant(order) if is_outside and is_new else None
            if part and len(part.steps) >= len(steps) and retells(steps, part.steps):
                return order
        return None

    def _stages(
        self, block: Block, steps: Sequence[Step], orders: Sequence[Order], depth: int
    ) -> Iterator[Stage]:
        assert block.text
        reading = reading_of(self._analysis, block.text.content)
        last = {_what(one): _slot(steps, one) for one in orders if _slot(steps, one) % 2}
        orders = [
            one
            for one in orders
            if _slot(steps, one) >= last.get(_what(one), 0)
            or not (one.statement and looks_ahead(one.statement))
        ]
        slots = {at: list(some) for at, some in groupby(orders, lambda one: _slot(steps, one))}
        for slot in range(2 * len(steps) + 1):
            own = _distinct(slots.get(slot, ()))
            if slot % 2:
                step = steps[slot // 2]
                yield Stage(
                    block.text.source_at(step.first),
                    step.label,
                    step.title,
                    tuple(own),
                    self._followed(own, steps, depth),
                    conditions_in(reading, step),
                    loop_of(reading, step),
                    end=block.text.source_at(step.last),
                )
            # Outside the steps, a command that is named is nearly always for the user to type.
            elif own := [one for one in own if _what(one) not in last and not _is_to_type(one)]:
                # An agent's prompt holds orders for all kinds of request.
                is_placed = not steps and block.kind != "agent"
                leading = [one for one in own if is_placed or _comes_next(one, steps)]
                followed = self._followed(leading, steps, depth)
                yield Stage(
                    own[0].source, orders=tuple(own), followed=followed, is_placed=is_placed
                )

    def _followed(
        self, orders: Sequence[Order], beside: Sequence[Step], depth: int
    ) -> tuple[Procedure, ...]:
        pointers = [one for one in orders if one.kind == "follows"]
        if not pointers and depth == 0:
            # A step that loads a stock of skills readies them, and their steps may be due later.
            is_a_stock = beside and sum(isinstance(one.target, Skill) for one in orders) > 2
            pointers = [] if is_a_stock else self._loaded_to_be_followed(orders)
        found = []
        for order in pointers if depth < _DEEPEST else ():
            part = self.part_meant(order) if len(self._seen) <= _MOST_TEXTS else None
            if not (part and order.target) or (beside and not part.steps):
                continue
            key = order.target if part.is_whole else tuple(part.steps)
            is_retold = len(part.steps) > 1 and len(beside) > 1 and retells(beside, part.steps)
            if not (is_retold or key in self._seen or order.target in self._seen):
                self._seen.add(key)
                found.append(self.through(order.target, part, order, depth + 1))
        return tuple(found)

    def _loaded_to_be_followed(self, orders: Sequence[Order]) -> list[Order]:
        """A skill of steps that is merely loaded, if it is the only one or each has its case."""
        skills = filter(_may_load_steps, orders)
        loaded = [one for one in skills if (part := self.part_meant(one)) and part.steps]
        if len(loaded) > 1 and not all(one.choice or one.condition for one in loaded):
            return [one for one in loaded if f"-{one.origin.name}-" in f"-{one.name}-"]
        return loaded


def _title_over(step: Step) -> str:
    """With the words before a list, if they set a condition or tell it from the lists beside it."""
    sections = (one for one in step.element.ancestors() if one.kind in ("heading", "tag"))
    titles = [title_of(one) for one in sections if not is_title(one)][:2][::-1]
    holder = step.element.parent if step.form == "list" else None
    if holder and holder.parent and (lead_in := title_of(holder)):
        is_a_case = has_word(lead_in[:20], "if") and not has_word(lead_in, "workflow")
        if is_a_case or sum(one.number == 1 for one in holder.parent.children) > 1:
            titles.append(lead_in)
    return ": ".join(titles[-2:])


def _is_sure(order: Order) -> bool:
    """One that may be a sample, or for someone else, is only listed as a name."""
    statement = order.statement
    if statement is None or order.kind == "follows" or order.is_denied:
        return True
    is_a_bare_fence = statement.element.kind == "code" and not title_of(statement.element)
    if order.link and is_a_bare_fence and order.origin.kind != "command":
        return False
    is_run = order.kind == "reads" and order.name.endswith(_SCRIPTS)  # "the report from `x.py`"
    return is_own_order(statement) and not is_run


def _as_step(section: Element) -> Step:
    return Step(section.text, section.first, section.last, "", "named", section)


def _may_load_steps(order: Order) -> bool:
    """An agent's prompt loads skills for all kinds of case, and a command for its own."""
    statement = order.statement
    if not (isinstance(order.target, Skill) and statement) or statement.object.form == "slash":
        return False
    return (order.origin.kind == "command" or not order.condition) and not is_of_rules(statement)


def _is_to_type(order: Order) -> bool:
    return order.kind == "routes" and isinstance(order.target, Command)


def _is_called_steps(order: Order) -> bool:
    return order.statement is not None and is_of_steps(order.statement)


def _comes_next(order: Order, steps: Sequence[Step]) -> bool:
    """Whether a pointer outside the steps is to a procedure that is due there."""
    if order.kind != "follows" or order.condition or not order.statement:
        return False
    return is_sequel(order.statement) if steps else _is_called_steps(order)


def _line(order: Order) -> int:
    return order.statement.span.line if order.statement else 0


def _lies_in(part: _Part, order: Order) -> bool:
    if part.scope is None:
        return _slot(part.steps, order) % 2 == 1
    return part.is_whole or part.scope.first <= _line(order) <= part.scope.last


def _slot(steps: Sequence[Step], order: Order) -> int:
    """2n + 1 for step n. The even slots are the text before, between and after the steps."""
    line = _line(order)
    begun = sum(step.first <= line for step in steps)
    return 2 * begun - (begun > 0 and line <= steps[begun - 1].last)


def _what(order: Order) -> tuple[object, ...]:
    return order.target or order.name, order.kind == "writes"


def _distinct(orders: Sequence[Order]) -> list[Order]:
    """A step often names a thing twice. The mention that says to follow it is the one."""
    found: dict[object, Order] = {}
    for order in orders:
        earlier = found.get(_what(order))
        if earlier is None or (order.kind == "follows" != earlier.kind):
            found[_what(order)] = order
        elif order.kind == "follows" and order.statement and order.statement.object.part:
            found[order] = order
        elif earlier.condition and not order.condition and earlier.kind != "follows":
            found[_what(order)] = order
    return list(found.values())
