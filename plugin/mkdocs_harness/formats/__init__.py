"""What the commands print: terminal text, JSON, SARIF or a pull-request comment."""
