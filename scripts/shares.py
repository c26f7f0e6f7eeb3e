#!/usr/bin/env python3
"""Measures the CPU time that a bot gets beside hogs, against a quiet run.

The bot thinks by the clock: at start, when all seats are asked at once, and in
its turns, while a hog thinks in the other game. Needs Linux and two idle cores.
Run as a script by the judge, this file is also each of the bots.
"""

from __future__ import annotations

import argparse
import contextlib
import csv
import hashlib
import json
import mmap
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

THINK = 0.1  # seconds
PHASES = ("start", "keep", "turn")
# A hog works from each request until well after its reply.
BURST = 3 * THINK
BUSY_UNTIL = memoryview(mmap.mmap(-1, 8)).cast("d")  # shared with its children
WAKE, WAKER = os.pipe()
DATA = bytes(1 << 18)


def compute() -> None:
    hashlib.sha256(DATA)  # lets other threads run too


def start_a_thread() -> None:
    thread = threading.Thread(target=os.kill, args=(os.getpid(), 0))
    thread.start()
    thread.join()


def in_thread(work: Callable[[], None]) -> None:
    threading.Thread(target=toil, args=(work,), daemon=True).start()


def in_process(work: Callable[[], None]) -> None:
    if os.fork() == 0:
        with contextlib.suppress(OSError):
            os.setsid()
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, range(os.cpu_count() or 1))
        toil(work)


def toil(work: Callable[[], None]) -> None:
    while os.read(WAKE, 1):
        while time.monotonic() < BUSY_UNTIL[0]:
            work()


HOGS = {
    "150 threads": (150, in_thread, compute),
    "900 threads": (900, in_thread, compute),
    "50 processes": (50, in_process, compute),
    "brief threads": (4, in_process, start_a_thread),
}


def play(role: str) -> None:
    for line in sys.stdin:
        message = json.loads(line)
        phase = message["type"]
        if phase not in PHASES:
            os._exit(0)
        if role == "searcher":
            began, cpu = time.monotonic(), time.process_time()
            while time.monotonic() - began < THINK:
                pass
            print("got", phase, time.process_time() - cpu, file=sys.stderr)
        elif role in HOGS:
            count, start, work = HOGS[role]
            for _ in range(count if phase == "start" else 0):
                start(work)
            BUSY_UNTIL[0] = time.monotonic() + BURST
            os.write(WAKER, bytes(count))
            time.sleep(THINK)
        reply: dict[str, object] = {"ready": True, "keep": [0]}
        if phase == "turn":
            reply = {"letter": message["hand"][0], "hour": message["open"][0]}
        os.write(1, json.dumps(reply).encode() + b"\n")


def measure(judge: str, rival: str) -> list[float]:
    """Returns the searcher's mean CPU time in each phase."""
    with tempfile.TemporaryDirectory(prefix="shares-") as name:
        folder = Path(name)
        shutil.copy(__file__, folder / "bot.py")
        roles = {"searcher": "searcher", "rival": rival, "third": "quiet"}
        bots = [
            {"name": n, "path": "bot.py", "env": {"ROLE": r}} for n, r in roles.items()
        ]
        arena = {"game": "clock", "deals": 4, "seatings": "rotate", "bots": bots}
        (folder / "arena.yaml").write_text(json.dumps(arena))
        command = [judge, "run", "arena.yaml", "--jobs", "2", "--out", "run"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        with (folder / "run" / "games.csv").open(newline="") as games:
            for row in csv.DictReader(games):
                if row["fault"]:
                    print("fault:", row["bot"], row["fault"])
        logs = [log.read_text() for log in folder.glob("run/logs/searcher/**/*.log")]
    got = [line.split() for log in logs for line in log.splitlines()]
    return [
        statistics.mean(float(words[2]) for words in got if words[:2] == ["got", phase])
        for phase in PHASES
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judge", type=os.path.abspath, help="the judge's path")
    parser.add_argument("--hog", choices=HOGS, action="append")
    options = parser.parse_args()
    print(f"{'':14}", *(f"{phase:>6}" for phase in PHASES))
    quiet = measure(options.judge, "quiet")
    print(f"{'quiet, in ms':14}", *(f"{cpu * 1000:6.0f}" for cpu in quiet), flush=True)
    for hog in options.hog or HOGS:
        shares = [a / b for a, b in zip(measure(options.judge, hog), quiet)]
        print(f"{hog:14}", *(f"{share:6.0%}" for share in shares), flush=True)


if __name__ == "__main__":
    if "ROLE" in os.environ:
        play(os.environ["ROLE"])
    else:
        main()
