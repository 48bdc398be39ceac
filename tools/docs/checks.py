"""What must hold of the pages that Doxygen has made. Each check gives its problems."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tools.docs.headers import Line
from tools.docs.manual import INLINE, page_name, parts

# One name for each way in which a game reaches into `detail`, and all the hooks.
REACHED = {
    "sceneflow::Command": "on_start run on_update on_pause on_resume on_stop on_save spawn wait",
    "sceneflow::StateMachine": "snapshot restore send",
    "sceneflow::FlowWatcher": "check Report",
    "sceneflow::Winner": "index",
    "sceneflow::Executor": "Executor",
    "sceneflow": "Skip TextForm step modal executor",
}


def compounds(xml: Path) -> Iterator[Element]:
    for file in sorted(xml.glob("*.xml")):
        for compound in ElementTree.parse(file).iterfind("compounddef"):
            if compound.get("kind") not in ("page", "dir") and compound.get("prot") != "private":
                yield compound


def text_of(element: Element, *tags: str) -> str:
    return "".join(text for tag in tags for each in element.iterfind(tag) for text in each.itertext())


def has_comment(element: Element) -> bool:
    return bool(text_of(element, "briefdescription", "detaileddescription").strip())


def speaks_for_itself(member: Element, owner: str) -> bool:
    """A destructor, a copy or a move, or what is defaulted or deleted."""
    name = text_of(member, "name")
    own_type = re.sub(r"<.*", "", owner).rpartition("::")[2]
    parameters = [re.sub(r"const|[& ]", "", text_of(each, "type")) for each in member.iterfind("param")]
    return (
        name.startswith("~")
        or (name in (own_type, "operator=") and parameters == [own_type])
        or re.search(r"= ?(default|delete)$", text_of(member, "argsstring")) is not None
    )


def uncommented(xml: Path, headers: dict[str, list[Line]]) -> Iterator[str]:
    def problem(element: Element, name: str) -> str:
        location = element.find("location")
        assert location is not None, "Doxygen gives each declaration a location"
        file = location.attrib["file"].removeprefix("include/")
        return f"{headers[file][int(location.attrib['line']) - 1].place}: {name} has no /// comment"

    for compound in compounds(xml):
        owner = text_of(compound, "compoundname")
        if compound.get("kind") not in ("namespace", "file") and not has_comment(compound):
            yield problem(compound, owner)
        for member in compound.iterfind("sectiondef/memberdef[@prot='public']"):
            name = text_of(member, "name")
            is_friend_class = member.get("kind") == "friend" and member.find("param") is None
            if not (has_comment(member) or is_friend_class or speaks_for_itself(member, owner)):
                yield problem(member, name)
            for value in member.iterfind("enumvalue"):
                if not has_comment(value):
                    yield problem(member, f"{name}::{text_of(value, 'name')}")


def misplaced(xml: Path, site: Path) -> Iterator[str]:
    """What `detail` gives to a public name is on that name's page, and nothing else of it is."""
    pages = {text_of(each, "compoundname"): each.attrib["id"] for each in compounds(xml)}
    for owner, names in REACHED.items():
        page = site / f"{pages.get(owner)}.html"
        text = page.read_text(encoding="utf-8") if page.exists() else ""
        shown = re.findall(r'class="mem(?:Templ)?ItemRight"[^>]*><a [^>]*>(\w+)</a>', text)
        yield from (f"the page of {owner} lacks {name}" for name in names.split() if name not in shown)
    for owner, page_id in pages.items():
        page = site / f"{page_id}.html"
        if page.exists() and "detail::" in owner + plain(page.read_text(encoding="utf-8")):
            yield f"the page of {owner} shows a name in detail"


def plain(page: str) -> str:
    """The text of a page, without white space."""
    return "".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def altered(site: Path, texts: dict[str, str]) -> Iterator[str]:
    """Doxygen has taken no code in the manual for a command of its own."""
    for path, text in texts.items():
        shown = plain((site / f"{page_name(path)}.html").read_text(encoding="utf-8"))
        for prose, _, block in parts(text):
            spans = [(found["code"] or "").replace("\\|", "|") for found in INLINE.finditer(prose)]
            for code in spans + block.splitlines():
                if "".join(code.split()) not in shown:
                    yield f"{path}: Doxygen has changed `{code}`"


def broken_links(site: Path) -> Iterator[str]:
    pages = {page.name: page.read_text(encoding="utf-8") for page in sorted(site.glob("*.html"))}
    for name, text in pages.items():
        for target in sorted(set(re.findall(r'<(?:a|img) [^>]*(?:href|src)="([^":]*)"', text))):
            file, _, anchor = target.partition("#")
            goal = pages.get(file or name, "")
            if not (site / file).exists() or (anchor and f'="{anchor}"' not in goal):
                yield f"{name}: the link to {target} is broken"
