"""Debian's copy of a dependency as a Conan package, under its usual names, so that the recipe can be
tried without a remote."""

import shutil
from pathlib import Path
from typing import NamedTuple

from conan import ConanFile


class Contents(NamedTuple):
    cmake_name: str
    headers: tuple[str, ...]  # in /usr/include
    targets: dict[str, tuple[str, ...]]  # each with its static libraries


PACKAGES = {
    "boost": Contents("Boost", ("boost",), {"headers": ()}),
    "yaml-cpp": Contents("yaml-cpp", ("yaml-cpp",), {"yaml-cpp": ("yaml-cpp",)}),
    "pugixml": Contents("pugixml", ("pugixml.hpp", "pugiconfig.hpp"), {"pugixml": ("pugixml",)}),
    "cli11": Contents("CLI11", ("CLI",), {"CLI11": ()}),
    "gtest": Contents(
        "GTest",
        ("gtest", "gmock"),
        {"gmock": ("gmock", "gtest"), "gtest_main": ("gtest_main", "gtest")},
    ),
}


class StandIn(ConanFile):
    def libraries(self) -> set[str]:
        return {name for names in PACKAGES[self.name].targets.values() for name in names}

    def configure(self) -> None:
        self.package_type = "static-library" if self.libraries() else "header-library"

    def package_id(self) -> None:
        self.info.clear()

    def package(self) -> None:
        include, lib = Path(self.package_folder, "include"), Path(self.package_folder, "lib")
        include.mkdir()
        lib.mkdir()
        for header in PACKAGES[self.name].headers:
            (include / header).symlink_to(Path("/usr/include", header))
        for name in self.libraries():
            shutil.copy(next(Path("/usr/lib").glob(f"*-linux-gnu*/lib{name}.a")), lib)

    def package_info(self) -> None:
        contents = PACKAGES[self.name]
        self.cpp_info.set_property("cmake_file_name", contents.cmake_name)
        self.cpp_info.set_property("cmake_target_name", f"{contents.cmake_name}::everything")
        for target, libraries in contents.targets.items():
            component = self.cpp_info.components[target]
            component.set_property("cmake_target_name", f"{contents.cmake_name}::{target}")
            component.libs = list(libraries)
