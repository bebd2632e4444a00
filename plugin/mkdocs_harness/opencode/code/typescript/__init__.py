"""Reads plugin and tool scripts by parsing them. Nothing in a script ever runs."""
