"""What several checks use to word their findings. No module here is a check."""
