"""Where the repository tells people how to set up, which is no part of the harness."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.names.provided import text_of
from mkdocs_harness.language.sections import Sections, sections_of
from mkdocs_harness.language.shell import lines_in_fence, needs_installing
from mkdocs_harness.language.tokens import has_word
from mkdocs_harness.markdown import Element
from mkdocs_harness.model import Source

_GUIDE = re.compile(
    r"(?:readme|contributing|setup|install(?:ation)?|onboarding|(?:getting[-_]started)"
    r"|quick[-_]?start)\.md",
    re.IGNORECASE,
)
_SAMPLE_VARIABLES = re.compile(r"\.?env(?:\.\w+)?\.(?:example|sample|template|dist)")
_NAME = r"[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++"
VARIABLE_NAME = re.compile(rf"\b{_NAME}\b")
_VARIABLE = re.compile(rf"(?<![\w$-])({_NAME})=|`({_NAME})`")
_RELEASE = re.compile(r"(?i)^\W*(?:v\d+\.\d|\d+\.\d+\.\d+\]|\d{4}-\d\d|change ?log|release notes)")
_OWN_CONFIG = "/.config/opencode"
_MOST_GUESSED = 2


class SetUpGuide(NamedTuple):
    path: str
    titles: list[str]  # of its sections on setting up
    programs: list[str]  # that those run
    variables: list[str]  # that those name


@derived
def set_up_guides(analysis: Analysis) -> list[SetUpGuide]:
    """The harness's own first. A README is one even when no heading of it is recognised."""
    return [
        guide
        for path in _candidates(analysis)
        if (guide := _read(analysis, path)).titles or not guide.path.upper().count("CONTRIBUTING")
    ]


def is_release_note(section: Element) -> bool:
    """It tells what once changed, whatever its title names."""
    return any(_RELEASE.match(one.text) for one in (section, *section.headings()))


def _is_on_setting_up(section: Element) -> bool:
    return has_word(section.text, "set_up") and not is_release_note(section)


def _first_to_run(sections: Sections) -> list[Element]:
    """For titles in another language: the sections with a shell fence."""
    fences = (one for one in sections.markdown.of_kind("code") if any(lines_in_fence(one)))
    titles = dict.fromkeys(one.inside("heading") for one in fences)
    return [one for one in titles if one and not is_release_note(one)][:_MOST_GUESSED]


def _candidates(analysis: Analysis) -> Iterator[str]:
    paths = [one for one in analysis.harness.paths.paths if one.count("/") < 2]
    for folder in dict.fromkeys((analysis.harness.folder, "", "docs/")):
        names = (path.removeprefix(folder) for path in paths if path.startswith(folder))
        for name in sorted(filter(_GUIDE.fullmatch, names), key=lambda one: one[0] not in "Rr"):
            if folder != "docs/" or name.upper() != "README.MD":
                yield folder + name
    yield from filter(_SAMPLE_VARIABLES.fullmatch, paths)


def _read(analysis: Analysis, path: str) -> SetUpGuide:
    text = text_of(analysis, path).removeprefix("\ufeff").replace("\r\n", "\n")
    if _SAMPLE_VARIABLES.fullmatch(path):
        return SetUpGuide(path, [], [], [])
    sections = sections_of(text)
    found = list(sections.outermost(_is_on_setting_up)) or _first_to_run(sections)
    programs = (name for one in found for name in sections.programs_in(one))
    named = (match for one in found for match in _VARIABLE.finditer(sections.text_of(one)))
    return SetUpGuide(
        path,
        [" ".join(one.text.split()) for one in found],
        list(dict.fromkeys(filter(needs_installing, programs))),
        list(dict.fromkeys(match[1] or match[2] for match in named)),
    )


@derived
def on_own_config(analysis: Analysis) -> list[Source]:
    """The first line of each guide that speaks of a person's own config folder."""
    texts = ((one.path, text_of(analysis, one.path)) for one in set_up_guides(analysis))
    return [
        Source(path, text.count("\n", 0, text.index(_OWN_CONFIG)) + 1)
        for path, text in texts
        if _OWN_CONFIG in text
    ]
