"""What plugins and custom tools define, read from their source."""
