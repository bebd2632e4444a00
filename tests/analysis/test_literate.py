import pytest
from mkdocs_harness.analysis.literate import literate

HEADED = """---
literate: true
variables:
  - {name: env, type: choice, prompt: "Where to?"}
conditions:
  env: {test: step3, live: 2, moon: 9}
---
## Step 1: Choose
Deploy to {{env}}.
## Step 2: Get approval
Ask {{owner}}.
## Step 3: Deploy
Go to {{ env }}.
"""

SEPARATED = """---
literate: true
---
```yaml {config}
step: ask
parse:
  sure: bool
next:
  "sure === true": make
  _: cancel
```
Ask whether to go on. Be brief.
---
```yaml {config}
step: make
stop: true
```
Make it, since $sure.

```bash {exec mode=store}
echo $other
---
```

---

```yaml {config}
step: cancel
next: ask
```
Say sorry.
"""


@pytest.fixture
def script(analysed):
    def read(text):
        analysis = analysed({".opencode/commands/go.md": text})
        return literate(analysis, analysis.harness.commands["go"])

    return read


def ways(script):
    return [[(branch.condition, branch.to) for branch in step.branches] for step in script.steps]


def test_variables_and_conditions_in_frontmatter(script):
    found = script(HEADED)
    assert [(v.name, v.type, v.prompt, v.declared) for v in found.variables] == [
        ("env", "choice", "Where to?", True),
        ("owner", "", "", False),
    ]
    assert [step.title for step in found.steps] == ["Choose", "Get approval", "Deploy"]
    assert ways(found) == [
        [("env is test", 2), ("env is live", 1), ("env is moon", None)],
        [("", 2)],
        [],
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_steps_between_separators(script, line_end):
    found = script(SEPARATED.replace("\n", line_end))
    assert [(v.name, v.type, v.source.line) for v in found.variables] == [("sure", "bool", 7)]
    assert [(step.name, step.title, step.runs, step.source.line) for step in found.steps] == [
        ("ask", "Ask whether to go on", (), 4),
        ("make", "Make it, since $sure", ("bash",), 14),
        ("cancel", "Say sorry", (), 27),
    ]
    assert ways(found) == [[("sure === true", 1), ("", 2)], [], [("", 0)]]


def test_a_config_that_is_not_yaml_is_named(script):
    [step] = script("---\nliterate: true\n---\n```yaml {config}\nnext: [\n```\nGo.").steps
    assert "not valid YAML" in step.problem


@pytest.mark.parametrize(
    "keys", ["variables: 3", "variables: [[1], null]", "conditions: [1]", "conditions: {a: 1}"]
)
def test_frontmatter_of_another_shape_adds_nothing(script, keys):
    found = script(f"---\nliterate: true\n{keys}\n---\n## Step 1\nA\n## Step 2\nB")
    assert (found.variables, ways(found)) == ((), [[("", 1)], []])


def test_an_ordinary_command_is_no_script(script):
    assert script(HEADED.replace("literate: true", "literate: false")) is None
