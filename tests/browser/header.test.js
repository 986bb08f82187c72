// The room that the header leaves to the graph, and the page on other backgrounds and on paper.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from 'node:test';
import { draw, file, open, visit } from './harness.js';
import { FOLDED, STALL } from './inputs.js';

const COMMAND = `app ${'--option '.repeat(200)}`;
const WARNINGS = ['first', 'second'].map((word) => `${word} ${'trouble '.repeat(40)}`);
const crowded = file(
  readFileSync(draw('render', file(STALL)), 'utf8')
    .replace('<profile ', `<profile command="${COMMAND}" `)
    .replace('<section ', `${WARNINGS.map((text) => `<warning>${text}</warning>`).join('')}$&`)
    .replace(
      '<section ',
      '<fact label="faults" value="7"/><fact label="filters" value="--comm app"/>$&',
    ),
  'svg',
);

const openAt = (width, height) => open(crowded, { device: { viewport: { width, height } } });
const boxOf = (view, selector) => view.page.locator(selector).first().boundingBox();

test('the totals and the filters come first, and the graph has most of the screen', async () => {
  for (const [width, height, share] of [
    [1440, 860, 0.75],
    [700, 500, 0.65],
    [375, 553, 0.68],
  ]) {
    const view = await openAt(width, height);
    assert.deepEqual((await view.texts('.facts li')).slice(0, 3), [
      'total 4.00 s in 4,000 samples',
      'filters --comm app',
      COMMAND,
    ]);
    const [list, filters] = [await boxOf(view, '.facts'), await boxOf(view, '.facts li + li')];
    assert.ok(filters.y + filters.height <= list.y + list.height);
    assert.ok((await boxOf(view, '.stage')).height >= share * height);
    assert.ok((await boxOf(view, '.search')).width >= 200);
  }
});

test('on a phone the count of warnings opens them, and the switches', async () => {
  const view = await openAt(375, 553);
  assert.deepEqual(await view.texts('.warning, .switches'), []);
  assert.equal(await view.text('.fold'), '2 warnings');
  await view.click('2 warnings and details');
  assert.deepEqual(await view.texts('.warning'), WARNINGS);
  assert.match(await view.text('.switches'), /Icicle/);
  await view.click('2 warnings and details');
  assert.deepEqual(await view.texts('.warning, .switches'), []);
});

test('an embedded graph has room for its rows', async () => {
  const shallow = basename(draw('render', file('a;b 1\n')));
  const embeddings = [
    [`<object data=${shallow}></object>`, 3],
    [`<iframe src=${basename(crowded)}></iframe>`, 5],
  ];
  for (const [markup, rows] of embeddings) {
    const { page } = await visit(file(markup, 'html'));
    const { height } = await page.frames()[1].locator('.stage').boundingBox();
    assert.ok(height >= rows * 19, `${markup} leaves ${height} pixels`);
  }
});

test('labels are readable on a chosen background in either theme', async () => {
  for (const [background, theme, text] of [
    ['yellow', 'dark', '#1f1c19'],
    ['#102030', 'light', '#edeae6'],
  ]) {
    const view = await open(draw('render', file(FOLDED), '--bgcolors', background), {
      fragment: `#theme=${theme}`,
    });
    const color = await view.page
      .locator('.graph')
      .first()
      .evaluate((graph) => getComputedStyle(graph).getPropertyValue('--text'));
    assert.equal(color, text);
  }
});

test('printing keeps the swatches, and scales the whole page', async () => {
  const { page } = await open(draw('render', file(STALL)));
  const after = (event) =>
    page.evaluate((type) => {
      dispatchEvent(new Event(type));
      const { printColorAdjust } = getComputedStyle(document.querySelector('.legend .swatch'));
      return [document.documentElement.getAttribute('viewBox'), printColorAdjust];
    }, event);
  assert.deepEqual(await after('beforeprint'), ['0 0 1280 720', 'exact']);
  assert.deepEqual(await after('afterprint'), [null, 'exact']);
});
