"""What the names and paths in a harness's texts lead to, and which lead nowhere."""
