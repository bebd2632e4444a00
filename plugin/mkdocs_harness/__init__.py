"""Turns an OpenCode harness into a handbook."""
