// Builds elements. Strings only ever become text nodes, so no text can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | (() => void)>} Traits */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Traits} traits Attributes, and listeners under the names of their events.
 * @param {Child[]} children
 */
function furnish(element, traits, children) {
  for (const [name, value] of Object.entries(traits)) {
    if (typeof value === "function") {
      element.addEventListener(name, () => value());
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...present(children));
  return element;
}

/** @param {Child[]} children */
function present(children) {
  return children.flatMap((child) => (child ? [child] : []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Traits} traits
 * @param {Child[]} children
 */
export function html(tag, traits = {}, ...children) {
  return furnish(document.createElement(tag), traits, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Traits} traits
 * @param {Child[]} children
 */
export function svg(tag, traits = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), traits, children);
}

/**
 * @param {Traits} traits
 * @param {Child[]} children
 */
export function button(traits, ...children) {
  return html("button", { type: "button", ...traits }, ...children);
}

/**
 * A labelled list to choose from.
 * @template {string | number} T
 * @param {{id: string, label: string, options: T[], chosen: T, name?: (option: T) => string}} list
 * @param {(option: T) => void} choose
 */
export function choice({ id, label, options, chosen, name = String }, choose) {
  /** @type {HTMLSelectElement} */
  const select = html(
    "select",
    { id, change: () => choose(options[select.selectedIndex] ?? chosen) },
    ...options.map((value) => html("option", { value, selected: value === chosen }, name(value))),
  );
  return html("label", { class: "field" }, html("span", {}, label), select);
}

/**
 * Replaces an element's content. The keyboard's focus passes to the new element of the same id,
 * or else to the container, so that it is not thrown back to the top of the page.
 * @param {HTMLElement} container
 * @param {Child[]} children
 */
export function refill(container, ...children) {
  const focused = container.contains(document.activeElement) && document.activeElement;
  container.replaceChildren(...present(children));
  if (focused) {
    container.tabIndex = -1;
    container.focus({ preventScroll: true });
    document.getElementById(focused.id)?.focus({ preventScroll: true });
  }
}

/**
 * Waits, and rejects if the signal comes first.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
