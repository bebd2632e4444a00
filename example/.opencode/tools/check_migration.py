"""Print what is unsafe in a SQL migration. Run by check_migration.ts."""

import re
import sys
from pathlib import Path

UNSAFE = {
    r"CREATE (UNIQUE )?INDEX (?!CONCURRENTLY)": "blocks writes; add CONCURRENTLY",
    r"DROP (TABLE|COLUMN)": "breaks the last release, unless that has stopped using it",
    r"\bRENAME\b": "breaks the last release; add the new name first",
}

lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
objections = [
    f"line {number}: {reason}"
    for number, line in enumerate(lines, 1)
    for pattern, reason in UNSAFE.items()
    if re.search(pattern, line, re.IGNORECASE)
]
print("\n".join(objections) or "No objection.")
