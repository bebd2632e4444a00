"""What happens from a keystroke to the answer, and where that flow breaks.

`needs` reads what a text asks for, `obstacles` checks that against an agent, `readings` follows
one text into the next, and `breaks` and `build` give the results.
"""

from mkdocs_harness.analysis.traces.breaks import better_agent, breaks
from mkdocs_harness.analysis.traces.build import command_trace, message_trace, route_trace
from mkdocs_harness.analysis.traces.needs import needs
from mkdocs_harness.analysis.traces.records import Break, BreakKind, Need, Trace

__all__ = [
    "Break",
    "BreakKind",
    "Need",
    "Trace",
    "better_agent",
    "breaks",
    "command_trace",
    "message_trace",
    "needs",
    "route_trace",
]
