"""Starters for plugins, custom tools and MCP servers."""

from __future__ import annotations

from mkdocs_harness.analysis import Analysis
from mkdocs_harness.analysis.guide import conventions
from mkdocs_harness.analysis.guide.edits import Edit, Starter, config_edits, entry_in
from mkdocs_harness.opencode.layout import PLUGIN_FOLDERS, TOOL_FOLDERS

_PLUGIN = """\
import type { Plugin } from "@opencode-ai/plugin"

export const CiStatus: Plugin = async ({ $, client }) => ({
  event: async ({ event }) => {
    if (event.type === "session.created") {
      const run = await $`gh run list --limit 1 --json conclusion`.nothrow().text()
      if (run.includes("failure")) {
        await client.tui.showToast({ body: { message: "CI is failing", variant: "warning" } })
      }
    }
  },
})
"""
_TOOL = """\
import { tool } from "@opencode-ai/plugin"

export default tool({
  description: "List the latest commits that changed a file",
  args: { path: tool.schema.string().describe("The file") },
  async execute({ path }) {
    return await Bun.$`git log --oneline -10 -- ${path}`.text()
  },
})
"""
_SERVER = {
    "type": "remote",
    "url": "https://tracker.example.com/mcp",
    "headers": {"Authorization": "Bearer {env:TRACKER_TOKEN}"},
}


def plugin(analysis: Analysis) -> Starter:
    path = conventions.script_path(analysis.harness, PLUGIN_FOLDERS, "ci-status")
    return Starter((Edit("create", path, _PLUGIN, "typescript"),))


def tool(analysis: Analysis) -> Starter:
    path = conventions.script_path(analysis.harness, TOOL_FOLDERS, "history")
    return Starter((Edit("create", path, _TOOL, "typescript"),))


def server(analysis: Analysis) -> Starter:
    harness = analysis.harness
    name = conventions.free_name("tracker", harness.mcp)
    file = next((one.path for one in harness.mcp.values()), None)
    edits = config_edits(harness, [entry_in("mcp", name, _SERVER, file)])
    here = f"To keep its tools from an agent, deny `{name}_*` in that agent's `permission`."
    return Starter(tuple(edits), here, name)
