// A function's callers and callees: their lists and their graphs.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw, file, open, render } from './harness.js';
import { FOLDED, STALL } from './inputs.js';

const ranked = (view) => view.texts('[aria-label="Ranked callers"] li');

/** Opens those of `alloc`. */
async function pickFirst() {
  const view = await render(FOLDED);
  await view.press('t', 'Enter');
  return view;
}

test('callers are ranked, and their list and their graph zoom', async () => {
  const view = await pickFirst();
  assert.deepEqual(await ranked(view), ['30.00%walk', '15.00%parse']);
  await view.page.locator('.ranking [title=parse]').click();
  assert.deepEqual(await view.names(1, 'Callers'), ['parse']);
  await view.back();

  const { x, y } = await view.find('walk', 2, 'Callers');
  await view.page.mouse.click(x, y);
  await view.reload();
  assert.deepEqual(await view.names(1, 'Callers'), ['walk']);
  assert.equal(await view.text('.ranking [aria-current=true]'), '30.00%walk');
  await view.press('Backspace', 'Backspace');
  assert.deepEqual(await view.names(1, 'Callers'), ['parse', 'walk']);
});

test('a search narrows the list, and steps through the callers', async () => {
  const view = await pickFirst();
  await view.search('parse');
  assert.deepEqual(await ranked(view), ['15.00%parse']);
  await view.search('main');
  await view.press('Enter', 'Enter');
  assert.equal(await view.text('.chip'), 'Function alloc');
  assert.deepEqual(await view.rows('.tooltip tr'), ['Total | 15.00% | 150']);
});

test('the arrow keys reach both graphs and the list, with a visible focus', async () => {
  const view = await pickFirst();
  const focus = () =>
    view.page.evaluate(() => {
      const element = document.activeElement;
      const name = element.getAttribute('aria-label') ?? element.title;
      return `${name} ${getComputedStyle(element).outlineWidth}`;
    });
  await view.press('ArrowRight', 'ArrowUp');
  assert.deepEqual([await focus(), await view.text('.tooltip .name')], ['Callers 2px', 'walk']);
  await view.press('ArrowDown', 'ArrowDown');
  assert.equal(await focus(), 'Callees 2px');
  await view.press('ArrowUp', 'ArrowLeft', 'ArrowDown');
  assert.equal(await focus(), 'parse 2px');
  await view.press('b');
  assert.equal(await view.text('.chip'), 'Function parse');
});

test('on a small phone the callers have room', async () => {
  const device = { viewport: { width: 375, height: 553 } };
  const view = await open(draw('render', file(STALL)), { device });
  await view.press('t', 'Enter');
  const { height } = await view.page.locator('[aria-label=Callers]').boundingBox();
  assert.ok(height >= 5 * 19, `${height} pixels`);
});
