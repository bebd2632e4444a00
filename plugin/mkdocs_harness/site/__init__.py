"""Lays results out as a handbook. Decides nothing."""
