"""The languages of a harness's files: JSONC, frontmatter and substitutions, with lines kept."""
