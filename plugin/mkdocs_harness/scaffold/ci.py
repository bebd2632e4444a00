"""What the CI files of GitHub and GitLab share: their settings, and filling in a template."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from mkdocs_harness.formats.changes_markdown import MARKER
from mkdocs_harness.scaffold.mkdocs_file import SiteNeeds, site_needs
from mkdocs_harness.scaffold.plan import Plan, relative, shown
from mkdocs_harness.scaffold.site import Site
from mkdocs_harness.scaffold.source import FORMS, given_source, installed_source
from mkdocs_harness.text.words import listed

Deploy = Literal["safe", "always", "never"]

SOURCE_VARIABLE = "MKDOCS_HARNESS_SOURCE"
_DEPLOYS = {
    "safe": "It publishes the site if the repository is public or its Pages site is private.",
    "always": "It publishes the site, findings and prompts too, even from a private repository.",
    "never": "It publishes nothing.",
}


def file_name(site: Site, top: Path) -> str:
    """Each harness of a repository has its own."""
    folder = relative(site.harness, top)
    return "harness" if folder == "." else "harness-" + re.sub(r"[^\w.-]+", "-", folder)


def filled(template: str, values: Mapping[str, str]) -> str:
    text = Path(__file__).with_name(template).read_text("utf-8")
    return re.sub(r"@(\w+)@", lambda found: values[found[1]], text)


def plan_to_keep(plan: Plan, path: Path) -> bool:
    """Whether the file is there already. None is ever replaced."""
    if is_there := os.path.lexists(path):
        plan.summary.append(f"{shown(path)} exists, and is unchanged. Remove it to get a new one.")
    return is_there


def plan_settings(plan: Plan, site: Site, top: Path) -> dict[str, str]:
    """As plain text, which each host quotes in its own way."""
    folder = relative(site.harness, top)
    needs = site_needs(site.existing, site.harness) if site.existing else SiteNeeds()
    if needs.unknown:
        plan.next_steps.append(
            f"In that file, add to SITE_PACKAGES what provides {listed(needs.unknown, 10)}."
        )
    return {
        "root": "." if folder == "." else f"./{folder}",
        "builder": site.builder,
        "config": f"./{relative(site.config, top)}",
        "requirements": f"./{relative(needs.requirements, top)}" if needs.requirements else "",
        "packages": " ".join(needs.packages),
        "marker": MARKER,
        "signature": f"<!-- harness: {quote(folder)} -->",
    }


def plan_source(plan: Plan, given: str | None, top: Path, how_to_set: str) -> str | None:
    """None if the variable has to say it."""
    source = installed_source(top) if given is None else given_source(given, top)
    if source is None:
        plan.next_steps.append(
            "Say where CI gets mkdocs-harness, since a runner cannot reach the place that you "
            f"installed it from. It fails until you do: {how_to_set}, where SOURCE is {FORMS}."
        )
        return None
    plan.summary.append(f"It installs mkdocs-harness from {source.requirement}")
    if source.caveat:
        plan.next_steps.append(source.caveat)
    return source.requirement


def plan_deploy(plan: Plan, deploy: Deploy | None, publishers: Iterable[Path]) -> Deploy:
    # A repository has one Pages site, and each deployment replaces all of it.
    if deploy is None and (other := next(iter(publishers), None)):
        plan.summary.append(
            f"It publishes nothing, since {shown(other)} already deploys to Pages. "
            "DEPLOY, in the new file, changes that."
        )
        return "never"
    plan.summary.append(_DEPLOYS[deploy or "safe"])
    return deploy or "safe"
