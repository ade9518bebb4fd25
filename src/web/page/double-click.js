// A click that makes a move changes what lies under the pointer. The second half of a double click
// would then hit something that nobody chose, so it is dropped.

/** Not every browser counts taps, so two this close in time and place count as a double one. */
const TAP = { milliseconds: 350, pixels: 12 };

/** @type {MouseEvent | null} */
let last = null;
let guarding = false;

/** Called by what a click sets off: if the click turns out to be double, that is all it does. */
export function ignoreSecondClick() {
  guarding = true;
}

/** @param {MouseEvent} click */
function repeats(click) {
  if (click.detail > 1) return true;
  if (!last || !(click instanceof PointerEvent) || click.pointerType !== "touch") return false;
  const apart = Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY);
  return click.timeStamp - last.timeStamp < TAP.milliseconds && apart < TAP.pixels;
}

addEventListener(
  "click",
  (click) => {
    guarding &&= repeats(click);
    last = click;
    if (!guarding) return;
    click.preventDefault();
    click.stopPropagation();
  },
  { capture: true },
);
