// The lanes of the threads, the timeline's graph, and running beside waiting.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw, file, open, render } from './harness.js';
import { sampled, switched } from './inputs.js';

const TIMELINE = { fragment: '#chart=1' };

const records = (text) => text.split(/(?=^app )/m);
const inThread = (id, text) => records(text).map((each) => each.replace('app 100', `app ${id}`));
const timeOf = (record) => parseFloat(record.split(' ')[2]);
const interleave = (...threads) =>
  threads
    .flat()
    .sort((a, b) => timeOf(a) - timeOf(b))
    .join('');

/** Two threads of one name run at once: 7 for 40 ms, and 8 for 100 ms. */
const TWINS = interleave(
  inThread(
    7,
    sampled(40, () => 'main;read'),
  ),
  inThread(
    8,
    sampled(100, (at) => (at < 50 ? 'main;sort' : 'main;merge')),
  ),
);

/** In `work`: 100 ms running, 100 ms preempted and 100 ms running. Then 100 ms blocked in `rest`. */
const INTERRUPTED = interleave(
  records(sampled(300, () => 'main;work')).filter((_, at) => at < 100 || at >= 200),
  records(
    switched([
      { start: 99_500, length: 1e5, stack: 'main;work', isPreempted: true },
      { start: 3e5, length: 1e5, stack: 'main;rest' },
    ]),
  ),
);

const twins = draw('render', file(TWINS));
const wall = draw('render', file(INTERRUPTED), '--wall');
const lane = (view, name) => view.page.getByRole('option', { name, exact: true });
const lanes = (view) => view.texts('[role=option]');

test('threads of one name have their own lanes, the busiest first, also when read back', async () => {
  for (const svg of [twins, draw('render', twins)]) {
    const view = await open(svg);
    assert.equal(await view.page.locator('[role=option]').count(), 0);
    await view.press('g');
    assert.deepEqual(await lanes(view), ['app8100 ms', 'app740.0 ms']);
  }
});

test('the graph keeps the samples of a thread together, and a zoom finds its box', async () => {
  const view = await open(twins, TIMELINE);
  assert.deepEqual(await view.names(1), ['app', 'app']);
  assert.deepEqual(await view.names(3), ['sort', 'merge', 'read']);
  await view.clickFrame('read', 3);
  await view.reload();
  assert.deepEqual(await view.names(3), ['read']);
});

test('a click picks a thread, Shift and Ctrl add, and the link keeps them', async () => {
  const view = await open(twins, TIMELINE);
  await lane(view, 'app 7').click();
  await view.reload();
  assert.deepEqual(await view.texts('.chip'), ['Thread app 7']);
  assert.equal(await view.saved(), 'app;main;read 40000000\n');
  await lane(view, 'app 8').click({ modifiers: ['Shift'] });
  assert.deepEqual(await view.texts('.chip'), ['Thread app 8', 'Thread app 7']);
  await lane(view, 'app 7').click({ modifiers: ['Control'] });
  await view.press('g');
  assert.deepEqual(await view.names(3), ['merge', 'sort']);
  await view.press('Escape');
  assert.deepEqual(await view.names(3), ['merge', 'read', 'sort']);
});

test('a selection and a picked thread both apply', async () => {
  const view = await open(twins, { fragment: '#chart=1&threads=8' });
  await view.drag([0.001, 0.5], [0.19, 0.5]);
  assert.equal(await view.saved(), 'app;main;sort 20000000\n');
  assert.deepEqual(await lanes(view), ['app820.0 ms', 'app720.0 ms']);
});

test('the keyboard reaches the last of many lanes', async () => {
  const threads = Array.from({ length: 200 }, (_, i) =>
    inThread(
      i + 1,
      sampled(2, () => `f${i + 1}`),
    ),
  );
  const view = await render(interleave(...threads));
  await view.press('L', 'ArrowDown', 'Enter', 'End', 'Shift+Space');
  assert.deepEqual(await view.names(2), ['f2', 'f200']);
  assert.equal(await lane(view, 'app 200').locator('canvas').count(), 1);
  assert.equal(await lane(view, 'app 100').locator('canvas').count(), 0);
});

test('a lane shows each state at its time', async () => {
  const view = await open(wall, TIMELINE);
  const { x, y, width } = await lane(view, 'app 100').locator('canvas').boundingBox();
  const colorAt = (share) =>
    view.colorAt('[role=option] canvas', { x: x + share * width, y: y + 7 });
  const running = { red: 0xe8, green: 0x73, blue: 0x1a, alpha: 255 };
  assert.deepEqual(await colorAt(0.1), running);
  assert.deepEqual(await colorAt(0.4), await view.colorOf('[preempted]', 4));
  assert.deepEqual(await colorAt(0.6), running);
  assert.equal((await colorAt(0.9)).alpha, 0x59);
  await lane(view, 'app 100').hover();
  assert.deepEqual(await view.rows('.tooltip tr'), [
    'running | 200 ms',
    'preempted | 100 ms',
    'blocked | 100 ms',
  ]);
});

test('a wait does not split its stack, and has a start and an end', async () => {
  const view = await open(wall, { fragment: '#chart=1&unfolded=1' });
  assert.deepEqual(await view.names(2), ['main']);
  assert.deepEqual(await view.names(3), ['work', 'rest']);
  assert.deepEqual((await view.hover('work', 3)).slice(0, 3), [
    'Total | 75.00% | 300 ms | 200 samples and 1 wait',
    'Running | 50.00% | 200 ms | 200 samples',
    'Waiting | 25.00% | 100 ms | 1 wait',
  ]);
  assert.equal((await view.hover('[blocked]', 4))[0], 'Total | 25.00% | 100 ms | 1 wait');
  assert.equal(await view.text('.tooltip p'), 'From 300 ms to 400 ms, in app 100');
});

test('the ends of a short wait are told apart', async () => {
  const waits = [0, 2e6].map((start) => ({ start, length: 150, stack: `at${start}` }));
  const view = await open(draw('render', file(switched(waits)), '--off-cpu'), TIMELINE);
  await view.hover('at2000000', 2);
  assert.equal(await view.text('.tooltip p'), 'From 2 s to 2.00015 s, in app 100');
});

test('the header and the table tell running from waiting', async () => {
  const view = await open(wall, { fragment: '#table=1' });
  assert.equal((await view.texts('.facts li'))[0], 'total 400 ms in 200 samples and 2 waits');
  assert.deepEqual(await view.texts('.functions .split'), [
    'self: 200 ms running, 100 ms waiting',
    'self: 100 ms waiting',
    'total: 200 ms running, 200 ms waiting',
  ]);
  assert.match(
    (await view.rows('.functions tbody tr'))[0],
    /^Running: 200 ms in 200 samples\nWaiting: 100 ms in 1 wait /,
  );
});

test('the table tells rows with the same short name apart', async () => {
  const name = (type) => `some::rather::long::path::to::Vec<another::long::path::${type}>::drop`;
  const view = await render(`${name('Token')} 2\n${name('Span')} 1\n`);
  await view.press('t');
  const names = await view.texts('.functions td:last-child');
  assert.deepEqual(
    names.map((text) => text.split(' ').at(-1)),
    ['‹Token›', '‹Span›'],
  );
});
