// The time of day in the header, the tooltips and the selection.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw, fgraph, file, open } from './harness.js';
import { STALL } from './inputs.js';

/** Four seconds that start at a time in UTC-03:30. */
function startingAt(time) {
  const epoch = BigInt(Date.parse(`${time}-03:30`)) * 1_000_000n;
  const attributes = ` host="web1" epoch="${epoch}" zone="UTC-03:30" duration=`;
  return file(fgraph('render', file(STALL)).replace(' duration=', attributes), 'svg');
}

const files = ['2026-03-14T23:59:54', '2026-03-15T00:00:00'].map(startingAt);

test('merged files open with the time of day, and its --time chooses the same stacks', async () => {
  const view = await open(draw('heatmap', ...files));
  assert.match(await view.text('.facts'), /2026-03-14 23:59:54 to 2026-03-15 00:00:03 UTC-03:30/);
  await view.drag([0.25, 0.21], [0.85, 0.49]);
  assert.match(await view.text('.chip'), /23:59:56.200 to 2026-03-15 00:00:02.500/);
  assert.equal(await view.text('.hint code'), '--time 23:59:56.2,00:00:02.5');
  assert.equal(await view.saved(), fgraph('collapse', '--time', '23:59:56.2,00:00:02.5', ...files));
  await view.press('T');
  assert.equal(await view.text('.hint code'), '--time 2.2,8.5');
});

test('one file opens with seconds', async () => {
  const view = await open(draw('render', files[1]));
  await view.drag([0.6, 0.5], [0.25, 0.5]);
  assert.doesNotMatch(await view.text('.chip'), /:/);
  await view.press('T');
  assert.match(await view.text('.chip'), /00:00:0\d\.\d{3} to 00:00:02\.\d{3}/);
});

test('without the time of day there is no switch', async () => {
  const view = await open(draw('render', file(STALL)));
  assert.doesNotMatch(await view.text('.switches'), /Time of day/);
});
