// What a person does on the page: with a mouse, or on a phone with a finger.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE = 60_000;
/** Two clicks further apart than this are not one double click, in either browser. */
const DOUBLE_CLICK = 700;

export const cell = (name) => `[data-cell="${name}"]`;

/** Unless it says otherwise, each action waits until the page has caught up. */
export class Tab {
  #last = { x: 0, y: 0, time: 0 };

  constructor(page, url, isPhone) {
    Object.assign(this, { page, url, isPhone });
  }

  /** Waits until an element matches, and has this text if one is given. */
  async until(selector, text = "") {
    const found = await this.page.evaluate(
      async (selector, text, end) => {
        const all = () => [...document.querySelectorAll(selector)];
        while (!all().some((element) => element.textContent.includes(text))) {
          if (Date.now() > end) return false;
          await new Promise((resolve) => later(resolve, 10));
        }
        return true;
      },
      selector,
      text,
      Date.now() + PATIENCE,
    );
    assert.ok(found, `${selector} ${text} never came`);
  }

  settled() {
    return this.until('main[aria-busy="false"]');
  }

  async open(query) {
    await this.page.goto(this.url + query);
    await this.settled();
  }

  async reload() {
    await this.page.reload();
    await this.settled();
  }

  /** Takes the browser's history so many entries on, or back. */
  async travel(entries) {
    await this.page.evaluate((entries) => {
      history.go(entries);
      return new Promise((resolve) => addEventListener("popstate", () => resolve()));
    }, entries);
    await this.settled();
  }

  /** The middle of an element, scrolled to where nothing covers it. */
  async aim(selector) {
    const point = await this.page.evaluate((selector) => {
      const element = document.querySelector(selector);
      window.clicked = new Promise((resolve) => {
        addEventListener("click", () => resolve(), { capture: true, once: true });
        later(resolve, 5000);
      });
      for (const block of element ? ["nearest", "center"] : []) {
        element.scrollIntoView({ block });
        const { x, y, width, height } = element.getBoundingClientRect();
        const middle = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
        if (element.contains(document.elementFromPoint(middle.x, middle.y))) return middle;
      }
    }, selector);
    assert.ok(point, `${selector} is missing or covered`);
    return point;
  }

  /** Clicks or taps, and does not wait for the server. */
  async hit(selector) {
    const { x, y } = await this.aim(selector);
    if (Math.hypot(x - this.#last.x, y - this.#last.y) < 12) {
      await sleep(this.#last.time + DOUBLE_CLICK - Date.now());
    }
    await (this.isPhone ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    await this.page.evaluate(() => window.clicked);
    this.#last = { x, y, time: Date.now() };
  }

  async click(selector) {
    await this.hit(selector);
    await this.settled();
  }

  /** A double click with a mouse, slow enough for the page to change between its halves. */
  async doubleClick(selector) {
    const { mouse } = this.page;
    await this.click(selector);
    if (this.page.browser().protocol === "cdp") {
      await mouse.down({ clickCount: 2 });
      await mouse.up({ clickCount: 2 });
    } else {
      // Firefox's driver counts clicks only within one command, which cannot wait for the page.
      await this.page.evaluate(({ x, y }) => {
        const traits = { bubbles: true, cancelable: true, detail: 2, clientX: x, clientY: y };
        const second = new MouseEvent("click", traits);
        document.elementFromPoint(x, y).dispatchEvent(second);
      }, this.#last);
    }
    await this.settled();
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settled();
    }
  }

  async choose(selector, value) {
    await this.page.select(selector, value);
    await this.settled();
  }

  /** Clicks a move's two cells. */
  async move(move) {
    await this.click(cell(move.slice(0, move.length / 2)));
    await this.click(cell(move.slice(move.length / 2)));
  }

  /** `before` is done with the man in the air, over the target. */
  async drag(from, target, before = () => {}) {
    const { mouse } = this.page;
    const [end, start] = [await this.aim(target), await this.aim(cell(from))];
    await mouse.move(start.x, start.y);
    await mouse.down();
    await mouse.move(start.x + 9, start.y);
    await mouse.move(end.x, end.y);
    await before();
    await mouse.up();
    await this.settled();
  }

  /** Puts a text into the field, and leaves it there. */
  async type(text) {
    await this.page.evaluate((text) => {
      const field = document.querySelector("#position");
      field.focus();
      field.value = text;
      field.dispatchEvent(new Event("input"));
    }, text);
  }

  async paste(text) {
    await this.type(text);
    await this.press("Enter");
  }

  /** The position that the address bar gives. */
  async position() {
    return (await this.parameter("position"))?.replaceAll("_", " ");
  }

  parameter(name) {
    return this.page.evaluate((name) => new URLSearchParams(location.search).get(name), name);
  }

  /** One property or attribute of each element that matches. */
  all(selector, name) {
    const read = (selector, name) =>
      [...document.querySelectorAll(selector)].map((it) => it[name] ?? it.getAttribute(name));
    return this.page.evaluate(read, selector, name);
  }

  async text(selector) {
    return (await this.all(selector, "innerText")).join("\n");
  }

  async count(selector) {
    return (await this.all(selector, "id")).length;
  }

  /** Where each element that matches is on the screen. */
  boxes(selector) {
    const read = (selector) =>
      [...document.querySelectorAll(selector)].map((it) => {
        const { left, right, top, bottom } = it.getBoundingClientRect();
        return { left, right, top, bottom };
      });
    return this.page.evaluate(read, selector);
  }

  /** Fails unless all that matches is on the screen as it is, neither cut off nor covered. */
  async sees(...selectors) {
    const hidden = (selector) => {
      const all = [...document.querySelectorAll(selector)];
      const unseen = all.find((element) => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const [x, y] = [(left + right) / 2, (top + bottom) / 2];
        const edges = [
          [x, top + 2],
          [x, bottom - 2],
          [left + 2, y],
          [right - 2, y],
        ];
        // The labels of a board's arrows lie over its cells, and are part of it.
        const owner = element.closest(".level") ?? element;
        return !edges.every((point) => owner.contains(document.elementFromPoint(...point)));
      });
      return all.length === 0
        ? "is missing"
        : unseen && JSON.stringify(unseen.getBoundingClientRect());
    };
    for (const selector of selectors) {
      const fault = await this.page.evaluate(hidden, selector);
      assert.ok(!fault, `${selector} is out of view: ${fault}`);
    }
  }

  /** The focused element's cell, id or class. */
  focused() {
    return this.page.evaluate(() => {
      const it = document.activeElement;
      return it.dataset.cell || it.id || it.className || it.tagName;
    });
  }

  async says(pattern) {
    assert.match(await this.text(".verdict"), pattern);
  }
}
