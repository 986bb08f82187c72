// The edges of a heat map, and waits in the pictures of a wall-clock profile.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw, file, open } from './harness.js';
import { sampled, switched, WAITS, WALL } from './inputs.js';

test('the row of outliers in a linear map is labelled', async () => {
  const view = await open(draw('heatmap', file(WAITS), '--linear'));
  await view.page.evaluate(() => {
    window.labels = [];
    CanvasRenderingContext2D.prototype.fillText = (text) => window.labels.push(text);
  });
  await view.press('d');
  assert.ok((await view.page.evaluate(() => window.labels)).includes('700 ms'));
});

test('a drag from above a heat map selects, and a click there does not', async () => {
  const view = await open(draw('heatmap', file(WAITS), '--linear'));
  const { x, y } = await view.plotPoint(0.999, 1);
  await view.page.mouse.click(x, y - 3);
  await view.drawn();
  assert.equal(await view.text('.chip'), '');
  for (const above of [3, 12]) {
    await view.page.mouse.move(x, y - above);
    await view.page.mouse.down();
    await view.hoverPlot(0.9, 0.95);
    await view.page.mouse.up();
    await view.drawn();
    assert.deepEqual(await view.names(3), ['flush']);
    await view.press('Escape');
  }
});

test('the strip of a wall-clock profile splits running from waiting', async () => {
  const view = await open(draw('render', file(WALL), '--wall'));
  assert.equal((await view.hoverPlot(0.11, 0.5))[0], '10.0 ms running, 0 ns waiting');
  assert.equal((await view.hoverPlot(0.81, 0.5))[0], '0 ns running, 10.0 ms waiting');
  const colorAt = async (across) => view.colorAt('.plot canvas', await view.plotPoint(across, 0.5));
  assert.deepEqual(await colorAt(0.11), { red: 0xef, green: 0xbd, blue: 0x92, alpha: 255 });
  assert.deepEqual(await colorAt(0.81), await view.colorOf('[blocked]', 4));
  assert.equal(await view.text('.strip > p'), 'runningwaiting');
});

test('a blank part of a wall-clock heat map leads to the wait that spans it', async () => {
  const work = sampled(1000, () => 'main;work').split(/(?<=\n\n)/);
  const wait = switched([{ start: 2e5, length: 6e5, stack: 'main;rest' }]);
  const input = file([...work.slice(0, 200), wait, ...work.slice(800)].join(''));
  const view = await open(draw('heatmap', input, '--wall', '--kind', 'subsecond'));
  assert.deepEqual((await view.hoverPlot(0.55, 0.5)).slice(2), [
    'during a wait of 600 ms in rest',
    'from 200 ms to 800 ms; click to select it',
  ]);
  assert.equal((await view.hoverPlot(0.95, 0.5)).length, 2);
  await view.drag([0.55, 0.5], [0.55, 0.5]);
  assert.deepEqual(await view.names(3), ['rest']);
  assert.match((await view.hover('rest', 3))[0], /100% \| 600 ms/);
});
