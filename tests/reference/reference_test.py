"""tools/docs.sh fails where it should. This needs Doxygen, so CI's step `docs` runs it."""

import shutil
import tempfile
import unittest
from pathlib import Path

from tools.docs.build import build

PROJECT = Path(__file__).resolve().parent.parent.parent

HEADER = """\
#pragma once

namespace sceneflow {
namespace detail {

class Hidden {};

class Base {
 public:
  void inherited();
};

}  // namespace detail

class Bare {};

/// Commented.
class Some : public detail::Base {
 public:
  Some(const Some& other);
  ~Some();

  /// Commented.
  void member(int overload);
  void member();

  int field = 0;

 private:
  void secret();
};

void free_function();

/// Commented.
enum class Colour : unsigned char {
  red,  ///< Commented.
  green,
};

namespace detail::some_calls {
void reached();
}  // namespace detail::some_calls
using namespace detail::some_calls;

}  // namespace sceneflow
"""

PAGE = """\
# A page

## A heading

[Good](#a-heading), [no heading](#another), [no file](other.md), ![no picture](images/none.png).
"""


class Reference(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.root)
        shutil.copytree(PROJECT / "framework/include", self.root / "framework/include")
        shutil.copy(PROJECT / "CMakeLists.txt", self.root)
        (self.root / "docs").mkdir()
        self.write("README.md", "# Sceneflow\n")
        self.write("docs/README.md", "# The manual\n\n[Overview](../README.md)\n")

    def write(self, path: str, text: str) -> None:
        (self.root / path).write_text(text, encoding="utf-8")

    def problems(self) -> list[str]:
        return build(self.root, self.root / "site")

    def test_each_kind_of_public_name_needs_a_comment(self) -> None:
        path = "framework/include/sceneflow/new.hpp"
        self.write(path, HEADER)
        names = {
            10: "inherited",
            15: "sceneflow::Bare",
            25: "member",
            27: "field",
            33: "free_function",
            36: "Colour::green",
            42: "reached",
        }
        expected = [f"{path}:{line}: {name} has no /// comment" for line, name in names.items()]
        self.assertCountEqual(self.problems(), expected)

    def test_a_lost_hook_a_broken_link_and_an_unlisted_page_fail(self) -> None:
        path = "framework/include/sceneflow/command.hpp"
        text = (self.root / path).read_text(encoding="utf-8")
        self.write(path, text.replace("on_save", "on_other"))
        self.write("docs/page.md", PAGE)
        self.assertCountEqual(
            self.problems(),
            [
                "the page of sceneflow::Command lacks on_save",
                "docs/page.md: the link to #another is broken: that page has no such heading",
                "docs/page.md: the link to other.md is broken: the project has no such file",
                "docs/page.md: the link to images/none.png is broken: the project has no such file",
                "docs/README.md: no link leads to docs/page.md",
            ],
        )
