"""Run SCION's charts with a data model through the suite's own runner.

usage: check_data_charts.py PATH/TO/sceneflow SUITE

Five of the scripts expect what is particular to SCION. Those are changed on the way, in a temporary
folder, as docs/scxml.md explains.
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

# SCION reports its first states before it takes an undelayed <send>. Sceneflow takes it at once.
SENDS_AT_THE_START = ("w3c-ecma/test176.txml", "w3c-ecma/test205.txml", "w3c-ecma/test560.txml")


def main(program: str, suite: str) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "charts"
        shutil.copytree(Path(suite) / "scion-data", folder, copy_function=shutil.copyfile)
        for name in LEAVES_THE_PARALLEL + SENDS_AT_THE_START:
            path = folder / f"{name}.json"
            script = json.loads(path.read_text())
            if name in LEAVES_THE_PARALLEL:
                script = script["legacySemantics"]
                print(f"{name}: expecting the W3C's result, and not SCION's", flush=True)
            else:
                script["initialConfiguration"] = script["events"][0]["nextConfiguration"]
                print(f"{name}: expecting its result at the start already", flush=True)
            path.write_text(json.dumps(script))
        charts = sorted(folder.glob("*/*.scxml"))
        runner = Path(suite) / "run.py"
        return subprocess.run([sys.executable, runner, program, *charts], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
