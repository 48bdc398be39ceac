// @ts-check
// Paints the game's 800 by 680 on a canvas of any size.

/** @param {HTMLCanvasElement} canvas */
export function makePainter(canvas) {
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("this browser has no canvas");
  let scale = 1;
  let colour = -1;

  /** Onto the screen's own pixels, so that boxes meet without a seam. */
  const snap = (/** @type {number} */ at) => Math.round(at * scale);

  /** @type {(rgb: number, alpha: number) => void} */
  const choose = (rgb, alpha) => {
    if (rgb !== colour) context.fillStyle = "#" + rgb.toString(16).padStart(6, "0");
    colour = rgb;
    context.globalAlpha = alpha;
  };

  /** @type {Pick<Page, "box" | "text" | "beginClip" | "endClip"> & {beginFrame(): void}} */
  const painter = {
    beginFrame() {
      const width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
      scale = width / 800;
      colour = -1;
      if (canvas.width !== width) [canvas.width, canvas.height] = [width, snap(680)];
    },
    box(x, y, width, height, rgb, alpha) {
      choose(rgb, alpha);
      context.fillRect(snap(x), snap(y), snap(x + width) - snap(x), snap(y + height) - snap(y));
    },
    text(line, x, y, letterWidth, letterHeight, rgb, alpha) {
      choose(rgb, alpha);
      context.font = `bold ${0.86 * letterHeight * scale}px ui-monospace, Menlo, Consolas, monospace`;
      context.textAlign = "center";
      [...line].forEach((letter, column) =>
        context.fillText(letter, (x + (column + 0.5) * letterWidth) * scale,
                         snap(y + 0.8 * letterHeight)));
    },
    beginClip(x, y, width, height) {
      context.save();
      context.beginPath();
      context.rect(snap(x), snap(y), snap(width), snap(height));
      context.clip();
    },
    endClip() {
      context.restore();
      colour = -1;
    },
  };
  return painter;
}
