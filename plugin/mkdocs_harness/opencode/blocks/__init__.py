"""From merged settings and files to each kind of block."""
