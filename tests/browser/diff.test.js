// The comparison of two profiles.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw, file, open } from './harness.js';

const STEADY = 'main;a 2000\nmain;b 2000\nmain;c 2000\n';
const BEFORE = file(
  `${STEADY}main;fast 1500\nmain;gone 500\nmain;jitter 1000\nmain;work;slow 1000\n`,
);
const AFTER = file(
  `${STEADY}main;fast 500\nmain;fresh 400\nmain;jitter 1041\nmain;work;slow 2000\n`,
);

const compare = (...options) =>
  open(draw('diff', BEFORE, AFTER, '--period', '1', '--scale', 'none', ...options));

test('red is more, blue is less, and noise is grey until it is asked for', async () => {
  const view = await compare();
  assert.equal(await view.hueOf('slow', 3), 'red');
  assert.equal(await view.hueOf('fast', 2), 'blue');
  assert.equal(await view.hueOf('jitter', 2), 'grey');
  assert.match(await view.text('.legend'), /less.*more self.*may be noise.*new.*removed/);
  await view.click('Show noise');
  assert.equal(await view.hueOf('jitter', 2), 'red');
  await view.press('d');
  assert.equal(await view.hueOf('fast', 2), 'blue');
});

test('--negate swaps the colours', async () => {
  const view = await compare('--negate');
  assert.equal(await view.hueOf('slow', 3), 'blue');
});

test('a caller is coloured by its total change only on request', async () => {
  const view = await compare();
  assert.equal(await view.hueOf('work', 2), 'grey');
  await view.click('Total');
  assert.equal(await view.hueOf('work', 2), 'red');
});

test('hover gives before, after, the change and whether it is real', async () => {
  const view = await compare();
  const [heading, before, after, change] = await view.hover('slow', 3);
  assert.equal(heading, 'Total rose by 100%');
  assert.match(before, /^Before \| 10.00% \| 1,000/);
  assert.match(after, /^After \| 20.00% \| 2,000/);
  assert.match(change, /^Change \| \+10.00% \| \+1,000.* \| significant$/);
  assert.match((await view.hover('jitter', 2))[3], /\+0.41% \| \+41.* \| may be noise$/);
});

test('removed and new code are both drawn and marked, and the widths can be either side', async () => {
  const view = await compare();
  await view.hover('gone', 2);
  assert.equal(await view.text('.tooltip .tag'), 'removed');
  await view.hover('fresh', 2);
  assert.equal(await view.text('.tooltip .tag'), 'new');

  await view.click('Before');
  assert.deepEqual(await view.names(2), ['a', 'b', 'c', 'fast', 'gone', 'jitter', 'work']);
  assert.equal((await view.find('fast', 2)).share.toFixed(2), '0.15');
  await view.click('After');
  assert.deepEqual(await view.names(2), ['a', 'b', 'c', 'fast', 'fresh', 'jitter', 'work']);
});

test('what is too rare to be sampled on both sides is marked only with the noise', async () => {
  const [before, after] = [file('a 20\nb 21\n'), file('a 20\nb 21\nrare 2\n')];
  const view = await open(draw('diff', before, after));
  await view.hover('rare', 1);
  assert.equal(await view.text('.tooltip .tag'), '');
  await view.click('Show noise');
  await view.hover('rare', 1);
  assert.equal(await view.text('.tooltip .tag'), 'new');
});

test('--total is what the full width stands for', async () => {
  const view = await compare('--total', '20000');
  assert.equal((await view.find('all', 0)).share.toFixed(2), '0.50');
  await view.clickFrame('work', 2);
  assert.equal((await view.find('work', 2)).share.toFixed(2), '1.00');
});

test('the tables rank regressions and improvements, and a click finds one', async () => {
  const view = await compare();
  const listed = (title) => view.texts(`[aria-label=${title}] tbody td:not(:nth-child(2))`);
  assert.deepEqual(await listed('Regressions'), ['+10.00%', 'slow', '+4.00%', 'newfresh']);
  assert.deepEqual(await listed('Improvements'), ['−10.00%', 'fast', '−5.00%', 'removedgone']);
  assert.match(await view.text('.functions p'), /1 more may be noise/);

  await view.page.locator('td[title=slow]').click();
  assert.equal(await view.text('.tooltip .name'), 'slow');
  assert.equal(await view.text('.search output'), '10.00% → 20.00% · #1');
  assert.ok((await view.colorOf('fast', 2)).alpha < 128);

  await view.press('Escape', 'z');
  assert.deepEqual((await listed('Regressions')).slice(4), ['+0.41%', 'jitter']);
});

test('Change: Total ranks the tables by total too', async () => {
  const view = await compare();
  const names = () => view.texts('[aria-label=Regressions] tbody td:last-child');
  await view.press('e');
  assert.deepEqual((await names()).slice(0, 2), ['slow', 'work']);
  await view.press('e');
  assert.deepEqual(await names(), ['slow', 'newfresh']);
});

test('a change of over 100% fits its cell', async () => {
  const before = file('main;a 100\nmain;b 101\n');
  const after = file('main;a 9000\nmain;b 900001\n');
  const view = await open(draw('diff', before, after, '--period', '1', '--scale', 'none'));
  const cells = '[aria-label=Regressions] tbody td:first-child';
  assert.deepEqual(await view.texts(cells), ['+4477×', '+4428%']);
  const areCut = (all) => all.map((cell) => cell.scrollWidth > cell.clientWidth);
  assert.deepEqual(await view.page.locator(cells).evaluateAll(areCut), [false, false]);
});

test('a longer run is scaled, and both totals are stated', async () => {
  const longer = file('main;a 4000\nmain;b 4000\nmain;c 4000\nmain;d 3001\n');
  const view = await open(draw('diff', file(`${STEADY}main;d 501\n`), longer, '--period', '1'));
  assert.match(await view.text('.facts'), /before 6,501.*after 15,001/);
  assert.equal(await view.hueOf('a', 2), 'grey');
  const rows = await view.hover('d', 2);
  assert.deepEqual(
    rows.slice(1, 4).map((row) => row.split(' | ')[1]),
    ['7.71%', '23.08%', '+15.37%'],
  );
  assert.match(rows[3], /\+1,999/);
});

test('saving gives both sides', async () => {
  const view = await compare();
  await view.clickFrame('gone', 2);
  assert.equal(await view.saved(), 'main;gone 500 0\n');
});
