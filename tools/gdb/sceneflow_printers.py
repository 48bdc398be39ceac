"""gdb's printers for Event, Outcome, Handle, Result and a machine. load.py loads them.

They read memory and never call into the program, so they work on a core file.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import gdb

LONGEST_TEXT = 1000  # bytes that are shown
MOST_LINES = 1000  # of a tree
MOST_LINKS = 1_000_000  # that are followed in one list


class Shown(NamedTuple):
    summary: str
    children: tuple[tuple[str, gdb.Value | str], ...] = ()


class Garbage(Exception):
    """The memory holds no living object."""


class NoTypes(Exception):
    """The library was built without debug information."""


# Memory.


def require(condition: bool) -> None:
    if not condition:
        raise Garbage


def complete(value: gdb.Value) -> gdb.Value:
    if not value.type.strip_typedefs().fields():
        raise NoTypes
    return value


def type_called(name: str) -> gdb.Type:
    return type_called(name[:-1]).pointer() if name.endswith("*") else gdb.lookup_type(name)


def object_at(address: int, its_type: gdb.Type) -> gdb.Value:
    # By way of an array, since gdb would look for a class's dynamic type, and warn if it has none.
    return gdb.Value(address).cast(its_type.array(0).pointer()).dereference()[0]


def at(address: gdb.Value | int, name: str) -> gdb.Value:
    """The object at that address, of a type in `sceneflow::`."""
    try:
        found = type_called(f"sceneflow::{name}")
    except gdb.error:
        raise NoTypes from None
    return complete(object_at(int(address), found))


def address_of(value: gdb.Value) -> int:
    if value.address is None:
        raise gdb.error("it is not in memory")
    return int(value.address)


def word(address: int, index: int = 0) -> int:
    pointer = type_called("char*")
    return int(object_at(address + index * pointer.sizeof, pointer))


def symbol_at(address: int) -> str:
    return str(gdb.execute(f"info symbol {address}", to_string=True))


def flag(value: gdb.Value) -> bool:
    require(int(value) in (0, 1))
    return bool(value)


def enumerator(value: gdb.Value) -> str:
    names = {field.enumval: field.name for field in value.type.strip_typedefs().fields()}
    require(int(value) in names)
    return str(names[int(value)]).rpartition("::")[2]


def text_at(address: int, size: int) -> str:
    require(size < 1 << 31)
    if size == 0:
        return ""
    data = bytes(gdb.selected_inferior().read_memory(address, min(size, LONGEST_TEXT)))
    return data.decode("utf-8", "replace") + ("..." if size > LONGEST_TEXT else "")


def string_at(address: int) -> str:
    """A std::string of libstdc++. Clang leaves that type out of a program's debug information."""
    return text_at(word(address), word(address, 1))


def view(string_view: gdb.Value) -> str:
    return text_at(int(string_view["_M_str"]), int(string_view["_M_len"]))


def quoted(text: str) -> str:
    """It escapes control characters, and what gdb's own character set lacks."""
    has_utf8 = "UTF-8" in gdb.execute("show host-charset", to_string=True)
    return json.dumps(text, ensure_ascii=not has_utf8)


def bare(name: str) -> str:
    return quoted(name)[1:-1]


def linked(first: gdb.Value, link: str) -> Iterator[gdb.Value]:
    seen: set[int] = set()
    while first:
        require(int(first) not in seen and len(seen) < MOST_LINKS)
        seen.add(int(first))
        item = object_at(int(first), first.type.strip_typedefs().target())
        yield item
        first = item[link]


# Values.


def type_name(type_id: gdb.Value) -> str:
    """Each type has a variable of its own, whose symbol spells it."""
    symbol = symbol_at(int(type_id["tag"]))
    found = re.match(r"sceneflow::detail::type_tag<(.*?) ?> in section", symbol)
    if found is None:
        raise Garbage
    return found[1]


def address_in(box: gdb.Value) -> int:
    storage = address_of(box["storage_"])
    return word(storage) if flag(box["kind_"]["shared"]) else storage


def content(label: str, box: gdb.Value) -> tuple[tuple[str, gdb.Value | str], ...]:
    if not box["kind_"]:
        return ()
    name = type_name(box["kind_"]["type"])
    if name.startswith("std::__cxx11::basic_string<char,"):
        return ((label, quoted(string_at(address_in(box)))),)
    try:
        value = object_at(address_in(box), type_called(name))
    except gdb.error:
        return ((label, f"<a {name}, which has no debug information>"),)
    is_empty = value.type.code == gdb.TYPE_CODE_STRUCT and not any(
        hasattr(field, "bitpos") for field in value.type.fields()
    )
    return () if is_empty and label == "payload" else ((label, value),)


def event(value: gdb.Value) -> Shown:
    parts = complete(value)["impl_"]
    if parts["kind"]:
        name = view(parts["kind"]["name"])
    else:
        owned = parts["name"]
        size = int(owned["size_"])
        is_long = size > owned["short_"].type.sizeof
        name = text_at(int(owned["long_"]) if is_long else address_of(owned["short_"]), size)
    return Shown(f"event {quoted(name)}", content("payload", parts["payload"]))


def outcome(value: gdb.Value) -> Shown:
    parts = complete(value)["impl_"]
    box = parts["content"]
    if flag(parts["ok"]):
        return Shown("success", content("value", box))
    if not box["kind_"]:
        return Shown("fault that has been moved from")
    # The details are private to outcome.cpp: a std::error_code of two words, and then the reason.
    details = address_in(box)
    code = object_at(details, type_called("int"))
    reason = quoted(string_at(details + 2 * box["kind_"].type.sizeof))
    if not symbol_at(word(word(details, 1))).startswith("vtable for sceneflow::"):
        return Shown(f"fault {reason} (error code {int(code)})")
    try:
        name = enumerator(code.cast(type_called("sceneflow::Errc")))
    except gdb.error:  # a program that never names Errc lacks the type
        name = f"Errc {int(code)}"
    return Shown(f"fault {reason} ({name})")


def problems(vector: gdb.Value) -> Iterator[str]:
    first, last = word(address_of(vector)), word(address_of(vector), 1)
    require(first <= last and first % type_called("char*").sizeof == 0)
    if first == last:
        return
    size = at(first, "Problem").type.sizeof
    require((last - first) % size == 0)
    for address in islice(range(first, last, size), MOST_LINES):
        problem = at(address, "Problem")
        parts = (string_at(address_of(problem["file"])), int(problem["line"]), int(problem["column"]))
        place = ":".join(str(part) for part in parts if part)
        yield quoted((f"{place}: " if place else "") + string_at(address_of(problem["message"])))


def result(value: gdb.Value) -> Shown:
    base = at(address_of(value), "Result<void>")
    errors = [("problem", text) for text in problems(base["problems_"])]
    warnings = [("warning", text) for text in problems(base["warnings_"])]
    kept: list[tuple[str, gdb.Value | str]] = []
    if not errors and value.type.strip_typedefs().unqualified().name != "sceneflow::Result<void>":
        address = address_of(value["value_"])  # a std::optional begins with what it holds
        kept.append(("value", object_at(address, value.type.strip_typedefs().template_argument(0))))
    return Shown("failure" if errors else "success", (*kept, *errors, *warnings))


# The running tree.

WAITS = {
    "timer": "a timer",
    "unscaled_timer": "a timer",
    "frame": "a frame",
    "condition": "a condition",
    "branches": "a join or a race",
    "result": "a callback, a signal, an offload or I/O",
    "drain": "the loser of a race to let go",
    "skip": "a skip",
}


def class_of(address: int) -> str:
    found = re.match(r"vtable for (sceneflow::.*) \+ \d+ in section", symbol_at(word(address)))
    if found is None:
        raise Garbage
    return found[1].rpartition("::")[2]


def command_name(command: gdb.Value) -> str:
    """Empty for a callback or a branch, which have only a coroutine."""
    if not command["type_"]:
        return ""
    # A name of its own goes with the command's object, while the record stays for its handles.
    if command["name_"] and enumerator(command["life_"]) != "disposed":
        return bare(command["name_"].string("utf-8", "replace"))
    return type_name(command["type_"]["id"]).partition("<")[0].rpartition("::")[2]


def wait_of(command: gdb.Value) -> str:
    wait = enumerator(command["wait_"])
    if enumerator(command["turn_"]) == "woken":
        return "waits for its turn"
    if wait == "event":
        return "waits for event " + bare(view(command["awaited_"]["event"]["pattern"]["name"]))
    if wait == "command":
        return "waits for " + command_name(at(command["awaited_"]["command"], "detail::CommandNode"))
    return f"waits for {WAITS[wait]}" if wait in WAITS else ""


def indented(lines: Iterator[str]) -> Iterator[str]:
    return ("  " + line for line in lines)


def lines_below(node: gdb.Value) -> Iterator[str]:
    for child in reversed(list(linked(node["youngest_"], "older_"))):
        address = address_of(child)
        if enumerator(child["life_"]) in ("stopped", "disposed"):
            continue
        if class_of(address) == "CommandNode":
            command = at(address, "detail::CommandNode")
            name = command_name(command) or f"({enumerator(command['role_'])})"
            yield ", ".join(filter(None, (name, wait_of(command))))
            yield from indented(lines_below(child))
        elif class_of(address) == "InnerFlowNode":
            # That class is private to inner_flows.cpp. Its one member points to the chart.
            yield from chart_lines(word(address + child.type.sizeof))


def state_lines(state: gdb.Value, has_nodes: bool) -> Iterator[str]:
    def below() -> Iterator[str]:
        if has_nodes and state["node"]:
            yield from lines_below(at(state["node"], "detail::Node"))
        for child in linked(state["child"], "next"):
            yield from state_lines(child, has_nodes)

    if not state["parent"]:
        yield from below()
        return
    marks = {"covered": "covered", "suspended": "suspended", "under_modal": "under a modal"}
    mark = next((f" {text}" for member, text in marks.items() if state[member]), "")
    yield f"[{bare(view(state['compiled']['name']))}]{mark}"
    yield from indented(below())


def chart_at(address: int) -> gdb.Value:
    class_of(address)
    return at(address, "detail::Chart")


def chart_lines(address: int) -> Iterator[str]:
    chart = chart_at(address)
    return state_lines(chart["root"], enumerator(chart["phase"]) != "over")


def machine(value: gdb.Value) -> Shown:
    host = word(address_of(value))  # its one member
    if not host:
        return Shown("machine that has been moved from")
    chart = chart_at(host)
    phase = enumerator(chart["phase"])
    if phase == "idle":
        return Shown("machine that has not been started")
    lines = list(islice(chart_lines(host), MOST_LINES + 1))
    lines[MOST_LINES:] = ["..."] if len(lines) > MOST_LINES else []
    tree = "".join(f"\n  {line}" for line in lines)
    status = enumerator(chart["ended_"]) if phase == "over" else "running"
    return Shown(f"{status} machine", (("tree", tree + "\n"),) if tree else ())


def handle(value: gdb.Value) -> Shown:
    node = word(address_of(value))  # its one member
    if not node:
        return Shown("handle of no command")
    require(class_of(node) == "CommandNode")
    command = at(node, "detail::CommandNode")
    name = f"handle of {command_name(command)}"
    if enumerator(command["life_"]) in ("made", "running"):
        return Shown(", ".join(filter(None, (name, "running", wait_of(command)))))
    status = enumerator(command["status_"])
    if status in ("running", "terminated"):
        return Shown(f"{name}, terminated")
    return Shown(f"{name}, {status}", (("outcome", command["outcome_"]),))


# What gdb calls.

READERS: dict[str, Callable[[gdb.Value], Shown]] = {
    "Event": event,
    "Outcome": outcome,
    "Handle": handle,
    "FlowHandle": handle,
    "Result": result,
    "MachineRef": machine,
    "StateMachine": machine,
}


def read(name: str, value: gdb.Value) -> Shown:
    try:
        return READERS[name](value)
    except (Garbage, gdb.MemoryError, OverflowError, RecursionError):
        return Shown(f"<{name} that is not initialised, or is damaged>")
    except NoTypes:
        return Shown(f"<{name}: build Sceneflow with -g to see it>")
    except gdb.error as error:
        return Shown(f"<{name} that cannot be read: {error}>")


class Printer:
    def __init__(self, shown: Shown) -> None:
        self._shown = shown

    def to_string(self) -> str:
        return self._shown.summary

    def children(self) -> Iterator[tuple[str, gdb.Value | str]]:
        return iter(self._shown.children)


class Lookup:
    """`disable pretty-printer global sceneflow` turns it off."""

    name = "sceneflow"
    enabled = True

    def __call__(self, value: gdb.Value) -> Printer | None:
        found = re.fullmatch(r"sceneflow::(\w+)(<.*>)?", value.type.strip_typedefs().tag or "")
        if found is None or found[1] not in READERS:
            return None
        return Printer(read(found[1], value))
