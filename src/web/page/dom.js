// Builds elements. Strings only ever become text nodes, so no text can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {(event: Event) => void} Listener */
/** @typedef {Record<string, string | number | boolean | null | undefined | Listener>} Traits */

/**
 * Each element's listeners by event, kept here so that `refill` can exchange them.
 * @type {WeakMap<EventTarget, Record<string, Listener>>}
 */
const listeners = new WeakMap();

/** @type {Listener} */
function dispatch(event) {
  if (event.currentTarget) listeners.get(event.currentTarget)?.[event.type]?.(event);
}

/**
 * @param {Element} element
 * @param {Record<string, Listener>} own
 */
function setListeners(element, own) {
  listeners.set(element, own);
  for (const name of Object.keys(own)) element.addEventListener(name, dispatch);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Traits} traits Attributes, and listeners under the names of their events.
 * @param {Child[]} children
 */
function furnish(element, traits, children) {
  /** @type {Record<string, Listener>} */
  const own = {};
  for (const [name, value] of Object.entries(traits)) {
    if (typeof value === "function") {
      own[name] = value;
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  setListeners(element, own);
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children.flatMap((it) => (it ? [typeof it === "string" ? new Text(it) : it] : []));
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
  /** @type {Listener} */
  const change = ({ target }) => {
    if (target instanceof HTMLSelectElement) choose(options[target.selectedIndex] ?? chosen);
  };
  const items = options.map((value) =>
    html("option", { value, selected: value === chosen }, name(value)),
  );
  const select = html("select", { id, change }, ...items);
  return html("label", { class: "field" }, html("span", {}, label), select);
}

/**
 * Makes a container show these children, which are used up. An element that is there already
 * stays and is brought up to date, so it keeps the focus, an open list and a click in progress.
 * If the focused element goes, the nearest box around it that is still shown takes the focus, lest
 * that fall to the top of the page.
 * @param {HTMLElement} container
 * @param {Child[]} children
 */
export function refill(container, ...children) {
  const focused = container.contains(document.activeElement);
  reconcile(container, nodes(children));
  const { activeElement } = document;
  if (!focused || (activeElement !== container && container.contains(activeElement))) return;
  let keeper = container;
  while (keeper.getClientRects().length === 0 && keeper.parentElement)
    keeper = keeper.parentElement;
  keeper.tabIndex = -1;
  keeper.focus({ preventScroll: true });
}

/**
 * Scrolls a box, and not the page as `scrollIntoView` would, until it shows the element or its top.
 * @param {Element} box
 * @param {Element | null | undefined} element
 */
export function reveal(box, element) {
  if (!element) return;
  const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  const [above, below] = [inner.top - outer.top - 4, inner.bottom - outer.bottom + 4];
  box.scrollBy(0, Math.min(above, Math.max(below, 0)));
}

/** @param {Node} node What must agree for one node to stand in for another. */
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.id || node.classList[0]} ${node.getAttribute("data-move")}`;
}

/**
 * @param {Element} parent
 * @param {Node[]} fresh
 */
function reconcile(parent, fresh) {
  const unused = [...parent.childNodes];
  const wanted = fresh.map((node) => {
    const at = unused.findIndex((old) => identity(old) === identity(node));
    const [kept] = at < 0 ? [] : unused.splice(at, 1);
    if (kept) update(kept, node);
    return kept ?? node;
  });
  for (const old of unused) old.remove();
  for (const [at, node] of wanted.entries()) {
    const there = parent.childNodes[at] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  }
}

/**
 * @param {Node} kept
 * @param {Node} model
 */
function update(kept, model) {
  if (!(kept instanceof Element && model instanceof Element)) {
    if (kept.nodeValue !== model.nodeValue) kept.nodeValue = model.nodeValue;
    return;
  }
  for (const name of new Set([...kept.getAttributeNames(), ...model.getAttributeNames()])) {
    const value = model.getAttribute(name);
    // Whether a `details` is open is the reader's choice.
    if (name === "open" || value === kept.getAttribute(name)) continue;
    if (value === null) kept.removeAttribute(name);
    else kept.setAttribute(name, value);
  }
  setListeners(kept, listeners.get(model) ?? {});
  const chosen = model instanceof HTMLSelectElement ? model.value : "";
  reconcile(kept, [...model.childNodes]);
  if (kept instanceof HTMLSelectElement && kept.value !== chosen) kept.value = chosen;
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
