"""What the names and paths in a harness's texts lead to, and which lead nowhere.

`lookup` and `written_paths` resolve one mention, `links` collects those that resolve, and `reach`
follows them. `broken_mentions` collects the rest, less those that `meant_to_exist` rules out.
`surroundings`, `asides` and `sample_texts` read the words round a place in a text.
"""
