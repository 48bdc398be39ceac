// @ts-check
// Keeps the files of the game's /data in the browser. Where that refuses, they last for this visit.

const prefix = "sceneflow-arcade/";

/** What the browser has of each file. Only a change is written. */
const kept = /** @type {Map<string, string>} */ (new Map());

/** @param {Arcade["FS"]} files */
export function restoreFiles(files) {
  files.mkdir("/data");
  readAll(files);
  addEventListener("storage", () => readAll(files)); // another tab may have a higher score
}

/** @param {Arcade["FS"]} files */
function readAll(files) {
  try {
    for (const [key, text] of Object.entries(localStorage)) {
      if (key.startsWith(prefix)) kept.set(key.slice(prefix.length), text);
    }
    kept.forEach((text, name) => files.writeFile("/data/" + name, text));
  } catch (error) {
    console.warn("arcade: cannot read the best score:", error);
  }
}

/** @param {Arcade["FS"]} files */
export function keepFiles(files) {
  try {
    for (const name of files.readdir("/data").filter((name) => name.endsWith(".txt"))) {
      const text = files.readFile("/data/" + name, { encoding: "utf8" });
      if (text !== kept.get(name)) localStorage.setItem(prefix + name, text);
      kept.set(name, text);
    }
  } catch (error) {
    console.warn("arcade: cannot keep the best score:", error);
  }
}
