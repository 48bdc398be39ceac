"""The checks of the layers and of the manual's examples find what they are for."""

import tempfile
import unittest
from pathlib import Path

from tools import check_examples, check_layers


class InAProject(unittest.TestCase):
    def project(self, files: dict[str, str]) -> Path:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        for name, text in files.items():
            path = Path(folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return Path(folder.name)


class Layers(InAProject):
    def problems(self, files: dict[str, str]) -> list[str]:
        root = self.project({f"framework/{name}": text for name, text in files.items()})
        return list(check_layers.problems(root))

    def test_only_an_include_of_a_later_folder_is_reported(self) -> None:
        files = {"src/loop/a.hpp": '#include "flow/b.hpp"', "src/flow/b.hpp": '#include "loop/a.hpp"'}
        self.assertEqual(self.problems(files), ["src/loop/a.hpp (loop) includes b.hpp (flow)"])

    def test_a_later_layer_is_found_through_a_public_header(self) -> None:
        files = {
            "src/core/a.cpp": "#include <sceneflow/helper.hpp>",
            "include/sceneflow/helper.hpp": "#include <sceneflow/snapshot.hpp>",
            "include/sceneflow/snapshot.hpp": "",
            "src/machine/snapshot.cpp": "",
        }
        self.assertEqual(self.problems(files), ["src/core/a.cpp (core) includes snapshot.hpp (machine)"])

    def test_the_core_may_use_boost_and_no_other_library(self) -> None:
        text = "#include <vector>\n#include <boost/asio.hpp>\n#include <pugixml.hpp>"
        files = {"src/loop/a.cpp": text, "src/files/b.cpp": text}
        self.assertEqual(self.problems(files), ["src/loop/a.cpp may not depend on <pugixml.hpp>"])

    def test_the_main_header_may_not_reach_boost(self) -> None:
        files = {
            "include/sceneflow/sceneflow.hpp": "#include <sceneflow/loop.hpp>",
            "include/sceneflow/loop.hpp": "#include <boost/asio.hpp>",
        }
        self.assertEqual(
            self.problems(files), ["include/sceneflow/sceneflow.hpp may not depend on <boost/asio.hpp>"]
        )


class Examples(InAProject):
    SOURCE = "void f() {\n  // [call]\n  g();\n  // [inner]\n  h();\n  // [/inner]\n  // [/call]\n}\n"

    def manual(self, source: str, code: str) -> Path:
        page = f"# Title\n<!-- example: {source} -->\n```cpp\n{code}```\n\n```sh\nls\n```\n"
        return self.project({"a.cpp": self.SOURCE, "docs/page.md": page})

    def test_a_copy_agrees_whatever_its_indentation(self) -> None:
        self.assertEqual(list(check_examples.problems(self.manual("a.cpp#call", "g();\nh();\n"))), [])

    def test_a_stale_copy_is_reported_until_it_is_updated(self) -> None:
        root = self.manual("a.cpp", "old();\n")
        [problem] = check_examples.problems(root)
        self.assertIn("docs/page.md:2: this block differs", problem)
        check_examples.update(root)
        self.assertEqual(list(check_examples.problems(root)), [])
        self.assertIn("```cpp\nvoid f() {\n  g();\n  h();\n}\n```", (root / "docs/page.md").read_text())

    def test_a_missing_file_or_marker_is_reported(self) -> None:
        for source, why in {
            "b.cpp": "there is no file b.cpp",
            "a.cpp#lost": "a.cpp needs one [lost], and then one [/lost]",
        }.items():
            found = list(check_examples.problems(self.manual(source, "g();\n")))
            self.assertEqual(found, [f"docs/page.md:2: {why}"])

    def test_a_block_without_a_source_is_reported(self) -> None:
        root = self.project({"README.md": "```text\nscore: 3\n```\n"})
        self.assertEqual(
            list(check_examples.problems(root)),
            ["README.md:1: this block needs <!-- example: FILE#NAME --> before it"],
        )
