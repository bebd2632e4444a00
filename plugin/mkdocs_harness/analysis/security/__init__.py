"""What each agent can really do."""
