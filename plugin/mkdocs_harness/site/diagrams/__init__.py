"""Diagrams: builders of Mermaid source, and the pictures that pages make with them."""
