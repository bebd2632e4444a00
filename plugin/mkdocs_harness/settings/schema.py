"""The JSON Schema of the settings file, for editors.

To renew the shipped copy:

    python -m mkdocs_harness.settings.schema > docs/mkdocs-harness.schema.json
"""

from __future__ import annotations

import json

from mkdocs_harness.settings import SETTINGS_FILE
from mkdocs_harness.settings.definition import SETTINGS


def schema_text() -> str:
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": SETTINGS_FILE}
    return json.dumps(head | SETTINGS.schema(), indent=2)


if __name__ == "__main__":
    print(schema_text())
