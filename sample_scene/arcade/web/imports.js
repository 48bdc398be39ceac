// @ts-check
// Linked into the game: hands the calls of page.hpp on to the page.

addToLibrary({
  page_box: (x, y, width, height, rgb, alpha) => Module["page"].box(x, y, width, height, rgb, alpha),
  page_text__deps: ["$UTF8ToString"],
  page_text: (text, size, x, y, width, height, rgb, alpha) =>
    Module["page"].text(UTF8ToString(text, size), x, y, width, height, rgb, alpha),
  page_begin_clip: (x, y, width, height) => Module["page"].beginClip(x, y, width, height),
  page_end_clip: () => Module["page"].endClip(),
  page_state__deps: ["$UTF8ToString"],
  page_state: (name, size, isSuspended) =>
    Module["page"].state(UTF8ToString(name, size), isSuspended !== 0),
  page_show: () => Module["page"].show(),
  page_end__deps: ["$UTF8ToString"],
  page_end: (problem, size) => Module["page"].end(UTF8ToString(problem, size)),
});
