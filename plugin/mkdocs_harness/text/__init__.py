"""Text as such: escaping, masking and wording, with no knowledge of a harness."""
