"""Run SCION's charts with a data model through the suite's own runner.

usage: check_data_charts.py PATH/TO/sceneflow SUITE

Two scripts hold two results each: SCION's own, and that of the W3C's algorithm, which Sceneflow
follows (see docs/scxml.md). The runner reads only the first, so it is given a copy with the second.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# SCION stays in a <parallel> when a region goes to itself. The W3C's algorithm leaves it, and the
# scripts have that result under "legacySemantics".
LEAVES_THE_PARALLEL = ("more-parallel/test10", "more-parallel/test10b")


def main(program: str, suite: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "charts"
        shutil.copytree(Path(suite) / "scion-data", folder, copy_function=shutil.copyfile)
        for name in LEAVES_THE_PARALLEL:
            path = folder / f"{name}.json"
            path.write_text(json.dumps(json.loads(path.read_text())["legacySemantics"]))
            print(f"{name}: expecting the W3C's result, and not SCION's", flush=True)
        charts = sorted(folder.glob("*/*.scxml"))
        runner = Path(suite) / "run.py"
        return subprocess.run([sys.executable, runner, program, *charts], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
