"""Runs the real sysbench on `fernbench serve`, and on a MariaDB with the private server's options."""

import getpass
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from trials import Program

THREADS = 4
START_SECONDS = 300


def output_of(*words: str | Path) -> str:
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, words))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def installed(name: str) -> str:
    if path := shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"):
        return path
    raise SystemExit(f"{name} is not installed")


@dataclass
class Server:
    """It is filled once. Each measurement has a copy of those files, and a new process."""

    folder: Path
    rows: int

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def socket(self) -> Path:
        return self.folder / "socket"

    def command(self) -> list[str]:
        raise NotImplementedError

    def install(self) -> None:
        """Makes what the command needs."""

    @contextmanager
    def running(self) -> Iterator[None]:
        log = self.folder / "log"
        with log.open("w") as output, subprocess.Popen(self.command(), stdout=output, stderr=output) as child:
            try:
                deadline = time.monotonic() + START_SECONDS
                while subprocess.run(self.client("DO 0"), capture_output=True, check=False).returncode != 0:
                    if child.poll() is not None or time.monotonic() > deadline:
                        raise SystemExit(f"{self.command()[0]} did not start:\n{log.read_text()}")
                    time.sleep(0.1)
                yield
            finally:
                child.terminate()

    def client(self, statement: str) -> list[str]:
        return [installed("mariadb"), "--no-defaults", f"--socket={self.socket}", "-uroot", "-e", statement]

    def sysbench(self, script: str, *words: str) -> str:
        place = [f"--mysql-socket={self.socket}", "--mysql-user=root", f"--table-size={self.rows}"]
        return output_of(installed("sysbench"), script, *place, *words)

    def fill(self, filled: Path) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        self.install()
        with self.running():
            output_of(*self.client("CREATE DATABASE sbtest COLLATE utf8mb4_nopad_bin"))
            self.sysbench("oltp_read_write", "prepare")
        self.data.rename(filled)

    def measure(self, script: str, seconds: int) -> float:
        """Transactions a second, after a warm-up of a quarter of that time."""
        filled = self.folder / "filled"
        if not filled.exists():
            self.fill(filled)
        shutil.rmtree(self.data, ignore_errors=True)
        output_of("cp", "--archive", filled, self.data)
        output_of("sync", "--file-system", self.data)
        with self.running():
            for length in (max(1, seconds // 4), seconds):
                report = self.sysbench(script, f"--threads={THREADS}", f"--time={length}", "run")
        shutil.rmtree(self.data)
        if rate := re.search(r"transactions:.*\(([0-9.]+) per sec", report):
            return float(rate[1])
        raise SystemExit(f"sysbench gave no rate:\n{report}")


@dataclass
class Ours(Server):
    program: Program
    settings: list[str]

    def command(self) -> list[str]:
        return [str(self.program.path), "serve", str(self.data), f"--socket={self.socket}", *self.settings]


@dataclass
class MariaDb(Server):
    program: Program
    settings: list[str]

    def place(self) -> list[str]:
        options = self.folder / "private.cnf"
        return [f"--defaults-file={options}", f"--datadir={self.data}", f"--user={getpass.getuser()}"]

    def command(self) -> list[str]:
        return [installed("mariadbd"), *self.place(), f"--socket={self.socket}", "--skip-networking"]

    def install(self) -> None:
        # A short trial tells what options the private server has with these settings.
        self.program.call("run", "oltp-read-write", "--target=innodb", "--rows=10", *self.settings)
        self.program.call("export", "last", "--trial=1", f"--out={self.folder / 'private.cnf'}")
        login = "--auth-root-authentication-method=normal"
        output_of(installed("mariadb-install-db"), *self.place(), login, "--skip-test-db")
