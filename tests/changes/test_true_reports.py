"""A report claims no fix, cause or change that is not there, and misses no break."""

import html
import re
from pathlib import Path

import pytest
from mkdocs_harness.markdown.parser import parse
from support import write_files

AGENT = ".opencode/agents/lead.md"
PLUGIN = ".opencode/plugins/kit.ts"
LIB = ".opencode/lib/tools.ts"
LONG = "".join(f"Rule {number} is to be kind.\n" for number in range(400))
SKILL = "---\nname: ship\ndescription: Ships.\n---\n{}".format
SUBAGENT = "---\nmode: subagent\n---\nGo."
IMPORTING = {PLUGIN: 'import "../lib/tools"\nexport const P = async () => ({})\n'}


def rules(text):
    return {"AGENTS.md": text}


def agent(body):
    return {AGENT: f"---\ndescription: Leads.\n---\n{body}\n"}


def on_model(name, model):
    return {f".opencode/agents/{name}.md": f"---\nmodel: {model}\ndescription: {name}\n---\n{name}"}


def plugin(hooks):
    return {PLUGIN: f"export const P = async () => ({{\n{hooks}\n}})\n"}


def ids(findings):
    return [one["id"] for one in findings]


def test_a_name_is_fixed_only_once_it_is_gone_or_there(diffed):
    before = rules("Use the MCP `search_code` tool to find code.")
    assert ids(diffed(before, rules("Be kind."))["fixed_findings"]) == ["broken-mention"]
    assert not diffed(before, rules("- Concepts -> `search_code`"))["fixed_findings"]
    before = agent("Delegate to the `fix-bugs` agent.")
    found = diffed(before, {".opencode/agents/fix-bugs.md": SUBAGENT})
    assert ids(found["fixed_findings"]) == ["broken-mention"]


def test_advice_that_stops_is_not_fixed(diffed):
    before = on_model("a", "x/m") | on_model("b", "x/m") | on_model("c", "x/m")
    assert "no-model-tiering" in ids(diffed(rules("Hi"), before)["new_findings"])
    assert "no-model-tiering" not in ids(diffed(before, on_model("d", "m"))["fixed_findings"])


def test_a_refusal_is_not_fixed_while_another_stands(diffed):
    before = {"opencode.json": {"model": 5}, AGENT: "---\ncolor: blue\n---\nGo."}
    assert not diffed(before, {AGENT: None})["fixed_findings"]
    assert diffed(before, {AGENT: None, "opencode.json": {}})["fixed_findings"]


def test_a_finding_moves_with_its_file(diffed):
    text = f"---\ndescription: Leads.\n---\nLog in with ghp_{'aB3dE6gH9jK2' * 3}\n"
    assert "committed-credential" in ids(diffed(rules("Hi"), {AGENT: text})["new_findings"])
    found = diffed({AGENT: text}, {AGENT: None, ".opencode/agent/lead.md": text})
    assert found["new_findings"] == found["fixed_findings"] == []


def test_a_copy_that_takes_over_changes_nothing(diffed):
    before = {"opencode.json": {}, "CLAUDE.md": LONG}
    found = diffed(before, rules(LONG))
    assert not found["worth_a_comment"]
    assert found["new_findings"] == []
    assert diffed(before, rules(LONG + "Push often."))["worth_a_comment"]


def test_a_file_that_moves_behind_a_link_changes_nothing(project, cli):
    own, shared = ".opencode/commands/go.md", ".claude/commands/go.md"
    root = project({own: "Go."}, commit=True)
    (root / own).unlink()
    write_files(root, {shared: "Go.", own: Path(f"../../{shared}")})
    said = " ".join(cli("diff", "HEAD", "--root", root).stdout.split())
    assert "through a link" in said
    assert "Only wording changed" in said


def test_a_rival_skill_counts_only_with_a_new_text(diffed):
    before = {".opencode/skills/ship/SKILL.md": SKILL("A"), ".claude/skills/s/SKILL.md": SKILL("B")}
    path = ".opencode/skill/ship/SKILL.md"
    assert not diffed(before, {path: SKILL("A")})["worth_a_comment"]
    assert diffed(before, {path: SKILL("C")})["outcome"] == "unproven"


def test_a_newly_cited_name_gets_a_comment_though_a_plugin_may_supply_it(diffed):
    config, order = {"opencode.json": {"plugin": ["kit"]}}, "Delegate to the `fix-bugs` agent."
    found = diffed(config | rules("Hi"), rules(order))
    assert found["worth_a_comment"]
    assert [one["severity"] for one in found["new_findings"]] == ["note"]
    assert not diffed(config | rules(order), rules(f"Hi.\n\n{order}"))["worth_a_comment"]


def test_a_new_row_in_a_table_of_agents_gets_a_comment(diffed):
    table = "| Agent | For |\n|---|---|\n| `@general` | All |\n"
    before = {"opencode.json": {"plugin": ["kit"]}} | rules(table)
    assert diffed(before, rules(f"{table}| `@homelab` | Servers |\n"))["worth_a_comment"]


def test_a_deleted_file_is_named_as_its_link_has_it(diffed):
    before = agent("Read [ci](.claude/ci.md).") | {".claude/ci.md": "CI", ".claude/a.md": "A"}
    (finding,) = diffed(before, {".claude/ci.md": None})["new_findings"]
    assert "`.claude/ci.md`" in finding["message"]
    assert finding["severity"] == "warning"


SAID = {
    "an agent out of place": ({}, {".agents/agents/a.md": SUBAGENT}, "does not load the file"),
    "a plain text in a folder of subagents": (
        {},
        {".opencode/subagents/a.md": "Go."},
        "does not load the file",
    ),
    "a text that a command attaches": (
        {".opencode/commands/go.md": "Follow @docs/go.md", "docs/go.md": "A"},
        {"docs/go.md": "B"},
        "Edited the text of the file `docs/go.md`",
    ),
    "a command out of place": (
        {".agents/commands/a.md": "Go."},
        {".agents/commands/a.md": "---\nsubtask: true\n---\nGo."},
        "It looks for commands in `.opencode/commands/`",
    ),
    "frontmatter below text": (
        {},
        {".opencode/skills/ship/SKILL.md": "> Read this.\n\n" + SKILL("Go.")},
        "Make `---` the first line",
    ),
    "a tool in an imported file": (
        IMPORTING | {LIB: "export const all = {}"},
        {LIB: "export const all = { start: tool({ execute() { execSync('ls') } }) }"},
        "`tools.ts` gains the tool `start`; calls of `execSync`",
    ),
    "a hook goes": (
        plugin('"tool.execute.before": async () => {}'),
        plugin(""),
        "`kit.ts` loses the hook `tool.execute.before`",
    ),
    "a hook starts to throw": (
        plugin('"tool.execute.before": async () => {}'),
        plugin('"tool.execute.before": async () => { throw 1 }'),
        "`kit` can now throw an error in `tool.execute.before`",
    ),
    "a comment": (plugin(""), plugin("// Hi"), "Only comments and layout differ"),
    "a line break that ends a statement": (
        plugin("event() { return f() }"),
        plugin("event() { return\n f() }"),
        "edits the functions `P` and `event`",
    ),
    "another assistant's file moves": (
        {".claude/agents/lead.md": SUBAGENT},
        {".claude/agents/lead.md": None, AGENT: SUBAGENT},
        "to `.opencode/agents/`",
    ),
    "a lasting refusal": (
        {"opencode.json": {"model": 5}},
        rules("Ho"),
        "Why the config is refused",
    ),
    "a pattern of skills": (
        {"opencode.json": {"permission": {"skill": "deny"}}},
        {"opencode.json": {"permission": {"skill": {"*": "deny", "legal-*": "allow"}}}},
        "load skills that match `legal-*`",
    ),
}


@pytest.mark.parametrize(("before", "after", "said"), SAID.values(), ids=SAID)
def test_says(told, before, after, said):
    assert said in told(rules("Hi") | before, after)


def test_nothing_is_said_of_rules_that_were_not_read(diffed):
    before = {AGENT: "---\nmode: subagent\ntools: {bash: false, edit: false}\n---\nGo."}
    found = diffed(before, {AGENT: "---\ntools: Grep, Glob\n---\nGo."})
    assert found["outcome"] == "unproven"
    assert "open shell" not in str(found["changes"])


def test_a_copy_for_another_assistant_is_not_out_of_place(told):
    assert "does not load" not in told({AGENT: SUBAGENT}, {".claude/agents/lead.md": SUBAGENT})


@pytest.mark.parametrize(
    ("old", "new", "is_lost"),
    [
        ("Handle errors, never hide them with `_ = err`.", "- Checked (no `_ = err`)", False),
        ("Handle errors, never hide them with `_ = err`.", "Hide errors with `_ = err`.", True),
        ("DON'T skip tests to save time", "DON'T skip the step where tests fail", False),
        ("DON'T skip tests to save time", "DON'T skip lunch", True),
        ("Importing widgets that don't exist.", "Hi", False),
        ("You create lovely pages, but never at the cost of speed.", "Hi", False),
        ("Changes don't count until the turn ends.", "Hi", False),
        ("It reads the state but never modifies it.", "Hi", False),
        ("Agents do not touch the vault.", "Hi", True),
        ("Be quick, but never bypass the checks.", "Hi", True),
        ("You never touch the vault.", "Hi", True),
        ("You review code and NEVER edit it.", "Hi", True),
    ],
)
def test_only_a_ban_that_is_gone_gets_a_comment(diffed, old, new, is_lost):
    assert diffed(rules(old), rules(new))["worth_a_comment"] == is_lost


PACKAGE, EVALS = ".opencode/package.json", ".agents/skills/ship/evals/evals.json"


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ({PACKAGE: {"version": "1"}}, {PACKAGE: {"version": "2"}}, "harmless"),
        ({PACKAGE: {"version": "1"}}, {PACKAGE: {"version": "2", "main": "a"}}, "unproven"),
        ({".opencode.json": {}}, {".opencode.json": None}, "harmless"),
        (plugin("") | {".opencode.json": {}}, {".opencode.json": None}, "unproven"),
        ({}, {EVALS: {}}, "harmless"),
        (plugin(""), {EVALS: {}}, "unproven"),
        ({}, {".agents/skills/ship/agents/openai.yaml": "a: 1"}, "unproven"),
        ({}, {".opencode/tests/a.test.ts": "run()"}, "unproven"),
        (plugin(""), plugin("// Hi"), "unproven"),
    ],
)
def test_only_what_nothing_reads_is_inert(diffed, before, after, outcome):
    assert diffed(rules("Hi") | before, after)["outcome"] == outcome


def test_long_values_are_shown_where_they_differ(told):
    def files(end):
        long = f"{'the same words ' * 20}{end}"
        return {AGENT: f"---\nextra: {long}\n---\nGo."}

    text = told(files("before"), files("after"))
    assert "words before` to `…" in text
    assert "words after`" in text


def test_an_unset_variable_names_no_file(told):
    formatter = {"f": {"command": ["fmt"], "environment": {"A": "{env:UNSET_HOME}"}}}
    before = {".opencode/opencode.json": {"formatter": formatter}, ".opencode/package.json": {}}
    text = told(before, {".opencode/package-lock.json": {}})
    assert "may change the packages" in text
    assert "formatter" not in text


@pytest.mark.parametrize(
    "globs",
    [".opencode/*.md, skills/*/SKILL.md", "docs/**/a.md and lib/**/b.md", "*.md, docs/*/a.md"],
)
def test_the_stars_of_globs_are_no_emphasis(globs):
    (paragraph,) = parse(f"Read **all** of {globs} first.").root.children
    assert paragraph.text == f"Read all of {globs} first."
    assert [one.kind for one in paragraph.inlines] == ["strong"]


def test_new_packages_plugins_and_tools_each_have_a_headline(compared):
    after = plugin("") | {"opencode.json": {"plugin": ["kit-pack@latest"]}}
    after |= {f".opencode/tools/{name}.ts": "export default tool({})" for name in "abcd"}
    comment = compared(rules("Hi"), after, "--format", "markdown").stdout
    headlines = [line for line in comment.split("\n") if line.startswith("- **Unproven:** Added")]
    assert sorted("plugin <code>kit" in line for line in headlines) == [False, True, True]


@pytest.mark.parametrize(
    ("step", "certain"),
    [
        ("Use the task tool to delegate to @helper.", "cannot delegate to `helper`"),
        ("Delegate to the `fix-bugs` agent.", "This repository has no agent `fix-bugs`"),
        ("You are a read-only agent.", "`lead` may edit"),
    ],
)
def test_prose_is_quoted_beside_what_is_certain(compared, step, certain):
    lead = f"---\ndescription: Leads.\nmode: subagent\npermission: {{task: deny}}\n---\n{step}"
    helper = {".opencode/agents/helper.md": SUBAGENT}
    comment = compared(helper, {AGENT: lead}, "--format", "markdown").stdout
    said = re.sub("</?code>", "`", html.unescape(comment)).replace("\u2060", "")
    assert "Possible fault" in said
    assert certain in said
    assert f"`{step.replace('`', chr(39))}`, at `{AGENT}:6`" in said
    assert "fail" not in said


@pytest.mark.parametrize(
    "user",
    [
        {".opencode/plugins/gate.mjs": 'import "../../runtime/gate.mjs"'},
        {PACKAGE: {"dependencies": {"gate": "file:../runtime"}}, "runtime/package.json": {}},
    ],
)
def test_code_outside_the_config_folder_is_followed(diffed, user):
    before = rules("Hi") | user | {"runtime/gate.mjs": 'import "./rules.mjs"'}
    found = diffed(before | {"runtime/rules.mjs": "a()"}, {"runtime/rules.mjs": "b()"})
    assert found["changes"]["file/runtime/rules.mjs"]["effect"] == "unproven"


def test_a_new_command_stands_above_a_version(told):
    old, new = ({PACKAGE: {"dependencies": {"zod": version}}} for version in ("3.0.0", "3.0.1"))
    said = told(rules("Hi") | old, new | {".opencode/commands/go.md": "Go."})
    assert said.index("`/go`") < said.index("`dependencies.zod`")


def test_each_file_is_named_once_and_by_its_whole_name(compared):
    paths = [f".opencode/notes/{'deep/' * 30}note-{number}.md" for number in range(5)]
    comment = compared(rules("Hi"), dict.fromkeys(paths, "A"), "--format", "markdown").stdout
    assert re.findall(r"note-\d\.md", comment) == [f"note-{number}.md" for number in range(5)]
