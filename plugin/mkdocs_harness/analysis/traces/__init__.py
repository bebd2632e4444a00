"""What happens from a keystroke to the answer, and where that flow breaks."""

from mkdocs_harness.analysis.traces.breaks import breaks
from mkdocs_harness.analysis.traces.needs import needs
from mkdocs_harness.analysis.traces.records import Break, BreakKind, Need

__all__ = ["Break", "BreakKind", "Need", "breaks", "needs"]
