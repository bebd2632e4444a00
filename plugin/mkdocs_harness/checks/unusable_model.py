"""Models that OpenCode cannot find, whoever runs it."""

from __future__ import annotations

from collections.abc import Iterator

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.models import provider_of
from mkdocs_harness.checks.finding import Check, Evidence, Finding
from mkdocs_harness.checks.shared.grouping import likewise
from mkdocs_harness.model import Fact, Key


def find(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    for key in ("model", "small_model"):
        yield from _judged(analysis, harness.setting(key), f"the config's `{key}`", key)
    for agent in harness.agents.values():
        yield from _judged(analysis, agent.model, f"`{agent.name}`", agent.key)
    for command in harness.commands.values():
        yield from _judged(analysis, command.model, f"`/{command.name}`", command.key)


def _judged(
    analysis: Analysis, model: Fact[str] | None, user: str, owner: Key | str
) -> Iterator[Finding]:
    if model is None or model.source is None or model.written or not model.value:
        return
    name, provider = str(model.value), provider_of(str(model.value))
    enabled = analysis.harness.setting("enabled_providers")
    disabled = analysis.harness.setting("disabled_providers")
    limit = None
    if "/" not in name:
        why = "it has no slash, so OpenCode takes it for a provider with no model"
        fix = "Write it as `provider/model`, as `opencode models` lists it, or remove `model`."
    elif disabled and provider in disabled.value:
        why, limit = f"`disabled_providers` turns `{provider}` off", disabled.source
        fix = f"Choose another provider's model, or take `{provider}` out of that list."
    elif enabled and not enabled.written and provider not in enabled.value:
        why, limit = f"`enabled_providers` does not list `{provider}`", enabled.source
        fix = f'Choose a model of an enabled provider, or add `"{provider}"` to that list.'
    else:
        return
    is_block = isinstance(owner, Key)
    yield Finding(
        subject=f"{'/'.join(owner) if is_block else owner}: {name}",
        message=f"The model `{name}` cannot be used: {why}. So requests fail for {user}.",
        fix=fix,
        evidence=(Evidence(model.source, f"`{name}`"), *([Evidence(limit)] if limit else [])),
        blocks=(owner,) if isinstance(owner, Key) else (),
        cause=why,
    )


CHECK = Check(
    id="unusable-model",
    title="A model cannot be used",
    topic="names",
    severity="error",
    about="A model with no provider before it, such as `sonnet` or `inherit`, or one whose "
    "provider `enabled_providers` leaves out or `disabled_providers` lists.",
    find=find,
    summarise=likewise,
)
