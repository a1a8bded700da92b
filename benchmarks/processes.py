"""Time and memory of a triplemill command."""

import os
import subprocess
import sys
import time

import psutil


def measure(arguments, environment):
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "triplemill", *map(str, arguments)],
        env={**os.environ, **environment},
        stdout=subprocess.DEVNULL,
    )
    peak = 0
    watched = psutil.Process(process.pid)
    # Sampled, since the kernel's own peak for a child includes its parent's size at the fork.
    while process.poll() is None:
        time.sleep(0.05)
        peak = max(peak, watched.memory_info().rss)
    if process.returncode:
        raise SystemExit(f"triplemill {arguments[0]} ended with status {process.returncode}")
    return {"seconds": round(time.perf_counter() - started, 1), "peak_megabytes": peak >> 20}
