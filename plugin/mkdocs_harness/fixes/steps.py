"""An edit that is proposed and not yet tried: its steps, and the calls that it may change."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, Concatenate, NamedTuple, ParamSpec

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.drafts import NEW_CONFIG
from mkdocs_harness.files.tree import Tree
from mkdocs_harness.model import Agent, EditError, Fix, Permission
from mkdocs_harness.syntax.editor import Editor
from mkdocs_harness.syntax.nodes import KeyPath, Node, walk
from mkdocs_harness.text.secrets import MASK

P = ParamSpec("P")


class EditStep(NamedTuple):
    """A change to one file. It finds its place by keys, so it can follow any other step."""

    path: str
    make: Callable[..., Any]  # a Fix, from the path, the text and `args`. It may raise EditError
    args: tuple[Any, ...] = ()
    uses_editor: bool = False  # then `make` takes the file's editor and `args` instead


class Scope(NamedTuple):
    """Calls whose verdicts may change."""

    agent: str | None  # None: those of every agent
    tool: str = "*"
    pattern: str = "*"
    may_widen: bool = False

    @property
    def is_whole(self) -> bool:
        """As for settings that were lost, and now count."""
        return self[1:] == ("*", "*", True)


class Candidate(NamedTuple):
    steps: tuple[EditStep, ...]
    scopes: tuple[Scope, ...] = ()  # any other call must stay as it is
    is_safe: bool = False  # the intent is plain. A trial may still find that it widens something
    effect: str = ""  # a sentence, for what the changed calls do not show
    depth: int = 0  # how many times it has taken on the fixes of what it uncovers
    first: Candidate | None = None  # as it was before that

    def followed_by(self, others: Iterable[Candidate]) -> Candidate:
        every = [self, *others]
        return Candidate(
            tuple(step for one in every for step in one.steps),
            tuple(scope for one in every for scope in one.scopes),
            all(one.is_safe for one in every),
            " ".join(dict.fromkeys(one.effect for one in every if one.effect)),
            self.depth + 1,
            self.first or self,
        )


def steps_of(candidates: Sequence[Candidate]) -> list[EditStep]:
    """Follow-ups come last, since they were made for the files as all the rest leave them."""
    own = [(one.first or one).steps for one in candidates]
    later = [one.steps[len(steps) :] for one, steps in zip(candidates, own, strict=True)]
    return [step for steps in (*own, *later) for step in steps]


def scopes_of(
    agent: Agent | None, rules: Iterable[Permission], may_widen: bool = False
) -> tuple[Scope, ...]:
    """The calls that some rules match, for one agent or, with None, for all."""
    name = agent.name if agent else None
    return tuple(Scope(name, one.permission, one.pattern, may_widen) for one in rules)


def tree_of(analysis: Analysis) -> Tree:
    assert analysis.tree, "a fix is made for a project's files"
    return analysis.tree


def editing(
    change: Callable[Concatenate[Editor, P], None],
) -> Callable[Concatenate[str, P], EditStep]:
    """Turns a function of an editor into one of a path, which returns the step."""

    def step(path: str, /, *args: P.args, **kwargs: P.kwargs) -> EditStep:
        return EditStep(path, change, args, uses_editor=True)

    return step


@derived
def settings_in(analysis: Analysis, path: str) -> list[tuple[KeyPath, Node]]:
    """Each value of a file, as it is typed and so unmasked."""
    root = Editor(path, tree_of(analysis).read(path) or "").get(())
    return list(walk(root)) if root else []


@editing
def set_value(editor: Editor, keys: KeyPath, value: Any) -> None:
    editor.set(keys, value)


@editing
def insert(editor: Editor, keys: KeyPath, entries: Any, is_first: bool = False) -> None:
    holder = editor.get(keys)
    editor.insert(keys, entries, next(iter(holder.parts), None) if holder and is_first else None)


@editing
def rename(editor: Editor, keys: KeyPath, name: str) -> None:
    editor.rename(keys, name)


def remove_setting(editor: Editor, keys: KeyPath, keep: int | None = None) -> None:
    """Given `keep`, with each map or list that it leaves empty below that many keys."""
    while keep is not None and len(keys) > keep + 1 and editor.is_alone(keys):
        keys = keys[:-1]
    if any(node.comment for _, node in walk(editor.require(keys))):
        raise EditError("It has a comment, which would be lost or lose its subject.")
    editor.remove(keys)


remove = editing(remove_setting)


def rename_file(path: str, target: str) -> EditStep:
    return EditStep(path, _renamed, (target,))


def _renamed(path: str, text: str, target: str) -> Fix:
    return Fix(renamed={path: target})


def drafted(tree: Tree, steps: Iterable[EditStep]) -> Fix:
    """A step that is given twice is made once."""
    fix = Fix()
    by_path: dict[str, list[EditStep]] = {}
    for step in steps:
        if step not in by_path.setdefault(step.path, []):
            by_path[step.path].append(step)
    for path, own in by_path.items():
        # Steps share an editor, which then reads a long file again only where it must.
        for uses_editor, run in groupby(own, lambda one: one.uses_editor):
            for together in [list(run)] if uses_editor else ([one] for one in run):
                fix = _with_steps(tree, fix, path, together)
    return fix


def _with_steps(tree: Tree, fix: Fix, path: str, steps: list[EditStep]) -> Fix:
    path = fix.renamed.get(path, path)
    former = next((old for old, new in fix.renamed.items() if new == path), path)
    text = fix.edited(former) if former in fix.edits else fix.created.get(path, tree.read(former))
    if text is None:
        text = NEW_CONFIG
        fix = fix.then(Fix(created={path: text}))
    if steps[0].uses_editor:
        editor = Editor(path, text)
        for step in steps:
            step.make(editor, *step.args)
        made = editor.fix()
    else:
        made = steps[0].make(path, text, *steps[0].args)
    if made.edits and made.edited(path).count(MASK) > text.count(MASK):
        raise EditError(f"The edit of `{path}` would repeat a value that is withheld.")
    return fix.then(made)
