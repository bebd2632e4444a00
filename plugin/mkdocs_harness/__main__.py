from mkdocs_harness.cli import main

main()
