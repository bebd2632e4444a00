"""Plugin hooks that OpenCode does not have."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.versions import other_version
from mkdocs_harness.checks.finding import Check, Evidence, Finding
from mkdocs_harness.checks.shared.grouping import likewise
from mkdocs_harness.opencode.code.hooks import HOOKS, is_event, why_never_called
from mkdocs_harness.settings import Severity
from mkdocs_harness.text.words import nearest


def find(analysis: Analysis) -> Iterator[Finding]:
    for plugin in analysis.harness.plugins.values():
        for hook in plugin.hooks:
            if not hook.called:
                fix, severity = _remedy(hook.name)
                yield Finding(
                    subject=f"plugin/{plugin.name}: {hook.name}",
                    message=f"The `{hook.name}` code of the plugin `{plugin.name}` never runs. "
                    + why_never_called(hook.name),
                    fix=fix,
                    evidence=(Evidence(hook.source, f"`{hook.name}`"),),
                    blocks=(plugin.key,),
                    severity="note" if other_version(analysis) else severity,
                    cause="event" if is_event(hook.name) else hook.name,
                )


def _remedy(hook: str) -> tuple[str, Severity]:
    if hook == "permission.ask":
        fix = "To block a call, throw in `tool.execute.before`. To allow one, set `permission`."
        return fix, "error"
    if is_event(hook):
        code = f'event: async ({{ event }}) => {{ if (event.type === "{hook}") {{ ... }} }}'
        return f"Write `{code}`.", "error"
    if meant := nearest(hook, HOOKS):
        return f"Rename it to `{meant}`, if that is what was meant.", "warning"
    # A plain word, such as `name`, may only be a label on the returned object.
    return "Move the code into a hook that exists, or remove it.", (
        "note" if hook in ("name", "id", "version", "description") else "warning"
    )


CHECK = Check(
    id="hook-never-called",
    title="A plugin hook is never called",
    topic="loading",
    severity="error",
    about="`permission.ask`, which OpenCode declares and never calls, or the name of an event "
    "such as `session.idle` used as a hook. Any other unknown name is a warning.",
    find=find,
    summarise=likewise,
)
