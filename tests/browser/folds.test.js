// Runs of frames that are drawn as one row, and what the first screen shows.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { draw, file, open, render } from './harness.js';
import { sampled, switched } from './inputs.js';

const CHAIN = 'a;b;c;d;e;f;g;fork;left 60\na;b;c;d;e;f;g;fork;p;q;right 40\n';

/** The names in each row above the root. */
async function rowsOf(view) {
  const rows = [];
  for (let names; (names = await view.names(rows.length + 1)).length > 0;) rows.push(`${names}`);
  return rows;
}

test('a run of three or more is one row, which lists its frames and opens on a click', async () => {
  const view = await render(CHAIN);
  const folded = ['7 frames', 'fork', 'left,p', 'q', 'right'];
  assert.deepEqual(await rowsOf(view), folded);
  assert.deepEqual(await view.hover('7 frames', 1), ['Total | 100% | 100']);
  assert.deepEqual(await view.texts('.tooltip li'), [...'abcdefg']);

  await view.clickFrame('7 frames', 1);
  assert.equal(await view.text('.breadcrumbs li'), 'all');
  await view.reload();
  assert.deepEqual(await rowsOf(view), [...'abcdefg', ...folded.slice(1)]);
  await view.back();
  assert.deepEqual(await rowsOf(view), folded);
});

test('the label has the count and both ends', async () => {
  const view = await render(CHAIN);
  await view.page.evaluate(() => {
    window.labels = [];
    CanvasRenderingContext2D.prototype.fillText = (text) => window.labels.push(text);
  });
  await view.press('i');
  assert.equal((await view.page.evaluate('labels'))[1], '7 frames: a … g');
});

test('threads and frames with self weight stay', async () => {
  const view = await render(sampled(100, (at) => (at ? 'a;b;c;d;e;f;leaf' : 'a;b;c;d')));
  assert.deepEqual(await rowsOf(view), ['app', '3 frames', 'd', 'e', 'f', 'leaf']);
});

test('strays of up to 0.2% are counted in a fold, and appear on opening it', async () => {
  const view = await render('a;b;c;d;x 998\na;b;a;stray 2\n');
  assert.deepEqual(await rowsOf(view), ['4 frames', 'x']);
  assert.deepEqual(await view.hover('4 frames', 1), ['Total | 100% | 1,000']);
  await view.clickFrame('4 frames', 1);
  assert.deepEqual(await view.names(4), ['stray', 'd']);
  assert.deepEqual(await (await render('a;b;c;d;x 997\na;b;a;stray 2\n')).names(1), ['a']);
});

test('a search reaches a stray, and a zoom to it outlasts the search', async () => {
  const view = await render('a;b;c;d;e;f;g;x 9998\na;b;c;d;p;stray 2\n');
  await view.search('stray');
  assert.deepEqual((await rowsOf(view)).slice(0, 3), ['3 frames', 'd', '3 frames']);
  await view.press('Enter');
  assert.equal(await view.text('.tooltip .name'), 'stray');
  await view.search('');
  assert.deepEqual(await rowsOf(view), ['3 frames', 'd', 'p', 'stray']);
});

test('with Callers first, the first three rows stay', async () => {
  const view = await render('a;b;c;d;e;f;g;h 9\n', '--reverse');
  assert.deepEqual(await rowsOf(view), ['h', 'g', 'f', '4 frames', 'a']);
});

test('the owner of a wait stays, in either direction and in a comparison', async () => {
  const stack = 'a;b;c;d;owner';
  const waits = file(switched([0, 1e4].map((start) => ({ start, length: 1000, stack }))));
  for (const words of [['render'], ['render', '--reverse'], ['diff', waits]]) {
    const rows = await rowsOf(await open(draw(...words, waits, '--off-cpu')));
    assert.ok(rows.includes('owner') && rows.some((row) => / frames$/.test(row)), `${rows}`);
  }
});

test("a match, the keyboard's frame and the zoomed frame split a run", async () => {
  const view = await render(CHAIN);
  const split = ['3 frames', 'd', '3 frames', 'fork'];
  await view.search('d');
  assert.deepEqual((await rowsOf(view)).slice(0, 4), split);
  await view.press('Enter', 'Escape');
  assert.equal(await view.text('.tooltip .name'), 'd');
  await view.press('Enter');
  assert.deepEqual((await rowsOf(view)).slice(0, 4), split);
  await view.press('0');
  assert.deepEqual(await view.names(1), ['7 frames']);
});

test('Enter opens a fold, and the keys for one frame do nothing on it', async () => {
  const view = await render(CHAIN);
  await view.press('ArrowUp', 'ArrowUp', 'h', 'ArrowUp');
  assert.equal(await view.text('.chip, .tooltip .name'), 'fork');
  await view.press('ArrowDown', 'Enter', 'ArrowUp');
  assert.equal(await view.text('.tooltip .name'), 'b');
});

test('the switch is kept in the link, and the file can set it', async () => {
  const svg = draw('render', file(CHAIN));
  const view = await open(svg);
  await view.click('Unfold runs');
  await view.reload();
  assert.deepEqual(await view.names(1), ['a']);

  const unfolded = readFileSync(svg, 'utf8').replace('<view ', '<view unfolded="1" ');
  assert.deepEqual(await (await open(file(unfolded, 'svg'))).names(1), ['a']);
});

test('a comparison folds what both sides agree on, unless it is new', async () => {
  const common = 'a;b;c;d;e;f;g;leaf 900000\n';
  const before = file(`${common}a;b;c;d 90000\n`);
  const after = file(`${common}w;x;y;z 90000\n`);
  const view = await open(draw('diff', before, after), { fragment: '#widths=after' });
  assert.deepEqual(await rowsOf(view), ['3 frames,w', 'd,x', '3 frames,y', 'leaf,z']);
});

test('a frame with a callout is not folded', async () => {
  const side = (weight) => file(`main;steady 9000000\nmain;one;two;three;leaf ${weight}\n`);
  const view = await open(draw('diff', side(10000), side(90000)), { fragment: '#change=total' });
  assert.match(await view.text('.callouts text'), /two/);
  assert.deepEqual(await view.names(3), ['two']);
});

test('the first screen scrolls to hot code that is out of sight', async () => {
  const tower = Array.from({ length: 90 }, (_, i) => `f${i}`);
  const strays = tower.map((_, i) => `${tower.slice(0, i + 1).join(';')} 30\n`).join('');
  const view = await render(`${strays}${tower.join(';')};hot 9000\n`);
  const { y } = await view.find('hot', 91);
  const graph = await view.page.locator('[aria-label="Flame graph"]').boundingBox();
  assert.ok(graph.y < y && y < graph.y + graph.height);
  const rows = await view.page
    .locator('.scroller')
    .first()
    .evaluate((each) => -each.scrollTop / 19);
  assert.equal(await view.text('.more-rows'), `${Math.round(rows)} more rows below`);
});
