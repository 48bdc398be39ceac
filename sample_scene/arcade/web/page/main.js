// @ts-check
// Puts the game, its keys and its diagram together. All text goes in by `textContent`.

import { loadDiagram } from "./diagram.js";
import { listenToKeys } from "./keys.js";
import { makePainter } from "./painter.js";
import { keepFiles, restoreFiles } from "./storage.js";

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const canvas = /** @type {HTMLCanvasElement} */ (element("game"));

/** @type {(text: string, offersAgain: boolean) => void} */
function showNotice(text, offersAgain) {
  element("message").textContent = text;
  element("notice").hidden = false;
  element("again").hidden = !offersAgain;
  element("again").focus();
}

const showError = (/** @type {unknown} */ error) => showNotice(`The game cannot run: ${error}`, false);

async function main() {
  const painter = makePainter(canvas);
  const light = await loadDiagram(element("diagram"));
  /** @type {Map<string, boolean>} */
  const states = new Map();

  const arcade = await loadArcade({
    page: {
      ...painter,
      state: (name, isSuspended) => states.set(name, isSuspended),
      show() {
        light(states);
        element("states").replaceChildren(...Array.from(states, ([name, isSuspended]) =>
          Object.assign(document.createElement("li"),
                        { textContent: name, className: isSuspended ? "suspended" : "active" })));
        states.clear();
        keepFiles(arcade.FS);
      },
      end(problem) {
        keepFiles(arcade.FS);
        showNotice(problem || "The flow has ended. Thanks for playing.", true);
      },
    },
  });
  restoreFiles(arcade.FS);
  const steering = listenToKeys(canvas, (key) => arcade._arcade_press(key));

  /** @type {(now: number, before: number) => void} */
  function frame(now, before) {
    painter.beginFrame();
    const goesOn = arcade._arcade_frame((now - before) / 1000, ...steering());
    if (goesOn) requestAnimationFrame((next) => frame(next, now));
  }

  function start() {
    element("notice").hidden = true;
    canvas.focus({ preventScroll: true });
    const seed = new URLSearchParams(location.search).get("seed");
    arcade._arcade_start(seed === null ? Math.random() * 2 ** 32 : Number(seed));
    requestAnimationFrame((now) => frame(now, now));
  }
  element("again").addEventListener("click", start);
  start();
}

addEventListener("error", (event) => showError(event.message));
main().catch(showError);
