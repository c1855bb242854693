"""Runs the program, and works out the figures of one trial that its JSON lacks."""

import csv
import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Sample:
    """What was done between two moments of the main phase."""

    start: float
    end: float
    rows_after: float


@dataclass
class Trial:
    """
    >>> done = [(1, 100), (2, 200), (3, 300), (3.5, 310), (4.5, 350), (6.2, 520)]
    >>> starts = [0, *(end for end, _ in done)]
    >>> trial = Trial({"rows": 520}, [Sample(start, *rest) for start, rest in zip(starts, done)])
    >>> round(trial.steadiness(), 3)  # The last three whole seconds have 30, 70 and 100 rows.
    0.429
    >>> round(trial.rate_between(0.5, 1), 1)  # 260 rows, from 2.6 s to 6.2 s
    72.2
    """

    figures: dict[str, Any]
    samples: list[Sample]

    def phase(self, name: str) -> dict[str, Any]:
        return next(phase for phase in self.figures["phases"] if phase["name"] == name)

    def rate(self, phase: str) -> float:
        return self.phase(phase)["operations_per_second"]

    def rows_at(self, seconds: float) -> float:
        """Rows count as spread evenly within a sample."""
        before = 0.0
        for sample in self.samples:
            if seconds <= sample.end:
                share = (seconds - sample.start) / (sample.end - sample.start)
                return before + share * (sample.rows_after - before)
            before = sample.rows_after
        return before

    def seconds_at(self, rows: float) -> float:
        before = 0.0
        for sample in self.samples:
            if rows <= sample.rows_after and sample.rows_after > before:
                share = (rows - before) / (sample.rows_after - before)
                return sample.start + share * (sample.end - sample.start)
            before = sample.rows_after
        return self.samples[-1].end

    def rate_between(self, first_share: float, last_share: float) -> float:
        """Between two shares of the rows."""
        first, last = (share * self.figures["rows"] for share in (first_share, last_share))
        return (last - first) / (self.seconds_at(last) - self.seconds_at(first))

    def steadiness(self) -> float:
        """The slowest whole second of the second half of the first minute, over the median one."""
        seconds = min(60, int(self.samples[-1].end))
        rates = [self.rows_at(at + 1) - self.rows_at(at) for at in range(seconds // 2, seconds)]
        return min(rates) / statistics.median(rates)


@dataclass
class Program:
    path: Path
    folder: Path  # For its history and exports.
    machine: str = ""

    def call(self, *words: str) -> str:
        history = f"--history={self.folder / 'history.sqlite'}"
        done = subprocess.run([self.path, *words, history], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(f"fernbench {' '.join(words)} failed:\n{done.stderr}")
        return done.stdout

    def run(self, *words: str) -> Trial:
        """One trial. Its samples are those of its first phase."""
        run = json.loads(self.call("run", *words, "--json"))
        (figures,) = run["trials"]
        if figures["status"] != "finished":
            raise SystemExit(f"{figures['target']} was {figures['status']}: {figures['message']}")
        self.machine = run["machine"]
        export = self.folder / "samples.csv"
        self.call("export", "last", f"--out={export}")
        samples: list[Sample] = []
        with export.open(newline="", encoding="utf-8-sig") as lines:
            for row in csv.DictReader(lines):
                if row["phase"] == figures["phases"][0]["name"] and row["rows"]:
                    start = samples[-1].end if samples else 0.0
                    samples.append(Sample(start, float(row["phase_seconds"]), float(row["rows"])))
        return Trial(figures, samples)
