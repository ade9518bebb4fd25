// Turns clicks, drags and keys on a grid into three gestures.

import { cellName, coordinates } from "../notation.js";

/** @import { Grid } from "./grid.js" */

/**
 * @typedef {object} Gestures
 * @property {(cell: string | null) => void} tap A click, Enter or Space; Escape gives no cell.
 * @property {(cell: string) => void} lift A drag begins, on a cell of the class `movable`.
 * @property {(from: string, to: string | null) => void} drop It ends, on a cell or off the board.
 *   One that is cancelled, or that ends between the cells, ends where it began.
 */

/** The pixels that a finger may slip in a tap. */
const SLIP = 6;

/**
 * The change of level, file and rank for each key.
 * @type {Record<string, [number, number, number]>}
 */
const STEPS = {
  ArrowLeft: [0, -1, 0],
  ArrowRight: [0, 1, 0],
  ArrowUp: [0, 0, 1],
  ArrowDown: [0, 0, -1],
  PageUp: [1, 0, 0],
  PageDown: [-1, 0, 0],
};

/** @param {EventTarget | null} target */
function cellAt(target) {
  return (target instanceof Element && target.closest(".cell")?.getAttribute("data-cell")) || null;
}

/**
 * @param {Grid} grid
 * @param {Gestures} gestures
 */
export function listen(grid, gestures) {
  // A mouse leaves the focus alone, so that the arrow keys go on stepping through the game.
  grid.element.addEventListener("mousedown", (event) => event.preventDefault());
  // A drag that comes back to its cell ends with a click, which is no tap.
  let dragged = false;
  /** @param {string} cell */
  const lift = (cell) => {
    dragged = true;
    gestures.lift(cell);
  };
  grid.element.addEventListener("click", (event) => {
    const cell = cellAt(event.target);
    if (cell && !dragged) gestures.tap(cell);
    dragged = false;
  });
  grid.element.addEventListener("pointerdown", (event) => {
    dragged = false;
    drag(grid, { ...gestures, lift }, event);
  });
  grid.element.addEventListener("keydown", (event) => press(grid, gestures, event));
}

/**
 * @param {Grid} grid
 * @param {Gestures} gestures
 * @param {PointerEvent} down
 */
function drag(grid, gestures, down) {
  const from = cellAt(down.target);
  const man = from && grid.cells.get(from)?.querySelector(".movable > .piece");
  if (!from || !(man instanceof SVGElement) || down.button !== 0 || !down.isPrimary) return;

  const dragging = new AbortController();
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const [x, y] = [event.pageX - down.pageX, event.pageY - down.pageY];
    if (!man.classList.contains("lifted")) {
      if (Math.hypot(x, y) < SLIP) return;
      man.classList.add("lifted");
      gestures.lift(from);
    }
    man.style.translate = `${x}px ${y}px`;
  };
  /** @param {string | null} to */
  const end = (to) => {
    const lifted = man.classList.contains("lifted");
    dragging.abort();
    man.classList.remove("lifted");
    man.style.translate = "";
    if (lifted) gestures.drop(from, to);
  };
  /** @param {PointerEvent} event */
  const release = ({ clientX, clientY }) => {
    const under = document.elementsFromPoint(clientX, clientY);
    end(under.map(cellAt).find(Boolean) ?? (under.includes(grid.element) ? from : null));
  };
  const { signal } = dragging;
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", () => end(from), { signal });
  addEventListener("blur", () => end(from), { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && end(from), { signal });
}

/**
 * @param {Grid} grid
 * @param {Gestures} gestures
 * @param {KeyboardEvent} event
 */
function press(grid, gestures, event) {
  const cell = cellAt(event.target);
  const step = STEPS[event.key];
  if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
  if (step) {
    const { level, file, rank } = coordinates(cell);
    const sign = grid.flipped ? -1 : 1;
    const name = cellName(
      grid.shape,
      level + step[0],
      file + sign * step[1],
      rank + sign * step[2],
    );
    const next = grid.cells.get(name);
    if (next) {
      for (const other of grid.cells.values()) other.tabIndex = other === next ? 0 : -1;
      next.focus();
    }
  } else if (["Enter", " ", "Escape"].includes(event.key)) {
    gestures.tap(event.key === "Escape" ? null : cell);
  } else {
    return;
  }
  event.preventDefault();
}
