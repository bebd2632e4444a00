import { tool } from "@opencode-ai/plugin"

export default tool({
  description: "Check a SQL migration for statements that would lock a table or break the last release",
  args: {
    file: tool.schema
      .string()
      .regex(/^\d{4}_\w+\.sql$/)
      .describe("The name of a file in migrations/"),
  },
  async execute({ file }, context) {
    const script = `${import.meta.dir}/check_migration.py`
    return await Bun.$`python3 ${script} migrations/${file}`.cwd(context.directory).text()
  },
})
