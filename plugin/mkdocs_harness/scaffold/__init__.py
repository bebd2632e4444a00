"""What `init` writes: a site's `mkdocs.yml`, and a workflow that publishes it."""
