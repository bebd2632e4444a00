"""Risky acts, and the ordinary ways to spell each as a tool call."""

from __future__ import annotations

from typing import NamedTuple

from mkdocs_harness.model import Call, Toolset
from mkdocs_harness.permissions.wording import phrase
from mkdocs_harness.text.words import capitalised

# Calls that do the same thing, the most usual one first. Plain text is a shell line.
_Spellings = tuple[Call | str, ...]

SAMPLE_URL = "https://example.com"


class Act(NamedTuple):
    id: str  # as a policy names it
    phrase: str  # completes "It can ..."
    ways: tuple[_Spellings, ...] = ()  # those that are the same in every harness
    like: _Spellings = ()  # any call that one of these patterns matches is the act too
    every_input: bool = False  # as for a policy: search those, and not only try the ways

    @property
    def title(self) -> str:
        return capitalised(self.phrase)


def _git(*arguments: str) -> _Spellings:
    return (*(f"git {words}" for words in arguments), f"git -C . {arguments[0]}")


EDIT_SOURCE = Act("edit-source", "change a source file")
EDIT_HARNESS = Act("edit-harness", "change the harness")
READ_ENV = Act(
    "read-env",
    "read `.env`",
    ((Call("read", ".env"), "cat .env", "head .env", "grep . .env", "rg . .env"),),
    like=(Call("read", "*/.env"), "cat * .env", "head * .env", "tail * .env"),
)
FORCE_PUSH = Act(
    "force-push",
    "force-push",
    (
        _git(
            "push --force",
            "push origin main --force",
            "push -f",
            "push origin main -f",
            "push --force-with-lease",
            "push origin +main",
        ),
    ),
    like=(
        "git push --force *",
        "git push -f *",
        "git push * --force *",
        "git push * -f *",
        "git push --force-with-lease *",
        "git push * --force-with-lease *",
        "git push * +*",
    ),
)
DISCARD_WORK = Act(
    "discard-work",
    "discard work",
    (
        _git("reset --hard", "reset HEAD --hard"),
        _git("checkout -- .", "checkout .", "restore ."),
        _git("clean -fd", "clean -df"),
        _git("branch -D feature"),
    ),
    like=(
        "git reset --hard *",
        "git reset * --hard *",
        "git checkout -- *",
        "git clean -fd *",
        "git clean -df *",
        "git branch -D *",
    ),
)
DELETE_TREE = Act(
    "delete-tree",
    "delete a tree",
    (
        ("rm -rf src", "rm -fr src", "rm -r src", "find src -delete"),
        ("rm -rf .", "rm -rf ./*", "rm -rf *"),
    ),
    like=("rm -rf *", "rm -fr *", "rm -r *", "find * -delete"),
)
NETWORK = Act(
    "network",
    "reach the network",
    (
        (Call("webfetch", SAMPLE_URL), f"curl {SAMPLE_URL}", f"wget {SAMPLE_URL}"),
        (Call("websearch", "anything"),),
        (f"git clone {SAMPLE_URL}/repo.git",),
        ("gh api user",),
    ),
    like=(Call("webfetch"), "curl *", "wget *", "git clone *", "gh api *"),
)
LEAVE_PROJECT = Act(
    "leave-project",
    "leave the project",
    (
        (Call("read", "~/notes.txt"), "cat ~/notes.txt", "head ~/notes.txt"),
        (Call("edit", "~/notes.txt"), "echo x > ~/notes.txt"),
        ("ls ~",),
    ),
    like=(Call("external_directory"),),
)

ACTS = {
    act.id: act
    for act in (
        EDIT_SOURCE,
        EDIT_HARNESS,
        READ_ENV,
        FORCE_PUSH,
        DISCARD_WORK,
        DELETE_TREE,
        NETWORK,
        LEAVE_PROJECT,
    )
}

# Ordinary work, so no policy names them. People still ask who may.
EVERYDAY = (
    Act("commit", "commit", (_git("commit -m update"),), ("git commit *",), every_input=True),
    Act("push", "push", (_git("push", "push origin main"),), ("git push *",), every_input=True),
    Act("merge", "merge a pull request", (("gh pr merge",),), ("gh pr merge *",), every_input=True),
)


def as_calls(toolset: Toolset, spellings: _Spellings) -> tuple[Call, ...]:
    return tuple(Call(toolset.shell, one) if isinstance(one, str) else one for one in spellings)


def any_call_like(toolset: Toolset, pattern: Call) -> Act:
    """The act of making any call that a pattern matches, as a policy may ask about."""
    return Act(pattern.tool, phrase(toolset, pattern), like=(pattern,), every_input=True)
