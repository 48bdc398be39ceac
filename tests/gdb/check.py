"""Runs gdb on subject.cpp, and compares what it prints with the sessions beside this file."""

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PRINTERS = HERE.parent.parent / "tools/gdb/load.py"
OFF = ["debuginfod enabled", "may-call-functions", "print static-members"]
STOP = ["break look_here", "run"]


def run_gdb(gdb: str, files: list[str], commands: list[str]) -> str:
    call = [gdb, "-batch", "-nx", *(f"-iex=set {each} off" for each in OFF), f"-iex=source {PRINTERS}"]
    call += [*(f"-ex={each}" for each in commands), *files]
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(
        call, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    ).stdout


def differences(gdb: str, files: list[str], start: list[str], *sessions: str) -> str:
    expected = "".join((HERE / name).read_text(encoding="utf-8") for name in sessions)
    commands = [*start, "frame function main"]
    for command in re.findall(r"^\(gdb\) (.*)", expected, re.MULTILINE):
        commands += [f"echo (gdb) {command}\\n", command]
    output = run_gdb(gdb, files, commands)
    found = output[max(output.find("(gdb) "), 0) :]
    lines = re.sub(r"(?m)^\$\d+ = | +$", "", found).splitlines(keepends=True)
    wanted = expected.splitlines(keepends=True)
    return "".join(difflib.unified_diff(wanted, lines, " and ".join(sessions), files[-1]))


def main() -> str:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gdb")
    parser.add_argument("program")
    parser.add_argument("--without-types", help="the same program, without engine_types.cpp")
    parser.add_argument("--core", action="store_true", help="look at a core file, not a process")
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        files, start = [given.program], STOP
        if given.core:
            run_gdb(given.gdb, files, [*STOP, f"generate-core-file {folder}/core"])
            files, start = [given.program, f"{folder}/core"], []
        found = differences(given.gdb, files, start, "manual.txt", "corners.txt")
    if given.without_types:
        found += differences(given.gdb, [given.without_types], STOP, "without_types.txt")
    return found


if __name__ == "__main__":
    sys.exit(main() or 0)
