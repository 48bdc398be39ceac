"""Plays the arcade in Chromium by keyboard, from its opening to its end: `./dev web --drive`.

At each screen it checks which states the diagram has lit, and takes a screenshot.
"""

import argparse
import itertools
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from selenium.webdriver import ActionChains, Chrome, ChromeOptions, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from serve import address_of, make_server

LAPTOP = (1366, 768)
NARROW = (420, 860)
PATIENCE = 60  # seconds, for one step on a busy machine

# How far across the canvas, from 0 to 1, the green of the ship and its trail is in the arena.
FIND_SHIP = """
const canvas = document.getElementById("game"), { width, height } = canvas;
const { data } = canvas.getContext("2d").getImageData(0, 0.15 * height, width, 0.73 * height);
let sum = 0, count = 0;
for (let i = 0; i < data.length; i += 4) {
  if (data[i + 1] > data[i] + 40 && data[i + 1] > data[i + 2] + 10) sum += i / 4 % width, count++;
}
return count ? sum / count / width : 0.5;
"""


def open_chromium() -> Chrome:
    browser = shutil.which("chromium")
    driver = shutil.which("chromedriver")
    if not browser or not driver:
        sys.exit("error: chromium and chromedriver must be on the PATH")
    options = ChromeOptions()
    options.binary_location = browser
    for flag in ("headless", "disable-gpu", "disable-quic", "disable-background-networking",
                 "disable-component-update", "disable-sync", "no-first-run"):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium refuses root otherwise
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    return Chrome(service=Service(driver), options=options)


class Player:
    def __init__(self, browser: Chrome, shots: Path) -> None:
        self.browser = browser
        self.shots = shots
        self.numbers = itertools.count(1)

    def resize(self, size: tuple[int, int]) -> None:
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def press(self, *keys: str) -> None:
        ActionChains(self.browser).send_keys(*keys).perform()

    def hold(self, key: str, seconds: float) -> None:
        ActionChains(self.browser).key_down(key).pause(seconds).key_up(key).perform()

    def steer(self, key: str, what: str, has_arrived: Callable[[float], bool]) -> None:
        ActionChains(self.browser).key_down(key).perform()
        self.check(what, lambda: has_arrived(self.browser.execute_script(FIND_SHIP)))
        ActionChains(self.browser).key_up(key).perform()

    def lit(self, how: str = "active") -> set[str]:
        return set(self.browser.execute_script(
            "return Array.from(document.querySelectorAll(arguments[0]), text => text.textContent)",
            f"#diagram .{how} > text[font-weight=bold]"))

    def best(self) -> int:
        return int(self.browser.execute_script(
            "return localStorage.getItem('sceneflow-arcade/arcade-best.txt')") or 0)

    def check(self, what: str, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not holds():
            if time.monotonic() > deadline:
                self.browser.save_screenshot(str(self.shots / "failure.png"))
                sys.exit(f"error: expected {what}. Active: {self.lit()}, suspended: "
                         f"{self.lit('suspended')}, console: {self.browser.get_log('browser')}")
            time.sleep(0.05)

    def expect(self, active: str, suspended: str = "") -> None:
        wanted = set(active.split()), set(suspended.split())
        self.check(f"the states {wanted}", lambda: (self.lit(), self.lit("suspended")) == wanted)
        print(f"lit: {active}" + (f" (suspended: {suspended})" if suspended else ""), flush=True)

    def shoot(self, name: str) -> Path:
        time.sleep(0.7)  # for the cross-fade, and the diagram's scrolling
        file = self.shots / f"{next(self.numbers):02}-{name}.png"
        self.browser.save_screenshot(str(file))
        return file


def watch_opening(player: Player) -> None:
    player.expect("game opening")
    time.sleep(3)
    player.shoot("opening")
    player.press(Keys.ESCAPE)  # skips as far as the choice
    player.shoot("choice")
    player.press(Keys.DOWN, Keys.ENTER)  # a hundred points, so the score is sure to be a best one
    time.sleep(0.5)
    player.press(Keys.ESCAPE)
    player.expect("game title")
    player.shoot("title")


def play_round(player: Player) -> Path:
    """Gives the screenshot for the manual."""
    player.press(Keys.ENTER)
    player.expect("game round countdown")
    player.shoot("countdown")
    player.expect("game round play")
    player.steer(Keys.LEFT, "the ship to go left", lambda x: x < 0.3)
    player.steer("d", "the ship to go right", lambda x: x > 0.7)
    circuit = (Keys.LEFT, Keys.UP, Keys.RIGHT, "d", Keys.DOWN, "a")
    for key in circuit:
        player.hold(key, 0.6)
    picture = player.shoot("play")

    player.press(Keys.ESCAPE)
    player.expect("game round paused", suspended="play")
    player.shoot("paused")
    player.press(Keys.DOWN, Keys.ENTER)
    player.expect("game round options", suspended="play paused")
    player.resize(NARROW)
    player.shoot("narrow")
    player.check("the page to fit a narrow window", lambda: bool(player.browser.execute_script(
        "const page = document.documentElement; return page.scrollWidth <= page.clientWidth")))
    player.resize(LAPTOP)
    player.press(Keys.UP, Keys.ENTER)  # back to the round
    player.expect("game round play")

    for key in itertools.islice(itertools.cycle(circuit), 600):  # until time or lives run out
        if "play" not in player.lit():
            break
        player.hold(key, 0.6)
    player.expect("game over results")
    player.shoot("results")
    player.check("the best score to be kept", lambda: player.best() >= 100)
    return picture


def leave(player: Player) -> None:
    player.press(Keys.ESCAPE)
    player.expect("game title")
    player.press(Keys.ESCAPE)
    player.shoot("question")
    player.press(Keys.DOWN, Keys.ENTER)
    player.expect("closing")
    player.check("the end", player.browser.find_element(By.ID, "again").is_displayed)
    player.shoot("end")


def come_back(player: Player) -> None:
    """The opening is not shown twice, neither in this visit nor in the next."""
    player.press(Keys.ENTER)
    player.expect("game title")
    player.browser.refresh()
    player.expect("game title")
    player.shoot("next-visit")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("shots", type=Path, help="the folder for the screenshots")
    parser.add_argument("--picture", type=Path, help="where to copy the one of play")
    arguments = parser.parse_args()
    arguments.shots.mkdir(parents=True, exist_ok=True)

    with make_server(arguments.site, 0) as server, open_chromium() as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        player = Player(browser, arguments.shots)
        player.resize(LAPTOP)
        browser.get(address_of(server) + "?seed=1")
        watch_opening(player)
        picture = play_round(player)
        leave(player)
        come_back(player)
        # FIND_SHIP makes Chromium advise a slower kind of canvas.
        log = [entry["message"] for entry in browser.get_log("browser")]
        if complaints := [line for line in log if "willReadFrequently" not in line]:
            sys.exit(f"error: the console has {complaints}")
        server.shutdown()
    if arguments.picture:
        shutil.copyfile(picture, arguments.picture)
    print(f"Played to the end. The screenshots are in {arguments.shots}")


if __name__ == "__main__":
    main()
