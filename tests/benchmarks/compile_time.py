#!/usr/bin/env python3
"""Compares the time to compile a command and a flow with that of four standard headers.

usage: compile_time.py [COMPILER]
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "framework" / "include"
ROUNDS = 7

BASELINE = "".join(f"#include <{name}>\n" for name in ("coroutine", "functional", "memory", "chrono"))

PRELUDE = """#include <sceneflow/sceneflow.hpp>
using namespace std::chrono_literals;
struct Game { int score = 0; };
struct Play : sceneflow::Command<Game> { sceneflow::Task run() override; };
"""

COMMAND = (
    PRELUDE
    + """sceneflow::Task Play::run() {
  co_await wait(1s);
  ++controller().score;
  co_return sceneflow::success();
}
"""
)

FLOW = (
    PRELUDE
    + "sceneflow::Flow<Game> make_flow() {\n  sceneflow::FlowBuilder<Game> flow;\n"
    + "".join(
        f'  flow.state<Play>("s{i}").on_success("s{(i + 1) % 100}").on("quit").to("s0");\n'
        for i in range(100)
    )
    + "  return flow.build().value();\n}\n"
)


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compile_once(compiler: str, source: Path) -> float:
    call = [compiler, "-std=c++20", f"-I{INCLUDE}", "-c", str(source), "-o", f"{source}.o"]
    before = processor_time()
    subprocess.run(call, check=True)
    return processor_time() - before


def main() -> None:
    compiler = sys.argv[1] if len(sys.argv) > 1 else "c++"
    files = {"four standard headers": BASELINE, "one command": COMMAND, "100 states": FLOW}
    best = dict.fromkeys(files, float("inf"))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "source.cpp"
        for _ in range(ROUNDS):
            for name, text in files.items():
                source.write_text(text)
                best[name] = min(best[name], compile_once(compiler, source))
    print(f"\nCompile time with {compiler}, best of {ROUNDS}")
    for name, seconds in best.items():
        print(f"{name:<24}{seconds:6.2f} s{seconds / best['four standard headers']:7.2f} times")


if __name__ == "__main__":
    main()
