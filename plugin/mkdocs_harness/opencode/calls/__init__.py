"""What OpenCode does with a tool call."""
