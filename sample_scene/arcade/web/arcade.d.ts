// The types of page.hpp, and of what Emscripten provides.

/** What the game calls. */
interface Page {
  box(x: number, y: number, width: number, height: number, rgb: number, alpha: number): void;
  text(line: string, x: number, y: number, letterWidth: number, letterHeight: number,
       rgb: number, alpha: number): void;
  beginClip(x: number, y: number, width: number, height: number): void;
  endClip(): void;
  state(name: string, isSuspended: boolean): void;
  show(): void;
  end(problem: string): void;
}

/** What the page calls. */
interface Arcade {
  _arcade_start(seed: number): void;
  _arcade_press(key: number): void;
  _arcade_frame(seconds: number, steeringX: number, steeringY: number): number;
  FS: {
    mkdir(path: string): void;
    readdir(path: string): string[];
    readFile(path: string, options: { encoding: "utf8" }): string;
    writeFile(path: string, text: string): void;
  };
}

declare function loadArcade(module: { page: Page }): Promise<Arcade>;

// For imports.js alone.
declare const Module: { page: Page };
declare function UTF8ToString(address: number, size: number): string;
declare function addToLibrary(
  library: Record<string, string[] | ((...values: number[]) => void)>): void;
