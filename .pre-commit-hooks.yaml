- id: mkdocs-harness-check
  name: mkdocs-harness check
  description: Report what in an OpenCode harness does not work as its authors think.
  entry: mkdocs-harness check
  language: python
  # Any change can break a harness, and pre-commit lists no deleted file.
  always_run: true
  pass_filenames: false
