// Keeps committed migrations as they are, and warns when a new one is left uncommitted.
import type { Plugin } from "@opencode-ai/plugin"

const MIGRATION = /(^|[\\/])migrations[\\/].+\.sql$/

export const MigrationGuard: Plugin = async ({ $, client, directory }) => ({
  "tool.execute.before": async (input, output) => {
    if (input.tool !== "edit" && input.tool !== "write") return
    const path = output.args.filePath
    if (!MIGRATION.test(path)) return
    const commit = await $`git log -1 --format=%h -- ${path}`.cwd(directory).text()
    if (commit.trim()) throw new Error(`${path} is already committed. Add a new migration instead.`)
  },

  event: async ({ event }) => {
    if (event.type !== "session.idle") return
    const changes = await $`git status --short migrations`.cwd(directory).text()
    if (!changes.trim()) return
    await client.tui.showToast({ body: { variant: "warning", message: "A migration is not committed" } })
  },
})
