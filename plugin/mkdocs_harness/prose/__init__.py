"""What a Markdown text says: its outline, steps and mentions, with line numbers."""

from mkdocs_harness.prose.records import (
    CodeBlock,
    CodeSpan,
    Form,
    Heading,
    Item,
    Mention,
    NamedKind,
    Passage,
    Row,
    Section,
    Step,
    Table,
)
from mkdocs_harness.prose.text import Prose, once_per_text, parse, prose_of

__all__ = [
    "CodeBlock",
    "CodeSpan",
    "Form",
    "Heading",
    "Item",
    "Mention",
    "NamedKind",
    "Passage",
    "Prose",
    "Row",
    "Section",
    "Step",
    "Table",
    "once_per_text",
    "parse",
    "prose_of",
]
