"""Spares each MkDocs build a listing of Material's 14,000 icons, which MkDocs then throws away."""

import os

import jinja2


def _list_templates(loader):
    found = set()
    for top in loader.searchpath:
        for folder, inner, names in os.walk(top):
            inner[:] = [name for name in inner if name != ".icons"]
            paths = (os.path.relpath(f"{folder}/{name}", top) for name in names)
            found.update(path.replace(os.sep, "/") for path in paths)
    return sorted(found)


jinja2.FileSystemLoader.list_templates = _list_templates
