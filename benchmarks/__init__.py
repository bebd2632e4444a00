"""Times mkdocs-harness beside its peers. Run `make benchmark`."""
