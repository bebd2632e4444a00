"""What is left of a file's encoding in its decoded text."""

BOM = "\ufeff"


def join_surrogates(text: str) -> str:
    """JSON and JavaScript escape a rare character as two halves. A lone half fits in no file."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
