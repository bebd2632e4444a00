"""The anti-pattern checks."""
