"""Reasoning about all the calls that lists of permissions match."""
