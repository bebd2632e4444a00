"""The only code that reads the project: a working tree or a git revision."""
