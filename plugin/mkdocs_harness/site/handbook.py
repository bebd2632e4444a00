"""What one handbook is about, whom it is for, and which pages it has."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.following import is_outside
from mkdocs_harness.analysis.hiding import is_unpublished, meant_as
from mkdocs_harness.analysis.names.reach import kind_of
from mkdocs_harness.analysis.scope import blocks
from mkdocs_harness.analysis.security.abilities import visible_agents
from mkdocs_harness.analysis.security.tiers import Access, access
from mkdocs_harness.changes.diff import Diff
from mkdocs_harness.changes.reach import Reach, reaches
from mkdocs_harness.checks.report import Group
from mkdocs_harness.files.hosting import Hosting
from mkdocs_harness.grouping import group_by
from mkdocs_harness.model import Agent, Block, Command, Document, Harness, Key, Kind, Source, Unread
from mkdocs_harness.outsiders.view import PublicView
from mkdocs_harness.site.addresses import FOLDERS, page_paths, pending_link, section_of


class PagePlan(NamedTuple):
    """A page to write. Its section's first page is the one that the sidebar leads to."""

    path: str  # "security/models.md"
    title: str
    template: str
    context: Callable[[], Mapping[str, Any]] = dict  # called when the page is written
    block: Block | None = None
    listed: bool = True  # in the sidebar; a first page that is not keeps its section out


class Section(NamedTuple):
    folder: str
    title: str
    pages: Callable[[Handbook], Iterable[PagePlan]]
    group: str = ""  # its heading in the sidebar: what a reader comes to it for


@dataclass(frozen=True, eq=False)
class Handbook:
    analysis: Analysis
    source_url: Callable[[Source], str | None] = field(default=lambda source: None)
    hosting: Hosting | None = None  # for history and the commit. An export has none
    stale_because: str = ""  # under `serve`, why the latest edit could not be read
    base: str = ""  # the revision that `changes` compares with, as it was given
    changes: Diff | None = None
    before: Analysis | None = None  # as the base has it
    excluded: frozenset[str] = frozenset()  # by the site: pages' paths, and whole sections' folders
    has_pages: bool = True  # not in a site that publishes only embeds
    # Under `serve`, a page first comes without what takes the whole harness to work out.
    is_complete: bool = True
    is_ranked: bool = True  # by what all the texts say. For its first page, few have been read
    has_patches: bool = True  # in the report. Each is tried first, which takes longest of all
    assumed_kinds: Mapping[Key, Kind] = field(default_factory=dict)  # meanwhile, as last read

    @property
    def harness(self) -> Harness:
        return self.analysis.harness

    @property
    def public(self) -> bool:
        """Whether it is for outsiders. Pages need not ask: their `analysis` is then the view."""
        return isinstance(self.analysis, PublicView)

    @property
    def is_personal(self) -> bool:
        """Whether it is for one person, and has their own files too."""
        return bool(self.analysis.tree and self.analysis.tree.environment is not None)

    def is_yours(self, source: Source) -> bool:
        return bool(self.analysis.tree and self.analysis.tree.is_own(source.path))

    def shows(self, section: str) -> bool:
        """Whether a section, named by its folder, is in this handbook."""
        if section in self.excluded:
            return False
        if section == "changes":  # which the change that it reviews must not be able to hide
            return self.changes is not None and not self.public
        if section == "security" and not visible_agents(self.analysis):
            return False
        if section == "report" and self.public:
            return False
        if section == "upgrade" and (
            self.harness.generation.number > 1 or not self.shows("report")
        ):
            return False  # it is made of findings too
        return section == "index" or section not in self.analysis.settings.hide

    def href(self, target: Block | Key | str, anchor: str = "") -> str | None:
        """A link to a block's page or to a page's path; None when there is no such page."""
        if not self.has_pages or target in self.excluded:
            return None
        if isinstance(target, str):
            section = section_of(target)
            exists = self.shows(section) and section not in self._emptied
            return pending_link(target, anchor) if exists else None
        path = self.paths.get(target if isinstance(target, Key) else target.key)
        if anchor and isinstance(target, Block) and self.unread_for(target):
            anchor = ""  # its page has few sections
        return pending_link(path, anchor) if path else None

    def quotes(self, source: Source | None) -> bool:
        """Whether the words at a place may be shown: not those of a hidden block."""
        return source is None or self._withheld.isdisjoint((source, source.path))

    def quotes_all_of(self, path: str) -> bool:
        """Whether any line of a file may be shown, as a patch does round its changes."""
        return all(path != (one if isinstance(one, str) else one.path) for one in self._withheld)

    def quotes_outside(self, block: Block) -> bool:
        """Whether it is a file that is no part of the harness, and that the team does not hide."""
        return is_outside(self.analysis, block) and not is_unpublished(self.analysis, block)

    def quotable(self, groups: Iterable[Group]) -> tuple[Group, ...]:
        """The findings that rest on no text that is kept back."""
        return tuple(g for g in groups if all(self.quotes(e.source) for e in g.finding.evidence))

    def unread_for(self, block: Block | None) -> Unread | None:
        """Why a block's page can say little: the config, or an agent's own rules, are unread."""
        return self.harness.unread_for(block if isinstance(block, Agent) else None)

    def tier(self, agent: Agent | None, as_child: bool | None = None) -> Access | None:
        """None when it is unknown."""
        if agent is None or self.unread_for(agent):
            return None
        return access(self.analysis, agent, as_child)

    @cached_property
    def unknown_agents(self) -> list[Agent]:
        """Those whose own permissions could not be read, where the config's could."""
        return [] if self.unread_for(None) else [a for a in self.agents if self.unread_for(a)]

    def blocks_of(self, kind: Kind) -> list[Block]:
        """The blocks that have a page: the project's own first, by name."""
        return self._by_kind.get(kind, [])

    @cached_property
    def kinds(self) -> dict[Block, Kind]:
        """Each block that has a page, and the kind that it is shown as."""
        return {block: kind for block, kind in self._unhidden.items() if block.key in self.paths}

    @cached_property
    def _unhidden(self) -> dict[Block, Kind]:
        analysis = self.analysis
        kinds = ((block, self._kind_of(block)) for block in blocks(analysis).values())
        return {
            block: kind
            for block, kind in kinds
            if self.shows(FOLDERS[kind])
            and not is_unpublished(analysis, block)
            and not self._may_be_hidden(block)
            and all(self.shows(FOLDERS[key.kind]) for key in meant_as(self.harness, block))
        }

    def _kind_of(self, block: Block) -> Kind:
        return self.assumed_kinds.get(block.key) or kind_of(self.analysis, block)

    def _may_be_hidden(self, block: Block) -> bool:
        """An unread config may make a loose file the text of a block that the team hides."""
        is_loose = isinstance(block, Document) and block.kind == "file" and not block.skill
        return is_loose and self.harness.unread_for() is not None

    @cached_property
    def agents(self) -> list[Agent]:
        return [block for block in self.blocks_of("agent") if isinstance(block, Agent)]

    @cached_property
    def reaches(self) -> list[Reach]:
        before, changes = self.before, self.changes
        return reaches(before, self.analysis, changes) if before and changes else []

    @cached_property
    def reached(self) -> set[Key]:
        """The agents that the previewed change reaches."""
        return {agent.key for one in self.reaches for agent in one.agents}

    @cached_property
    def own_commands(self) -> list[Command]:
        """The project's, and none of OpenCode's."""
        return [one for one in self.blocks_of("command") if isinstance(one, Command) and one.source]

    @cached_property
    def internal_agents(self) -> list[Block]:
        """Those that OpenCode runs by itself, unchanged. They have pages, and are in no list."""
        visible = set(visible_agents(self.analysis))
        agents = (block for block in self.kinds if isinstance(block, Agent))
        return [agent for agent in agents if agent not in visible and not agent.source]

    @cached_property
    def paths(self) -> dict[Key, str]:
        paths = page_paths(self._unhidden)  # so that excluding one page moves no other
        return {key: path for key, path in paths.items() if path not in self.excluded}

    @cached_property
    def _withheld(self) -> set[str | Source]:
        """The files of the hidden blocks' texts, or their lines in a config."""
        hidden = (block for block in self.harness.blocks() if block not in self.kinds)
        places = (place for block in hidden if block.text for _, place in block.text.runs)
        return {one if one.path in self.harness.config_files else one.path for one in places}

    @cached_property
    def _emptied(self) -> set[str]:
        """The folders of the kinds whose every block is hidden or excluded."""
        kinds = {self._kind_of(block) for block in self.harness.blocks()}
        return {FOLDERS[kind] for kind in kinds if not self.blocks_of(kind)}

    @cached_property
    def _by_kind(self) -> dict[Kind, list[Block]]:
        listed = (block for block in self.kinds if block not in self.internal_agents)
        ordered = sorted(listed, key=lambda one: (not one.source, one.name.casefold(), one.key))
        return group_by(ordered, self.kinds.__getitem__)
