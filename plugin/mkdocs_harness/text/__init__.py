"""Text as such: escaping, masking, wording and YAML, with no knowledge of a harness."""
