"""What texts cost in context, and which belong in another kind of block."""
