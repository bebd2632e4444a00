"""How commands and agents hand work on through files, and the order that this gives commands."""

from mkdocs_harness.analysis.lifecycle.flows import Flow, Party, lifecycle
from mkdocs_harness.analysis.lifecycle.ordering import Phase, phases

__all__ = ["Flow", "Party", "Phase", "lifecycle", "phases"]
