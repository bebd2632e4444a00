"""All that is a fact about OpenCode."""

MODELLED_VERSION = "1.19.5"
