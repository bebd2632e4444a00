"""One harness under both generations of OpenCode."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.model import Generation
from mkdocs_harness.opencode.generations import GENERATIONS, generation_of
from mkdocs_harness.opencode.load import load_blocks, load_harness


@derived
def counterpart(analysis: Analysis) -> Analysis:
    """The same files under the other generation, less the documents, which no limit rests on."""
    assert analysis.tree, "it is read from the project's files"
    (number,) = set(GENERATIONS) - {analysis.harness.generation.number}
    harness = load_blocks(analysis.tree, Generation(number, "option", "it is compared"))
    return Analysis(harness, analysis.settings, analysis.tree, machine=analysis.machine)


def under(analysis: Analysis, number: int) -> Analysis:
    """The same files, documents too, as that generation reads them."""
    if number == analysis.harness.generation.number:
        return analysis  # not kept: as its own result, it would be a cycle
    return under_other(analysis, number)


@derived
def under_other(analysis: Analysis, number: int) -> Analysis:
    assert analysis.tree, "it is read from the project's files"
    generation = generation_of(analysis.tree, number)
    harness = load_harness(analysis.tree, True, generation=generation, is_variant=True)
    return Analysis(harness, analysis.settings, analysis.tree)


def other_generation(analysis: Analysis) -> Analysis | None:
    """What the team may be running instead: none, if one is pinned or the other would not start."""
    if analysis.harness.generation.is_pinned or analysis.tree is None:
        return None
    other = counterpart(analysis)
    return other if other.harness.loads else None


def name_of(analysis: Analysis) -> str:
    return f"OpenCode {analysis.harness.generation.number}"
