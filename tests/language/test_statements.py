"""What a sentence asks for. An answer is `VERB NAME`, then the stance and actor unless usual."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mkdocs_harness.language import read

NAMES = frozenset({"coder", "critic", "tidy", "ship-it", "data steward"})


def statements(text):
    return read(text, NAMES).statements


def said(text):
    found = []
    for one in statements(text):
        actor = one.actor if isinstance(one.actor, str) else one.actor.name
        words = [one.verb, one.object.name, one.stance, f"by {actor}"]
        found.append(" ".join(word for word in words if word not in ("", "ordered", "by reader")))
    return found


def orders(text):
    return [f"{one.verb} {one.object.name}" for one in statements(text) if one.is_order]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Delegate to coder.", "delegate coder"),
        ("Hand the diff over to the `critic` agent.", "delegate critic"),
        ("Pass the findings to @critic.", "delegate critic"),
        ("Give the `critic` agent the diff.", "delegate critic"),
        ("All edits must be delegated to `coder`.", "delegate coder"),
        ("Launch two `critic` subagents in parallel.", "call critic"),
        ("You should always consult `critic` first.", "call critic"),
        ("Tell `coder` to fix it.", "call coder"),
        ("Should it fail, bring in `coder`.", "call coder"),
        ("Never write code, always delegate to `coder`.", "delegate coder"),
        ("编码任务交给 `coder` 处理。", "delegate coder"),
        ("Have `coder` fix it.", "call coder"),
        ("@critic check the diff", "call critic"),
        ("1. @critic to check the diff", "call critic"),
        ("1. Gather\n   - `critic` - to find faults", "call critic"),
        ("Create a `coder` subtask per file.", "call coder"),
        ("See `docs/a.md` and obey it.", "read docs/a.md"),
        ("Keep `NEWS.md` current.", "write NEWS.md"),
        ("Apply the tidy procedure.", "follow tidy"),
        ("Concurrently launch `critic`.", "call critic"),
        ("Save it to out/[ID]/run_[name].md now.", "write out/[ID]/run_[name].md"),
        ("Ask Data Steward about it.", "call Data Steward"),
        ("Use the task tool to launch `critic`.", "call critic"),
        ("If it does not build, delegate to `coder`.", "delegate coder"),
        ("For a second opinion use `critic`.", "use critic"),
        ("Do not guess: hand it to `critic`.", "delegate critic"),
        ("Instead of editing, dispatch `coder`.", "delegate coder"),
        ("Weigh the votes and load the `tidy` skill.", "load tidy"),
        ("Finish with the ship-it skill.", "use ship-it"),
        ("Using the `tidy` skill, clean up.", "use tidy"),
        ("Call the skill tool with the name `tidy`.", "load tidy"),
        ('Call `skill({ name: "tidy" })`.', "load tidy"),
        ("- `subagent_type`: `critic`", "delegate critic"),
        ('```\ntask(subagent_type="critic")\n```', "delegate critic"),
        ("```\n1. CHECK -> Call @critic on the diff\n```", "call critic"),
        ("Then run `/ship-it now`.", "run ship-it"),
        ("Your first task is to read `docs/a.md`.", "read docs/a.md"),
        ("Start by reading [the guide](docs/a.md).", "read docs/a.md"),
        ("Open the plan (`notes/plan.md`).", "read notes/plan.md"),
        ("Take the version from package.json.", "read package.json"),
        ("Format it according to `rules/style.md`.", "follow rules/style.md"),
        ("Write a summary of the risks to `notes/{name}.md`.", "write notes/{name}.md"),
        ("Record what you decided in DECISIONS.md.", "write DECISIONS.md"),
        ("`STATE.md` must be updated.", "write STATE.md"),
        ("**Output:** `notes/a.md`", "write notes/a.md"),
        ("Write it down, following `note.md`.", "follow note.md"),
        ("Run `bk build view`.", "run bk build view"),
        ("Check the tree with `git status`.", "run git status"),
        ("Run this:\n\n```sh\n# first\nnpm ci\n```", "run npm ci"),
        ("1. `make test`\n2. Report.", "run make test"),
        ("Fetch it using `webfetch`.", "use webfetch"),
        ("Delega la revisión a `critic`.", "delegate critic"),
        ("Si falla, invoca al agente `coder`.", "call coder"),
        ("Primero carga la skill `tidy`.", "load tidy"),
        ("Debes guardar el plan en `notas/plan.md`.", "write notas/plan.md"),
        ("Encaminhe a revisão para o agente `critic`.", "delegate critic"),
        ("Se falhar, carregue a skill `tidy`.", "load tidy"),
        ("Salve o plano no arquivo `notas/plano.md`.", "write notas/plano.md"),
        ("Передай результат агенту `critic`.", "delegate critic"),
        ("Если тесты упали, загрузите навык `tidy`.", "load tidy"),
        ("Запиши итог в `план.md`.", "write план.md"),
        ("Перед работой прочитай:\n\n- `docs/a.md`", "read docs/a.md"),
        ("将编码任务委派给 `@coder`。", "delegate coder"),
        ("完成后调用 critic 审查。", "call critic"),
        ("请先加载 `tidy` 技能。", "load tidy"),
        ("将结果写入plan.md。", "write plan.md"),
        ("根据模板生成 `out/a.md`。", "write out/a.md"),
        ("先运行 `npm test`。", "run npm test"),
    ],
)
def test_an_order(text, expected):
    assert orders(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "`critic` is read-only.",
        "You will be started by @critic.",
        "Create a `coder` role in the database.",
        "## Routing\n- `coder`: phase 2",
        "Leave the style to @critic.",
        "Use `tidy` statements sparingly.",
        "- `docs`: Update README.md",
        "1. Anything final - `git push`, mass mail - takes a yes.",
        "```\n## Verdict\n- Call @critic\n```",
        "You are invoked by `critic`.",
        "The lead delegates to `coder`.",
        "We use `cargo fmt` here.",
        "Other agents load the `tidy` skill.",
        "Flag scripts that fetch and run `curl -k`.",
        "Include steps to run `make test` in the plan.",
        "Did you run `make test`?",
        "When you read, write or edit `a.md`, take care.",
        "Before updating `a.md`, think.",
        "Use the `critic` output as a guide.",
        "Work with `critic` on the wording.",
        "Write a summary of `docs/plan.md`.",
        "Write tests for the cases in `cases.md`.",
        "Update the tests listed in `cases.md`.",
        "Use forward slashes (`docs/a.md`).",
        "Rebuild to update `index.md`.",
        "Recommend that the user run `/ship-it`.",
        "Suggest running `make format`.",
        "Tell `critic` which tickets are done.",
        "Stop using the `tidy` skill.",
        "Skip tidying, e.g. run `make a`.",
        "The following is forbidden:\n\n- Delegate to `coder`.",
        "You are not allowed to:\n\n- delegate to `coder`",
        "| Agent | task |\n|-|-|\n| coder | allow |\n| critic | deny |",
        "Suggest: ask `critic`",
        "Follow the same steps as `tidy`.",
        "Tell the user to run this:\n\n```bash\ngh auth login\n```",
        "Hand it to `critic` via the parent agent.",
        "In Claude Code, use the `critic` agent.",
        "## Cursor\n\nSpawn `critic`.",
        "## Related\n\n- Use `critic` for reviews",
        "Use this skill when:\n\n- you run `make test`",
        "Check whether these files exist:\n\n- `a.md`",
        "<!-- Delegate to `coder`. -->",
        "~~Delegate to `coder`.~~",
        "Do not guess, run `git status`.",
        "El orquestador delega la revisión a `critic`.",
        "Indica al usuario que ejecute `/ship-it`.",
        "O planejador cria `plano.md`.",
        "Планировщик создаёт `план.md`.",
        "Предложи пользователю запустить `/ship-it`.",
        "调用完成后，输出结果，供 `@critic` 查看。",
        "建议用户运行 `/ship-it`。",
        "Rufe niemals @critic auf.",
        "Älä koskaan kutsu: @critic",
        'Älä käytä `task(subagent_type="critic")` koskaan.',
        "`critic` を使用しないでください。",
        "Non usare `critic`.",
        "Start `critic` nie.",
    ],
)
def test_what_is_no_order(text):
    assert statements(text)
    assert orders(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never delegate to `coder`.", ["delegate coder forbidden"]),
        ("You must not edit `a.md`.", ["write a.md forbidden"]),
        ("Do not stash, reset, or run `git clean`.", ["run git clean forbidden"]),
        ("Avoid running `git push`.", ["run git push forbidden"]),
        ("`git push` is forbidden.", ["run git push forbidden"]),
        ("Use `coder`, not `critic`.", ["use coder", "use critic forbidden"]),
        ("Do not:\n\n- call `coder`", ["call coder forbidden"]),
        ("**Never**\n\n- run `git push`", ["run git push forbidden"]),
        (
            "## Forbidden\n\n- `git push`\n- Ask `coder`.",
            ["git push forbidden", "call coder forbidden"],
        ),
        ("## What not to do\n\n- Edit code (delegate to `coder`)", ["delegate coder"]),
        ("## Do not skip tests\n\nRun `make test`.", ["run make test"]),
        (
            "| Do | Don't |\n|-|-|\n| Ask `coder` | Ask `critic` |",
            ["call coder", "call critic forbidden"],
        ),
        ("No delegues a `coder`.", ["delegate coder forbidden"]),
        ("Não use a skill `tidy`.", ["use tidy forbidden"]),
        ("Никогда не вызывай `coder`.", ["call coder forbidden"]),
        ("不要使用 `tidy` 技能。", ["use tidy forbidden"]),
        ("You may consult `critic`.", ["call critic optional"]),
        ("Consider loading `tidy`.", ["load tidy optional"]),
        ("Run `make docs` (optional).", ["run make docs optional"]),
        ("See `docs/a.md`.", ["read docs/a.md optional"]),
        ("Puedes usar `critic`.", ["use critic optional"]),
        ("Você pode usar `critic`.", ["use critic optional"]),
        ("Можно вызвать `critic`.", ["call critic optional"]),
        ("可以调用 `critic`。", ["call critic optional"]),
        ("Use a checker, e.g. `ruff check`.", ["run ruff check example"]),
        ('Say "run `make test` first".', ["make test example"]),
        ("## Examples\n\n### Deploying\n\nRun `make deploy`.", ["run make deploy example"]),
        ("<output_format>\n\nRun `make a`.\n\n</output_format>", ["run make a example"]),
        (
            "## Output format\n\nSave it to `a.md`.\n\n- Run `make a`",
            ["write a.md", "run make a example"],
        ),
        ("```markdown\nRead docs/a.md\n```", ["docs/a.md example"]),
        ("Ask the user to run `gh auth login`.", ["run gh auth login by user"]),
        ("Ask `coder` to run `make a`.", ["call coder", "run make a by coder"]),
        ("Ask `coder` to fix it, then run `make a`.", ["call coder", "run make a"]),
        ("Use `coder` to:\n\n- edit `a.md`", ["use coder", "write a.md by coder"]),
        ("`coder` writes `a.md`.", ["coder described", "write a.md described by coder"]),
        ("## critic\n\nRead `a.md`.", ["critic described", "read a.md by critic"]),
        ("This command invokes `critic`.", ["call critic by itself"]),
    ],
)
def test_stance_and_actor(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Read `a.md`, `b.md` and `c.md`.", ["read a.md", "read b.md", "read c.md"]),
        ("Read `a.md` and write `b.md`.", ["read a.md", "write b.md"]),
        ("Read `a.md` and skip `b.md`.", ["read a.md"]),
        ("Use `coder` for fixes, and `critic` for reviews.", ["use coder", "use critic"]),
        ("Dispatch these:\n\n- `coder`: the fix\n- @critic", ["delegate coder", "delegate critic"]),
        (
            "Read the following:\n\n- Style: `a.md`\n- `b.md` explains `c.md`",
            ["read a.md", "read b.md"],
        ),
        ("Dispatch @coder/@critic.", ["delegate coder", "delegate critic"]),
        ("## Files to read\n\n- `a.md`", ["read a.md"]),
        ("Read these first.\n\n| # | File |\n|-|-|\n| 1 | `a.md` |", ["read a.md"]),
        ("| If you change | Update |\n|-|-|\n| a flag | `cli.md` |", ["write cli.md"]),
    ],
)
def test_one_verb_governs_several(text, expected):
    assert orders(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| Task | Agent |\n|-|-|\n| Reviews | `critic` |", [("Reviews", "critic")]),
        ("| Agent | When to use |\n|-|-|\n| @coder | Bugs |", [("Bugs", "coder")]),
        ("| Tarea | Agente |\n|-|-|\n| Errores | coder |", [("Errores", "coder")]),
        ("| Tarefa | Agente |\n|-|-|\n| Erros | coder |", [("Erros", "coder")]),
        ("| Задача | Агент |\n|-|-|\n| Ревью | **critic** |", [("Ревью", "critic")]),
        ("| 场景 | 子代理 |\n|-|-|\n| 修复错误 | coder |", [("修复错误", "coder")]),
        (
            "| Työ | Kuka |\n|-|-|\n| Viat | coder |\n| Katsaus | critic |",
            [("Viat", "coder"), ("Katsaus", "critic")],
        ),
        ("- Bugs → **coder**\n- Mess -> `tidy`", [("Bugs", "coder"), ("Mess", "tidy")]),
        (
            "## Routing\n\n- Bugs: `coder`\n- `critic`: reviews",
            [("Bugs", "coder"), ("reviews", "critic")],
        ),
        ("- `tidy`: Use when it is a mess.", [("when it is a mess", "tidy")]),
        ("Delegate code review to `critic`.", [("code review", "critic")]),
        ("| Model | Agents |\n|-|-|\n| small | coder |\n| large | critic |", []),
        ("| Agent | Purpose |\n|-|-|\n| coder | Fixes |\n| critic | Reviews |", []),
        ("| Command | When |\n|-|-|\n| `/ship-it` | On Fridays |", []),
        ("| Aufgabe | Niemals |\n|-|-|\n| Fehler | coder |\n| Texte | critic |", []),
        ("- `critic` → `coder`\n- draft → critic → done", []),
        ("## Team\n\n- `coder`: fixes", []),
        ("```\nBugs → coder\n```", []),
    ],
)
def test_a_route_has_its_request(text, expected):
    assert [(one.request, one.object.name) for one in statements(text) if one.is_order] == expected


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("If a test fails, ask `coder`.", "If a test fails"),
        ("Load the `tidy` skill for new files.", "for new files"),
        ("Ask `coder` when it is red, and wait.", "when it is red"),
        ("When it is red:\n\n- ask `coder`", "When it is red"),
        ("如果测试失败，调用 `coder`。", "如果测试失败"),
        ("Ask `coder`.", ""),
        ("Read `a.md` (if there is one).", "if there is one"),
    ],
)
def test_a_condition(text, condition):
    assert [one.condition for one in statements(text)] == [condition]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("Follow step 3 of `a.md`.", "step 3"),
        ("Follow `a.md`, step 3.", "step 3"),
        ('Follow the "Going live" section in `a.md`.', '"Going live" section'),
        ("Follow [it](a.md#going-live).", "#going-live"),
        ("Sigue el paso 2 de `a.md`.", "paso 2"),
        ("Follow `a.md`.", ""),
    ],
)
def test_a_named_part(text, part):
    assert [(one.verb, one.object.part) for one in statements(text)] == [("follow", part)]


def test_alternatives_are_one_choice():
    first, second, third = statements("Load the `tidy` skill or the `ship-it` skill, and `coder`.")
    assert first.alternatives == second.alternatives == (first.object, second.object)
    assert third.alternatives == ()


def test_parallel_hand_offs():
    found = statements("In one response, dispatch:\n\n- @coder\n\nLast, call `critic`.")
    assert [one.parallel for one in found] == [True, False]


@pytest.mark.parametrize(
    "text",
    ["The flow is `/a` → `/b` → `/c`.", "Run /a, then /b, then /c.", "```\n/a -> /b -> /c\n```"],
)
def test_a_sequence(text):
    assert [one.after and one.after.name for one in statements(text)] == [None, "a", "b"]


def test_a_statement_has_its_sentence_and_span():
    [one] = statements("# Help\n\nOne. Then\nask **@critic** now. Three.")
    assert (one.sentence, one.span) == ("Then ask @critic now.", (4, 6, 4, 13))
    assert one.passage.span == (3, 5, 4, 20)


def test_a_text_is_read_again_only_for_a_name_that_it_holds():
    text = "Ask coder."
    assert read(text, frozenset({"coder"})) is read(text, frozenset({"coder", "other"}))
    assert not read(text, frozenset({"other"})).statements


def test_a_huge_paragraph_is_passed_over():
    assert orders("Run `make all` and " * 5000 + "\n\nRun `make test`.") == ["run make test"]


PIECES = [
    *("read", "Delegate", "to", "not", "if", "and", "then", "the", "skill", "step 2", "is", "may"),
    *(
        "coder",
        "`tidy`",
        "@critic",
        "/go",
        "a.md",
        "[a](b.md)",
        "`git a`",
        'skill("x")',
        "将",
        "后",
    ),
    *('"', ",", ":", ".", "(", ")", "→", "—", "`", "\n", "\n\n", "\n- ", "\n## ", "\n```\n", "<a>"),
    *("\n\n|a|Agent|\n|-|-|\n|", "|", "~~", "<!--", "🚫"),
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join))
def test_any_words_are_read_and_each_reference_is_where_it_says(text):
    for one in statements(text):
        assert 1 <= one.span.line <= text.count("\n") + 1
        if one.object.form not in ("link", "shell"):
            assert one.object.name in one.element.text[one.object.start : one.object.end]


@pytest.mark.parametrize(
    "text",
    [
        "Draft a proposal with the following steps:\n\n1. Create `src/a.ts`",
        "Put in your summary:\n\n- Update `docs/a.md`",
        "Append this to the file:\n\n- Always read `docs/a.md`",
        "Start a subagent with these instructions:\n\n1. Read `docs/a.md`",
        'Send it off.\n\n"""\n\nRead `docs/a.md`.\n\n"""',
        "````md\n```ts\nx\n```\n````\n\n```\ntree\n```\n\nCreate `a.ts`.\n\n```\n\n## Rules\n```",
        "---\ndescription: Run `critic` first\nusage: 'a' or 'b'\n---\n",
        "| Tool | Purpose |\n|---|---|\n| Read | Read `docs/a.md` |",
        "| Trigger | Then |\n|---|---|\n| Edit `docs/a.md` | Rebuild |",
        "## Permissions\n\n- Write to `docs/a.md`",
        "Load this when it is slow: `docs/a.md` lacks an index.",
        "Collect them in `docs/a.md`.",
        "Run the Critic Release Protocol.",
        "Load the right skill (`tidy`, `ship-it`, etc.).",
        "Before they finish, workers must:\n\n- Update `docs/a.md`",
        "Write it down:\n\n- Note: the check.py script warns",
        "## Outputs\n\n- Tooling: tsconfig.json, hooks",
        "## Inputs\n\n- `docs/a.md` path",
        "## Files (load order)\n\n- `docs/a.md`",
        "Start on the following:\n\n- `/ship-it`",
        "## Read access\n\n- `docs/`",
        "Search paths:\n\n- `~/.tool/`",
        "Load the scripts:\n\n- `lib/app.js`",
        "Use them well.\n\n| Trait | Ours |\n|---|---|\n| Staff | @coder |",
        "| Part | Purpose |\n|---|---|\n| Feed | Write to `out/a.md` |",
        "| Agent | Signal when done |\n|---|---|\n| @coder | OK |",
        "- User → @coder",
        "If asked for code, refer him to `coder`.",
        "## Read tool:\n\n- `docs/a.md`",
        "1. Deploys\n   - Skill: `push-out`",
        "Plan it (use `critic`) - optional",
        "## When to use\n\n- critic: to sharpen its case",
        "| Agent | You work with them on |\n|---|---|\n| `coder` | Fixes |",
        "---\nname: a: b\n\nnote: Delegate to `coder`\n---\n",
    ],
)
def test_content_and_what_is_allowed_are_no_orders(text):
    assert statements(text)
    assert orders(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Create or open `docs/a.md`.", "write docs/a.md"),
        ("Delete the entry from `docs/a.md`.", "write docs/a.md"),
        ("Write the summary - `docs/a.md`", "write docs/a.md"),
        ("Maintain a separate document `docs/a.md`.", "write docs/a.md"),
        ("Record in Journal: add a line to `docs/a.md`.", "write docs/a.md"),
        ("I need you to read the long system design overview file `docs/a.md`.", "read docs/a.md"),
        ("Always refer to `docs/a.md`.", "read docs/a.md"),
        ("Verify with `critic`.", "use critic"),
        ("| From agent | When | Agent |\n|-|-|-|\n| @critic | Bugs | @coder |", "route coder"),
        ("Load `skills/a/SKILL.md`.", "load skills/a/SKILL.md"),
        ("For a hotfix always read `docs/a.md`.", "read docs/a.md"),
        ("If it breaks, switch to `coder`.", "route coder"),
        ("It does not cover other skills:\n\n- use `tidy` for style", "use tidy"),
        ("Read them now — do not wait.\n\n- `docs/a.md`", "read docs/a.md"),
        ("Fill it in, using each heading of `docs/a.md`.", "use docs/a.md"),
        ("Before writing the system prompt:\n\n1. Read `docs/a.md`", "read docs/a.md"),
        ("Read these:\n\n```\ndocs/a.md   # in full\n```", "read docs/a.md"),
        ("## Workflow\n\n```\n1. Read docs/a.md\n```", "read docs/a.md"),
        ("## Routing\n\n```\n├─ Bugs → @coder\n```", "route coder"),
        ("| Agent | Role | When |\n|---|---|---|\n| @coder | Critic | Bugs |", "route coder"),
    ],
)
def test_an_order_is_told_from_its_neighbours(text, expected):
    assert orders(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("For a bug, spawn `coder`. Otherwise `critic`.", ["call coder", "call critic"]),
        ("If red, hand it to @coder; else to @critic.", ["delegate coder", "delegate critic"]),
        ("If it is red, spawn `coder`. Otherwise `critic` is idle.", ["call coder"]),
        ("If it is red, never spawn `coder`. Otherwise `critic`.", []),
        ("The user may spawn `coder`. Otherwise, the `critic` agent.", []),
        ("Call the right coder for it:\n- For prose, call @critic.", ["call critic"]),
        ("Call coder for it:\n- For prose, call @critic.", ["call coder"]),
        ("Sort the work:\n\n> **For a review, always call `critic`.**", ["call critic"]),
        ("Sort the work by kind:\n\n> **Done.** Call `critic`.", []),
        ("Tell the user:\n\n> **Always call `critic`.**", []),
        ("Obey these conventions:\n- Fixtures under `data/`", []),
        ("Obey these:\n- The rules in `ci/`\n- Layout in `a.md`", ["follow ci/", "follow a.md"]),
        ("读取器 `io/a.py` 很快。", []),
        ("读取 `io/a.py`。", ["read io/a.py"]),
        ("## Dispatch\n### Day\n- `coder`: bugs", ["route coder"]),
        ("## Dispatch\n### Staff\n#### Day\n- `coder`: bugs", []),
    ],
)  # fmt: skip
def test_what_an_order_takes_from_the_words_before_it(text, expected):
    assert orders(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## Do NOT load\n\n- `old/a.md` — used up", []),
        ("## Don't open or read\n\n- `old/a.md`", []),
        ("## Never modify\n\n- `old/a.md`", []),
        ("Do not read:\n\n- `old/a.md`", []),
        ("## Do not read ahead\n\n- `old/a.md`\n- Read `now/b.md`", ["read now/b.md"]),
        ("## Load\n\n- `now/b.md`", ["read now/b.md"]),
    ],
)
def test_a_title_that_forbids_gives_no_order(text, expected):
    assert orders(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('```\nlead → task(critic, "check it")\n```', ["delegate critic"]),
        ("Call `Task(coder, prompt)`.", ["delegate coder"]),
        ("```\ntask(title, callback)\n```", []),
    ],
)
def test_a_call_may_name_an_agent_without_quotes(text, expected):
    assert orders(text) == expected


@pytest.mark.parametrize(
    ("lead_in", "expected"),
    [
        ("If it is refused, present options:", []),
        ("Give the user two choices:", []),
        ("Present the following alternatives to the user:", []),
        ("Build it with the usual options:", ["run git pull"]),
    ],
)
def test_options_for_the_user_are_no_orders(lead_in, expected):
    assert orders(f"{lead_in}\n\n1. Run `git pull`") == expected


def test_an_ideographic_stop_ends_a_sentence_before_a_small_letter():
    text = "1. **確認**: Task(subagent_type=critic) に渡す。merge はしない。"
    assert orders(text) == ["delegate critic"]
