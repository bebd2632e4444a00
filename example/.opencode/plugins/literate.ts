// Runs a command marked `literate: true` as a script: one "Step N" section for each turn.
// Its `variables` are filled from the command's arguments, in order.
import type { Plugin } from "@opencode-ai/plugin"

type Script = {
  agent?: string
  literate?: boolean
  variables?: { name: string; prompt: string }[]
  conditions?: Record<string, Record<string, number>>
}

// After a step that uses a variable with a condition, go to the step that its value names.
function prompts(script: Script, body: string, values: Record<string, string>): string[] {
  const steps = body.split(/^(?=## Step \d+)/m).filter((part) => part.startsWith("## Step"))
  const chosen = []
  for (let number = 1; number <= steps.length; ) {
    const step = steps[number - 1]
    chosen.push(step.replace(/\{\{(\w+)\}\}/g, (_, name) => values[name]))
    const jumps = Object.entries(script.conditions ?? {})
      .filter(([name]) => step.includes(`{{${name}}}`))
      .map(([name, targets]) => targets[values[name]] ?? 0)
    number = Math.max(number + 1, ...jumps)
  }
  return chosen
}

export const Literate: Plugin = async ({ client, directory }) => {
  const running = new Map<string, { agent?: string; left: string[] }>()

  return {
    "command.execute.before": async (input, output) => {
      const file = Bun.file(`${directory}/.opencode/commands/${input.command}.md`)
      if (!(await file.exists())) return
      const [, frontmatter = "", body = ""] = (await file.text()).split(/^---\r?$/m)
      const script = Bun.YAML.parse(frontmatter) as Script | null
      if (!script?.literate) return

      const variables = script.variables ?? []
      const words = input.arguments.split(/\s+/).filter(Boolean)
      const unanswered = variables.slice(words.length).map((variable) => variable.prompt)
      const values = Object.fromEntries(variables.map(({ name }, index) => [name, words[index]]))
      const [first, ...left] = unanswered.length
        ? [`Tell the user to add these answers to /${input.command}: ${unanswered.join(" ")}`]
        : prompts(script, body, values)

      running.set(input.sessionID, { agent: script.agent, left })
      for (const part of output.parts) if (part.type === "text") part.text = first
    },

    event: async ({ event }) => {
      if (event.type === "session.error") running.delete(event.properties.sessionID ?? "")
      if (event.type !== "session.idle") return
      const id = event.properties.sessionID
      const run = running.get(id)
      const text = run?.left.shift()
      if (!run || !text) return void running.delete(id)
      await client.session.promptAsync({
        path: { id },
        body: { agent: run.agent, parts: [{ type: "text", text }] },
      })
    },
  }
}
