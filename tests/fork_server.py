"""What `processes.forked` forks from: all that a command imports or compiles at its start.

That costs more than most commands do. The only harness that it has read is one of no test's.
"""

import gc
import pkgutil
import tempfile
from importlib import import_module
from pathlib import Path

import mkdocs_harness
import quick_mkdocs  # noqa: F401
from mkdocs_harness.site.layout import Layout
from mkdocs_harness.site.reading import read_handbook
from mkdocs_harness.site.standalone import write_site
from support import write_files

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
with tempfile.TemporaryDirectory() as folder:
    write_files(Path(folder), {".opencode/commands/warm-up.md": "```sh\ntrue\n```"})
    write_site(read_handbook(Path(folder)).book, Layout("Warm-up"), Path(folder, "site"))
gc.freeze()  # or each fork would copy their memory, by looking through it
