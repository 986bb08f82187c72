// Back, links, and staying in place.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw, file, open, render } from './harness.js';
import { FOLDED, sampled } from './inputs.js';
import { isFirefox } from './launch.js';

/** Most weight is near the root. Beside it is a tower of 120 frames that do not fold. */
const TOWER = Array.from({ length: 120 }, (_, i) => `f${i}`)
  .map((_, i, all) => `${all.slice(0, i + 1).join(';')} ${i === 119 ? 1000 : 3}\n`)
  .concat('low 2000\n')
  .join('');

const crumbs = (view) => view.text('.breadcrumbs li');
/** How many rows of 19 pixels are scrolled out of view. */
const scrolled = (view) =>
  view.page.evaluate(() => Math.round(-document.querySelector('.scroller').scrollTop / 19));

test('Back undoes a search and then a zoom, and leaves the theme and the table', async () => {
  const view = await render(FOLDED);
  const look = async () => [
    await crumbs(view),
    await view.page.getByRole('searchbox').evaluate((input) => input.value),
    await view.page.locator('.viewer').getAttribute('data-theme'),
    await view.page.locator('.functions').isVisible(),
  ];
  await view.clickFrame('worker', 1);
  await view.press('/', ...'parse', 'ArrowDown', 'd', 't');
  assert.deepEqual(await look(), ['all|worker', 'parse', 'dark', true]);
  await view.back();
  assert.deepEqual(await look(), ['all|worker', '', 'dark', true]);
  await view.back();
  assert.deepEqual(await look(), ['all', '', 'dark', true]);
});

test('Back and a reload return to where the graph was scrolled', async () => {
  const view = await render(TOWER);
  await view.page.waitForFunction(() => {
    document.querySelector('.scroller').scrollTop = -950;
    return location.hash.includes('scroll=50');
  });
  await view.clickFrame('f69', 70);
  assert.equal(await scrolled(view), 68);
  await view.back();
  assert.equal(await scrolled(view), 50);
  await view.reload();
  assert.equal(await scrolled(view), 50);
});

test('Back and a reload return to the match', async () => {
  const view = await render(TOWER);
  await view.search('f100');
  await view.press('Enter', 'ArrowDown');
  const place = async () => [
    await scrolled(view),
    await view.text('.search output, .tooltip .name'),
  ];
  const atMatch = await place();
  assert.ok(atMatch[0] > 50);
  assert.match(atMatch[1], /#1\|f100$/);
  await view.press('r');
  await view.back();
  assert.deepEqual(await place(), atMatch);
  await view.reload();
  assert.deepEqual(await place(), atMatch);
});

for (const [mode, key, name, row, hidden, after] of [
  ['Timeline', 'g', 'serve', 3, 'main', 'all|app|serve'],
  ['Callers first', 'r', 'serve', 3, 'parse', 'all|copy|serve'],
  ['Callers first', 'r', 'serve', 3, 'copy', 'all|parse|serve'],
]) {
  test(`in ${mode} the zoom stays when ${hidden} is hidden`, async () => {
    const input = sampled(40, (at) => (at < 30 ? 'main;serve;parse;copy' : 'main;idle'));
    const view = await open(draw('render', file(input)), { fragment: '#unfolded=1' });
    await view.press(key);
    await view.clickFrame(name, row);
    await view.hover(hidden, { main: 2, parse: 2, copy: 1 }[hidden]);
    await view.press('h');
    assert.equal(await crumbs(view), after);
  });
}

// Firefox's driver sends two single clicks.
test('a double click zooms once', { skip: isFirefox }, async () => {
  const view = await render(TOWER);
  await view.clickFrame('f9', 10, { clickCount: 2 });
  assert.equal(await view.text('.breadcrumbs li:last-child'), 'f9');
  await view.back();
  assert.equal(await crumbs(view), 'all');
});

test('a tap zooms, and describes the frame that was tapped', { skip: isFirefox }, async () => {
  const view = await open(draw('render', file(TOWER)), { device: { hasTouch: true } });
  const { x, y } = await view.find('f9', 10);
  await view.page.touchscreen.tap(x, y);
  await view.page.locator('.breadcrumbs [title=f9]').waitFor();
  assert.equal(await view.text('.breadcrumbs li:last-child, .tooltip .name'), 'f9|f9');
});

for (const [key, chip] of [
  ['h', 'Hide parse'],
  ['x', 'Ignore parse'],
  ['b', 'Function parse'],
]) {
  test(`${key} acts on the table's row that has the focus`, async () => {
    const view = await render(FOLDED);
    await view.press('t', 'ArrowDown');
    await view.hover('walk', 3);
    await view.press(key);
    assert.equal(await view.text('.chip'), chip);
  });
}
