"""What prose says of agents, so that checks can set it against the config."""
