"""Traces, as a reader of the handbook sees them."""

import re

import pytest
from mkdocs_harness.site.handbook import Handbook
from mkdocs_harness.site.pages.traces import trace_of

LEAD = """---
mode: primary
permission:
  bash: {"*": ask, "git push*": deny}
---
## Workflow

1. Dispatch `tester` and `explore` in parallel.
2. Seal the zephyr:
   - If they pass, run `git push origin quokka`.
   - If they fail, run `git stash`.

## Retries & budgets

Two.
"""
HARNESS = {
    "AGENTS.md": '| Request | Agent |\n|---|---|\n| "try the narwhal" | `tester` |\n'
    '| "look round" | `explore` |\n',
    ".opencode/rules/unloaded.md": "Be kind.\n",
    ".opencode/agents/lead.md": LEAD,
    ".opencode/agents/tester.md": "---\nmode: subagent\nmodel: p/small\n---\nTest.\n",
    ".opencode/commands/ship.md": "---\nagent: lead\n---\nShip it.\n",
    ".opencode/commands/council.md": "---\nagent: general\n---\nSpawn three `tester` subtasks.\n",
    ".opencode/commands/prose.md": "Tidy up. The details are in `docs/go.md`.\n",
    "docs/go.md": "## Step 1: Sweep\n\n## Step 2: Mop\n",
    ".opencode/commands/lost.md": "---\nagent: ghost\n---\nGo.\n",
}


def test_a_page_answers_first_then_shows_the_flow_and_its_breaks(site):
    built = site(HARNESS)
    expected = {
        ("command", "ship"): [
            "/ship goes to lead, in your session. The request has no steps of its own",
            "par in parallel",
            "opt If they pass",
            "lead may not run git push origin quokka",
            "lead must ask before it can run git stash",
            "No rule is loaded.",
        ],
        ("command", "council"): ["starts general as a subtask", "cannot delegate to tester"],
        ("command", "lost"): ["/lost goes to ghost, which is not in this repository."],
        ("command", "review"): ["OpenCode supplies its text, which is not traced."],
        ("command", "prose"): [
            "No numbered steps were found in its text",
            "“Tidy up. The details are in docs/go.md.” line 1",
            "Named, with steps that are not asked for outright: docs/go.md (2 steps) docs/go.md:1",
        ],
        ("agent", "lead"): ["It is asked to take 2 steps of its own prompt", "Retries & budgets"],
    }
    for block, phrases in expected.items():
        text = built.block(*block).text
        assert [phrase for phrase in phrases if phrase not in text] == []
    assert "sequenceDiagram" not in built.block("agent", "tester").text
    assert built.dead_links() == []


def test_each_conversational_route_has_a_trace(site):
    built = site(HARNESS)
    [url] = {link for link in built["routing/"].links if "requests/tester" in link}
    text = built[f"routing/{url.partition('#')[0]}"].text
    assert "If build takes this route, it hands the request to tester as a subtask." in text
    assert "try the narwhal" in text
    assert "p/small" in text


def test_outsiders_see_the_flow_with_no_break_and_no_prompt_text(site):
    built = site(HARNESS, "--public")
    assert "delegate to tester" in built.block("command", "ship").text
    for words in ("zephyr", "quokka", "narwhal", "If they pass", "Breaks here", "flow breaks"):
        assert [name for name in built.holding(words) if name.endswith((".html", ".json"))] == []


def test_a_long_trace_is_folded_and_keeps_its_break(analysed):
    steps = "".join(f"## Step {n}: Work\n\nRun `make part{n}`.\n\n" for n in range(1, 51))
    permission = {"bash": {"make part45": "deny"}}
    analysis = analysed(
        {
            "opencode.json": {"permission": permission},
            ".opencode/commands/c.md": f"---\nagent: build\n---\n{steps}",
        }
    )
    trace = trace_of(Handbook(analysis, "t"), analysis.harness.commands["c"])
    source = trace.picture.source
    assert (trace.shortened, len(trace.rows)) == ("19 steps", 50)
    assert "run make part45" in source
    assert "more steps" in source
    assert source.endswith("the answer")


def test_a_diagram_says_when_the_steps_come_from_another_text(analysed):
    analysis = analysed(
        {
            ".opencode/commands/c.md": "1. Follow `.opencode/rules/tag.md`.\n2. Report.\n",
            ".opencode/rules/tag.md": "## Step 1: Tag\n\n## Step 2: Push\n",
        }
    )
    source = trace_of(Handbook(analysis, "t"), analysis.harness.commands["c"]).picture.source
    notes = [line.partition(": ")[2] for line in source.splitlines() if line.startswith("Note")]
    assert [note.partition("#")[0] for note in notes[-3:]] == ["In tag", "Step 2", "In /c"]


def test_a_diagram_says_under_what_its_steps_stand(analysed):
    assert "If it is red" in picture_of(analysed, "If it is red:\n\n1. Read it.\n2. Fix it.")
    assert "Under" not in picture_of(analysed, "## Steps\n\n1. Read it.\n2. Fix it.")


def picture_of(analysed, text):
    agents = {f"a-{n}": {"mode": "subagent"} for n in range(12)}
    analysis = analysed({"opencode.json": {"agent": agents}, ".opencode/commands/c.md": text})
    return trace_of(Handbook(analysis, "t"), analysis.harness.commands["c"]).picture.source


@pytest.mark.parametrize(
    ("text", "frames"),
    [
        ("Call `a-1` or `a-2`.", ["alt either", "else or"]),
        ("If it is red, call `a-1`. Otherwise call `a-2`.", ["alt If it is red", "else Otherwise"]),
        (
            "If it is red, call `a-1`. If it is slow, call `a-2`.",
            ["opt If it is red", "opt If it is slow"],
        ),
        (
            "## Mode A\n1. Read.\n2. Write.\n## Mode B\n1. Run.\n2. Stop.",
            ["alt Mode A", "else Mode B"],
        ),
        ("Call `a-1` and `a-2`.", []),
    ],
)
def test_alternatives_are_drawn_as_alternatives(analysed, text, frames):
    lines = picture_of(analysed, text).splitlines()
    assert [line for line in lines if line.startswith(("alt", "else", "opt"))] == frames


@pytest.mark.parametrize(("number", "lanes", "last"), [(6, 6, "a-5"), (10, 8, "3 other agents")])
def test_each_delegate_has_a_lane_while_there_is_room(analysed, number, lanes, last):
    source = picture_of(analysed, "".join(f"{n}. Call `a-{n}`.\n" for n in range(number)))
    names = re.findall("participant .* as (.*)", source)[3:]
    assert (len(names), names[-1]) == (lanes, last)


@pytest.mark.parametrize(
    ("settings", "options"),
    [("hide: [file/go]", []), ("hide: [command/c]", []), ("{}", ["--public"])],
)
def test_a_file_that_is_followed_is_not_quoted_where_it_may_not_be(site, settings, options):
    files = {
        ".opencode/commands/c.md": "Follow `docs/go.md`.",
        "docs/go.md": "## Step 1: Feed the quokka\n\nRun `make quokka`.\n\n## Step 2: Go\n",
    }
    assert site(files).holding("quokka")
    assert site({**files, "mkdocs-harness.yml": settings}, *options).holding("quokka") == []


def test_a_trace_that_leaves_out_named_agents_says_so_first(site):
    names = ("scout", "sizer", "judge")
    files = {f".opencode/agents/{one}.md": "---\nmode: subagent\n---\nWork." for one in names}
    files[".opencode/commands/go.md"] = (
        "When this command is invoked:\n\n1. Delegate to @scout.\n2. Keep to the stages:\n"
        "   - Stage A: `sizer`\n   - Stage B: `judge`\n"
    )
    text = site(files).block("command", "go").text
    assert (
        "it leaves out at least 2 agents that the text names, and may hand work to: sizer and judge"
        in text
    )
    assert "At least scout" in text


@pytest.mark.parametrize(
    ("lead", "condition"),
    [
        ("When this command is invoked", ""),
        ("When called", ""),
        ("When the command is run", ""),
        ("When a user invokes this", ""),
        ("When the user types this command", ""),
        ("When it fails", "When it fails"),
    ],
)
def test_to_be_run_is_no_condition(analysed, lead, condition):
    analysis = analysed(
        {".opencode/commands/go.md": f"{lead}:\n\n1. Delegate to @general.\n2. Stop."}
    )
    trace = trace_of(Handbook(analysis), analysis.harness.commands["go"])
    assert [one.condition for one in trace.facts.procedure.all_orders()] == [condition]
