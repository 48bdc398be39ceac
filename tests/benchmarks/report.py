#!/usr/bin/env python3
"""Runs the benchmarks, and prints the tables of docs/performance.md."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import callgrind
import compile_time

# Each pass times everything once, so that a noisy moment cannot spoil all of one benchmark's times.
PASSES = 5
SECONDS_EACH = 0.05

PEERS = {
    "msm": "MSM",
    "statechart": "Statechart",
    "asio_callbacks": "Asio callbacks",
    "asio_awaitables": "Asio awaitables",
    "signals2": "Signals2",
}


class Row(NamedTuple):
    name: str
    work: str
    like: str = ""  # The workload whose baselines do this one's work too.


EVENTS = [
    Row("bare", "Between two states, with an entry action"),
    Row("beside_when", "The same, with a `when` elsewhere in the flow", "bare"),
    Row("large_flow", "The same, in a ring of 10,000 states", "bare"),
    Row("guarded", "With a guard and an action"),
    Row("expression_guard", "`bare`, with the guard `herbs >= needed and not done`", "guarded"),
    Row("nested", "Leaves three levels and enters three"),
    Row("guarded_nested", "The same, with a guard and an action"),
    Row("regions", "A transition in each of three regions"),
    Row("regions_with_commands", "The same, where each state's coroutine waits on a timer"),
    Row("push_or_pop", "Suspends or resumes a state with a timer"),
    Row("by_name_of_50", "Sent as text, to the last of 50 rules"),
    Row("ignored", "Nothing takes it"),
    Row("observed", "A bare transition with an `entered` observer"),
    Row("fault", "A coroutine faults, and the fault takes its route"),
    Row("stage", "A coroutine with three subcommands on timers ends, and the next starts"),
    Row("stage_by_rule", "The same, where a rule ends the state", "stage"),
]
FRAMES = [
    Row("update", "`on_update`"),
    Row("next_frame", "A coroutine's `next_frame()`"),
    Row("until", "A coroutine's `until`"),
    Row("update_3_when", "`on_update` and three `when` conditions"),
    Row("two_updates_3_when", "The same, with two `on_update` commands"),
    Row("time_scale", "`on_update` and an `after` transition, at half speed"),
]
OUTSIDE = [
    Row("mail", "A post, and its bare transition"),
    Row("signal", "An emission, heard by `listen`"),
    Row("completion", "A completion is made, called and awaited"),
    Row("make_and_end", "A machine with a timer is made, started and destroyed"),
    Row("save_restore", "A snapshot of two commands and an `after`, and its restore"),
]
SCREENS = [
    Row("each", "`each` passes a thing, with the call of the game's function"),
    Row("each_top_first", "The same with `top_first`"),
    Row("each_mixed", "`each`, where no two neighbours are of one type"),
    Row("horde", "`on_update` of one of 10,000 machines"),
    Row("horde_spawned", "The same under `spawn_flow`"),
    Row("horde_3_when", "One of 10,000 machines, with three `when` conditions too"),
    Row("horde_3_when_spawned", "The same under `spawn_flow`"),
]
SCRIPTS = [
    Row("step", "A step without a wait, in a script of 21 names"),
    Row("million_steps", "One of a million such steps in a loop, which are saved as one entry"),
    Row("tween", "A frame of a tween in a step"),
    Row("skip_minute", "A skip of a minute of that tween"),
]
CROWDS = [
    Row("crowd_after", "100,000 that change by `after`"),
    Row("crowd_coroutines", "100,000 that change by coroutines", "crowd_after"),
    Row("idle_one", "One that waits on `after`"),
    Row("idle_million", "1,000,000 that wait on `after`"),
    Row("idle_coroutines", "100,000 that wait in one coroutine each"),
]

Figures = dict[str, float]


def time_all(program: Path) -> dict[str, Figures]:
    """The figures of each benchmark's fastest pass."""
    best: dict[str, Figures] = {}
    call = [str(program), "--benchmark_format=json", f"--benchmark_min_time={SECONDS_EACH}"]
    for index in range(PASSES):
        print(f"Timing, pass {index + 1} of {PASSES}", file=sys.stderr)
        output = subprocess.run(call, stdout=subprocess.PIPE, check=True).stdout
        for run in json.loads(output)["benchmarks"]:
            name = run["name"].removesuffix("/iterations:1")
            figures = {key: run[key] for key in ("each", "p99", "bytes") if key in run}
            if name not in best or figures["each"] < best[name]["each"]:
                best[name] = figures
    return best


def duration(seconds: float) -> str:
    value, unit = (seconds * 1e9, "ns") if seconds < 1e-5 else (seconds * 1e6, "µs")
    return f"{value:.1f} {unit}" if value < 10 else f"{value:,.0f} {unit}"


def cell(figures: Figures | None) -> str:
    if figures is None:
        return ""
    tail = f" ({duration(figures['p99'])})" if "p99" in figures else ""
    return duration(figures["each"]) + tail


def baselines(times: dict[str, Figures], row: Row) -> list[str]:
    """The cells "By hand" and "Boost"."""

    def find(variant: str) -> Figures | None:
        return times.get(f"{row.name}/{variant}") or times.get(f"{row.like}/{variant}")

    peers = [f"{title} {cell(find(peer))}" for peer, title in PEERS.items() if find(peer)]
    return [cell(find("by_hand")), ", ".join(peers)]


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"### {title}\n")
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def print_workloads(title: str, rows: list[Row], times: dict[str, Figures], counted: Path) -> None:
    cells = []
    for row in rows:
        count = callgrind.count(counted, f"{row.name}/sceneflow")
        cells.append(
            [f"`{row.name}`", row.work, f"{count.instructions:,.0f}"]
            + [f"{round(count.allocations, 2):g}", cell(times[f"{row.name}/sceneflow"])]
            + baselines(times, row)
        )
    header = ["Workload", "Work", "Instructions", "Allocations", "Sceneflow", "By hand", "Boost"]
    print_table(title, header, cells)


def print_crowds(times: dict[str, Figures]) -> None:
    cells = []
    for row in CROWDS:
        own = times[f"{row.name}/sceneflow"]
        size = f"{own['bytes']:,.0f}" if "bytes" in own else ""
        cells.append([f"`{row.name}`", row.work, size, cell(own), *baselines(times, row)])
    header = ["Workload", "Machines", "Bytes each", "Sceneflow", "By hand", "Boost"]
    print_table("One frame of a crowd", header, cells)


def print_compile_times(compiler: str) -> None:
    times = compile_time.measure(compiler)
    headers = next(iter(times.values()))
    cells = [[name, f"{time:.2f} s", f"{time / headers:.2f}"] for name, time in times.items()]
    print_table("Compiling one file", ["File", "Time", "Ratio"], cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder of `benchmarks` and `counted`")
    parser.add_argument("compiler")
    options = parser.parse_args()

    times = time_all(options.programs / "benchmarks")
    counted = options.programs / "counted"
    print_workloads("One event", EVENTS, times, counted)
    wall_clock = cell(times["stage_on_wall_clock/sceneflow"])
    print(f"On the wall clock, `stage_by_rule` takes {wall_clock}.\n")
    print_workloads("One frame of one machine", FRAMES, times, counted)
    print_workloads("One call from outside", OUTSIDE, times, counted)
    print_workloads("Screens", SCREENS, times, counted)
    print_workloads("Scripts", SCRIPTS, times, counted)
    print_crowds(times)
    print_compile_times(options.compiler)


if __name__ == "__main__":
    main()
