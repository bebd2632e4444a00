"""Puts a handbook into a MkDocs build."""
