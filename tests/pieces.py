"""Small pieces of a harness, each a dict of files. Join them with `|`."""

AGENT = ".opencode/agents/dev.md"
SKILL = ".opencode/skills/ship/SKILL.md"
COMMAND = ".opencode/commands/go.md"
PLUGIN = ".opencode/plugins/guard.ts"
SETTINGS = "mkdocs-harness.yml"


def config(**keys):
    return {"opencode.json": keys}


def rules(**permission):
    return config(permission=permission)


def agent(frontmatter="mode: subagent", path=AGENT):
    return {path: f"---\n{frontmatter}\n---\nWork.\n"}


def skill(frontmatter="name: ship\ndescription: Ships.", path=SKILL):
    return agent(frontmatter, path)


def plugin(hooks):
    return {PLUGIN: f"export const Guard = async () => ({{ {hooks} }})\n"}


def prompted_agent(prompt, settings="", name="helper"):
    return {f".opencode/agents/{name}.md": f"---\nmode: subagent\n{settings}\n---\n{prompt}\n"}
