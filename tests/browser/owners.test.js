// Owners of waits, timed calls and live memory. tests/cli/calls.bats describes the calls.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { draw, fgraph, file, open } from './harness.js';
import { switched } from './inputs.js';

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const [calls, wakers, levels] = ['calls', 'wakers', 'levels'].map((name) =>
  path(`../data/svg/version-1-${name}.svg`),
);
const TABLE = { fragment: '#table=1' };

for (const input of [wakers, calls, path('../../samples/stall-waits.data')]) {
  test(`the table ranks and describes waits as top does: ${input.split('/').at(-1)}`, async () => {
    const options = input.endsWith('.data') ? ['--off-cpu'] : [];
    const view = await open(draw('render', input, ...options), TABLE);
    const rows = fgraph('top', '--format', 'markdown', input, ...options)
      .split('\n')
      .map((line) => line.replaceAll('`', '').split(' | '))
      .filter(([self]) => /%$/.test(self) && parseFloat(self.slice(1)) > 0);
    const names = rows.map((row) => row.at(-1).slice(0, -2));
    assert.deepEqual((await view.listed('Functions')).slice(0, rows.length), names);
    assert.deepEqual(await view.texts('.wait em'), rows.map((row) => row[4]).filter(Boolean));
  });
}

test('a row names its waker, and a hidden owner passes its waits to the next', async () => {
  const svg = draw('render', wakers);
  let view = await open(svg, TABLE);
  assert.deepEqual(await view.texts('.wait span'), ['woken by queue_put', 'woken by [interrupt]']);
  view = await open(svg, { fragment: '#table=1&hide=queue_take&hide=schedule' });
  assert.deepEqual((await view.listed('Functions')).slice(0, 2), ['consume', 'queue_put']);
});

test('a sampled wait is in the cell of its own length', async () => {
  const view = await open(draw('heatmap', wakers));
  await view.drag([0.001, 0.01], [0.999, 0.3]);
  assert.equal(await view.saved(), fgraph('collapse', '--focus', 'usleep', wakers));
});

test('cells select whole calls, and two selections are compared per call', async () => {
  const view = await open(draw('heatmap', calls), TABLE);
  assert.equal(
    (await view.rows('[aria-label=Calls] tbody tr'))[0],
    'handle | 910 | 1.00 ms | 1.00 ms | 20.5 ms | 29.5 ms',
  );
  await view.drag([0.001, 0.01], [0.999, 0.6]);
  assert.equal(await view.saved(), fgraph('collapse', '--faster-than', '15ms', calls));
  await view.drag([0.001, 0.8], [0.999, 0.99]);
  assert.equal(await view.saved(), fgraph('collapse', '--slower-than', '15ms', calls));
  await view.drag([0.001, 0.3], [0.999, 0.6]);
  await view.press('v');
  await view.drag([0.001, 0.8], [0.999, 0.99]);
  assert.match(await view.text('.legend'), /per call, from 900 to 10 calls/);
  await view.press('e');
  assert.deepEqual(await view.listed('Regressions'), ['save']);
});

test('the strip gives the live bytes, also of a part', async () => {
  let view = await open(draw('render', levels), TABLE);
  assert.deepEqual((await view.listed('Functions')).slice(0, 2), ['leaky', 'leak_mmap']);
  assert.equal((await view.hoverPlot(0.99, 0.5)).at(-1), 'up to 13.8 MiB live');
  view = await open(draw('render', levels, '--time', '0.495,0.5001'));
  assert.equal((await view.hoverPlot(0.5, 0.5)).at(-1), 'up to 22.9 MiB live');
});

test('a wait counts once, and a run-queue delay is called that', async () => {
  const view = await open(draw('heatmap', '--focus', 'queue_take', wakers));
  assert.match(await view.text('.facts'), /1\.00 s in 20 waits.*p50 40\.0 ms/s);
  assert.match(await view.text('.heatmap > p'), /only run-queue delays/);
  await view.hoverPlot(0.001, 0.01);
  await view.page.mouse.down();
  assert.equal((await view.hoverPlot(0.999, 0.99))[0], '20 waits and 20 run-queue delays');
});

test('the timed functions follow the selection, as top does', async () => {
  const view = await open(draw('heatmap', calls), TABLE);
  const rows = () => view.rows('[aria-label=Calls] tbody tr');
  const top = (option) =>
    Buffer.from(fgraph('top', '--format', 'markdown', option, '15ms', calls), 'latin1')
      .toString()
      .split('\n')
      .map((line) => line.replaceAll('`', '').slice(2, -2).split(' | '))
      .filter(([count]) => /^[\d,]+$/.test(count))
      .map((cells) => [cells.pop(), ...cells].join(' | '));
  await view.drag([0.001, 0.01], [0.999, 0.6]);
  assert.deepEqual(await rows(), top('--faster-than'));
  await view.drag([0.001, 0.8], [0.999, 0.99]);
  assert.deepEqual(await rows(), top('--slower-than'));
  await view.press('v');
  await view.drag([0.001, 0.3], [0.999, 0.6]);
  assert.deepEqual(
    (await rows()).map((row) => row.split(' | ', 2).join(' ')),
    ['Before: handle 10', 'After: handle 900'],
  );
});

test('fast against slow leads with where the extra time went', async () => {
  const view = await open(draw('heatmap', calls), TABLE);
  await view.drag([0.001, 0.3], [0.999, 0.6]);
  await view.press('v');
  await view.drag([0.001, 0.8], [0.999, 0.99]);
  assert.equal((await view.listed('Regressions'))[0], 'save');
});

test('a large change in too few waits is shown as unsure', async () => {
  const waits = switched([
    { start: 1e5, length: 5e3, stack: 'main;rare' },
    { start: 2e5, length: 1e4, stack: 'main;rare' },
    { start: 9e5, length: 1e4, stack: 'main;rare' },
  ]);
  const view = await open(draw('heatmap', '--off-cpu', file(waits)), TABLE);
  await view.drag([0.001, 0.01], [0.999, 0.5]);
  await view.press('v');
  await view.drag([0.001, 0.6], [0.999, 0.99]);
  assert.equal((await view.listed('Regressions'))[0], 'rare');
  assert.equal((await view.texts('[aria-label=Regressions] em'))[0], 'unsure');
  assert.equal(await view.hueOf('rare', 3), 'red');
  const unsure = await view.colorOf('rare', 3);
  await view.press('z');
  assert.notDeepEqual(await view.colorOf('rare', 3), unsure);
});

test("without self weight, the program's functions come first, by total", async () => {
  const view = await open(draw('render', wakers), TABLE);
  assert.deepEqual((await view.listed('Functions')).slice(2, 6), [
    'consume',
    'produce',
    'do_syscall_64',
    'schedule',
  ]);
});

test('a strip of unfreed memory says what its series and a selection are', async () => {
  const saved = readFileSync(levels, 'utf8').replace('event="live"', 'event="alloc-live"');
  const view = await open(draw('render', file(saved, 'svg')));
  assert.match(await view.text('.strip > p'), /live at the time.*allocated then and never freed/s);
  assert.match((await view.hoverPlot(0.5, 0.5))[1], /^allocated from .* and never freed$/);
});
