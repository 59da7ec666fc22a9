"""The wall time and peak memory of a whole process, with its children."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def cost_of(*command, env=None):
    started, peak = time.perf_counter(), 0
    log = tempfile.TemporaryFile("w+")  # noqa: SIM115
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=log, env=env)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(one.memory_info().rss for one in family))
        time.sleep(0.02 if time.perf_counter() - started < 3 else 0.1)
    if process.returncode:
        log.seek(0)
        raise SystemExit(f"failed: {' '.join(map(str, command))}\n{log.read()}")
    return Cost(time.perf_counter() - started, peak / 1e9)


def l1scope_cost(*arguments, env=None):
    return cost_of(sys.executable, "-m", "l1scope", *arguments, env=env)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
