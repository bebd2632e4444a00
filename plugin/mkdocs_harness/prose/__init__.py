"""What a Markdown text says: its outline, steps and mentions, with line numbers."""
