import pytest
from hypothesis import given
from hypothesis import strategies as st
from mkdocs_harness.model import Source
from mkdocs_harness.opencode.code.plugins import read_plugin
from mkdocs_harness.opencode.dialect import dialect_of
from mkdocs_harness.opencode.v1.code import read_tools
from support import script_loader

PATH = ".opencode/plugins/guard.ts"
HOOK = '"chat.params": async () => {}'


def read(code):
    loader = script_loader()
    return (*read_plugin(loader, "guard", Source(PATH), code), tuple(loader.problems))


def plugin_with(hooks, before=""):
    return read(f"{before}\nexport const P = async () => ({{ {hooks} }})")[0]


@pytest.mark.parametrize(
    "code",
    [
        "export const P: Plugin = async ({ client }) => { return { HOOK } }",
        "export const P = async () => ({ HOOK })",
        "export default async function () { return { HOOK } }",
        "export default async function guard() { return { HOOK } }",
        "export async function P() { return { HOOK } }",
        "export default (async () => ({ HOOK })) satisfies Plugin",
        "const P = (async () => ({ HOOK } as Hooks)) as Plugin\nexport default P",
        "export const P = async () => ({ HOOK })\nexport default P",
        "function p() { return { HOOK } }\nexport { p as default, p as Guard }",
        "export const P = async () => { const hooks: Hooks = { HOOK }; return hooks }",
        "const shared = { HOOK }\nexport const P = async () => ({ ...shared })",
        "export const P = async () => ({ ...(on ? { HOOK } : {}) })",
        "export const P = async () => ({ ...(on && { HOOK }) })",
        "export const P = async () => { if (off) return {}; return { HOOK } }",
        "export const P = () => Promise.resolve({ HOOK })",
        "const make = () => ({ HOOK })\nexport const P = async () => await make()",
        "const make = (options) => async () => ({ HOOK })\nexport default make({})",
        "export default logged(async () => ({ HOOK }))",
        'export const P = async () => ({ async "chat.params"(input) {} })',
        'const NAME = "chat.params"\nexport const P = async () => ({ [NAME]: handle })',
        'export const P = async () => { const h = {}; h["chat.params"] = () => {}; return h }',
        'export default { id: "guard", server: async () => ({ HOOK }) }',
        'const server = () => ({ HOOK })\nexport default { id: "g", server }\nexport const N = 1',
        'export default { id: "guard", async server() { return { HOOK } }, setup() {} }',
        "module.exports = async () => ({ HOOK })",
        "const P = async () => ({ HOOK })\nmodule.exports = { P }",
        "exports.P = async function () { return { HOOK } }",
        "export type A = 1\ninterface B {}\nexport { B }\nexport const P = () => ({ HOOK })",
        "export const P = () => ({ HOOK })\nexport const helper = () => ({ ok: () => 1 })",
        "const h = { event() {} }\nexport const P = () => { const h = { HOOK }; return h }",
        "export const P = () => { const f = () => { return { event() {} } }; return { HOOK } }",
    ],
)
def test_each_way_to_write_a_plugin(code):
    plugin, _, problems = read(code.replace("HOOK", HOOK))
    assert [hook.name for hook in plugin.hooks] == ["chat.params"]
    assert (plugin.api, plugin.readable, plugin.partial, problems) == ("v1", True, False, ())


def test_hooks_keep_their_lines_however_the_file_is_saved():
    code = "\ufeff// é\r\nexport default () => ({\r\n  config() {},\r\n\r\n  event() {},\r\n})\r\n"
    plugin = read(code)[0]
    assert [hook.source for hook in plugin.hooks] == [Source(PATH, 3), Source(PATH, 5)]
    assert "\r" not in plugin.code.content


def test_hooks_that_opencode_never_calls():
    plugin = plugin_with('name: "x", "permission.ask"() {}, "session.idle": f, stop() {}, config')
    assert {hook.name: hook.called for hook in plugin.hooks} == {
        "permission.ask": False,
        "session.idle": False,
        "stop": False,
        "config": True,
    }
    assert "is an event" in dialect_of(1).why_never_called("session.idle")[0]
    assert "no hook named" in dialect_of(1).why_never_called("stop")[0]


@pytest.mark.parametrize(
    ("body", "events"),
    [
        ('if (event.type === "session.idle") go()', ["session.idle"]),
        ('if ("session.idle" !== (event as any)?.type) return', ["session.idle"]),
        ('switch (event.type) { case "a.b": case "c.d": break; default: }', ["a.b", "c.d"]),
        ('if (["a.b", IDLE].includes(event.type)) go()', ["a.b", "session.idle"]),
        ("if (WATCHED.has(event.type)) go()", ["file.edited"]),
        ('if (event.type.startsWith("session.")) go()', ["session.*"]),
        ("const { type: kind } = event; if (kind == IDLE) go()", ["session.idle"]),
        ("route(event.type)", ["todo.updated"]),
        ('({ "file.edited": go })[event.type]?.()', ["file.edited"]),
        ('if (event.properties.part.type === "text") log("session.idle")', []),
    ],
)
def test_events_that_are_tested_for(body, events):
    helpers = """
        const IDLE = "session.idle", WATCHED = new Set(["file.edited"])
        function route(what) { if (what === "todo.updated") route(what) }
    """
    plugin = plugin_with(f"event: async ({{ event }}) => {{ {body} }}", helpers)
    assert [event.value for event in plugin.events] == events


@pytest.mark.parametrize(
    ("body", "tools", "throws"),
    [
        ('if (input.tool === "read") throw new Error("no")', ("read",), True),
        ('const t = String(input?.tool ?? "").toLowerCase(); t !== "bash"', ("bash",), False),
        ("if (/^(edit|write)$/.test(input.tool)) refuse()", ("edit", "write"), True),
        ('if (input.tool.startsWith("github_")) return Promise.reject()', ("github_*",), True),
        ("try { refuse() } catch {}", (), False),
        ("try { go() } catch (error) { throw error }", (), True),
        ("try { refuse() } finally { go() }", (), True),
        ('if (output.args.command === "ls") go()', (), False),
    ],
)
def test_what_a_tool_hook_tests_and_whether_it_blocks(body, tools, throws):
    helper = "function refuse() { throw new Error() }"
    (hook,) = plugin_with(f'"tool.execute.before"(input, output) {{ {body} }}', helper).hooks
    assert (hook.tools, hook.throws) == (tools, throws)


def test_tools_that_a_plugin_adds():
    plugin, tools, _ = read("""
        import { imported } from "./more"
        export default async () => ({
          tool: { ping: tool({ description: "Pings", args: {}, execute() {} }), imported },
        })
    """)
    assert plugin.tools == ("ping", "imported")
    assert [(t.description, t.plugin, t.readable) for t in tools] == [
        ("Pings", "guard", True),
        ("", "guard", False),
    ]


def test_a_plugin_with_only_setup_fails_to_load():
    plugin, _, problems = read("""
        import { define } from "@opencode-ai/plugin/v2/promise"
        export default define({ id: "guard", async setup(ctx) {
          await ctx.agent.transform((agents) => {})
          await ctx.session.hook("request", () => {})
        } })
    """)
    assert (plugin.api, plugin.hooks) == ("v2", ())
    assert [problem.code for problem in problems] == ["plugin-export"]


@pytest.mark.parametrize(
    "code",
    [
        None,
        "",
        " \n",
        'export { Guard } from "../lib/guard"',
        'export * from "some-package"',
        'import Guard from "some-package"\nexport default Guard',
        'import { make } from "./make"\nexport default async (input) => make(input)',
    ],
)
def test_code_that_is_elsewhere_is_unknown_and_no_problem(code):
    plugin, tools, problems = read(code)
    assert (plugin.readable, plugin.hooks, tools, problems) == (False, (), (), ())


def test_hooks_from_another_file_make_a_reading_partial():
    plugin = plugin_with(f"...imported, {HOOK}")
    assert (plugin.readable, plugin.partial, len(plugin.hooks)) == (True, True, 1)


@pytest.mark.parametrize("value", ['"1.0"', "[/a/]", "{ a: 1 }", "new Set()", "60 * 1000"])
def test_an_export_that_is_no_function_fails_the_file(value):
    _, tools, (problem,) = read(
        f"export default () => ({{ tool: {{ a }} }})\nexport const X = {value}"
    )
    assert (problem.effect, problem.subject, problem.source.line) == ("skipped", "X", 2)
    assert tools == ()


@pytest.mark.parametrize("value", [f"{{ {HOOK} }}", "{ server: async () => ({}) }"])
def test_a_default_object_needs_an_id_and_a_server(value):
    assert [problem.code for problem in read(f"export default {value}")[2]] == ["plugin-export"]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("\nexport const P = async () => {\n  return {}\n", 2),
        ("export const P = async () => ({\n  event() { go( }\n})", 2),
        ("const a = 1\n<<<<<<< HEAD\nconst b = 1\n=======\nconst b = 2\n>>>>>>> main\n", 2),
    ],
)
def test_a_certain_syntax_error(code, line):
    (problem,) = read(code)[2]
    assert (problem.code, problem.source) == ("plugin-syntax", Source(PATH, line))


@pytest.mark.parametrize(
    "newer",
    [
        'import defer * as big from "./big"',
        'export type * from "./types"',
        "interface Box<in out T> { value: T }",
        "const view = <p>{name}</p>",
    ],
)
def test_syntax_that_the_grammar_lacks_is_no_error(newer):
    brackets = 'const a = ["(", /[{]/, `${"}"} [`] // )'
    assert read(f"{brackets}\nexport default () => ({{ {HOOK} }});\n{newer}")[2] == ()


@pytest.mark.parametrize(
    ("code", "description"),
    [
        (
            "// Blocks reads\n// of secrets.\n\n// More.\nimport a from 'a'",
            "Blocks reads of secrets.",
        ),
        (
            "/**\n * Guard\n * =====\n * Blocks reads.\n * @param a\n */\nlet a",
            "Guard: Blocks reads.",
        ),
        ("// @ts-nocheck\nlet a\n/** Blocks reads. */\nexport default () => ({})", "Blocks reads."),
        ("// Copyright Someone\n// All rights reserved\nlet a\n// A counter.\nlet b", ""),
    ],
)
def test_description(code, description):
    assert read(code)[0].description == description


def test_credentials_are_masked():
    token = "ghp_" + "a1B2c3D4e5" * 4
    plugin, (tool,), _ = read(
        f"// Uses {token}.\n"
        f'export default () => ({{ tool: {{ a: {{ description: "{token}" }} }} }})'
    )
    assert token not in plugin.code.content + plugin.description + tool.description


@pytest.mark.parametrize(
    "code",
    [
        "export default () => " + "(" * 5000 + "{ event() {} }" + ")" * 5000,
        "export default () => ({ event() { " + "f(" * 5000 + ")" * 5000 + " } })",
        "const a = b, b = a, c = { ...c, event() {} }; export default () => ({ ...a, ...c })",
    ],
    ids=["brackets", "calls", "cycles"],
)
def test_deep_or_circular_code_is_read(code):
    assert [hook.name for hook in read(code)[0].hooks] == ["event"]


WORDS = """export default const P = async => ( ) { } [ ] , : ; . ... return event tool type args
    "a.b" `x` === module.exports server id setup function switch case // /* */ < > as \\ \n"""


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=30).map(" ".join))
def test_any_text_is_read_and_problems_point_into_it(code):
    loader = script_loader()
    read_tools(loader, PATH, code)
    for problem in (*read(code)[2], *loader.problems):
        assert 1 <= problem.source.line <= code.count("\n") + 1


GUARD = "export const Guard: Plugin = async () => ({})"


@pytest.mark.parametrize(
    ("path", "code", "more", "opencode", "is_lost"),
    [
        ("plugins/guard/index.ts", GUARD, {}, 1, True),
        ("tool/db/query.js", "export default tool({})", {}, 1, True),
        ("plugins/guard/index.ts", GUARD, {}, 2, False),
        ("plugins/guard/deep/main.ts", GUARD, {}, 2, True),
        (
            "plugins/guard/index.ts",
            GUARD,
            {"opencode.json": {"plugin": ["./plugins/guard"]}},
            1,
            False,
        ),
        ("plugins/guard/index.ts", GUARD, {"plugins/all.ts": "export * from './guard'"}, 1, False),
        ("plugins/lib/paths.ts", "export const root = 1", {}, 1, False),
        ("plugins/__tests__/guard.ts", GUARD, {}, 1, False),
    ],
)
def test_a_script_in_a_subfolder_is_reported_if_nothing_loads_it(
    analysed, path, code, more, opencode, is_lost
):
    files = {f".opencode/{name}": text for name, text in {path: code, **more}.items()}
    problems = analysed(files, opencode).harness.problems
    assert any(one.code == "near-miss-file" for one in problems) == is_lost
