// Most clicks change what lies under the pointer. The second half of a double click would then act
// again, or hit something that nobody chose, so it is dropped.

/** Not every browser counts taps, so two this close in time and place count as a double one. */
const TAP = { milliseconds: 350, pixels: 12 };
/** What may be clicked in quick succession. */
const REPEATABLE = "[data-again], input, select, label";

/**
 * @param {MouseEvent} click
 * @param {MouseEvent} last
 */
function repeats(click, last) {
  const isTap = click instanceof PointerEvent && click.pointerType === "touch";
  const soon = click.detail > 1 || (isTap && click.timeStamp - last.timeStamp < TAP.milliseconds);
  return (
    soon && Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY) < TAP.pixels
  );
}

export function dropSecondClicks() {
  /** @type {MouseEvent | null} */
  let last = null;
  /** @param {MouseEvent} click */
  const guard = (click) => {
    const second = last && repeats(click, last);
    last = click;
    if (!second || (click.target instanceof Element && click.target.closest(REPEATABLE))) return;
    click.preventDefault();
    click.stopPropagation();
  };
  addEventListener("click", guard, { capture: true });
}
