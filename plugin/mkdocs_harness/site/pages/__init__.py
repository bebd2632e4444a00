"""One module for each section: which pages it has, and what their templates are given."""
