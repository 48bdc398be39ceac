// @ts-check
// The keyboard and the pointer.

/** In the order of `arcade::Key`. */
const [up, down, accept, back, click] = [0, 1, 2, 3, 4];

/** @type {Record<string, number | undefined>} */
const presses = { ArrowUp: up, KeyW: up, ArrowDown: down, KeyS: down, Escape: back, KeyP: back,
                  Enter: accept, NumpadEnter: accept, Space: accept };
const sideways = ["ArrowLeft", "KeyA", "ArrowRight", "KeyD"];

/**
 * @param {HTMLElement} canvas
 * @param {(key: number) => void} press
 * @returns {() => [number, number]} gives the steering that is held
 */
export function listenToKeys(canvas, press) {
  /** @type {Set<string>} */
  const held = new Set();
  addEventListener("keydown", (event) => {
    const key = presses[event.code];
    const isForThePage = event.target instanceof HTMLButtonElement;
    if (isForThePage || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === undefined && !sideways.includes(event.code)) return;
    event.preventDefault();
    held.add(event.code);
    if (key !== undefined && !event.repeat) press(key);
  });
  addEventListener("keyup", (event) => held.delete(event.code));
  addEventListener("blur", () => held.clear());
  canvas.addEventListener("pointerdown", () => press(click));

  const any = (/** @type {string[]} */ ...codes) => Number(codes.some((code) => held.has(code)));
  return () => [any("ArrowRight", "KeyD") - any("ArrowLeft", "KeyA"),
                any("ArrowDown", "KeyS") - any("ArrowUp", "KeyW")];
}
