"""What differs in behaviour between two harnesses."""
