opencode_version: "1.19.5"

introduction: |
  This is how the Quayside team works with OpenCode. Quayside, an invented product, rents out
  berths in marinas.

  For a feature, type `/plan`, read what it writes, and then type `/build`. For a fault, type
  `/investigate` and then `/fix`. If in doubt, just say what you want: the lead will pass it on.
  No agent pushes, so you see every commit before anyone else does.

notes:
  agent/lead: It cannot touch code, so that it hands work out instead of doing it.
  agent/developer: The only agent with an open shell. Its denies stop slips, not a determined model.
  agent/investigator: The only agent that reads production logs.
  agent/reviewer: Its shell runs only three lines, but OpenCode does not check a redirect after a pipe, so we do not call it read-only.
  model/openai/gpt-5: Reviews use another provider than the code that they review.
  config/share: Conversations can hold personal data, so none is ever published.

phases:
  Understand: [plan, investigate]
  Change: [build, fix, migrate]
  Check: [review]
  Ship: [document, release]

policy:
  - agents: ["*"]
    act: force-push
    reason: Only people push.

  - agents: [security-auditor]
    act: edit-source
    through_delegation: true
    reason: An audit must not change what it audits.

  - agents: [planner, docs-writer, investigator]
    act: edit-harness
    reason: An agent that writes only Markdown must not be able to rewrite a prompt.

  - agents: [investigator]
    tool: bash
    through_delegation: true
    reason: Logs hold text from strangers, which must never reach a shell.
