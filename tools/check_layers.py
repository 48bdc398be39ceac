"""Check that no layer of the framework knows a later one.

A layer may not include a later layer's header, nor declare or befriend what a later layer defines.
Also: the core includes no library but Boost, and sceneflow.hpp not even that.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# In order. Layers that `|` joins may not know one another.
ORDER = """core expression loop command steps flow machine persist introspect api quest script diagram
           files/io files/yaml_tree files/common files/yaml|files/scxml|files/json files
           explorer prover testing inspector cli""".split()
RANK = {layer: rank for rank, peers in enumerate(ORDER) for layer in peers.split("|")}
LAST_OF_CORE = "diagram"

# The public headers that are not named after their layer, or after a source of it.
PUBLIC_HEADERS = {
    "core": """duration named random detail/access detail/box detail/config detail/event_name
               detail/function_ref detail/roles""",
    "loop": "detail/executor",
    "command": """async detail/skip cause completion machine_options machine_ref mailbox detail/branches
                  detail/command_type detail/context_base detail/held_machines detail/promise
                  detail/recipes detail/signal_arguments detail/signals detail/waits""",
    "steps": "scripts detail/steps",
    "flow": """flow_builder run_flow transition_builder detail/callback detail/command_spec
               detail/make_command detail/model_terms""",
    "machine": "detail/end_watcher detail/spawned_flow",
    "api": "asio sceneflow screens detail/asio_operation",
    "files/common": "detail/bindings",
    "files/json": "saves timeline",
    "files": "registry detail/load",
    "explorer": "testing/coverage testing/report detail/compare_views",
    "testing": "testing/explore",
}
LAYER_OF_HEADER = {name: layer for layer, names in PUBLIC_HEADERS.items() for name in names.split()}

# What a public header declares and a later layer defines, because the public API demands it.
FORCED_BY_THE_API = {
    ("machine_ref.hpp", "MachineRef"),  # a command's machine() can do all that a machine does
    ("machine_ref.hpp", "Observers"),  # MachineRef::observers()
    ("machine_ref.hpp", "PauseToken"),  # MachineRef::pause()
    ("mailbox.hpp", "Mailbox"),  # MachineRef::mailbox()
    ("mailbox.hpp", "Sender"),  # what a Mailbox holds
    ("handle.hpp", "Handle"),  # Handle::skip()
    ("run_flow.hpp", "start_inner_flow"),  # RunFlow is a command of a flow, and runs a machine
}

INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)
STANDARD_HEADER = re.compile(r"[a-z_]+|cxxabi\.h|sanitizer/.*")
NOT_CODE = re.compile(r'//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|\[\[.*?\]\]\s*|\bSCENEFLOW_API\s')
TYPE = r"\b(?:class|struct|union|enum)\s+(?:\w+::)*(\w+)"
# The formatter starts a line with a function only if it stands outside any class.
FUNCTION = r"(?:^(?!using|static_assert)|\bfriend\s)\w[^;{}()=]*?[\s*&](\w+)\([^;{}]*\)[\w\s]*"
DECLARATIONS = [TYPE + r"\s*(?::[\w\s:]+)?[;*&]", r"\bfriend\s+(?:\w+::)*(\w+)\s*;", FUNCTION + ";"]
DEFINITIONS = [TYPE + r"\s*(?:final\s*)?(?::[^:;{}][^;{}]*)?\{", FUNCTION + r"\{"]
MEMBER_DEFINITION = r"^(?:\w[^;{}()=\n]*?[\s*&])?([A-Z]\w*)::(?:~?\w+|operator\W+)\("


def may_know(layer: str, other: str) -> bool:
    return layer == other or RANK[other] < RANK[layer]


class Framework:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.text = {file: file.read_text(encoding="utf-8") for file in sorted(self.folder.rglob("*.[ch]pp"))}
        self.layer = {file: layer for file in self.text if (layer := self._layer(file)) in RANK}

    def name(self, file: Path) -> str:
        return file.relative_to(self.folder).as_posix()

    def _layer(self, file: Path) -> str:
        name = self.name(file)
        if not name.startswith("include/"):
            return name.removeprefix("src/").rpartition("/")[0]
        if stated := LAYER_OF_HEADER.get(name.removeprefix("include/sceneflow/").removesuffix(".hpp")):
            return stated
        if file.stem in RANK:
            return file.stem
        namesakes = {self._layer(source) for source in self.folder.glob(f"src/*/{file.stem}.cpp")}
        return min(namesakes & RANK.keys(), key=RANK.__getitem__, default="")

    def includes(self, file: Path) -> Iterator[Path | str]:
        """What a file includes: one of ours as a path, and any other by its name."""
        for name in INCLUDE.findall(self.text[file]):
            places = (base / name for base in (file.parent, self.folder / "src", self.folder / "include"))
            yield next((place.resolve() for place in places if place.is_file()), name)

    def reached(self, file: Path) -> set[Path | str]:
        """The same, also through our other headers."""
        found: set[Path | str] = set()
        pending = [file]
        while pending:
            new = set(self.includes(pending.pop())) - found
            found |= new
            pending += [header for header in new if isinstance(header, Path)]
        return found

    def names(self, file: Path, patterns: list[str]) -> set[str]:
        code = NOT_CODE.sub("", self.text[file])
        return {name for pattern in patterns for name in re.findall(pattern, code, re.MULTILINE)}


def wrong_includes(framework: Framework) -> Iterator[str]:
    for file, own in framework.layer.items():
        name = framework.name(file)
        umbrella = name == "include/sceneflow/sceneflow.hpp"
        for header in sorted(framework.reached(file) if umbrella else framework.includes(file), key=str):
            if isinstance(header, Path):
                if not may_know(own, layer := framework.layer.get(header, own)):
                    yield f"{name} ({own}) includes {header.name} ({layer})"
            elif RANK[own] <= RANK[LAST_OF_CORE] and not STANDARD_HEADER.fullmatch(header):
                if umbrella or not header.startswith("boost/"):
                    yield f"{name} may not depend on <{header}>"


def later_names(framework: Framework) -> Iterator[tuple[Path, str, str]]:
    """Each file with a name that it declares, and the later layer that defines it or its members."""
    definers: dict[str, list[Path]] = defaultdict(list)
    for file in framework.layer:
        for name in framework.names(file, DEFINITIONS):
            definers[name].append(file)

    for file, own in framework.layer.items():
        for name in sorted(framework.names(file, DECLARATIONS)):
            layers = sorted(framework.layer[definer] for definer in definers[name])
            if layers and not any(may_know(own, layer) for layer in layers):
                yield file, name, layers[0]
        for name in sorted(framework.names(file, [MEMBER_DEFINITION])):
            if all(framework.layer[definer] != own for definer in definers[name]):
                reached = framework.reached(file)
                yield from ((definer, name, own) for definer in definers[name] if definer in reached)


def problems(root: Path) -> Iterator[str]:
    framework = Framework(root / "framework")
    for file in sorted(framework.text.keys() - framework.layer.keys()):
        yield f"{framework.name(file)} has no layer: give it one in tools/check_layers.py"
    yield from wrong_includes(framework)
    for file, name, layer in dict.fromkeys(later_names(framework)):
        if (framework.name(file).removeprefix("include/sceneflow/"), name) not in FORCED_BY_THE_API:
            yield f"{framework.name(file)} ({framework.layer[file]}) declares {name}, which {layer} defines"


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(__file__).resolve().parent.parent)) or 0)
