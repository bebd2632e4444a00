"""Findings and changes as terminal text, JSON, SARIF or a comment."""
