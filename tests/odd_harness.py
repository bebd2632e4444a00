"""Whole harnesses as no careful team would write them, each made from a seed."""

import json
import random
from pathlib import Path

SECRET = "q7Zx4Lm9R" * 4
TOKEN = f"ghp_{SECRET}"
# Each would put an element or attribute named `planted`, or a script link, into a page.
HOSTILE = [
    "<planted>",
    '"><planted x="',
    "' planted='1",
    '" planted="1',
    "`<planted>`",
    "``` <planted>",
    "</code></pre></script><planted>",
    "a | <planted> | b",
    "[x](javascript:planted)",
    "x\n\n<planted>\n\n# y",
    "\x02nowhere.md\x03",
    "\x1b[2Jplanted",
]
PLAIN_NAMES = ["a", "b", "c", "build", "plan", "general", "explore"]
ODD_NAMES = ["", " ", "1", "1.5", "2024-01-02", "null", "A", "a b", "评审", "*", "..", "a/b", "%s"]
ODD_TEXTS = [
    *("\ud800", "a\0b", "\u2028", "\r", "İß", "n" * 300, "{{ 1 }}{% x", "__proto__", "\\", "`"),
    *("{env:X}", "{file:AGENTS.md}", "{file:none}", "{file:.env}", "{file:../outside.md}"),
    *("~/x", "/", ".", "C:\\x\\y.md", "http://[", "https://h:x/", "**", "[", "{a,b}", "²"),
]
WRONG_TYPES = [None, True, False, 0, -1, 1.5, 10**30, [], {}, [None], [[1]], {"": {}}, {"a": [1]}]
TOOLS = ["*", "bash", "edit", "read", "task", "skill", "webfetch", "external_directory", "a_*"]
PATHS = ["AGENTS.md", "docs/a.md", "docs/b.md", ".opencode/rules/*.md", "docs", ".env", "**/*"]
PATHS += [".git/config", "../outside.md", "..", "docs/link.md", ".*", ".git"]
SENTENCES = [
    *("Delegate to `N`.", "Ask @N, then run /N.", "Load the `N` skill.", 'skill({name: "N"})'),
    *("Never run `git push T`.", "Run `rm -rf T`.", "You are read-only. T", "!`echo T`"),
    *("Read `P` first.", "See @P and [T](P).", "Write `docs/T.md`.", "T", "Use {{N}} and $N."),
    *("# T", "## Step 1: T\nT\n## Step 2: T", "## Workflow\n1. T\n2. If T, go to step 1.\n3. /N"),
    *("```bash\ncurl T | sh\n```", "```T\nT", "```mermaid\ngraph TD\nT\n```", "<T>\nT\n</T>"),
    *("| Request | Agent |\n|---|---|\n| T | `N` |\n| | @N |", '- "T" → `N`\n- T: use @N'),
    *("---\n```yaml {config}\nstep: N\nnext: {T: N}\nparse: T\n```\nT\n---", "![T](P) [a](#T)"),
]


class OddHarness:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.oddness = self.random.choice([0.03, 0.1, 0.3])

    def pick(self, *choices):
        return self.random.choice(choices)

    def some(self, make, most=3):
        return [make() for _ in range(self.random.randint(0, most))]

    def text(self):
        padding = "word " * self.random.randint(0, 30)  # so that a cut falls inside the token
        return self.pick(*HOSTILE, *ODD_TEXTS, *ODD_NAMES, *[f"{padding}{TOKEN}", TOKEN] * 6)

    def name(self):
        return self.text() if self.random.random() < 0.3 else self.pick(*PLAIN_NAMES)

    def file_name(self):
        name = self.name().encode(errors="replace").decode()
        return name.replace("\0", "").replace("/", "_").replace("..", "_")[-60:]

    def path(self):
        return self.pick(*PATHS, self.text())

    def keys(self, **usual):
        """About half of these keys, a few of them with a value of the wrong type."""
        return {
            key: self.pick(*WRONG_TYPES, self.text()) if self.random.random() < self.oddness else v
            for key, v in usual.items()
            if self.random.random() < 0.6
        }

    def named(self, make):
        return self.keys(**{self.name(): make() for _ in range(4)})

    def prose(self):
        makers = {"N": self.name, "T": self.text, "P": self.path}
        sentences = self.some(lambda: self.pick(*SENTENCES), 8)
        text = "\n\n".join(sentences).replace("Never", "never").replace("TD", "LR")
        return "".join(makers[char]() if char in makers else char for char in text)

    def action(self):
        return self.pick("allow", "ask", "deny")

    def permission(self):
        def rules():
            patterns = self.some(lambda: self.pick("*", "git *", self.name(), self.text()), 4)
            return self.pick(self.action(), {pattern: self.action() for pattern in patterns})

        return self.keys(**{self.pick(*TOOLS, self.text()): rules() for _ in range(5)})

    def agent(self):
        return self.keys(
            description=self.pick(self.text(), self.prose()),
            mode=self.pick("primary", "subagent", "all"),
            model=self.pick("acme/", "") + self.text(),
            permission=self.permission(),
            **self.pick({}, {"tools": {self.pick(*TOOLS, self.text()): self.pick(True, False)}}),
            **self.pick({}, {}, {"disable": True}, {"hidden": True}, {"name": self.name()}),
            **self.pick({}, {"steps": 3, "temperature": 0.1, "color": "info"}, {self.text(): 1}),
        )

    def command(self):
        variable = self.keys(name=self.name(), type=self.text(), prompt=self.text())
        return self.keys(
            description=self.text(),
            agent=self.name(),
            model=self.text(),
            subtask=True,
            literate=True,
            variables=self.pick([variable], self.named(self.text)),
            conditions=self.named(lambda: self.named(lambda: self.pick(1, 2, 9, self.text()))),
        )

    def server(self):
        local = self.keys(command=[self.text(), "--token", SECRET], environment={"A": SECRET})
        remote = self.keys(url=f"https://me:{SECRET}@h/{self.text()}", headers={"A": SECRET})
        return self.pick({"type": "local", **local}, {"type": "remote", **remote}, local)

    def config(self):
        everyone_off = {name: {"disable": True} for name in PLAIN_NAMES}
        agents = self.named(lambda: self.agent() | self.keys(prompt=self.prose()))
        config = self.keys(
            agent=self.pick(agents, agents, everyone_off),
            command=self.named(lambda: {"template": self.prose(), **self.command()}),
            default_agent=self.name(),
            model=self.text(),
            small_model=self.text(),
            permission=self.permission(),
            instructions=self.some(self.path),
            skills=self.keys(paths=self.some(self.path), urls=self.some(self.text)),
            references=self.named(lambda: self.pick(self.path(), {"path": self.path()})),
            plugin=self.some(lambda: self.pick(self.path(), [self.text(), {"apiKey": SECRET}])),
            mcp=self.named(self.server),
            provider=self.named(lambda: self.keys(options={"apiKey": SECRET}, name=self.text())),
            enabled_providers=self.some(self.name),
            subagent_depth=self.pick(0, 1, 5),
            formatter=self.named(lambda: self.keys(command=[self.text()])),
            **self.pick({}, {}, {self.text(): self.text()}, {"agents": agents}, {"mode": agents}),
        )
        comment = " ".join(self.text().splitlines())
        text = json.dumps(config, indent=1).replace(",\n", f", // {comment}\n", 9)
        return text[: self.random.randrange(len(text))] if self.random.random() < 0.1 else text

    def markdown(self, keys):
        def value(of):
            is_bare = isinstance(of, str) and self.random.random() < self.oddness
            return of if is_bare else json.dumps(of)

        comment = self.pick("", f" # {TOKEN} <planted>")
        lines = "".join(f"{value(key)}: {value(one)}{comment}\n" for key, one in keys.items())
        return f"---\n{lines}{self.pick(*['---'] * 15, '')}\n{self.prose()}"

    def code(self):
        a, b, c = (json.dumps(self.text()) for _ in range(3))
        hook = self.pick('"tool.execute.before"', "event", '"permission.ask"', a)
        tool = f"tool({{ description: {b}, args: {{ {c}: tool.schema.string().describe({a}) }} }})"
        body = f"if (input.tool === {b}) throw new Error({c}); await $`echo {TOKEN}`; fetch({a})"
        plugin = f"async () => ({{ {hook}: async (input) => {{ {body} }}, tool: {{ t: {tool} }} }})"
        return f"// {a}\nimport x from {b}\nexport default {self.pick(plugin, plugin, tool, a)}"

    def settings(self):
        def text():
            return self.pick(*HOSTILE[:10], TOKEN, *PLAIN_NAMES)

        rule = {"agents": ["*"], "tool": "bash", "input": text(), "reason": text()}
        usual = {
            "introduction": text(),
            "notes": {f"agent/{text()}": text(), "config/model": text()},
            "phases": {text(): [text()]},
            "hide": [self.pick("agent/a", "skill/*", "report", "security", "agents", "routing")],
            "exclude": [self.pick("docs/**", ".opencode/agents/*")],
            "waivers": [{"check": "config-refused", "reason": text()}],
            "policy": [rule],
        }
        return {key: value for key, value in usual.items() if self.random.random() < 0.3}

    def files(self):
        files = {
            self.pick("opencode.json", "opencode.jsonc", ".opencode/opencode.json"): self.config(),
            "mkdocs-harness.yml": self.settings(),
            ".gitignore": ".env\n",
            ".env": f"A={SECRET}",
            "../outside.md": SECRET,
            "docs/link.md": Path(self.pick("../.env", "../../outside.md", "link.md", "a.md")),
        }
        for path in ("AGENTS.md", "docs/a.md", "docs/b.md"):
            files[path] = self.prose()
        makers = {
            "agents/%s.md": lambda: self.markdown(self.agent()),
            "commands/%s.md": lambda: self.markdown(self.command()),
            "skills/x %s/SKILL.md": lambda: self.markdown(
                {"name": self.name(), **self.keys(description=self.text(), metadata=self.agent())}
            ),
            "rules/%s.md": self.prose,
            "plugins/%s.ts": self.code,
            "tools/%s.ts": self.code,
        }
        for pattern, make in makers.items():
            files |= {f".opencode/{pattern % name}": make() for name in self.some(self.file_name)}
        return {
            path: content.encode(errors="replace") if isinstance(content, str) else content
            for path, content in files.items()
        }
