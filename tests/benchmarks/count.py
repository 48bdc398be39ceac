#!/usr/bin/env python3
"""Counts each workload beside counts.csv, and fails where one has grown by 3%."""

import argparse
import csv
import sys
from pathlib import Path

import callgrind
from callgrind import Count

TABLE = Path(__file__).with_name("counts.csv")
LIMIT = 1.03


def read_table() -> dict[str, Count]:
    with TABLE.open(newline="") as file:
        rows = list(csv.reader(file))
    table = {}
    for line, row in enumerate(rows[1:], start=2):
        try:
            name, instructions, allocations = row
            table[name] = Count(float(instructions), float(allocations))
        except ValueError:
            sys.exit(f"{TABLE}:{line}: error: expected a workload and two numbers")
    return table


def write_table(table: dict[str, Count]) -> None:
    with TABLE.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["workload", *Count._fields])
        writer.writerows([name, *count] for name, count in sorted(table.items()))


def has_grown(now: Count, stored: Count) -> bool:
    return any(new > old and new >= old * LIMIT for new, old in zip(now, stored))


def describe(now: Count, stored: Count | None) -> str:
    if stored is None:
        return f"{now.instructions:>13,.0f}{'none':>9}{'':>9}{now.allocations:>13g}{'none':>8}"
    change = now.instructions / stored.instructions - 1
    return (
        f"{now.instructions:>13,.0f}{stored.instructions:>11,.0f}{change:>+9.1%}"
        f"{now.allocations:>13g}{stored.allocations:>8g}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench --count", description=__doc__)
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--update", action="store_true", help="store the counts")
    parser.add_argument("names", nargs="*", metavar="NAME", help="what to count (default: all)")
    options = parser.parse_args()

    names = callgrind.workloads(options.program, options.names)
    stored = read_table()
    print(f"{'':<22}{'instructions':>13}{'stored':>11}{'change':>9}{'allocations':>13}{'stored':>8}")
    counts = {}
    for name in names:
        exact = callgrind.count(options.program, f"{name}/sceneflow")
        counts[name] = Count(round(exact.instructions, 1), round(exact.allocations, 2))
        print(f"{name:<22}{describe(counts[name], stored.get(name))}", flush=True)

    if options.update:
        write_table(stored | counts if options.names else counts)
        return
    failed = [name for name in names if name not in stored or has_grown(counts[name], stored[name])]
    if failed:
        sys.exit(
            f"error: grown by 3%, or not stored: {' '.join(failed)}\n"
            "The table is for Clang 19 on x86-64. To accept these: ./dev bench --count --update"
        )


if __name__ == "__main__":
    main()
