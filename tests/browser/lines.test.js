// A function's hot lines.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw, open } from './harness.js';

const SAVED = new URL('../data/svg/version-1-lines.svg', import.meta.url).pathname;

/** Opens the lines of `work`. */
async function pickWork(...options) {
  const view = await open(draw('render', ...options, SAVED));
  await view.press('t', 'Enter');
  return view;
}

test('a function shows its lines, and those inlined into it, without their text', async () => {
  const view = await pickWork();
  assert.deepEqual(await view.texts('.hot-lines h3'), [
    '/tmp/example/lines.c',
    'touch_inline, inlined from /tmp/example/lines.c',
  ]);
  assert.deepEqual(await view.texts('.hot-lines tr:has(td)'), [
    '50.00%50.00%27',
    '25.00%25.00%29',
    '15.00%31',
    '10.00%33',
    '15.00%15.00%12',
  ]);
  assert.equal(await view.page.locator('.hot-lines details').count(), 0);
  assert.equal(await view.page.locator('.hot-lines p').isVisible(), false);
});

test('with --source they have their text and instructions, and say that filters do not apply', async () => {
  const view = await pickWork('--source');
  assert.match(await view.text('.hot-lines > table:first-of-type .hottest'), /FIRST/);
  assert.match(
    await view.text('.hot-lines details'),
    /10\.00%[0-9a-f]+callq +0x\w+ <touch_called>/,
  );
  await view.page.locator('.ranking [title=touch_called]').focus();
  await view.press('x');
  assert.equal(await view.page.locator('.hot-lines p').isVisible(), true);
});
