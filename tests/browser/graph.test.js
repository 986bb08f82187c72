// The flame graph: what it shows, zooming, and the switches.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { draw, fgraph, file, open, render } from './harness.js';
import { FOLDED, sampled, STALL } from './inputs.js';
import { isFirefox } from './launch.js';

test('widths and hover follow the input', async () => {
  const view = await render(FOLDED);
  const shares = (await view.frames(3)).map(({ name, share }) => [name, share.toFixed(2)]);
  assert.deepEqual(shares, [
    ['parse', '0.25'],
    ['walk', '0.40'],
    ['parse', '0.20'],
  ]);
  assert.deepEqual(await view.hover('walk', 3), ['Total | 40.00% | 400', 'Self | 4.00% | 40']);
});

test('the header and hover give real units, the module and the kind', async () => {
  const view = await render(STALL);
  assert.match(
    await view.text('.facts'),
    /^total 4.00 s in 4,000 samples.*event cpu-clock.*duration 4.00 s/,
  );
  assert.equal((await view.hover('compact', 3))[0], 'Total | 10.00% | 400 ms | 400 samples');
  assert.equal(await view.text('.tooltip .module'), '/usr/bin/app');
  await view.hover('sys_write', 5);
  assert.equal(await view.text('.tooltip .tag'), 'kernel');
  assert.match(await view.text('.legend'), /kernel/i);
});

test('weights that share a period are not called samples', async () => {
  const view = await render('a 3003003\nb 2002002\n');
  assert.equal((await view.hover('a', 1))[0], 'Total | 60.00% | 3,003,003 | 3 samples (guessed)');
});

test('no sample count is made up for weights that show no period', async () => {
  for (const weight of ['12,345', '1,234,567']) {
    const view = await render(`a ${weight.replaceAll(',', '')}\n`);
    assert.equal((await view.hover('a', 1))[0], `Total | 100% | ${weight}`);
  }
});

test('a warning about the profile is in the header', async () => {
  const view = await render(`${FOLDED}a line that is no stack\n${FOLDED}`);
  assert.match(await view.text('.warning'), /line/);
});

test('a click zooms, and the breadcrumbs and Back lead out again', async () => {
  const view = await render(FOLDED);
  await view.clickFrame('walk', 3);
  assert.deepEqual(await view.texts('.breadcrumbs li'), ['all', 'app', 'main', 'walk']);
  assert.equal(await view.text('.shown'), '40.00% · 400');
  assert.equal((await view.find('alloc', 5)).share.toFixed(2), '0.75');
  await view.hover('alloc', 5);
  assert.equal(await view.text('.zoom-share'), '75.00% of walk');

  await view.click('app');
  assert.deepEqual(await view.names(3), ['parse', 'walk']);
  await view.back();
  assert.deepEqual(await view.names(3), ['walk']);
  await view.back();
  assert.deepEqual(await view.names(1), ['app', 'worker']);
});

test('a link reopens the view', async () => {
  const svg = draw('render', file(FOLDED));
  const first = await open(svg);
  await first.clickFrame('walk', 3);
  await first.press('i', 'u', 't');
  await first.search('alloc');

  const second = await open(svg, {
    fragment: new URL(await first.page.evaluate('location.href')).hash,
  });
  assert.deepEqual(await second.names(4), ['alloc']);
  assert.equal(await second.text('.search output'), '45.00%');
  const pressed = await second.texts('[aria-pressed=true]');
  assert.deepEqual(pressed, ['Functions', 'Icicle', 'By name', 'Fold recursion']);
});

test('a fragment of nonsense opens the whole graph', async () => {
  const fragment = '#zoom=99999.x&picked=-3&found=1e9&cells=1.2.3.4&versus=z&sort=%&theme=0&order=';
  const view = await open(draw('render', file(FOLDED)), { fragment });
  assert.deepEqual(await view.names(1), ['app', 'worker']);
});

test('the switches rearrange the stacks', async () => {
  const input = file(FOLDED);
  const view = await open(draw('render', input));

  const flameRoot = await view.find('all', 0);
  await view.click('Icicle');
  assert.ok((await view.find('all', 0)).y < flameRoot.y - 400);

  await view.click('By weight');
  assert.deepEqual(await view.names(3), ['walk', 'parse', 'parse']);

  await view.click('Unfold runs');
  await view.click('Callers first');
  assert.deepEqual(await view.names(1), ['alloc', 'parse', 'sleep', 'walk', 'main']);
  assert.equal((await view.hover('walk', 2))[0], 'Total | 30.00% | 300');
  await view.click('Callers first');

  await view.click('Fold recursion');
  assert.equal(await view.saved(), fgraph('collapse', input, '--fold-recursion'));
  await view.click('Merge threads');
  assert.deepEqual(await view.hover('parse', 2), ['Total | 45.00% | 450', 'Self | 30.00% | 300']);
});

test('the timeline keeps the order of the samples', async () => {
  const view = await render(sampled(40, (at) => (at >= 10 && at < 30 ? 'a' : 'z')));
  assert.deepEqual(await view.names(2), ['a', 'z']);
  await view.click('Timeline');
  assert.deepEqual(await view.names(2), ['z', 'a', 'z']);
  await view.hover('a', 2);
  assert.match(await view.text('.tooltip'), /From 10 ms to 29 ms/);
});

for (const [key, option] of [
  ['f', '--focus'],
  ['x', '--ignore'],
  ['h', '--hide'],
]) {
  test(`a frame's menu does what ${option} does, until its chip is removed`, async () => {
    const input = file(FOLDED);
    const view = await open(draw('render', input));
    await view.clickFrame('parse', 3, { button: 'right' });
    await view.page.locator(`[role=menuitem][data-key=${key}]`).click();
    assert.equal(await view.saved(), fgraph('collapse', input, option, '^parse$'));
    await view.page.locator('.chip').click();
    assert.equal(await view.saved(), FOLDED);
  });
}

test('saving a zoomed view gives the stacks through that frame', async () => {
  const view = await render(FOLDED);
  await view.clickFrame('worker', 1);
  assert.equal(await view.saved(), 'worker;main;parse 200\nworker;sleep 100\n');
});

test('saving downloads a file', { skip: isFirefox }, async () => {
  const view = await render(FOLDED);
  const [download] = await Promise.all([view.page.waitForEvent('download'), view.press('s')]);
  assert.match(download.suggestedFilename(), /^\d+\.folded$/);
  assert.equal(readFileSync(await download.path(), 'utf8'), FOLDED);
});

test('the name and the stack are copied, or offered where there is no clipboard', async () => {
  const view = await render(FOLDED);
  await view.page.evaluate(() => {
    window.copied = [];
    navigator.clipboard.writeText = async (text) => window.copied.push(text);
  });
  await view.hover('alloc', 4);
  await view.press('c', 'Shift+C');
  assert.deepEqual(await view.page.evaluate('copied'), ['alloc', 'app\nmain\nparse\nalloc']);

  await view.page.evaluate(() => (navigator.clipboard.writeText = undefined));
  await view.press('c');
  assert.equal(await view.text('textarea'), 'alloc');
});

test('the keyboard alone walks, zooms and opens the menu', async () => {
  const view = await render(FOLDED);
  await view.press('ArrowUp', 'ArrowUp', 'ArrowUp', 'ArrowUp');
  assert.equal(await view.text('.tooltip .name'), 'walk');
  await view.press('ArrowLeft', 'Enter');
  assert.equal(await view.text('.breadcrumbs li'), 'all|app|main|parse');
  await view.press('Backspace');
  assert.equal(await view.text('.breadcrumbs li'), 'all|app|main');
  await view.press('0');
  assert.equal(await view.text('.breadcrumbs li'), 'all');
  await view.press('.', 'ArrowDown', 'Enter');
  assert.equal(await view.text('.chip'), 'Focus parse');
});

test("from a menu's heading, the arrow up leads to the last item", async () => {
  const view = await render(FOLDED);
  await view.clickFrame('walk', 3, { button: 'right' });
  await view.page.locator('.menu p').click();
  await view.press('ArrowUp');
  assert.equal(await view.text('.menu :focus'), (await view.texts('[role=menuitem]')).at(-1));
});

test('? lists the keys, and Escape closes the list', async () => {
  const view = await render(FOLDED);
  await view.press('?');
  assert.ok((await view.texts('.keys li')).includes('Fold recursionu'));
  await view.press('u', 'Escape');
  assert.deepEqual(await view.texts('.dialog, .toggle [aria-pressed=true]'), []);
});
