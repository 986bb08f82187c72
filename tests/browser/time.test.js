// Heat maps and the time strip.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { draw, fgraph, file, open } from './harness.js';
import { FOLDED, millionSamples, sampled, STALL, switched, WAITS, WALL } from './inputs.js';

const stall = file(STALL);
const waits = file(WAITS);

/** Checks the graph of the selection against the command line that the viewer offers for it. */
async function assertSameAsCollapse(view, ...words) {
  const option = (await view.text('.hint code')).split(' ');
  assert.equal(await view.saved(), fgraph('collapse', ...words, ...option));
  return option[1].split(',').map(Number);
}

function assertNear(actual, expected, tolerance) {
  const isNear = actual.every((value, i) => Math.abs(value - expected[i]) <= tolerance);
  assert.ok(isNear, `${actual} is not within ${tolerance} of ${expected}`);
}

test('dragging over the time strip draws what --time chooses', async () => {
  const view = await open(draw('render', stall));
  await view.drag([0.6, 0.5], [0.25, 0.5]);
  assertNear(await assertSameAsCollapse(view, stall), [1, 2.4], 0.03);
  await view.back();
  assert.equal(await view.saved(), fgraph('collapse', stall));
});

test('a part of a recording fills the strip or the map, and keeps its times', async () => {
  for (const command of ['render', 'heatmap']) {
    const view = await open(draw(command, stall, '--time', '3,3.5'));
    await view.drag([0.21, 0.01], [0.59, 0.99]);
    assertNear(await assertSameAsCollapse(view, stall), [3.1, 3.3], 0.015);
  }
});

test('input without times has no strip', async () => {
  const view = await open(draw('render', file(FOLDED), '--flamechart'));
  assert.equal(await view.page.locator('.plot').count(), 0);
});

test('the time strip cuts waits as --time does', async () => {
  const view = await open(draw('render', waits, '--off-cpu'));
  await view.drag([0.82, 0.5], [0.92, 0.5]);
  assertNear(await assertSameAsCollapse(view, waits, '--off-cpu'), [2.2, 2.55], 0.21);
  assert.deepEqual(await view.names(3), ['flush']);
});

test('the keyboard selects and compares', async () => {
  const view = await open(draw('render', stall));
  await view.press('a', 'ArrowRight', 'Shift+ArrowRight');
  assert.deepEqual(await assertSameAsCollapse(view, stall), [0.01, 0.03]);
  await view.press('a', 'v', 'ArrowRight', 'Enter');
  assert.deepEqual(await view.texts('.chip'), ['Before 10 ms to 30 ms', 'After 30 ms to 40 ms']);
  await view.press('Escape', 'Escape');
  assert.deepEqual(await view.texts('.chip'), []);
});

test('a selection in a subsecond map runs up the columns, as time does', async () => {
  const view = await open(draw('heatmap', stall, '--kind', 'subsecond'));
  const [columnsCount, period] = await view.hoverPlot(0.01, 0.005);
  const milliseconds = Number(/^0 to (\d+) ms$/.exec(period)[1]);
  assert.equal(columnsCount, `${milliseconds} samples`);
  assert.match(await view.text('.heatmap > p'), /samples in a cell/);

  await view.drag([0.3, 0.8], [0.6, 0.3]);
  const [from, to] = await assertSameAsCollapse(view, stall);
  assertNear([from, to], [1.2, 2.4], 0.65);
});

test('a search highlights the cells where the function ran', async () => {
  const view = await open(draw('heatmap', stall, '--kind', 'subsecond'));
  const [inStall, outside] = [
    [0.6, 0.4],
    [0.1, 0.4],
  ];
  const colorAt = async (place) => view.colorAt('.plot canvas', await view.plotPoint(...place));
  assert.deepEqual(await colorAt(inStall), await colorAt(outside));
  await view.search('compact');
  assert.notDeepEqual(await colorAt(inStall), await colorAt(outside));
  const [count, , matching] = await view.hoverPlot(...inStall);
  assert.equal(matching, `${count} matching`);
  assert.equal((await view.hoverPlot(...outside))[2], '0 samples matching');
});

test('a second selection is compared with the first', async () => {
  const view = await open(draw('render', stall));
  await view.drag([0.1, 0.5], [0.35, 0.5]);
  const before = fgraph('collapse', stall, ...(await view.text('.hint code')).split(' '));
  await view.page.keyboard.down('Shift');
  await view.drag([0.5, 0.5], [0.7, 0.5]);
  await view.page.keyboard.up('Shift');

  const saved = await view.saved();
  assert.equal(saved.replace(/^app;main;compact 0 400000000\n/, '').replace(/ \d+$/gm, ''), before);
  assert.match((await view.hover('compact', 3))[3], /\+400 ms \| significant$/);
  await view.press('t');
  assert.deepEqual(await view.texts('[aria-label=Regressions] td:last-child'), ['newcompactapp']);
});

test('two selections of the same work differ by noise alone', async () => {
  const view = await open(draw('render', stall));
  await view.drag([0.1, 0.5], [0.2, 0.5]);
  await view.click('Compare with…');
  await view.drag([0.75, 0.5], [0.9, 0.5]);
  await view.press('t');
  assert.deepEqual(await view.texts('.functions tbody tr'), []);
  assert.match(await view.text('.functions'), /may be noise/);
});

test('work that starts or stops is a change from an idle selection', async () => {
  const samples = sampled(3000, (at) => ['main;parse', 'main;reply'][at % 2]).split(/(?<=\n\n)/);
  samples.splice(1000, 1000);
  const svg = draw('heatmap', file(samples.join('')), '--stepsec', '1', '--rows', '10');
  const [busy, idle] = ['0.0.0.9', '1.0.1.9'];
  for (const [versus, cells, title, hue] of [
    [idle, busy, 'Regressions', 'red'],
    [busy, idle, 'Improvements', 'blue'],
  ]) {
    const view = await open(svg, { fragment: `#versus=${versus}&cells=${cells}&table=1` });
    assert.deepEqual(await view.listed(title), ['main', 'parse', 'reply']);
    assert.equal(await view.hueOf('parse', 3), hue);
  }
});

for (const [recording, fragment, culprit] of [
  ['stall-cpu.data', '#versus=0.0.0.49&cells=1.0.1.49', 'compact_journal'],
  ['stall-waits.data', '#versus=2.0.10.99&cells=12.0.15.99', 'queue_take'],
]) {
  test(`in the manual's ${recording}, a comparison with the stall lists ${culprit}`, async () => {
    const path = fileURLToPath(new URL(`../../samples/${recording}`, import.meta.url));
    const view = await open(draw('heatmap', path), { fragment: `${fragment}&table=1` });
    assert.ok((await view.listed('Regressions')).includes(culprit));
  });
}

test('a latency map selects waits by their length', async () => {
  const view = await open(draw('heatmap', waits, '--kind', 'latency'));
  assert.match(await view.text('.facts'), /p50 150 µs.*p99 150 µs.*max\w* 700 ms/);
  await view.drag([0.001, 0.5], [0.999, 0.999]);
  assert.deepEqual(await view.names(3), ['flush']);
  assert.equal((await view.hover('flush', 3))[0], 'Total | 100% | 700 ms | 1 wait');
  await view.drag([0.001, 0.5], [0.999, 0.001]);
  assert.equal((await view.hover('poll', 3))[0], 'Total | 100% | 30.0 ms | 200 waits');
  await view.press('t');
  assert.equal((await view.rows('[aria-label=Functions] tbody tr'))[0], '30.0 ms | 30.0 ms | poll');
});

test('an empty selection says so', async () => {
  const view = await open(draw('heatmap', waits), { fragment: '#chart=1' });
  await view.drag([0.2, 0.5], [0.3, 0.6]);
  assert.match(await view.text('.empty'), /No stacks are left/);
  await view.hover('all', 0);
  assert.equal(await view.text('.tooltip'), 'allTotal0%0 ns0 waitsSelf0%0 ns0 waits');
});

test('a timeline of sums says so, and its selections are still exact', async () => {
  const input = file(millionSamples());
  const view = await open(draw('render', input));
  assert.match(await view.text('.facts'), /times kept to 1 ms/);
  await view.drag([0.4, 0.5], [0.7, 0.5]);
  const [from] = await assertSameAsCollapse(view, input);
  const samples = Math.round((1.2 - from) / 2e-6).toLocaleString('en-US');
  assert.match((await view.hover('early', 2))[0], new RegExp(` ${samples} samples$`));
});

test('a latency map of sums selects the waits that its cells count', async () => {
  const wait = (_, i) => ({
    start: 100 * i,
    length: i % 2 ? 50 : 5,
    stack: i % 2 ? 'long' : 'short',
  });
  const view = await open(draw('heatmap', file(switched(Array.from({ length: 11e5 }, wait)))));
  assert.match(await view.text('.facts'), /times kept to 1 ms/);
  await view.drag([0.001, 0.6], [0.999, 0.999]);
  assert.equal(await view.saved(), `app;long;[blocked] ${55e4 * 50e3}\n`);
  assert.match((await view.hover('long', 2))[0], / 550,000 waits$/);
});

test('running and waiting differ in colour, and only waits are in a latency map', async () => {
  const wall = file(WALL);
  const view = await open(draw('render', wall, '--wall'));
  assert.match((await view.hover('rest', 3))[0], /75(\.0+)?% \| 300 ms/);
  const [running, waiting] = [await view.colorOf('work', 3), await view.colorOf('rest', 3)];
  assert.ok(running.red > running.blue && waiting.blue > waiting.red);
  assert.match(await view.text('.legend'), /waiting/);
  assert.equal(await view.saved(), fgraph('collapse', wall, '--wall'));

  const map = await open(draw('heatmap', wall, '--wall', '--kind', 'latency'));
  await map.drag([0.01, 0.5], [0.99, 0.5]);
  assert.deepEqual(await map.names(3), ['rest']);
});

test('a map of bare values has hover and a legend, and nothing to select', async () => {
  const lines = Array.from({ length: 1000 }, (_, i) => `${i * 10_000} ${100 + (i % 10) * 50}\n`);
  const view = await open(
    draw(
      'heatmap',
      file(lines.join('')),

      '--unitstime',
      'us',
      '--unitslabel',
      'KiB',
    ),
  );
  assert.match(await view.text('.heatmap > p'), /events? in a cell/);
  await view.hoverPlot(0.0005, 0.001);
  await view.page.mouse.down();
  await view.page.mouse.up();
  assert.match(await view.text('.tooltip'), /events?0 to .*values .* KiB$/);
  assert.deepEqual(await view.texts('.graph, .search, .chip'), []);
  await view.press('?');
  assert.deepEqual(await view.texts('.keys h3'), ['Getting around', 'Heat map']);
});
