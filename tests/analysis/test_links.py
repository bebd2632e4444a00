import json

import pytest
from mkdocs_harness.analysis.links import links, links_to
from mkdocs_harness.analysis.names.lookup import mentions_in

LEAD = ".opencode/agents/lead.md"
TEAM = {
    ".opencode/agents/coder.md": "---\nmode: subagent\n---\nCode.",
    ".opencode/agents/team/scribe.md": "---\nmode: subagent\n---\nWrite.",
    ".opencode/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies\n---\nTidy.",
    ".opencode/skills/docker/SKILL.md": "---\nname: docker\ndescription: Boxes\n---\nBox.",
    ".opencode/commands/ship.md": "Ship.",
    ".opencode/rules/style.md": "Be brief.",
    "docs/design.md": "# Design",
}


def described(link):
    flags = ["enforced"] * (link.certainty == "enforced") + ["blocked"] * link.blocked
    flags += ["missing"] * link.is_missing
    return " ".join([link.kind, "/".join(link.to), *flags])


@pytest.fixture
def linked(analysed):
    return lambda files: [described(link) for link in links(analysed({**TEAM, **files}))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Delegate to coder.", ["delegates agent/coder"]),
        ("Invoke `scribe`.", ["delegates agent/team/scribe"]),
        ("Use `tidy`. Delegate to the `docker` skill.", ["loads skill/tidy", "loads skill/docker"]),
        ("Run `/tidy`, then `/ship`.", ["loads skill/tidy", "routes command/ship"]),
        ("| Task | Agent |\n|-|-|\n| Bugs | coder |", ["routes agent/coder"]),
        ("Follow ../rules/style.md.", ["reads rule/.opencode/rules/style.md"]),
        ("Read `./docs/design.md` and `docs/`.", ["reads file/docs/design.md", "reads file/docs/"]),
        ("Save it to `./notes/<topic>.md`.", ["writes file/notes/<topic>.md"]),
        ("- [x] Write `notes/a.md`\n- [ ] Write `notes/b.md`", ["writes file/notes/b.md"]),
        ("Write `coder.md`.", ["writes file/coder.md"]),
        ("`lead` must ask `coder`.", ["delegates agent/coder"]),
        ("Dispatch `@finder`.", ["delegates agent/finder missing"]),
        ('Call task with subagent_type: "scribe".', ["delegates agent/scribe missing"]),
        ("Load the cut-release skill.", ["loads skill/cut-release missing"]),
        ("Load the `my-skill` skill. Use `@Override`.", []),
        ("Use `docker`, run `build`, and use `plan`.", []),
        ("Delegate to `lead`, or to the `title` agent.", []),
        ("You may ask `coder`. Never load `tidy`. See `docs/design.md`.", []),
        ("`coder` must load `tidy`.", []),
        ("Run `scripts/a.sh`. Use `src/util.ts` for dates.", []),
        ("---\ndescription: Delegate to @coder\n---\nLead.", []),
    ],
)  # fmt: skip
def test_what_a_prompt_links_to(linked, text, expected):
    assert linked({LEAD: text}) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Create these in `out/forms/`:\n\n- Create `bug-form.md`", ["writes file/out/forms/"]),
        ("Create `out/forms/bug-form.md`.", ["writes file/out/forms/bug-form.md"]),
        ("Read `_index.md`.", ["reads file/_index.md"]),
        ("Read `night-owl.md`.", ["reads agent/night-owl"]),
        ("Salvar arquivos ou executar `/ship` NÃO significa que você terminou.", []),
        ("Executar `/ship` não é uma aprovação para o usuário.", []),
        ("Load `tidy` not prettier.", ["loads skill/tidy"]),
    ],
)
def test_a_likeness_is_no_link(linked, text, expected):
    files = [".opencode/seed/out/forms/bug-form.md", ".opencode/agents/_index.md", "src/_index.md"]
    files += [".opencode/agents/night-owl.md", ".claude/agents/night-owl.md"]
    assert linked({LEAD: text, **dict.fromkeys(files, "Text.")}) == expected


def test_a_commands_agent_and_attachments_are_enforced(linked):
    command = "---\nagent: coder\n---\nUse the `coder` agent. Read @docs/design.md and @$1."
    assert linked({".opencode/commands/go.md": command}) == [
        "routes agent/coder enforced",
        "reads file/docs/design.md enforced",
    ]


def test_what_permissions_allow_is_no_link(linked):
    assert linked({LEAD: "---\npermission:\n  task: {'*': deny, coder: allow}\n---\nLead."}) == []


@pytest.mark.parametrize(
    ("pointer", "is_heard"),
    [
        ("Follow `.opencode/rules/who.md`.", True),
        ("Read all files in `.opencode/rules/`.", True),
        ("See `.opencode/rules/who.md`.", False),
        ("Hello.", False),
    ],
)
def test_a_document_asks_only_once_it_is_to_be_read(linked, pointer, is_heard):
    found = linked({"AGENTS.md": pointer, ".opencode/rules/who.md": "Delegate to `coder`."})
    assert ("delegates agent/coder" in found) == is_heard


@pytest.mark.parametrize(
    "home", ["~/.config", "$HOME/.config", "${HOME}/.config", "$XDG_CONFIG_HOME"]
)
def test_a_path_written_for_where_a_config_folder_is_installed(analysed, home):
    files = {"agents/a.md": f"Follow {home}/opencode/flows/ship.md.", "flows/ship.md": "Ship."}
    assert [described(link) for link in links(analysed(files))] == ["reads file/flows/ship.md"]


@pytest.mark.parametrize(
    ("settings", "text", "blocked"),
    [
        ("permission: {task: {'*': deny, scribe: allow}}", "Ask `coder`.", True),
        ("permission: {task: {'*': deny, coder: ask}}", "Ask `coder`.", False),
        ("mode: subagent", "Ask `coder`.", True),
        ("mode: all", "Ask `coder`.", False),
        ("permission: {skill: {tidy: deny}}", "Load the `tidy` skill.", True),
        ("permission: {skill: deny}", "Run `/tidy`.", False),
        ("permission: {read: {'docs/*': deny}}", "Read `docs/design.md`.", True),
        ("permission: {edit: deny}", "Save it to `plan.md`.", True),
        ("permission: {edit: {'*': deny, 'jobs/*/out/*': allow}}", "Write `out/a.md`.", False),
        ("permission: {edit: {'*': deny, 'notes/*': allow}}", "Save it to `docs/a.md`.", True),
        ("permission: {edit: {'*': deny, 'notes/*': allow}}", "Save it to `notes/a.md`.", False),
        ("permission: {edit: {'*': deny, 'notes/*': allow}}", "Save it to `plan.md`.", False),
        ("permission: {edit: {'*': deny, 'notes/*': allow}}", "Save it to `{dir}/a.md`.", False),
        ("permission: {edit: {'*': deny, 'notes/*': allow}}", "Save it to `docs/{id}.md`.", True),
    ],
)
def test_an_agents_order_is_blocked_only_when_it_must_fail(analysed, settings, text, blocked):
    [link] = links(analysed({**TEAM, LEAD: f"---\n{settings}\n---\n{text}"}))
    assert link.blocked is blocked


@pytest.mark.parametrize(
    ("files", "blocked"),
    [
        ({".opencode/commands/go.md": "---\nagent: lead\n---\nAsk `coder`."}, True),
        ({".opencode/commands/go.md": "---\nagent: lead\n---\nAsk @coder."}, False),
        ({".opencode/commands/go.md": "Ask `coder`."}, False),
        ({".opencode/commands/go.md": "---\nsubtask: true\n---\nAsk `coder`."}, True),
        ({"AGENTS.md": "Ask `coder`."}, False),
        ({"AGENTS.md": "Ask `coder`.", "opencode.json": {"permission": {"task": "deny"}}}, False),
    ],
)
def test_whoever_would_do_it_must_be_known(analysed, files, blocked):
    lead = {LEAD: "---\nmode: primary\npermission: {task: {coder: deny}}\n---\nLead."}
    analysis = analysed({**TEAM, **lead, "opencode.json": {"default_agent": "lead"}, **files})
    [link] = links_to(analysis, analysis.harness.agents["coder"])
    assert link.blocked is blocked


def test_a_link_has_its_line_and_sentence_however_the_file_is_saved(analysed):
    text = "---\r\nmode: primary\r\n---\r\n\r\nPlan.\r\nThen ask @coder."
    [link] = links(analysed({**TEAM, LEAD: text}))
    assert (str(link.source), link.statement.sentence) == (f"{LEAD}:6", "Then ask @coder.")


@pytest.mark.parametrize(("options", "blocked"), [((), True), (("--public",), None)])
def test_harness_json_lists_the_links_between_what_is_shown(site, options, blocked):
    lead = "---\npermission: {task: deny}\n---\nAsk `coder` and @finder. Load `tidy`."
    book = site({**TEAM, LEAD: lead, "mkdocs-harness.yml": "hide: [skill/tidy]"}, *options)
    assert json.loads((book.folder / "harness.json").read_text())["links"] == [
        {
            "from": "agent/lead",
            "to": "agent/coder",
            "kind": "delegates",
            "certainty": "asked",
            "blocked": blocked,
            "path": LEAD,
            "line": 4,
        }
    ]


GUIDE = "---\nname: {0}\ndescription: Guides\n---\n{1}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Read `README.md` and `docs/`.", ["reads file/README.md", "reads file/docs/"]),
        ("Read `README.md` in the root folder.", ["reads file/README.md"]),
        ("Write a README.md in the run directory.", []),
        ("Read `README.md` in `brands/<name>/`.", ["reads file/brands/<name>/"]),
        ("The kit is in `brands/<name>/`. Read:\n\n- `README.md`", []),
        ("Look in pkg/ or cmd/. Save it in `plans/`.", ["writes file/plans/"]),
        ("Use `notes.md` for context.", []),
        ("Read `limits.json → size.most`.", ["reads file/limits.json"]),
        ("Create the report: `out/a.md` (be brief)", ["writes file/out/a.md"]),
        ("- `add-page.md`: Add a page", []),
        (
            "## Routing\n\n| Name | Trigger | File |\n|-|-|-|\n| A | a sketch | `docs/design.md` |",
            ["reads file/docs/design.md"],
        ),
        (
            "## Procedure\n\n```\nStep 1\n  Load a/in.json\nStep 2\n  # Write a/out.json\n```",
            ["reads file/a/in.json"],
        ),
        ("Use Coder to think. Let coder decide. For style, defer to `coder`.", []),
        ("Use `/ship` to publish. It is not for releases (use `/ship`).", []),
        ("- Releases: use `/ship`", ["routes command/ship"]),
        ("Trigger: /tidy, or a mess", []),
        ("Removals go through `@obsolete`.", []),
        (
            "## Launch the helpers\n\nThe areas are:\n\n- `ui` or `api`: `coder`, `scribe`",
            ["routes agent/coder", "routes agent/team/scribe"],
        ),
        ("## Step 3 (may run in parallel)\n\n- Call @coder", ["delegates agent/coder"]),
        ("Le `Makefile` expose toutes les cibles habituelles, avec leur aide, bien sûr.", []),
    ],
)
def test_only_what_is_certain_is_linked(linked, text, expected):
    assert linked({"AGENTS.md": text, "README.md": "Hi.", "Makefile": "all:"}) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("charts", "Read `parts/`.", ["reads file/.opencode/skills/charts/parts/"]),
        ("charts", "Add the details to `parts/`. Read `assets/`.", []),
        ("new-skill", "Read `parts/`.", []),
        ("charts", "Read `tastes.md`.", ["reads file/tastes.md"]),
    ],
)
def test_a_name_alone_in_a_skill(linked, name, text, expected):
    files = {
        f".opencode/skills/{name}/SKILL.md": GUIDE.format(name, text),
        f".opencode/skills/{name}/parts/a.txt": "A.",
        ".opencode/skills/tidy/tastes.md": "Plain.",
    }
    assert linked(files) == expected


def test_a_folder_that_is_in_two_places_is_no_link(linked):
    files = {"web/AGENTS.md": "Read `docs/` and `views/`.", "web/docs/a.md": "", "web/views/a": ""}
    assert linked(files) == ["reads file/web/views/"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Update `README.md`. Read the root `AGENTS.md`.", ["writes file/README.md"]),
        ("Update each `README.md`. Keep README.md files current.", []),
        ("Read the vendor `README.md`.", []),
        ("Read the short `limits.json`.", ["reads file/limits.json"]),
        ("Read `state.json`.", ["reads file/state.json"]),
        ("Read the current `run-state.json`.", ["reads file/run-state.json"]),
        ("Read `goal.md` and `plan.md`.", ["reads file/goal.md", "reads file/plan.md"]),
        ("Check go.mod, pyproject.toml or composer.json.", []),
        ("Check for dead code in `main.go`.", []),
        ("Load the nearest `SKILL.md`.", []),
        ("Create `lib/xxx_test.go` and `pkg/your-app/`.", []),
        ("For a page (e.g. pricing), read `pages/pricing.md`.", []),
        ("Respect `limits.json`. Follow `docs/schema.yaml`.", ["reads file/docs/schema.yaml"]),
        ("Read `risk-list.md`.", []),
        ("Use [`parseDate`](docs/design.md) on it.", []),
    ],
)
def test_a_file_needs_a_sign_that_it_is_the_one_meant(linked, text, expected):
    files = ["README.md", "limits.json", ".opencode/templates/risk-list.md"]
    assert linked({"AGENTS.md": text, **dict.fromkeys(files, "Text.")}) == expected


CALL = '```\ntask(subagent_type="coder")\n```'
GO = ".opencode/commands/go.md"
HOW = ".opencode/skills/how/SKILL.md"


@pytest.mark.parametrize(
    ("path", "text", "is_linked"),
    [
        (GO, CALL, True),
        (GO, f"## Syntax\n\n{CALL}", False),
        (LEAD, CALL, False),
        (LEAD, f"Hand it over:\n\n{CALL}", True),
        (HOW, f"Subagents are started so:\n\n{CALL}", False),
        (HOW, f"## Step 2: Build\n\n{CALL}", True),
        (HOW, "```\n@coder fix the build\n```", False),
        (GO, "- For a release: use `/ship`", False),
        (GO, "1. Use `/ship` on the result.", True),
        ("AGENTS.md", "- Use `/ship` to publish", False),
        ("AGENTS.md", "先调用 `ship` skill。", True),
        ("AGENTS.md", "- Bugs → `coder`", True),
        ("AGENTS.md", "- A Dockerfile → `docker`\n- The rest → `general`", False),
        (".opencode/agents/README.md", "Delegate to `coder`.", False),
    ],
)
def test_a_block_needs_a_sign_that_it_is_asked_for(linked, path, text, is_linked):
    assert bool(linked({path: GUIDE.format("how", text) if path == HOW else text})) == is_linked


@pytest.mark.parametrize(
    ("pointer", "is_heard"), [(".opencode/docs/", False), (".opencode/docs/tour.md", True)]
)
def test_a_guide_asks_only_once_it_is_named(linked, pointer, is_heard):
    found = linked({"AGENTS.md": f"Read `{pointer}`.", ".opencode/docs/tour.md": "Ask `coder`."})
    assert ("delegates agent/coder" in found) == is_heard


def test_a_file_of_the_working_folder_is_not_the_harnesss_of_that_name(linked):
    files = {GO: "Write `./AGENTS.md`.", ".opencode/AGENTS.md": "Be brief."}
    assert linked(files) == ["writes file/AGENTS.md"]


def test_a_bare_name_in_a_skill_is_its_own_file_first(linked):
    skill = "---\nname: tidy\ndescription: Tidies\n---\nRead `limits.md` and `ports.md`."
    own, others = ".opencode/skills/tidy/references/", ".opencode/skills/docker/"
    files = dict.fromkeys([f"{own}limits.md", f"{others}limits.md", f"{others}ports.md"], "Text.")
    assert linked({".opencode/skills/tidy/SKILL.md": skill, **files}) == [
        f"reads file/{own}limits.md",
        "reads file/ports.md",
    ]


@pytest.mark.parametrize(
    ("text", "is_meant"),
    [
        ("The scouts save FINDINGS.md.", False),
        ("Read `FINDINGS.md`.", False),
        ("The template is `FINDINGS.md`.", True),
        ("Read `templates/FINDINGS.md`.", True),
    ],
)
def test_what_is_made_from_a_template_is_not_the_template(analysed, text, is_meant):
    analysis = analysed({LEAD: text, ".opencode/kit/templates/FINDINGS.md": "# Findings"})
    [mention] = mentions_in(analysis, analysis.harness.agents["lead"])
    assert (mention.target is not None) is is_meant


DATED = "## {} (3 June 2026)\n\n- Update `docs/design.md`\n\n## {} (9 June 2026)\n\nNothing."
READS = ["reads file/docs/design.md"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (DATED.format("Sprint 1", "Sprint 2"), []),
        (DATED.format("Design", "Naming"), ["writes file/docs/design.md"]),
        ("Edit only what is needed. Only edit files in `lib/` and `web/`.", []),
        ("Update only the stale pages in `lib/`.", ["writes file/lib/"]),
        ("Write only to `lib/`.", []),
        ("Only then save it in `lib/`.", ["writes file/lib/"]),
        ("The file gives the name: `ship.md` → `/ship`", []),
        ("Delegate to these:\n\n- Topics: speed, coder, naming", []),
        (
            "Delegate to these:\n\n- coder, scribe",
            ["delegates agent/coder", "delegates agent/team/scribe"],
        ),
        ("Read individual pages as needed:\n\n```\ndocs/design.md\n```", []),
        ("Read these pages:\n\n```\ndocs/design.md\n```", READS),
        ("Inspect the .js/.jsx files.", []),
        ("When you add a table, refer to `docs/design.md`.", READS),
        ("Refer to `docs/design.md` (it is short) if a name is unclear.", READS),
        ("For more, refer to `docs/design.md`.", []),
        ("先读取docs/接口约定.md。", ["reads file/docs/接口约定.md"]),
        ("完成后更新发布守则.md", ["writes rule/.opencode/rules/发布守则.md"]),
        ("完成后更新别处某物.md", []),
        ("- **Data agent**: load the `tidy` skill", []),
    ],
)
def test_an_order_is_told_from_what_looks_like_one(linked, text, expected):
    files = {".opencode/rules/发布守则.md": "短。", ".opencode/agents/data.md": "Fetch."}
    assert linked({"AGENTS.md": text, **files}) == expected


@pytest.mark.parametrize(
    ("text", "is_linked"),
    [("If stuck, ask `lead`.", False), ("Escalate it to `coder`.", False), ("Call `lead`.", True)],
)
def test_a_subagent_only_reports_to_its_caller(linked, text, is_linked):
    files = {
        LEAD: "---\nmode: all\n---\nYour team has `intern`.",
        ".opencode/agents/intern.md": f"---\nmode: subagent\n---\n{text}",
    }
    assert bool(linked(files)) == is_linked


def test_a_command_may_use_another_that_is_a_skill_too(linked):
    files = {GO: "Use /tidy throughout. Use /ship to publish.", ".opencode/commands/tidy.md": "Go."}
    assert linked(files) == ["routes command/tidy"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Open `/admin.html` and sign in.", []),
        ("Open `site/a.html` in your browser.", []),
        ("Read `site/a.html`.", ["reads file/site/a.html"]),
        ("Create `bin/whatever.sh`.", []),
        ("- **Read/write paths of the cache** — `docs/design.md`", []),
        ("- Create/update the design — `docs/design.md`", ["writes file/docs/design.md"]),
        ("# A\n## Installation\n### Linux\n1. Create `plans/a.md`", []),
        ("# A\n## Getting started\n1. Read `docs/design.md`", READS),
        ("Once you are ready, run `/ship`.", []),
        ("# A\n## Handoffs\n**Agent → coder**: a list of the changes", []),
        ("# A\n## Handoffs\n**Bugs → coder**: a list of the changes", ["routes agent/coder"]),
        ("| Task | Skill | Fit |\n|-|-|-|\n| Sites | tidy | ★★★☆ |", []),
        ("| Table | When | Agent |\n|-|-|-|\n| orders | At checkout | coder |", []),
        ('- Clean up first: `skill tool: skill="tidy"`.', ["loads skill/tidy"]),
        ('Never use `skill tool: name="tidy"`.', []),
        ("# A\n## Policy of 4 May 2026\n- Read `docs/design.md`.", READS),
        ("# A\n## What you may do\n- Read `docs/design.md`.", []),
    ],
)
def test_pages_topics_data_and_advice_to_people_ask_for_nothing(linked, text, expected):
    assert linked({"AGENTS.md": text}) == expected


TIDY = ".opencode/skills/tidy/SKILL.md"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Invoke via `/ship`.", []),
        ("Launch this agent using `@coder`.", []),
        ("Launch the checks using `@coder`.", ["delegates agent/coder"]),
        ("A big job could take `docker` → `tidy` → `coder`.", []),
        ("Load `docker` → `tidy`.", ["loads skill/docker", "loads skill/tidy"]),
        ("Never hand-tune `out/a.md`; regenerate it.", []),
        ("Retries: 3 (set them in `conf/app.toml`).", []),
        ("Use just the two roles (`coder`, `scribe`).", []),
        ("Apply the fitting skill (`tidy`).", ["loads skill/tidy"]),
        ("Edit `docs/design.md` through @coder.", ["delegates agent/coder"]),
        ("# A\n## Calling agents by hand\n1. Invoke `coder`.\n2. Read `docs/design.md`.", READS),
        ("Write access to `docs/design.md`.", []),
        ("Use the Plan agent before big changes.", []),
        ("Then create a short `topic/*` branch.", []),
        ("Read `docs/design.md` to see a well-built skill.", READS),
        ("Consult the Change → update chart in `docs/design.md`.", READS),
        ("A schema change → update `docs/design.md`.", ["writes file/docs/design.md"]),
        (
            "| Idiom | When to use | Notes |\n|-|-|-|\n| Pools | Slow starts | `docs/design.md` |",
            [],
        ),
        ("| File | When to use |\n|-|-|\n| `docs/design.md` | Slow starts |", READS),
        ("| Task | Action |\n|-|-|\n| Styling | DECLINE → `@coder` |", []),
        ("# A\n## Symptoms → `docker`", []),
        ("Add the server to `~/.toolrc.json`.", []),
        ("这个程序启动后会读取数据，整理之后写入 `out/a.md`。", []),
        ("The layout is in `docs/design.md`. Read it first.", READS),
        ("If `notes/a.md` does not exist, create it.", ["writes file/notes/a.md"]),
        ("Read `docs/design.md` (may not exist yet).", READS),
        ("Invoke @.opencode/skills/tidy/SKILL.md now.", ["loads skill/tidy"]),
        ("## Steps\n1. Build it.\n2. Security sign-off via @coder", ["delegates agent/coder"]),
    ],
)
def test_remarks_titles_and_samples_are_told_from_orders(linked, text, expected):
    assert linked({"AGENTS.md": text}) == expected


@pytest.mark.parametrize(
    ("text", "is_linked"),
    [
        ("## When to use\n- Update `docs/design.md` after a merge", False),
        ("## Quando usar\n- Antes de entregar: @coder usa as regras", False),
        ("## Who needs it\n| Agent | When to invoke |\n|-|-|\n| `coder` | After edits |", False),
        ("## Next\n| Task | Agent |\n|-|-|\n| Edits | `coder` |", True),
        ("## Notes\nFor a release, use `/ship`.", False),
        ("## Steps\n1. Sweep.\n2. Use `/ship`.", True),
    ],
)
def test_a_skill_tells_its_occasions_and_its_users_apart_from_its_orders(linked, text, is_linked):
    head = "---\nname: tidy\ndescription: Tidies\n---\n# Tidy\n"
    assert bool(linked({TIDY: head + text})) == is_linked


@pytest.mark.parametrize(
    ("text", "is_linked"),
    [
        ("Run `/ship` at the end.", True),
        ("# Go\n## Steps\n1. Build it.\n2. Run `/ship`.", True),
        ("# Go\n## Afterwards\nIf all is well, run `/ship`.", False),
        ("# Go\n## Help\n| Problem | Answer |\n|-|-|\n| Stuck | Run `/ship` |", False),
    ],
)
def test_beside_its_steps_a_command_names_others_for_a_person(linked, text, is_linked):
    assert bool(linked({GO: text})) == is_linked


def test_what_is_missing_is_never_blocked(linked):
    text = "---\npermission: {skill: deny}\n---\nLoad the `cut-release` skill."
    assert linked({LEAD: text}) == ["loads skill/cut-release missing"]


@pytest.mark.parametrize(
    ("text", "is_linked"),
    [
        ("Launch these at once:\n\n1. **The builder** (`.opencode/agents/coder.md`) - code", True),
        ("Delegate the fix to `.opencode/agents/coder.md`.", True),
        ("Execute the cycle: `coder` → done.", True),
        ("Once the whole of the ticket is clear to you, execute\nthe cycle: `coder` → done.", True),
        ("Execute the cycle: Coder → done.", False),
        ("Assign the fix to @coder.", True),
        ("Create a ticket and assign it to @coder.", False),
        ("新建任务并分配给 @coder", False),
        ("| Agent | Use for |\n|-|-|\n| @coder | Bugs |", True),
        ("| Agent | Looks for |\n|-|-|\n| @coder | Bugs |", False),
        ("| Problem | Origin agent |\n|-|-|\n| Timeout | @coder |", False),
    ],
)
def test_a_hand_off_is_told_from_a_record_of_who_does_what(linked, text, is_linked):
    assert [one.split()[1] for one in linked({LEAD: text})] == ["agent/coder"] * is_linked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Task @coder with:\n- The brief", ["delegates agent/coder"]),
        ("First read it, then task `coder` to mend it.", ["delegates agent/coder"]),
        ("Each task @coder takes is small.", []),
        ("Use the task tool with the `coder` subagent_type.", ["delegates agent/coder"]),
        ("# Go\n## Assign it to the user\nDelegate to `coder`.", ["delegates agent/coder"]),
        ("Extrae la lógica a un módulo en `lib/shared/`.", []),
        ("Ask what to mend, or look for the last note in `docs/`.", ["reads file/docs/"]),
        ("严格按以下顺序排列根 `docs/deps.txt`：", []),
        ("When done, report:\n- What is next: write `notes/a.md`", []),
        ("Read these for the report:\n- `docs/design.md`", ["reads file/docs/design.md"]),
    ],
)
def test_an_order_is_told_from_words_that_look_like_one(linked, text, expected):
    assert linked({GO: text}) == expected


@pytest.mark.parametrize(
    ("text", "is_linked"),
    [
        ("# Guide\n## Clean up (`tidy`)\nRead `docs/design.md` and shorten it.", False),
        ("# Guide\n## Clean up\nRead `docs/design.md` and shorten it.", True),
        ("If it still fails, escalate to `lead`.", False),
        ("If it still fails, escalate to `coder`.", True),
    ],
)
def test_a_guide_neither_does_a_skills_work_nor_starts_its_caller(linked, text, is_linked):
    assert bool(linked({"AGENTS.md": text, LEAD: "---\nmode: primary\n---\nLead."})) == is_linked


@pytest.mark.parametrize("origin", [LEAD, ".opencode/commands/go.md"])
def test_a_bare_name_means_the_file_at_the_root(linked, origin):
    files = {origin: "Read README.md first.", "README.md": "Ours.", ".opencode/README.md": "Its."}
    assert linked(files) == ["reads file/README.md"]
