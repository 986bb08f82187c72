// Input at the limits, and hostile input.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { draw, fgraph, file, open, render, visit } from './harness.js';
import { FOLDED } from './inputs.js';

const HOSTILE = [
  '<script>alert(1)</script>',
  '<img src="missing.png" onerror="alert(2)"/>',
  ']]></script><script>alert(3)</script>',
  '"><a href="javascript:alert(4)">x</a>',
  "'+alert(5)+'${alert(6)}&lt",
  '__proto__',
  'constructor',
];

test('names that look like markup or script stay text everywhere', async () => {
  const input = HOSTILE.map((name) => `${name};leaf 1\n`).join('');
  const view = await render(input, '--title', HOSTILE[2], '--notes', HOSTILE[1]);
  const sorted = [...HOSTILE].sort();
  assert.equal(await view.text('h1'), HOSTILE[2]);
  assert.equal(await view.text('.notes'), HOSTILE[1]);
  assert.deepEqual(await view.names(1), sorted);

  await view.press('t');
  for (const name of sorted) {
    await view.clickFrame(name, 1, { button: 'right' });
    assert.equal(await view.text('.menu p'), name);
    await view.press('f');
    assert.deepEqual(await view.rows('tbody tr:last-child:not(.tooltip *)'), [`0 | 1 | ${name}`]);
    await view.back();
  }
  assert.equal(await view.page.locator('img, a, .viewer script').count(), 0);
});

test('direction overrides and line separators are replaced, but saved as they were', async () => {
  const input = 'a\u202eb\u2028c\u2066d 1\n';
  const view = await render(input);
  assert.deepEqual(await view.names(1), ['a\ufffdb\ufffdc\ufffdd']);
  assert.equal(Buffer.from(await view.saved(), 'latin1').toString(), input);
});

test('a link that would run a script is not offered', async () => {
  const svg = draw('render', file(FOLDED), '--nameattr', file('worker\thref=page.html\n'));
  const edited = readFileSync(svg, 'utf8').replace(
    'href="page.html"',
    'href=" java&#9;script:alert(1)"',
  );
  for (const [path, count] of [
    [svg, 1],
    [file(edited, 'svg'), 0],
  ]) {
    const view = await open(path);
    await view.clickFrame('worker', 1, { button: 'right' });
    assert.equal(await view.page.getByRole('menuitem', { name: 'Open its link' }).count(), count);
  }
});

test('weights beyond 2^53 are shown and saved to the last digit', async () => {
  const input = 'main 9007199254740993\nmain;work 9223372036854775809\nrest 2\n';
  const view = await render(input);
  assert.equal((await view.hover('main', 1))[0], 'Total | >99.99% | 9,232,379,236,109,516,802');
  assert.equal(await view.saved(), input);
});

test('fractions, odd bytes and the order of lines survive saving', async () => {
  const text =
    'a 0.1\na;b 0.2\na b;c 7\na1 1.25\na!;x 3\n\xff\xfe;\xc3\xa9 2\nk_[k];j_[j] 4\nk 1\n';
  const input = file(Buffer.from(text, 'latin1'));
  const view = await open(draw('render', input));
  assert.equal(await view.saved(), fgraph('collapse', input));
  await view.search('^a$');
  await view.press('Enter');
  assert.equal((await view.rows('.tooltip tr'))[0], 'Total | 1.62% | 0.3');
});

test('a stack 100,000 frames deep', async () => {
  const input = `${Array.from({ length: 99_999 }, (_, i) => `f${i % 7}`).join(';')};top 5\n`;
  const view = await render(input);
  assert.deepEqual(await view.names(1), ['99,999 frames']);
  assert.equal(await view.search('top'), '100%');
  await view.press('Enter', 'ArrowDown', 'Enter');
  assert.equal(await view.text('.breadcrumbs li:last-child'), 'top');
  assert.deepEqual(await view.names(2), ['top']);
  assert.equal(await view.saved(), input);
  await view.press('b');
  assert.deepEqual(await view.names(1, 'Callers'), ['f3']);
  await view.press('Escape', 'r');
  assert.deepEqual(await view.names(1), ['top']);
});

test('a name of a million letters', async () => {
  const name = `<${'x'.repeat(1e6)}>`;
  const view = await render(`${name};leaf 1\n`);
  await view.press('t');
  assert.equal(await view.search('^<x+>$'), '100%');
  assert.equal(await view.saved(), `${name};leaf 1\n`);
});

test('a filter that leaves nothing says so', async () => {
  const view = await open(draw('render', file(FOLDED)), { fragment: '#ignore=app&ignore=worker' });
  assert.match(await view.text('.empty'), /No stacks are left/);
});

test('a damaged profile leaves the static picture, and says why', async () => {
  const svg = readFileSync(draw('render', file(FOLDED)), 'utf8');
  const { page, complaints } = await visit(file(svg.replace('"shape"', '"other"'), 'svg'));
  await page.locator('#picture').waitFor();
  assert.equal(await page.locator('.viewer').count(), 0);
  assert.match(complaints.pop(), /could not start/);
});
