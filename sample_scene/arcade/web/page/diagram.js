// @ts-check
// Shows the diagram that Graphviz has made of the flow, and lights its states.

/**
 * @param {HTMLElement} pane where the diagram goes
 * @returns {Promise<(states: Map<string, boolean>) => void>} takes names, and which are suspended
 */
export async function loadDiagram(pane) {
  const response = await fetch("flow.svg");
  if (!response.ok) throw new Error(`flow.svg: ${response.status} ${response.statusText}`);
  const svg = new DOMParser().parseFromString(await response.text(), "image/svg+xml");
  svg.querySelectorAll("title").forEach((tip) => tip.remove()); // they hold only Graphviz's ids
  const figures = Array.from(svg.querySelectorAll(".node, .cluster"));
  pane.append(svg.documentElement);

  /** A figure's bold heading is its state's name. */
  const nameOf = (/** @type {Element} */ figure) =>
    figure.querySelector("text[font-weight=bold]")?.textContent ?? "";

  /** Scrolls the pane alone: `scrollIntoView` would move the page under the player too. */
  const follow = () => {
    const lit = pane.querySelector(".node.active")?.getBoundingClientRect();
    const view = pane.getBoundingClientRect();
    if (!lit) return;
    pane.scrollBy(lit.left + lit.width / 2 - (view.left + view.width / 2),
                  lit.top + lit.height / 2 - (view.top + view.height / 2));
  };
  new ResizeObserver(follow).observe(pane);

  return (states) => {
    for (const figure of figures) {
      const isSuspended = states.get(nameOf(figure));
      figure.classList.toggle("active", isSuspended === false);
      figure.classList.toggle("suspended", isSuspended === true);
    }
    follow();
  };
}
