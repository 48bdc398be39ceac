"""What tools/packages.sh asks of apt, which a script stands in for here."""

import os
import pty
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

FAKES = """
source tools/packages.sh
has_apt() { true; }
installed() { [[ $1 == cmake ]]; }
boost_version_header() { echo "//  BOOST_VERSION / 100"; echo "#define BOOST_VERSION $HAS"; }
sudo() { "$@"; }
env() { "${@:2}"; }
apt-cache() { echo "Version: $OFFERS"; }
apt-get() {
  case $1 in
    --simulate) echo "$PLAN" ;;
    install) echo "${@:5}" >"$LOG" ;;
  esac
}
"""
DEBIAN_12 = {"HAS": "107400", "OFFERS": "1.74.0.3", "PLAN": ""}
REMOVAL = "Remv libboost-dev [1.74.0.3]"


@unittest.skipUnless(shutil.which("dpkg"), "needs Debian's comparison of versions")
class Packages(unittest.TestCase):
    def need(self, names: str, typed: str = "", **system: str) -> str:
        """Gives what was installed, and keeps what was said. With `typed`, there is a terminal."""
        with tempfile.NamedTemporaryFile("r") as log:
            call = ["bash", "-euc", f"{FAKES}\nneed {names}"]
            environment = {**os.environ, **DEBIAN_12, **system, "LOG": log.name}
            if typed:
                keyboard, terminal = pty.openpty()
                os.write(keyboard, typed.encode())
                subprocess.run(call, env=environment, stdin=terminal, stderr=terminal, timeout=30)
                os.close(keyboard)
                os.close(terminal)
            else:
                done = subprocess.run(call, env=environment, input="", capture_output=True, text=True)
                self.said = done.stderr
            return Path(log.name).read_text().strip()

    def test_nothing_is_said_or_done_when_all_is_there(self) -> None:
        self.assertEqual((self.need("cmake boost", HAS="108100"), self.said), ("", ""))

    def test_what_is_missing_is_named_and_installed(self) -> None:
        self.assertEqual(self.need("cmake clang-19 boost"), "clang-19 libboost1.81-dev")
        self.assertIn("Missing packages: clang-19 boost", self.said)

    def test_the_systems_usual_boost_serves_if_it_is_new_enough(self) -> None:
        self.assertEqual(self.need("boost", OFFERS="1.83.0.1ubuntu2"), "libboost-dev")

    def test_on_a_terminal_the_user_decides(self) -> None:
        self.assertEqual(self.need("clang-19", typed="n\n"), "")
        self.assertEqual(self.need("clang-19", typed="y\n"), "clang-19")

    def test_a_removal_takes_a_yes_of_its_own(self) -> None:
        self.assertEqual(self.need("boost", PLAN=REMOVAL), "")
        self.assertIn("REMOVE: libboost-dev", self.said)
        self.assertEqual(self.need("boost", PLAN=REMOVAL, typed="y\nn\n"), "")
        self.assertEqual(self.need("boost", PLAN=REMOVAL, typed="y\ny\n"), "libboost1.81-dev")
