#!/usr/bin/env python3
"""Plays a long run of bots that misbehave, and kills the judge at random moments.

Fails unless no game is lost or doubled, no process is left, no working bot gets
a fault, and the judge's memory and descriptors stay flat. Needs Linux.
"""

from __future__ import annotations

import argparse
import csv
import json
import math
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

REPO = Path(__file__).resolve().parent.parent

WORKING: dict[str, dict[str, object]] = {
    "greedy": {"builtin": "greedy"},
    "random": {"builtin": "random"},
    "python-greedy": {"path": "greedy.py"},
    "python-random": {"path": "random_bot.py"},
    "chatty": {"run": ["./testbot", "print", "-1", "thinking..."]},
    "padded": {"run": ["./testbot", "padded", "2"]},
    "loud": {"run": ["./testbot", "stderr", "1"]},
    "lingering": {"run": ["./testbot", "linger", "0"]},
    "pondering": {"run": ["./testbot", "ponder", "0"]},
    "leaving": {"run": ["./testbot", "leave", "9"]},
    "keeping": {"run": ["./testbot", "keep-all", "1"]},
    "plain": {"run": ["./testbot"]},
}
# Each with the fault that it must get.
BROKEN: dict[str, tuple[str, list[str]]] = {
    "hangs": ("timeout", ["hang", "3"]),
    "never-starts": ("timeout", ["hang", "0"]),
    "swarms": ("timeout", ["swarm", "2", "100"]),
    "crashes": ("crash", ["crash", "4"]),
    "floods": ("malformed", ["flood", "2"]),
    "cheats": ("illegal", ["say", "2", '{"letter":"Z","hour":1}']),
    "hogs": ("memory", ["hog", "0", "100"]),
}
LINEUPS, SEATINGS = 12, 3


@dataclass
class Samples:
    """What the judge and its supervisor held, from time to time."""

    mebibytes: list[float] = field(default_factory=list)
    descriptors: list[int] = field(default_factory=list)

    def take(self, pid: int) -> None:
        try:
            pids = [str(pid)]
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                pids += children.read_text().split()
            folders = [Path("/proc", each) for each in pids]
            pages = sum(int((f / "statm").read_text().split()[1]) for f in folders)
            descriptors = sum(len(list((f / "fd").iterdir())) for f in folders)
        except OSError:
            return  # it has just ended
        if pages:
            self.mebibytes.append(pages / 256)
            self.descriptors.append(descriptors)


class Soak:
    def __init__(self, folder: Path, games: int) -> None:
        self.folder = folder
        self.journal = folder / "run" / "journal.jsonl"
        self.counted_bytes = self.counted_lines = 0
        deals = math.ceil(games / (LINEUPS * SEATINGS))
        self.games = deals * LINEUPS * SEATINGS
        programs = ["./judge", "./judge/internal/testkit/testbot"]
        subprocess.run(["go", "build", "-o", folder, *programs], cwd=REPO, check=True)
        for sample in ("greedy.py", "random_bot.py"):
            shutil.copy(REPO / "sample-bots" / "python" / sample, folder)
        bots = [{"name": name, **how} for name, how in WORKING.items()]
        for name, (_, habit) in BROKEN.items():
            bots.append({"name": name, "run": ["./testbot", *habit]})
        arena = {
            "game": "clock",
            "deals": deals,
            "lineups": LINEUPS,
            "seatings": "rotate",
            "limits": {
                "startup": "1s",
                "move": "100ms",
                "bank": "100ms",
                "memory": "64MiB",
            },
            "bots": bots,
        }
        (folder / "arena.yaml").write_text(json.dumps(arena, indent=1))

    def played(self) -> int:
        """Counts the journal's whole lines, reading only what is new."""
        if self.journal.exists():
            with self.journal.open("rb") as journal:
                journal.seek(self.counted_bytes)
                new = journal.read()
            self.counted_bytes += new.rfind(b"\n") + 1
            self.counted_lines += new.count(b"\n")
        return self.counted_lines

    def play(self, until: float, linger: float) -> Samples:
        """Runs the judge, killing it `linger` seconds after game `until`."""
        samples = Samples()
        command = [str(self.folder / "judge"), "run", "arena.yaml", "--out", "run"]
        command += ["--jobs", "4"]  # so that waiting for timeouts overlaps
        log_path = self.folder / "judge.log"
        with log_path.open("w") as log:
            judge = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        try:
            while judge.poll() is None and self.played() < until:
                if self.played() < self.games:
                    samples.take(judge.pid)
                time.sleep(0.05)
            time.sleep(linger)
        finally:
            judge.kill()
        if judge.wait() not in (0, -9):
            sys.exit(f"the judge failed:\n{log_path.read_text()}")
        return samples

    def survivors(self) -> list[str]:
        """Lists the run's processes that are still there after a while."""
        deadline = time.monotonic() + 10
        while (found := self.processes()) and time.monotonic() < deadline:
            time.sleep(0.05)
        return found

    def processes(self) -> list[str]:
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                places = [(process / link).readlink() for link in ("exe", "cwd")]
            except OSError:
                continue  # it has ended, or is another user's
            if any(place.is_relative_to(self.folder) for place in places):
                found.append(f"{process.name} ({places[0].name})")
        return found

    def faults(self) -> Counter[tuple[str, str]]:
        with (self.folder / "run" / "games.csv").open(newline="") as games:
            return Counter((row["bot"], row["fault"]) for row in csv.DictReader(games))


def report(held: bool, claim: str) -> bool:
    print("ok:  " if held else "FAIL:", claim, flush=True)
    return held


def flat(values: list[float] | list[int], slack: float, what: str) -> bool:
    """Compares the second quarter of the samples, once warm, with the last."""
    quarter = max(len(values) // 4, 1)
    early = statistics.median(values[quarter : 2 * quarter])
    late = statistics.median(values[-quarter:])
    claim = f"{what}: {early:.0f} early, {late:.0f} late, {max(values):.0f} at most"
    return report(late <= early + slack, claim)


def run(soak: Soak, kills: int, chance: random.Random) -> bool:
    # The last third is played without a kill, so that a leak has time to show.
    moments = sorted(chance.sample(range(soak.games * 2 // 3), kills))
    left: list[str] = []
    kept, lost = b"", 0
    for moment in moments:
        soak.play(until=moment, linger=chance.uniform(0, 0.3))
        left += soak.survivors()
        journal = soak.journal.read_bytes() if soak.journal.exists() else b""
        lost += not journal.startswith(kept)
        kept = journal[: journal.rfind(b"\n") + 1]
    samples = soak.play(until=math.inf, linger=0)
    left += soak.survivors()

    journal = soak.journal.read_bytes()
    lost += not journal.startswith(kept)
    ids = [json.loads(line)["game"] for line in journal.splitlines()]
    faults = soak.faults()
    wrong = {
        (bot, fault): count
        for (bot, fault), count in faults.items()
        if fault != (BROKEN[bot][0] if bot in BROKEN else "")
    }
    seats = sum(faults.values())
    retired = sum(count for (_, fault), count in faults.items() if fault)
    # A short run ends while the heaps are still growing to their working size.
    slack = 16 if soak.games >= 5000 else 48
    return all(
        [
            report(not lost, f"{lost} of {kills} kills lost a finished game"),
            report(
                len(ids) == len(set(ids)) == soak.games == seats // 3,
                f"{len(ids)} games in the journal, {len(set(ids))} distinct, "
                f"{seats // 3} in the tables, {soak.games} planned",
            ),
            report(not left, f"{len(left)} processes left {left[:5]}"),
            report(
                not wrong,
                f"{retired} of {seats} seats retired, "
                f"{sum(wrong.values())} wrongly {wrong}",
            ),
            flat(samples.mebibytes, slack, "MiB of the judge and its supervisor"),
            flat(samples.descriptors, 24, "their descriptors"),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1, help="for the kills' moments")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="soak-") as folder:
        soak = Soak(Path(folder).resolve(), options.games)
        sys.exit(0 if run(soak, options.kills, random.Random(options.seed)) else 1)


if __name__ == "__main__":
    main()
