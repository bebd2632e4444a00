"""What the names and paths in a harness's texts lead to, and which lead nowhere.

`lookup` and `written_paths` resolve what a statement names. `pointers` collects each naming of a
block, and `reach` follows them. `missing` collects the blocks that are not there, and
`project_paths` the project's own files. `provided` knows what could supply one, and `suggestions`
what was meant.
"""
