"""Escaping and masking, for each kind of output."""
