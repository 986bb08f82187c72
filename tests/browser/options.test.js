// What the command line and the user's screen decide.

import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { test } from 'node:test';
import { draw, file, open, render, visit } from './harness.js';
import { FOLDED, STALL } from './inputs.js';
import { isFirefox } from './launch.js';

const styleOf = (view, selector, property) =>
  view.page
    .locator(selector)
    .evaluate((element, name) => getComputedStyle(element)[name], property);

test('headings, notes and the names of things', async () => {
  const view = await render(
    FOLDED,
    ...['--title', 'Build', '--subtitle', 'cold cache', '--notes', 'Second run'],
    ...['--countname', 'pages', '--nametype', 'Step:', '--factor', '4'],
  );
  assert.equal(await view.text('h1'), 'Build cold cache');
  assert.equal(await view.text('.notes'), 'Second run');
  assert.equal((await view.hover('Step: worker', 1))[0], 'Total | 30.00% | 1,200 pages');
});

test('--total is what the full width and 100% stand for', async () => {
  const view = await render(FOLDED, '--total', '2000');
  assert.equal((await view.find('all', 0)).share.toFixed(2), '0.50');
  assert.equal((await view.hover('worker', 1))[0], 'Total | 15.00% | 300');
});

test('--inverted, --reverse and --flamechart choose the first view', async () => {
  const reversed = await render(FOLDED, '--inverted', '--reverse');
  assert.equal(await reversed.text('[aria-pressed=true]'), 'Icicle|By name|Callers first');
  assert.deepEqual(await reversed.names(1), ['alloc', 'main', 'parse', 'sleep', 'walk']);
  const chart = await render('z 1\na 1\nz 1\n', '--flamechart');
  assert.deepEqual(await chart.names(1), ['z', 'a', 'z']);
});

test('sizes, the font and the background', async () => {
  const options = ['--height', '40', '--fontsize', '20', '--fonttype', 'serif'];
  const view = await render(FOLDED, ...options, '--bgcolors', '#102030');
  const font = await view.page.evaluate(
    () => document.querySelector('.graph canvas').getContext('2d').font,
  );
  assert.match(font, /^20px serif/);
  assert.equal((await view.find('all', 0)).height, 40);
  assert.match(await styleOf(view, '.stage', 'backgroundImage'), /rgb\(16, 32, 48\)/);
});

test('--minwidth takes nothing from the viewer', async () => {
  const view = await render(FOLDED, '--minwidth', '500');
  assert.deepEqual(await view.names(1), ['app', 'worker']);
});

test("a frame's link opens on Ctrl-click", async () => {
  const target = basename(file('<title>Manual</title>', 'html'));
  const attributes = file(`worker\thref=${target}\ttarget=_self\ttitle=The pool\n`);
  const view = await render(FOLDED, '--nameattr', attributes);
  await view.hover('worker', 1);
  assert.match(await view.text('.tooltip'), /The pool/);
  await view.page.keyboard.down('Control');
  await view.clickFrame('worker', 1);
  await view.page.keyboard.up('Control');
  await view.page.waitForURL(new RegExp(target));
});

test('the theme follows the system until it is chosen', { skip: isFirefox }, async () => {
  const view = await open(draw('render', file(FOLDED)), { device: { colorScheme: 'dark' } });
  const frameColor = await view.colorOf('walk', 3);
  assert.equal(await styleOf(view, '.viewer', 'colorScheme'), 'dark');
  await view.press('d');
  assert.equal(await styleOf(view, '.viewer', 'colorScheme'), 'light');
  assert.deepEqual(await view.colorOf('walk', 3), frameColor);
});

test('it fills the window as that is resized, at the full resolution', async () => {
  const view = await open(draw('render', file(FOLDED)), { device: { deviceScaleFactor: 2 } });
  await view.page.setViewportSize({ width: 700, height: 500 });
  await view.drawn();
  const { width, height } = await view.page.locator('.viewer').boundingBox();
  assert.deepEqual([width, height], [700, 500]);
  const canvas = view.page.locator('.graph canvas').first();
  assert.equal(Number(await canvas.getAttribute('width')), 2 * (await canvas.boundingBox()).width);
  assert.equal((await view.find('worker', 1)).share.toFixed(2), '0.30');
});

test('a phone gets its own width, and a tap zooms', { skip: isFirefox }, async () => {
  const device = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };
  const view = await open(draw('render', file(STALL)), { device });
  assert.equal((await view.page.locator('.viewer').boundingBox()).width, 390);
  const { x, y } = await view.find('serve', 3);
  await view.page.touchscreen.tap(x, y);
  assert.equal(await view.text('.breadcrumbs li:last-child'), 'serve');
});

test('it works in a sandboxed frame', async () => {
  const svg = basename(draw('render', file(FOLDED)));
  const host = `<iframe sandbox="allow-scripts" width="900" height="500" src="${svg}"></iframe>`;
  const { page } = await visit(file(host, 'html'));
  const frame = page.frameLocator('iframe');
  await frame.getByRole('searchbox').fill('alloc');
  assert.equal(await frame.locator('.search output').textContent(), '45.00%');
});
