"""Compile each mistake in this folder, and check what the compiler says of it.

usage: check_messages.py COMPILER

A mistake stands under `#ifdef MISTAKE` and the line `// says: WORDS`, and its right form under
`#else`. The compiler must complain once and briefly, in those words, and name the line of the mistake.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
INCLUDE = FOLDER.parent.parent / "framework" / "include"
MOST_LINES = 20
MARK = "// says: "


def compile_only(compiler: str, source: Path) -> str:
    command = [compiler, "-std=c++20", "-fsyntax-only", "-DMISTAKE", f"-I{INCLUDE}", source.name]
    untranslated = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(
        command, cwd=FOLDER, env=untranslated, capture_output=True, text=True, check=False
    ).stderr


def shortcomings(source: Path, message: str) -> Iterator[str]:
    before, _, after = source.read_text(encoding="utf-8").partition(MARK)
    words = "sceneflow: " + after.splitlines()[0]
    line_of_mistake = before.count("\n") + 2
    complaints = re.findall(r"^\S.*: (?:error|warning): .*", message, re.MULTILINE)
    if len(complaints) != 1:
        yield f"has {len(complaints)} complaints, not one"
    elif words not in complaints[0]:
        yield f"does not say '{words}'"
    if f"{source.name}:{line_of_mistake}:" not in message:
        yield f"does not name line {line_of_mistake}"
    if len(message.splitlines()) > MOST_LINES:
        yield f"is longer than {MOST_LINES} lines"


def passes(compiler: str, source: Path) -> bool:
    message = compile_only(compiler, source)
    print(f"{source.name}: {len(message.splitlines())} lines")
    found = list(shortcomings(source, message))
    if found:
        print(f"This message {', and '.join(found)}:\n{message}")
    return not found


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    results = [passes(sys.argv[1], source) for source in sorted(FOLDER.glob("*.cpp"))]
    sys.exit(0 if results and all(results) else 1)
