"""The public headers as a game sees them, which is what Doxygen is given.

`detail` is left out, except for what a game reaches through a public name: the members of a base,
the functions of a `using namespace`, and an enumeration with an alias. This relies on the layout
that clang-format gives to namespaces and classes.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

NAMESPACE = re.compile(r"namespace ([\w:]+) \{")
NOT_CODE = re.compile(r"""//.*|'(\\.|[^'])'|"(\\.|[^"])*["]""")
DEFINITION = re.compile(r"(?:enum class|class|struct) (?:SCENEFLOW_API )?(\w+)(?: : (.*))? \{")
OUTSIDE_ITS_CLASS = re.compile(r"(?:class|struct) \w+::(\w+)|\w[^(=]* [A-Z]\w*::\w+\(")
DEFINES_NOTHING = re.compile(r"|\}|(//|namespace |template ).*|(class|struct) \w+;.*")
DETAIL_BASE = re.compile(r"(?:class|struct) (?:SCENEFLOW_API )?(\w+).* : .*(public detail::(\w+))")

# What the reference prints for a name that a game never writes.
SPELLINGS = {
    r"SCENEFLOW_(API|FOLDED|DETAIL_WARN_OF_COPY) |SCENEFLOW_(BEGIN|END)_COROUTINES": "",
    r"\[\[nodiscard(\([^\]]*\))?\]\] ": "",
    r"\((min|max)\)\(": r" \1(",
    r" : detail::\w+(<\w+>)? \{": " {",
    r"detail::AnyContext<[\w:]*>": "Context<C>&",
    r"detail::AnyDuration": "Duration",
    r"const (detail::)?Name&": "std::string_view",
    r"\bWhere\b(?= where|::)": "std::source_location",
    r"detail::ObserverSignal": "boost::signals2::signal",
    r"detail::(Skip|EventType|Signal|LendingSignal)\b": r"\1",
    r"detail::Stepped(?=,)": "decltype(stepped) tag",
    r"(?<=\()detail::TopFirst": "decltype(top_first)",
    r"(?<=, )detail::Unscaled": "decltype(unscaled)",
    r"detail::(Sleep|NextEvent<E>|NextNamedEvent)": "awaitable",
    r"detail::HarnessMatcher": "matcher",
    r"detail::[A-Z]\w*(<[\w.]+>)?": "unspecified",
    r"/\*(\w+)\*/": r"\1",
}


@dataclass(frozen=True)
class Line:
    text: str
    place: str  # file:line in the checkout


def read(header: Path, root: Path) -> Iterator[tuple[str, Line]]:
    """Each line with the namespace that it stands in, without the lines that open and close one."""
    text = header.read_text(encoding="utf-8")
    # An attribute that was wrapped is one word here, and the lines keep their numbers.
    text = re.sub(r"\[\[nodiscard\(\n.*\)\]\] (.*)", r"\1\n", text)
    scopes: list[str] = []
    depth = 0  # of the braces inside the innermost namespace
    for number, line in enumerate(text.splitlines(), 1):
        if opened := NAMESPACE.fullmatch(line):
            scopes.append(opened[1])
        elif line.startswith("}") and depth == 0:
            scopes.pop()
        else:
            yield "::".join(scopes), Line(line, f"{header.relative_to(root).as_posix()}:{number}")
            code = NOT_CODE.sub("", line)
            depth += code.count("{") - code.count("}")


class Headers:
    def __init__(self, root: Path) -> None:
        self.folder = root / "framework/include"
        self.files = {
            header.relative_to(self.folder).as_posix(): list(read(header, root))
            for header in sorted(self.folder.rglob("*.hpp"))
        }
        self.detail = [
            line
            for lines in self.files.values()
            for scope, line in lines
            if scope == "sceneflow::detail"
        ]

    def public(self) -> dict[str, list[Line]]:
        """The lines of each header that a game includes."""
        views = {name: self.view(name) for name in self.files if "/detail/" not in name}
        for name in sorted(self.files.keys() - views.keys()):
            lines = self.view(name)
            if not all(DEFINES_NOTHING.fullmatch(line.text) for line in lines):
                views[self.public_includer(name)] += lines
        return {name: with_origin(lines, name) for name, lines in views.items()}

    def public_includer(self, header: str) -> str:
        """The public header with the shortest chain of includes to one in `detail`."""
        reached = [header]
        for included in reached:
            if "/detail/" not in included:
                return included
            for name, lines in self.files.items():
                if name not in reached and any(f"<{included}>" in line.text for _, line in lines):
                    reached.append(name)
        raise LookupError(f"{header} has a public name, so a public header must include it")

    def view(self, header: str) -> list[Line]:
        lines = self.files[header]
        used = {
            f"sceneflow::{found[1]}"
            for _, line in lines
            if (found := re.match(r"using namespace ([\w:]+);", line.text))
        }
        shown: list[Line] = []
        for scope, group in groupby(lines, lambda each: "sceneflow" if each[0] in used else each[0]):
            run = [line for _, line in group if not line.text.startswith("using namespace")]
            if not scope and "/detail/" not in header:
                shown += macros(run)
            elif scope and "detail" not in scope.split("::"):
                run = declarations(public_part(new for line in run for new in self.expanded(line)))
                shown += [Line(f"namespace {scope} {{", ""), *run, Line("}", "")]
        return [replace(line, text=respelt(line.text)) for line in shown]

    def expanded(self, line: Line) -> list[Line]:
        """The line, with what it takes from `detail` in its place."""
        if alias := re.fullmatch(r"using (\w+) = detail::\1;", line.text):
            comment, head, body = self.definition(alias[1])
            return [*comment, head, *body, Line("};", "")]
        derived = DETAIL_BASE.match(line.text)
        if not derived:
            return [line]
        if line.text.endswith("{};"):  # it has no members of its own
            return [*self.expanded(replace(line, text=line.text.removesuffix("};"))), Line("};", "")]
        name, clause, base = derived.groups()
        _, head, body = self.definition(base)
        grandparents = head.text.partition(" : ")[2].removesuffix(" {")
        text = line.text.replace(clause, grandparents).replace(": , ", ": ").replace(" :  {", " {")
        members = [replace(each, text=re.sub(rf"\b{base}\b", name, each.text)) for each in body]
        access = Line(" private:" if text.startswith("class") else " public:", "")
        return [*self.expanded(replace(line, text=text)), *members, access]

    def definition(self, name: str) -> tuple[list[Line], Line, list[Line]]:
        """The comment, the first line and the body of a type in `detail`."""
        for index, line in enumerate(self.detail):
            if (found := DEFINITION.fullmatch(line.text)) and found[1] == name:
                first = last = index
                while self.detail[first - 1].text.startswith("///"):
                    first -= 1
                while self.detail[last].text != "};":
                    last += 1
                return self.detail[first:index], line, self.detail[index + 1 : last]
        raise LookupError(f"the definition of detail::{name} was not found")


def macros(lines: list[Line]) -> list[Line]:
    """Of what stands outside any namespace, the first definition of each macro, with its comment."""
    kept: list[Line] = []
    names: set[str] = set()
    for line in lines:
        defined = re.match(r"#define (?!SCENEFLOW_DETAIL_)\w+(\(.*?\))?", line.text)
        if line.text.startswith("///"):
            kept.append(line)
        elif defined and defined[0] not in names:
            names.add(defined[0])
            kept.append(replace(line, text=defined[0]))
    return kept


def public_part(lines: Iterable[Line]) -> list[Line]:
    """Without the private and protected sections of classes."""
    kept: list[Line] = []
    is_public = True
    for line in lines:
        if line.text in (" public:", " protected:", " private:", "};"):
            is_public = line.text in (" public:", "};")
        if is_public:
            kept.append(line)
    return kept


def declarations(lines: list[Line]) -> list[Line]:
    """Without the members that are defined outside their class. A public nested class stays."""
    kept: list[Line] = []
    paragraph: list[Line] = []  # the comment and the template's head, up to a declaration
    is_skipping = False
    for line in lines:
        outside = OUTSIDE_ITS_CLASS.match(line.text)
        if outside and not any(each.text.endswith(f" {outside[1]};") for each in kept):
            paragraph, is_skipping = [], True
        if is_skipping:
            is_skipping = line.text.startswith(" ") or not line.text.endswith(("}", "};"))
        elif line.text.startswith(("///", "template")):
            paragraph.append(line)
        else:
            kept += [*paragraph, line]
            paragraph = []
    return kept


def with_origin(lines: list[Line], header: str) -> list[Line]:
    """Doxygen says which header has a class. This says it of the other members of a namespace."""
    told: list[Line] = []
    for index, line in enumerate(lines):
        told.append(line)
        if line.text.startswith("///") and not lines[index + 1].text.startswith("///"):
            heads = (each.text for each in lines[index + 1 :])
            head = next(text for text in heads if not text.startswith(("template", " ")))
            if not head.startswith(("class", "struct")):
                told += [Line("///", ""), Line(f"/// In `<{header}>`.", "")]
    return told


def respelt(line: str) -> str:
    if line.lstrip().startswith(("//", "#")):
        return line
    for pattern, spelling in SPELLINGS.items():
        line = re.sub(pattern, spelling, line)
    return line
