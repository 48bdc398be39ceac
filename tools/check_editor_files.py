"""Check that SCXML files, as visual editors saved them, load, draw and run.

usage: check_editor_files.py PATH/TO/sceneflow FOLDER
"""

import json
import re
import subprocess
import sys
from pathlib import Path

NEED_SCRIPTS = {"qt-sudoku.scxml"}


def call(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)


def problem(program: str, chart: Path) -> str | None:
    checked = call(program, "check", chart)
    drawn = call(program, "draw", chart, "--format", "dot")
    if chart.name in NEED_SCRIPTS:
        if drawn.returncode != 0 or "digraph" not in drawn.stdout or "warning" not in drawn.stderr:
            return "not drawn with a warning"
        has_line = re.search(re.escape(chart.name) + r":\d+:.*error", checked.stderr)
        return None if checked.returncode == 1 and has_line else "not refused with a line number"

    ran = call(program, "run", chart, "wait 10s", "--json")
    for done in (checked, drawn, ran):
        if done.returncode != 0:
            return f"{done.args[1]} failed: {done.stderr}"
    if "digraph" not in drawn.stdout:
        return "draw gave no graph"
    reports = [json.loads(line) for line in ran.stdout.splitlines()]
    if len(reports) != 2 or not reports[-1]["active"] or reports[-1]["status"] == "faulted":
        return f"run gave {reports}"
    return None


def main(program: str, folder: str) -> int:
    charts = sorted(Path(folder).glob("*.scxml"))
    problems = [f"{chart}: {why}" for chart in charts if (why := problem(program, chart))]
    print(*problems, f"{len(charts) - len(problems)} passed, {len(problems)} failed", sep="\n")
    return 1 if problems or not charts else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
