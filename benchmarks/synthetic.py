"""A seeded harness of any size, whose texts differ and refer to each other."""

import itertools
import json
import random
from pathlib import Path

_SYLLABLES = [first + second for first in "bcdfglmnprstv" for second in "aeiou"]
_PERMISSIONS = (
    "",
    "permission:\n  edit: deny\n",
    'permission:\n  edit: deny\n  bash:\n    "*": deny\n    "ls *": allow\n    "{0} *": allow\n',
    'permission:\n  bash: ask\n  edit:\n    "*": deny\n    "{0}/*": allow\n',
)


class _Author:
    def __init__(self, blocks: int) -> None:
        self.random = random.Random(blocks)
        self.words = [
            "".join(self.random.choices(_SYLLABLES, k=self.random.randint(1, 4)))
            for _ in range(8000)
        ]
        # Zipf's law, as in real text.
        self.weights = list(itertools.accumulate(1 / rank for rank in range(1, 8001)))
        shares = {"agent": 0.25, "command": 0.25, "skill": 0.4, "rule": 0.1}
        self.names = {
            kind: [f"{self.word()}-{kind[0]}{number}" for number in range(int(blocks * share))]
            for kind, share in shares.items()
        }

    def word(self) -> str:
        return self.random.choice(self.words)

    def phrase(self, length: int) -> str:
        words = self.random.choices(self.words, cum_weights=self.weights, k=length)
        return " ".join(words).capitalize()

    def any(self, kind: str) -> str:
        return self.random.choice(self.names[kind])

    def mention(self) -> str:
        return self.random.choice(
            [
                f"Load the `{self.any('skill')}` skill.",
                f"Delegate to @{self.any('agent')}.",
                f"See `/{self.any('command')}`.",
                f"Follow `.opencode/rules/{self.any('rule')}.md`.",
            ]
        )

    def text(self) -> str:
        """About 4 KB, which is the median of real prompts."""
        parts = [f"# {self.phrase(3)}", f"{self.phrase(40)}."]
        for step in range(1, self.random.randint(4, 8)):
            parts += [f"## Step {step}: {self.phrase(3)}", f"{self.phrase(45)}. {self.mention()}"]
            parts.append("\n".join(f"- **{self.phrase(2)}**: {self.phrase(10)}" for _ in range(4)))
            if self.random.random() < 0.4:
                parts.append(f'```bash\ngit log --grep "{self.word()}"\nmake {self.word()}\n```')
        rows = (f"| `{self.word()}` | {self.phrase(8)} |" for _ in range(4))
        return "\n\n".join([*parts, "\n".join(["| Name | Use |", "|---|---|", *rows])]) + "\n"


def write_harness(root: Path, blocks: int) -> None:
    author = _Author(blocks)
    files = {"AGENTS.md": author.text()}

    def add(path: str, keys: str) -> None:
        front = f"---\ndescription: {author.phrase(16)}\n{keys}---\n"
        files[f".opencode/{path}"] = front + author.text()

    for number, name in enumerate(author.names["agent"]):
        mode = "subagent" if number % 10 else "primary"
        permission = author.random.choice(_PERMISSIONS).format(author.word())
        add(f"agents/{name}.md", f"mode: {mode}\nmodel: acme/model-{number % 4}\n{permission}")
    for name in author.names["command"]:
        add(f"commands/{name}.md", f"agent: {author.any('agent')}\n")
    for name in author.names["skill"]:
        add(f"skills/{name}/SKILL.md", f"name: {name}\n")
    for name in author.names["rule"]:
        files[f".opencode/rules/{name}.md"] = author.text()
    config = {
        "instructions": [f".opencode/rules/{name}.md" for name in author.names["rule"][:5]],
        "permission": {"bash": {"*": "allow", "git push --force*": "deny"}},
    }
    files["opencode.json"] = json.dumps(config, indent=2)
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "utf-8")
