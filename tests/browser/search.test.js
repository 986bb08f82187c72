// Search, and the table of functions.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { render } from './harness.js';
import { FOLDED } from './inputs.js';

/** `needle` has 2,000 of 102,000, spread over callers that are each far thinner than a pixel. */
const SPREAD = `big 100000\n${Array.from({ length: 2000 }, (_, i) => `caller${i};needle 1\n`).join('')}`;

test('the matched share counts recursion and nested matches once', async () => {
  const view = await render(FOLDED);
  assert.equal(await view.search('walk'), '40.00%');
  assert.equal(await view.search('walk|alloc'), '55.00%');
  assert.equal(await view.search('^(app|worker)$'), '100%');
  assert.equal(await view.search('Walk'), 'No match');
});

test('matches are highlighted, and the rest is faded', async () => {
  const view = await render(FOLDED);
  const plain = await view.colorOf('walk', 3);
  await view.search('walk');
  assert.notDeepEqual(await view.colorOf('walk', 3), plain);
  assert.equal((await view.colorOf('walk', 3)).alpha, 255);
  assert.ok((await view.colorOf('parse', 3)).alpha < 128);
});

test('a half-typed pattern is taken as text', async () => {
  const view = await render('f(int) 1\ng[2] 3\n');
  assert.equal(await view.search('f(i'), '25.00% · as text');
  assert.equal(await view.search('['), '75.00% · as text');
  assert.equal(await view.search('\\'), 'No match · as text');
});

test('frames too thin to draw are counted, and stepping zooms to them', async () => {
  const view = await render(SPREAD);
  assert.equal(await view.search('needle'), '1.96%');
  await view.press('Enter');
  assert.equal(await view.text('.tooltip .name'), 'needle');
  assert.match(await view.text('.breadcrumbs li'), /^all\|caller\d+$/);
});

test('next and previous go round the matches, widest first', async () => {
  const view = await render(FOLDED);
  await view.press('/', ...'parse');
  const totals = [];
  for (const key of ['Enter', 'Enter', 'Enter', 'Shift+Enter']) {
    await view.press(key);
    totals.push((await view.rows('.tooltip tr'))[0].split(' | ')[2]);
  }
  assert.deepEqual(totals, ['250', '200', '250', '200']);
  await view.press('Escape');
  assert.equal(await view.text('.search output'), '');
});

test('the table sums each function over its callers, and sorts', async () => {
  const view = await render(FOLDED);
  const listed = () => view.rows('[aria-label=Functions] tbody tr');
  await view.click('Table of functions');
  assert.deepEqual((await listed()).slice(0, 4), [
    '450 | 450 | alloc',
    '300 | 450 | parse',
    '100 | 100 | sleep',
    '100 | 400 | walk',
  ]);
  await view.page.getByRole('button', { name: 'Total' }).click();
  assert.equal((await listed())[0], '50 | 900 | main');
  await view.page.getByRole('button', { name: 'Total' }).click();
  assert.equal((await listed())[0], '100 | 100 | sleep');
  await view.search('^w');
  assert.deepEqual(await listed(), ['0 | 300 | worker', '100 | 400 | walk']);
});

test('the time of a wait is the self time of the function that waited', async () => {
  const view = await render('main;read;[blocked] 30\nmain;[preempted] 5\n');
  await view.press('t');
  assert.deepEqual(await view.rows('.functions tbody tr'), ['30 | 30 | read', '5 | 35 | main']);
});

test('the table grows as it is scrolled', async () => {
  const view = await render(SPREAD);
  await view.press('t');
  await view.page.locator('tbody tr').nth(99).scrollIntoViewIfNeeded();
  await view.page.locator('tbody tr').nth(199).waitFor();
});

test('picking a function shows its callers and callees, merged', async () => {
  const view = await render(FOLDED);
  await view.press('t', 'Enter');
  assert.deepEqual(await view.names(1, 'Callers'), ['parse', 'walk']);
  assert.equal((await view.hover('walk', 1, 'Callers'))[0], 'Total | 30.00% | 300');

  await view.page.locator('td[title=main]').click();
  assert.deepEqual(await view.names(1, 'Callers'), ['app', 'worker']);
  assert.equal((await view.hover('parse', 1, 'Callees'))[0], 'Total | 45.00% | 450');
  await view.press('Escape');
  assert.deepEqual(await view.names(0), ['all']);
});

test('a name is found as it is shown', async () => {
  const names = ['operator[]', 'JS:*f', 'libz.so.1+0x4970', '[unknown]'];
  const input = `${names.map((name, i) => `${name} ${i + 1}\n`).join('')}known 90\n`;
  const view = await render(input, '--native');
  for (const [i, name] of names.entries()) {
    assert.equal(await view.search(name), `${i + 1}.00% · as text`);
  }
  assert.equal(await view.search('^kn.wn$'), '90.00%');
});

test('the previous match from the first is the thinnest, found without ranking the rest', async () => {
  const line = (_, i) => `caller${i};needle ${i === 5000 ? 2 : 3 + (i % 7)}\n`;
  const view = await render(Array.from({ length: 17_000 }, line).join(''));
  await view.search('needle');
  await view.press('Enter', 'Shift+Enter');
  assert.equal(await view.text('.search output, .breadcrumbs li'), '100% · last|all|caller5000');
  await view.press('Shift+Enter');
  assert.equal(await view.text('.search output'), '100% · #2 from last');
  assert.match((await view.rows('.tooltip tr'))[0], / 3$/);
  await view.press('Enter', 'Enter');
  assert.equal(await view.text('.search output'), '100% · #1');
});
