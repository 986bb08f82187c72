// Uses the viewer as a person does. Frames are on a canvas, so they are found by pointing.

import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { NOTE_MILLISECONDS } from '../../render/viewer/model/state.js';

const MAIN_GRAPH = 'Flame graph';

export class View {
  constructor(page) {
    this.page = page;
  }

  async ready() {
    await this.page.locator('.viewer').waitFor();
    await this.drawn();
  }

  drawn() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
    );
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  click(name) {
    return this.page.getByRole('button', { name, exact: true }).click();
  }

  async search(pattern) {
    await this.page.getByRole('searchbox').fill(pattern);
    return this.text('.search output');
  }

  async back() {
    await this.page.evaluate(
      () =>
        new Promise((done) => {
          addEventListener('popstate', () => done(), { once: true });
          history.back();
        }),
    );
  }

  /** Waits for the link, which follows scrolling and the keyboard after a pause, and loads it. */
  async reload() {
    await this.page.evaluate(
      (pause) => new Promise((done) => setTimeout(done, pause)),
      NOTE_MILLISECONDS,
    );
    await this.page.reload();
    await this.ready();
  }

  /** The text of every visible element that a selector finds. */
  texts(selector) {
    return this.page.evaluate(
      (selector) =>
        [...document.querySelectorAll(selector)]
          .filter((element) => element.checkVisibility())
          .map((element) => element.textContent),
      selector,
    );
  }

  async text(selector) {
    return (await this.texts(selector)).join('|');
  }

  /** The cells of the rows that a selector finds, each row as one string. */
  rows(selector) {
    return this.page.evaluate(
      (selector) =>
        [...document.querySelectorAll(selector)].map((row) =>
          [...row.cells]
            .map((cell) => cell.title || cell.textContent)
            .filter(Boolean)
            .join(' | '),
        ),
      selector,
    );
  }

  /** The names of the functions in a table, in order. */
  listed(title) {
    return this.page
      .locator(`[aria-label=${title}] tbody td:last-child`)
      .evaluateAll((cells) => cells.map((cell) => cell.title));
  }

  /** The frames at a depth from left to right, each with its name, its middle and its width. */
  frames(depth, graph = MAIN_GRAPH) {
    return this.page.locator(`[aria-label="${graph}"]`).evaluate(scanRow, depth);
  }

  async names(depth, graph) {
    return (await this.frames(depth, graph)).map(({ name }) => name);
  }

  async find(name, depth, graph) {
    const frames = await this.frames(depth, graph);
    const frame = frames.find((each) => each.name === name);
    assert.ok(frame, `${name} is not among ${frames.map((each) => each.name)}`);
    return frame;
  }

  /** Points at a frame, and returns the rows of its tooltip. */
  async hover(name, depth, graph) {
    const { x, y } = await this.find(name, depth, graph);
    await this.page.mouse.move(x, y);
    return this.rows('.tooltip tr');
  }

  async clickFrame(name, depth, options) {
    const { x, y } = await this.find(name, depth);
    await this.page.mouse.click(x, y, options);
  }

  async colorOf(name, depth) {
    return this.#colorAboveLabel(await this.find(name, depth));
  }

  async hueOf(name, depth) {
    const { red, blue } = await this.colorOf(name, depth);
    return red > blue + 12 ? 'red' : blue > red + 12 ? 'blue' : 'grey';
  }

  /** The frames at a depth, each with its name and the channels of its colour. */
  async fills(depth) {
    const describe = async (frame) => {
      const { red, green, blue } = await this.#colorAboveLabel(frame);
      return { name: frame.name, channels: [red, green, blue] };
    };
    return Promise.all((await this.frames(depth)).map(describe));
  }

  /** The commonest colour of a few pixels, since one may be on a removed frame's hatching. */
  async #colorAboveLabel({ x, y, height }) {
    const read = (dx) => this.colorAt('.graph canvas', { x: x + dx, y: y - height / 2 + 3 });
    const colors = await Promise.all([0, -1, 1, -2, 2, -3].map(read));
    const count = (color) => colors.filter((other) => isDeepStrictEqual(other, color)).length;
    return colors.reduce((best, color) => (count(color) > count(best) ? color : best));
  }

  colorAt(canvas, point) {
    return this.page.evaluate(readPixel, { selector: canvas, ...point });
  }

  /** What saving the view gives. A real download would take the focus from the page in Firefox. */
  async saved() {
    await this.page.evaluate(() => {
      const { createObjectURL } = URL;
      HTMLAnchorElement.prototype.click = () => {};
      URL.createObjectURL = (blob) => createObjectURL((window.savedBlob = blob));
    });
    await this.click('Save');
    await this.page.getByRole('menuitem', { name: 'Save as folded text' }).click();
    const dataUrl = await this.page.evaluate(readSavedBlob);
    return atob(dataUrl.split(',')[1]);
  }

  /** A point of the heat map or the time strip, as shares of the way across and up. */
  async plotPoint(across, up) {
    const { x, y, width, height } = await this.page.locator('.plot').boundingBox();
    const isHeatMap = (await this.page.locator('.heatmap').count()) > 0;
    const [left, top, bottom] = isHeatMap ? [72, 8, 20] : [1, 1, 20];
    return {
      x: x + left + across * (width - left - 1),
      y: y + height - bottom - up * (height - top - bottom),
    };
  }

  async hoverPlot(across, up) {
    const { x, y } = await this.plotPoint(across, up);
    await this.page.mouse.move(x, y);
    return this.texts('.tooltip > *');
  }

  async drag(from, to) {
    await this.hoverPlot(...from);
    await this.page.mouse.down();
    await this.hoverPlot(...to);
    await this.page.mouse.up();
    await this.drawn();
  }
}

/** Runs in the page. The outline of each frame that is met tells where the next may begin. */
function scanRow(scroller, depth) {
  const graph = scroller.parentElement;
  const outline = graph.querySelector('.outline');
  const { left, top, bottom } = scroller.getBoundingClientRect();
  const heightOf = (distance) =>
    graph.classList.contains('icicle') ? top + distance : bottom - distance;
  const pointAt = (clientX, clientY) => {
    scroller.dispatchEvent(new MouseEvent('mousemove', { clientX, clientY }));
    return outline.hidden ? null : outline.getBoundingClientRect();
  };

  const rowHeight = pointAt(left + 1, heightOf(2)).height + 1;
  const y = heightOf((depth + 0.5) * rowHeight - Math.abs(scroller.scrollTop));
  const frames = [];
  for (let x = left + 1; x < left + scroller.clientWidth; x += 3) {
    const bounds = pointAt(x, y);
    if (!bounds) continue;
    const name = document.querySelector('.tooltip .name').textContent;
    const share = (bounds.width + 1) / scroller.clientWidth;
    frames.push({ name, x: bounds.x + bounds.width / 2, y, height: rowHeight, share });
    x = Math.max(x, bounds.right);
  }
  scroller.dispatchEvent(new MouseEvent('mouseleave'));
  return frames;
}

/** Runs in the page. It reads a copy, since reading the viewer's canvas would draw a warning. */
function readPixel({ selector, x, y }) {
  const canvas = document.querySelector(selector);
  const { left, top } = canvas.getBoundingClientRect();
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  const [column, row] = [x - left, y - top].map((at) => Math.floor(at * devicePixelRatio));
  context.drawImage(canvas, -column, -row);
  const [red, green, blue, alpha] = context.getImageData(0, 0, 1, 1).data;
  return { red, green, blue, alpha };
}

/** Runs in the page. */
function readSavedBlob() {
  const reader = new FileReader();
  reader.readAsDataURL(window.savedBlob);
  return new Promise((done) => (reader.onload = () => done(reader.result)));
}
