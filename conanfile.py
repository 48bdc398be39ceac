"""The Conan 2 recipe. docs/embedding.md says how to use it, and tests/consumer/conan/check tries it."""

import re
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.errors import ConanException, ConanInvalidConfiguration
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout

PACKAGE_DIR = "lib/cmake/sceneflow"

# Each optional part, and a package without which the build skips it.
PARTS = {"files": "yaml-cpp", "testing": "GTest", "program": "CLI11"}


class Sceneflow(ConanFile):
    name = "sceneflow"
    description = "Sequences the stages of a game scene"
    topics = ("games", "state-machine", "coroutines", "asio")
    package_type = "library"
    # Conan replaces these two with objects of its own.
    settings: Any = ("os", "arch", "compiler", "build_type")
    options: Any = {name: [True, False] for name in ("shared", *(f"with_{part}" for part in PARTS))}
    default_options = {
        "shared": False,
        "with_files": True,
        "with_testing": False,
        "with_program": False,
        "boost/*:header_only": True,
    }
    exports_sources = ("CMakeLists.txt", "README.md", "cmake/*", "docs/*", "framework/*", "tools/gdb/*")
    test_package_folder = "tests/consumer/conan"

    def set_version(self) -> None:
        lists = Path(self.recipe_folder, "CMakeLists.txt").read_text(encoding="utf-8")
        self.version = re.findall(r"project\(sceneflow VERSION (\S+)", lists)[0]

    def parts(self) -> list[str]:
        return [part for part in PARTS if self.options.get_safe(f"with_{part}")]

    def requirements(self) -> None:
        self.requires("boost/[>=1.81 <2]", transitive_headers=True)
        # The parts are static libraries even beside a shared core, so the game links what they need.
        if "files" in self.parts():
            self.requires("yaml-cpp/[>=0.7 <1]", transitive_libs=True)
            self.requires("pugixml/[>=1.13 <2]", transitive_libs=True)
        if "testing" in self.parts():
            self.requires("gtest/[>=1.12 <2]", transitive_headers=True, transitive_libs=True)
        if "program" in self.parts():
            self.requires("cli11/[>=2.1 <3]", visible=False)

    def validate(self) -> None:
        check_min_cppstd(self, 20)
        if "program" in self.parts() and "files" not in self.parts():
            raise ConanInvalidConfiguration("with_program needs with_files")

    def layout(self) -> None:
        cmake_layout(self, build_folder="build/conan")

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        variables = toolchain.cache_variables
        variables["SCENEFLOW_BUILD_TESTS"] = variables["SCENEFLOW_BUILD_SAMPLES"] = False
        # The options decide what the package holds, and not what this system happens to have.
        for part, package in PARTS.items():
            variables[f"CMAKE_DISABLE_FIND_PACKAGE_{package}"] = part not in self.parts()
        variables["CMAKE_DISABLE_FIND_PACKAGE_PkgConfig"] = True  # the inspector goes as source
        toolchain.generate()
        CMakeDeps(self).generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        exports = [file.name for file in Path(self.build_folder).rglob("*-targets.cmake")]
        for part in self.parts():
            if f"sceneflow_{part}-targets.cmake" not in exports:
                raise ConanException(f"with_{part} lacks a dependency, which CMake has named above")
        cmake.build(target=["sceneflow", *(f"sceneflow_{part}" for part in self.parts())])

    def package(self) -> None:
        CMake(self).install()

    def package_info(self) -> None:
        # The game gets Sceneflow's own CMake package, which also compiles the inspector.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = [PACKAGE_DIR]
        # This is for other build systems.
        libraries = [f"sceneflow_{part}" for part in self.parts() if part != "program"]
        self.cpp_info.libs = [*libraries, "sceneflow"]
        if self.options.get_safe("shared"):
            self.cpp_info.defines = ["SCENEFLOW_SHARED"]
        if self.settings.get_safe("os") == "Windows":
            self.cpp_info.system_libs = ["ws2_32", "mswsock"]
        elif self.settings.get_safe("os") in ("Linux", "FreeBSD"):
            self.cpp_info.system_libs = ["pthread"]
