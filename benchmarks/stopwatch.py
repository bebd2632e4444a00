"""Runs a command, and prints its exit status, wall time, CPU time and peak memory as JSON.

A process starts with its parent's peak memory, so the parent must be as small as this one.
"""

import json
import os
import sys
import time

start = time.perf_counter()
onto_stderr = [(os.POSIX_SPAWN_DUP2, 2, 1)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=onto_stderr)
_, status, usage = os.wait4(child, 0)
wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print(json.dumps([os.waitstatus_to_exitcode(status), wall, cpu, usage.ru_maxrss / 1024]))
