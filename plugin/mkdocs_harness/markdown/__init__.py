"""A Markdown text as a tree of elements, each with its place. Only this package knows comrak."""

from mkdocs_harness.markdown.elements import Element, Inline, Markdown
from mkdocs_harness.markdown.parser import parse

__all__ = ["Element", "Inline", "Markdown", "parse"]
