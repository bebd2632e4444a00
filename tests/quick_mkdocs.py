"""Spares each MkDocs build work that is no part of what is tested, and is the same each time."""

import os
import sysconfig

import jinja2

_INSTALLED = sysconfig.get_path("purelib")
_compile, _compiled = jinja2.Environment.compile, {}


def _compile_once(environment, source, name=None, filename=None, *more, **options):
    """For a theme's templates. The plugin's own cache starts empty for each set of plugins."""
    if more or options or not str(filename).startswith(_INSTALLED):
        return _compile(environment, source, name, filename, *more, **options)
    key = (filename, name, environment.trim_blocks, environment.autoescape, *environment.extensions)
    if key not in _compiled:
        _compiled[key] = _compile(environment, source, name, filename)
    return _compiled[key]


def _list_templates(loader):
    """Without Material's 14,000 icons, which MkDocs would throw away."""
    found = set()
    for top in loader.searchpath:
        for folder, inner, names in os.walk(top):
            inner[:] = [name for name in inner if name != ".icons"]
            paths = (os.path.relpath(f"{folder}/{name}", top) for name in names)
            found.update(path.replace(os.sep, "/") for path in paths)
    return sorted(found)


jinja2.Environment.compile = _compile_once
jinja2.FileSystemLoader.list_templates = _list_templates
