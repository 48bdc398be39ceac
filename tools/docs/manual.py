"""The manual as Doxygen must be given it, to show what GitHub does.

Doxygen has no anchors for headings, reads commands and HTML in plain text, and cannot link to a
file that it does not show. So each heading gets a label, each link becomes a reference, and each
source file that a link names becomes a page.
"""

import re
from collections.abc import Iterator
from pathlib import Path

FRONT_PAGE = "docs/README.md"
FENCE = re.compile(r"^( *)```([^\n`]*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
SPAN = r"`(?P<code>[^`]+)`"
LINK = r"(?P<image>!?)\[(?P<label>(?:`[^`]+`|[^\]`])*)\]\((?P<target>[^)\s]+)\)"
INLINE = re.compile(rf"<!--.*?-->\n?|{LINK}|{SPAN}|(?P<sign>[@<%$]|--+(?=\w)|::)", re.DOTALL)
BOLD = re.compile(r"\*\*(.+?)\*\*", re.DOTALL)
HEADING = re.compile(r"^(#+) (.*)$", re.MULTILINE)


def slug(heading: str) -> str:
    """The anchor that GitHub gives to a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def page_name(path: str) -> str:
    if path == FRONT_PAGE:
        return "index"
    if re.fullmatch(r"docs/[^/]*\.md", path):
        return "manual-" + Path(path).stem
    return "overview" if path == "README.md" else "source-" + re.sub(r"\W", "-", path)


def code_block(code: str, language: str) -> str:
    if language in ("cpp", "hpp"):
        return f"@code{{.cpp}}\n{code}@endcode"
    return f"@code{{.unparsed}}\n{code}@endcode"


def entities(text: str) -> str:
    return "".join(sign if sign.isalnum() or sign == " " else f"&#{ord(sign)};" for sign in text)


def code_span(code: str) -> str:
    """Doxygen links a plain name to the reference. It is kept from reading anything else."""
    if re.fullmatch(r"\w+(::\w+)*(\(\))?", code):
        return f"`{code}`"
    return f"@htmlonly<code>{entities(code)}</code>@endhtmlonly"


def parts(text: str) -> Iterator[tuple[str, str, str]]:
    """Each stretch of prose, with the language and the code of the block that follows it."""
    start = 0
    for block in FENCE.finditer(text):
        yield text[start : block.start()], block[2], block[3]
        start = block.end()
    yield text[start:], "", ""


class Manual:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.problems: list[str] = []
        self.images: set[Path] = set()
        self.sources: list[str] = []
        paths = [root / "README.md", *sorted(root.glob("docs/*.md"))]
        self.texts = {
            path.relative_to(root).as_posix(): path.read_text(encoding="utf-8") for path in paths
        }
        self.listed = [FRONT_PAGE]  # and what that links to

    def pages(self) -> list[str]:
        """Doxygen's input, in the front page's order. This fills in `problems` and `images`."""
        pages = [self.page(path) for path in self.listed]  # the first adds the others
        for path in sorted(self.texts.keys() - self.listed):
            self.problems.append(f"{FRONT_PAGE}: no link leads to {path}")
            pages.append(self.page(path))
        pages += [self.source_page(path) for path in self.sources]  # a folder adds its files
        links = "".join(f"- @subpage {page_name(path)}\n" for path in sorted(self.sources))
        return [*pages, f"@page sources Files that the manual links to\n\n{links}"]

    def page(self, path: str) -> str:
        def labelled(heading: re.Match[str]) -> str:
            title = heading[2].replace("`", "")
            return f"{heading[1][1:]} {title} {{#{page_name(path)}_{slug(heading[2])}}}"

        title, _, body = self.texts[path].partition("\n")
        command = "@mainpage" if path == FRONT_PAGE else f"@page {page_name(path)}"
        text = f"{command} {title.removeprefix('# ')}\n"
        for prose, language, code in parts(body):
            prose = INLINE.sub(lambda found: self.inline(path, found), HEADING.sub(labelled, prose))
            text += BOLD.sub(r"<b>\1</b>", prose)
            text += code_block(code, language) if code else ""
        return text

    def inline(self, page: str, found: re.Match[str]) -> str:
        if found["code"]:
            code = " ".join(found["code"].replace("\\|", "|").split())
            return code_span(code)
        if found["sign"]:
            return "\\" + found["sign"]
        if not found["target"] or "://" in found["target"]:
            return found[0] if found["target"] else ""
        label = " ".join(found["label"].replace("`", "").split())
        try:
            path, anchor = self.resolve(page, found["target"])
        except LookupError as error:
            self.problems.append(f"{page}: the link to {found['target']} is broken: {error}")
            return label
        if found["image"]:
            self.images.add(self.root / path)
            return f'<img src="{Path(path).name}" alt="{label}"/>'
        if path not in self.texts and path not in self.sources:
            self.sources.append(path)
        if page == FRONT_PAGE and path in self.texts and path not in self.listed:
            self.listed.append(path)
        name = page_name(path)
        target = f"{name}.html#{name}_{anchor}" if anchor else f"{name}.html"
        return f'@htmlonly<a href="{target}">{entities(label)}</a>@endhtmlonly'

    def resolve(self, page: str, target: str) -> tuple[str, str]:
        file, _, anchor = target.partition("#")
        goal = ((self.root / page).parent / file).resolve() if file else self.root / page
        if not goal.exists() or not goal.is_relative_to(self.root):
            raise LookupError("the project has no such file")
        path = goal.relative_to(self.root).as_posix()
        prose = "".join(prose for prose, _, _ in parts(self.texts.get(path, "")))
        if anchor and anchor not in (slug(heading[2]) for heading in HEADING.finditer(prose)):
            raise LookupError("that page has no such heading")
        return path, anchor

    def source_page(self, path: str) -> str:
        source = self.root / path
        title = f"@page {page_name(path)} {path}\n\n"
        if source.is_file():
            return title + code_block(source.read_text(encoding="utf-8") + "\n", source.suffix[1:])
        files = [file.relative_to(self.root).as_posix() for file in sorted(source.rglob("*.*"))]
        self.sources += [file for file in files if file not in self.sources]
        return title + "".join(f"- @ref {page_name(file)}\n" for file in files)
