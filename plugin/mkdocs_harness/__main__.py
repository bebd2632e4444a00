from mkdocs_harness.cli import run

run()
