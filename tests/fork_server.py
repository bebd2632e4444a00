"""What `processes.forked` forks from: all that a command imports, and no harness read.

Importing costs more than most commands do.
"""

import gc
import pkgutil
from importlib import import_module

import mkdocs_harness
import quick_mkdocs  # noqa: F401

OTHERS = [
    "markdown.extensions.fenced_code",
    "markdown.extensions.tables",
    "material.plugins.search.plugin",
    "mkdocs.commands.serve",
    "pytest",  # each fork runs the main script's imports again
]
for module in pkgutil.walk_packages(mkdocs_harness.__path__, "mkdocs_harness."):
    if not module.name.endswith("__main__"):
        import_module(module.name)
for name in OTHERS:
    import_module(name)
gc.freeze()  # or each fork would copy their memory, by looking through it
