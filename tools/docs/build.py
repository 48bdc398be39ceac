"""Make the manual and the API reference, and say what is wrong with them.

usage: python3 -m tools.docs.build      (tools/docs.sh also installs Doxygen)
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

from tools.docs import checks
from tools.docs.headers import Headers
from tools.docs.manual import Manual

HERE = Path(__file__).resolve().parent

# `Result<T>` derives from `Result<void>`, which is no cycle.
FALSE_ALARM = "recursive class relation between class sceneflow::Result and"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def run_doxygen(root: Path, work: Path) -> list[str]:
    """Gives its warnings."""
    version = re.findall(r"project\(sceneflow VERSION (\S+)", (root / "CMakeLists.txt").read_text())
    shutil.copy(HERE / "style.css", work)
    doxygen = subprocess.run(
        ["doxygen", HERE / "Doxyfile"],
        cwd=work,
        env={**os.environ, "SCENEFLOW_VERSION": version[0]},
        stderr=subprocess.PIPE,
        text=True,
        check=True,
    )
    warnings = doxygen.stderr.replace(f"{work}/", "").splitlines()
    return [line for line in warnings if line and FALSE_ALARM not in line]


def build(root: Path, site: Path) -> list[str]:
    """Replaces the folder `site`, and gives the problems."""
    headers = Headers(root).public()
    manual = Manual(root)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder).resolve()
        for name, lines in headers.items():
            write(work / "include" / name, "".join(f"{line.text}\n" for line in lines))
        for number, text in enumerate(manual.pages()):
            write(work / f"pages/{number:03}.dox", textwrap.indent(text, "//! ", lambda _: True))
        warnings = run_doxygen(root, work)

        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(work / "html", site)
        for image in manual.images:
            shutil.copy(image, site)
        problems = [
            *checks.uncommented(work / "xml", headers),
            *checks.misplaced(work / "xml", site),
            *manual.problems,
            *checks.altered(site, manual.texts),
            *checks.broken_links(site),
            *warnings,
        ]
    return list(dict.fromkeys(problems))  # a member is listed again in each derived class


if __name__ == "__main__":
    project = HERE.parent.parent
    if found := build(project, project / "build/docs"):
        sys.exit("\n".join(found))
    print(project / "build/docs/index.html")
