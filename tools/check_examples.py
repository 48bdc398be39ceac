"""Check that each block of the manual is a copy of code that the tests build, or of output that they
expect. Only `sh` blocks are exempt.

usage: check_examples.py [--update]      --update rewrites the blocks from their sources

The line before a block names its source: `<!-- example: path/to/file#name -->` is what stands
between the comments `[name]` and `[/name]` there, and without `#name` it is the whole file.
"""

import difflib
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

BLOCK = re.compile(
    r"(?:^ *<!-- example: (?P<source>\S+) -->\n)?"
    r"^(?P<indent> *)```(?P<language>[^\n`]*)\n(?P<code>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)
MARKER = re.compile(r"\s*(?://|#) \[(/?[\w.-]+)\]\s*")


def pages(root: Path) -> list[Path]:
    return sorted([*root.glob("README.md"), *root.glob("docs/**/*.md")])


def excerpt(root: Path, source: str) -> str:
    """The text that `source` names, without markers. Raises LookupError if there is none."""
    path, _, name = source.partition("#")
    if not (root / path).is_file():
        raise LookupError(f"there is no file {path}")
    lines = (root / path).read_text(encoding="utf-8").splitlines()
    marks = [found[1] if (found := MARKER.fullmatch(line)) else None for line in lines]
    wanted = range(len(lines))
    if name:
        if [mark for mark in marks if mark in (name, f"/{name}")] != [name, f"/{name}"]:
            raise LookupError(f"{path} needs one [{name}], and then one [/{name}]")
        wanted = range(marks.index(name), marks.index(f"/{name}"))
    text = "\n".join(lines[index] for index in wanted if marks[index] is None)
    return textwrap.dedent(text).strip("\n") + "\n"


def bare(code: str) -> list[str]:
    return [line.strip() for line in code.strip().splitlines()]


def problem(root: Path, block: re.Match[str]) -> str | None:
    if not block["source"]:
        unchecked = block["language"].strip() != "sh"
        return "this block needs <!-- example: FILE#NAME --> before it" if unchecked else None
    try:
        expected = excerpt(root, block["source"])
    except LookupError as error:
        return str(error)
    changes = difflib.unified_diff(
        bare(block["code"]), bare(expected), "the page", block["source"], lineterm="", n=1
    )
    difference = "\n".join(changes)
    return f"this block differs from its source\n{difference}" if difference else None


def problems(root: Path) -> Iterator[str]:
    for page in pages(root):
        text = page.read_text(encoding="utf-8")
        for block in BLOCK.finditer(text):
            if why := problem(root, block):
                line = text.count("\n", 0, block.start()) + 1
                yield f"{page.relative_to(root).as_posix()}:{line}: {why}"


def update(root: Path) -> None:
    def refreshed(block: re.Match[str]) -> str:
        try:
            code = textwrap.indent(excerpt(root, block["source"] or ""), block["indent"])
        except LookupError:
            return block[0]
        text = block.string
        return text[block.start() : block.start("code")] + code + text[block.end("code") : block.end()]

    for page in pages(root):
        page.write_text(BLOCK.sub(refreshed, page.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    project = Path(__file__).resolve().parent.parent
    if sys.argv[1:] == ["--update"]:
        update(project)
    elif sys.argv[1:]:
        sys.exit(__doc__)
    sys.exit("\n".join(problems(project)) or 0)
