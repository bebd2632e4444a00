"""What OpenCode accepts, refuses, translates or ignores in a setting."""
