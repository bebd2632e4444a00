"""Paths, names, servers and rules that prompts count on, each beside a near miss."""

import pytest
from pieces import config, prompted_agent

PROJECT = {
    "docs/old/release-steps.md": "Steps.",
    "src/core/main.go": "",
    "web/lib/queue/jobs.ts": "",
    "scripts/build.sh": "",
    ".gitignore": "docs/private/\n",
    ".gitmodules": '[submodule "a"]\n\tpath = vendor/zip.js\n',
}


def subjects(groups):
    return [one.finding.subject for group in groups for one in group.members]


def skill(name, text="Work."):
    return {f".opencode/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: A.\n---\n{text}"}


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Retries live in `src/core/back-off.go`.", ["src/core/back-off.go"]),
        ("Handlers live in `src/core/handlers/`.", ["src/core/handlers/"]),
        ("Run `npx jest --config jest.slow.js`.", ["jest.slow.js"]),
        ("Run `./smoke.sh`.", ["smoke.sh"]),
        ("Run `python scripts/seed.py --all`.", ["scripts/seed.py"]),
        ("Run `npx jest web/queue/jobs.ts`.", ["web/queue/jobs.ts"]),
        ("See [the terms](../../docs/terms.md).", ["docs/terms.md"]),
        ("Read `docs/термины.md`.", ["docs/термины.md"]),
        ("See [the steps](../../docs/old/release-steps.md).", []),
        ("See [their terms](../../../other/terms.md).", []),
        ("Run `cat docs/terms.md 2>/dev/null`.", []),
        ("Update `README.md`. Then read `web/README.md`.", ["web/README.md"]),
        ("Run `bash ci/seed.sh`. Run `bash ci/seed.sh > a.log`.", ["ci/seed.sh"]),
        ("Run `rm scripts/seed.py`.", []),
        ("Run `cd api && ./smoke.sh`.", []),
        ("Read `docs/private/keys.md`.", []),  # git ignores it
        ("Read `lib/queue/jobs.ts`.", []),  # below a package
        ("Read a module, such as `src/core/back-off.go`.", []),
        ("Files to create:\n\n- `src/core/back-off.go`", []),
        ("Write `notes.md`. Then read `docs/notes.md`.", []),
        ("Results are merged into `docs/totals.md`. Read `docs/totals.md`.", []),
        ("Read `Cargo.toml`.", []),
        ("We build with React/Next.js here.", []),
    ],
)
def test_a_path_counts_when_it_is_meant_to_be_here(found, prompt, expected):
    assert subjects(found(prompted_agent(prompt) | PROJECT, "dead-path")) == expected


@pytest.mark.parametrize(
    ("path", "real"),
    [
        ("guides/release-steps.md", "docs/old/release-steps.md"),
        ("web/queue/jobs.ts", "web/lib/queue/jobs.ts"),
        ("./zip.js/src/", "vendor/zip.js/"),
    ],
)
def test_it_says_where_the_same_name_stands(found, path, real):
    (group,) = found(prompted_agent(f"Read `{path}` first.") | PROJECT, "dead-path")
    assert group.severity == "note"
    assert f"There is `{real}`." in group.finding.message


def test_an_agent_that_is_named_without_its_folder(found):
    team = prompted_agent("Work.", name="team/db-admin")
    (group,) = found(team | prompted_agent("Hand it to @db-admin."), "broken-mention")
    assert group.severity == "note"
    assert "really called `team/db-admin`" in group.finding.message
    assert not found(team | prompted_agent("Hand it to @team/db-admin."), "broken-mention")


@pytest.mark.parametrize(("named", "expected"), [("kit-lead", "warning"), ("no", "note")])
def test_a_skill_of_a_collection_warns_only_if_a_prompt_names_it(found, named, expected):
    files = skill("kit-lead", "Read `references/a.md` first.") | prompted_agent(f"Use {named}.")
    for number in range(40):
        files |= skill(f"s{number}")
    assert [one.severity for one in found(files, "broken-mention")] == [expected]


@pytest.mark.parametrize(
    ("line", "expected"),
    [("- [{0}]({0}/a.md)", "note"), ("Read [{0}]({0}/a.md) first.", "warning")],
)
def test_a_pack_with_dangling_links_is_one_finding(found, line, expected):
    index = "\n\n".join(line.format(name) for name in ("icons", "fonts"))
    files = prompted_agent("Read `.opencode/pack/ui.md`.") | {".opencode/pack/ui.md": index}
    assert [one.severity for one in found(files, "broken-mention")] == [expected]


def test_servers_that_a_skill_orders(found):
    files = skill("browse", "Use the Figma MCP and Sentry MCP tools. Then query Context7.")
    assert subjects(found(files, "absent-tool")) == ["figma", "sentry", "context7"]
    servers = {one: {"type": "local", "command": [one]} for one in ("figma", "sentry", "context7")}
    assert not found(files | config(mcp=servers), "absent-tool")


RULE = ".claude/rules/release-checklist.md"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (prompted_agent("Follow our release checklist."), [RULE]),
        (prompted_agent("Help.") | {"CLAUDE.md": "Be brief."}, [RULE]),
        (prompted_agent("Help."), []),
        (prompted_agent(f"Follow the release checklist in `{RULE}`."), []),
        (prompted_agent("Follow our release checklist.") | config(instructions=[RULE]), []),
    ],
)
def test_another_assistants_rule_that_prompts_rely_on(found, files, expected):
    groups = found(files | {RULE: "Tag first."}, "unloaded-rule")
    assert subjects(groups) == expected
    assert all(one.severity == "note" for one in groups)
