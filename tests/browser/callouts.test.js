// The labels of changes in narrow boxes, and finding a function that has no box.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw, file, open } from './harness.js';

const STEADY =
  'main;a;steady 300000\nmain;b;steady 300000\nmain;c;steady 300000\nmain;b;tiny_and_steady 2000\n';
/** 1,000,000 samples. */
const BEFORE = `${STEADY}main;a;checksum 2000\nmain;c;checksum 3000\nmain;b;legacy_cache 8000\nmain;wide 85000\n`;
const AFTER = `${STEADY}main;a;checksum 8000\nmain;c;checksum 12000\nmain;wide 255000\n`;
const BOTH = ['checksum +1.50%', 'legacy_cache −0.80%'];

function compare({ before = '', after = '', ...options } = {}) {
  const sides = [file(BEFORE + before), file(AFTER + after)];
  return open(draw('diff', ...sides, '--period', '1', '--scale', 'none'), options);
}

const callouts = (view) => view.texts('.callouts text');
const namesOf = async (view) => (await callouts(view)).map((text) => text.split(' ')[0]);

function boundsOf(view, selector) {
  return view.page.evaluate(
    (selector) =>
      [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect().toJSON()),
    selector,
  );
}

/** The name in the tooltip where each leader starts, in the order of the labels. */
async function pointedAt(view) {
  const names = [];
  for (const { x, y, width, height } of await boundsOf(view, '.callouts circle')) {
    await view.page.mouse.move(x + width / 2, y + height / 2);
    names.unshift(await view.text('.tooltip .name'));
  }
  return names;
}

async function assertApart(view) {
  const [graph] = await boundsOf(view, '.graph');
  const labels = await boundsOf(view, '.callouts rect');
  for (const [i, a] of labels.entries()) {
    assert.ok(a.left >= graph.left && a.right <= graph.right, `label ${i} is off a side`);
    assert.ok(a.top >= graph.top && a.bottom <= graph.bottom, `label ${i} is off an end`);
    for (const b of labels.slice(0, i))
      assert.ok(a.left >= b.right || b.left >= a.right || a.top >= b.bottom || b.top >= a.bottom);
  }
}

/** Unchanged boxes are grey, and free space reads as black. */
async function assertCoverNoChange(view) {
  for (const label of await boundsOf(view, '.callouts rect')) {
    const tint = await view.page.evaluate(strongestTint, label);
    assert.ok(tint < 20, `the label at ${label.x}, ${label.y} covers a colour`);
  }
}

/** Runs in the page. The largest difference of red and blue in an area of the graph. */
function strongestTint({ x, y, width, height }) {
  const canvas = document.querySelector('.graph canvas');
  const { left, top } = canvas.getBoundingClientRect();
  const context = new OffscreenCanvas(width, height).getContext('2d');
  context.drawImage(canvas, Math.round(left - x), Math.round(top - y));
  const { data } = context.getImageData(0, 0, width, height);
  let tint = 0;
  for (let i = 0; i < data.length; i += 4)
    tint = Math.max(tint, (Math.abs(data[i] - data[i + 2]) * data[i + 3]) / 255);
  return tint;
}

test('a change in narrow boxes is labelled once, in every layout and theme', async () => {
  const view = await compare();
  for (const key of ['i', 'r', 'd', 'i', 'r']) {
    await view.press(key);
    assert.deepEqual(await callouts(view), BOTH);
    assert.deepEqual(await pointedAt(view), ['checksum', 'legacy_cache']);
    await assertApart(view);
  }
  await assertCoverNoChange(view);
  const widest = (await view.frames(3)).findLast(({ name }) => name === 'checksum');
  assert.ok(Math.abs((await boundsOf(view, '.callouts circle')).at(-1).x - widest.x) < 4);
});

test('labels come without the table too', async () => {
  const view = await compare({ fragment: '#table=0' });
  assert.deepEqual(await callouts(view), BOTH);
});

test('a graph that compares nothing has no labels', async () => {
  assert.deepEqual(await callouts(await open(draw('render', file(AFTER)))), []);
});

test('labels follow the zoom, the search, the widths and the filters', async () => {
  const view = await compare();
  await view.clickFrame('b', 2);
  assert.deepEqual(await namesOf(view), ['legacy_cache']);
  await view.clickFrame('legacy_cache', 3);
  assert.deepEqual(await namesOf(view), []);
  await view.press('0');
  await view.search('legacy');
  assert.deepEqual(await namesOf(view), ['legacy_cache']);
  await view.search('');
  await view.click('After');
  assert.deepEqual(await namesOf(view), ['checksum']);
  assert.deepEqual(await callouts(await compare({ fragment: '#ignore=a' })), [
    'checksum +0.90%',
    'legacy_cache −0.80%',
  ]);
});

test('labels follow the measure', async () => {
  const view = await compare({
    before: 'main;wrapper;callee 1000\n',
    after: 'main;wrapper;callee 9000\n',
  });
  assert.ok(!(await namesOf(view)).includes('wrapper'));
  await view.click('Total');
  assert.ok((await callouts(view)).includes('wrapper +0.80%'));
});

test('the six largest of many neighbouring changes are labelled, apart', async () => {
  const lines = (count) =>
    Array.from({ length: 9 }, (_, i) => `main;b;neighbour_${i} ${count(i)}\n`).join('');
  const view = await compare({ before: lines(() => 1000), after: lines((i) => 11500 + 1000 * i) });
  const largest = [8, 7, 6, 5].map((i) => `neighbour_${i}`).concat('checksum', 'neighbour_4');
  assert.deepEqual(await namesOf(view), largest);
  assert.deepEqual(await pointedAt(view), largest);
  await assertApart(view);
  await assertCoverNoChange(view);
});

test('labels follow the size of the window', async () => {
  const view = await compare({ device: { viewport: { width: 1600, height: 900 } } });
  await view.page.setViewportSize({ width: 900, height: 500 });
  await view.drawn();
  assert.deepEqual(await pointedAt(view), ['checksum', 'legacy_cache']);
  await assertApart(view);
});

test('between tall stacks a label covers only unchanged boxes', async () => {
  const tower = Array.from({ length: 60 }, (_, i) => `f${i}`).join(';');
  const walls = `main;x;${tower} 4000000\nmain;z;${tower} 4000000\n`;
  const steps = (count) =>
    Array.from({ length: 9 }, (_, i) => `main;y${';step'.repeat(i + 1)} ${count}\n`).join('');
  const view = await compare({ before: walls + steps(1000), after: walls + steps(9000) });
  assert.deepEqual(await namesOf(view), ['wide', 'step', 'checksum', 'legacy_cache']);
  await assertCoverNoChange(view);
});

test('a change that is thinner than a pixel is labelled', async () => {
  const steady = 'main;z 9000000000\n';
  const view = await compare({ before: steady, after: steady });
  assert.deepEqual(await view.names(2), ['z']);
  assert.deepEqual(await namesOf(view), ['wide', 'checksum', 'legacy_cache']);
  await assertApart(view);
});

test('labels follow the scroll, and find room in a graph that fills its window', async () => {
  const tower = `main;${Array.from({ length: 90 }, (_, i) => `f${i}`).join(';')}`;
  const view = await compare({
    before: `${tower};steady 9000000\n${tower};at_the_top 10000\n`,
    after: `${tower};steady 9000000\n${tower};at_the_top 90000\n`,
  });
  await view.press('p');
  await view.page.waitForFunction(() => {
    document.querySelector('.scroller').scrollTop = 0;
    return !document.querySelector('.callouts').textContent.includes('at_the_top');
  });
  await view.page.waitForFunction(() => {
    const scroller = document.querySelector('.scroller');
    scroller.scrollTop = -scroller.scrollHeight;
    return document.querySelector('.callouts').textContent.includes('at_the_top');
  });
  assert.deepEqual(await pointedAt(view), ['at_the_top']);
  await assertApart(view);
});

test('a name in a label stays text', async () => {
  const name = '<img src=x onerror=alert(1)>';
  const view = await compare({ before: `main;${name} 1000\n`, after: `main;${name} 31000\n` });
  assert.equal((await callouts(view))[0], `${name} +3.00%`);
});

test('the row of a function that has no width sets the widths to both, and says why', async () => {
  const view = await compare({ after: 'main;fresh 30000\n' });
  const widths = () => view.page.evaluate(() => /widths=(\w+)/.exec(location.hash)?.[1] ?? 'both');
  for (const [side, name, reason] of [
    ['After', 'legacy_cache', 'was removed, so it has no width after'],
    ['Before', 'fresh', 'is new, so it has no width before'],
  ]) {
    await view.click(side);
    await view.page.locator('td[title=wide]').click();
    assert.equal(await widths(), side.toLowerCase());
    await view.page.locator(`td[title=${name}]`).click();
    assert.equal(await view.text('.tooltip .name'), name);
    assert.equal(await widths(), 'both');
    assert.equal(await view.text('.notice'), `Widths set to Both: this function ${reason}`);
  }
});
