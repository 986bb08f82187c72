// Saving the view as an SVG or a PNG, and what the viewer says when it cannot.

import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { inflateSync } from 'node:zlib';
import { draw, fgraph, file, open, render, visit } from './harness.js';
import { FOLDED, STALL } from './inputs.js';

const sample = (name) => fileURLToPath(new URL(`../../samples/${name}`, import.meta.url));

/** Presses a key, and returns the name that it saves under and the path of a copy. */
function save(view, key) {
  return savedBy(view, () => view.press(key));
}

async function savedBy(view, act) {
  await view.page.evaluate(() => {
    const { createObjectURL } = URL;
    let blob;
    URL.createObjectURL = (saved) => createObjectURL((blob = saved));
    window.saving = new Promise((done) => {
      HTMLAnchorElement.prototype.click = function () {
        const reader = new FileReader();
        reader.onload = () => done([this.download, reader.result]);
        reader.readAsDataURL(blob);
      };
    });
  });
  await act();
  const [name, url] = await view.page.evaluate(() => window.saving);
  return { name, path: file(Buffer.from(url.split(',')[1], 'base64'), name.split('.').pop()) };
}

test('a saved SVG has the unit and the sample counts of the stacks in view', async () => {
  const view = await open(draw('render', file(STALL)), { fragment: '#hide=main' });
  await view.clickFrame('compact', 2);
  const { path } = await save(view, 'S');
  assert.equal(fgraph('collapse', path), 'app;compact 400000000\n');
  assert.match(fgraph('top', path), /400 ms, 400 samples/);
  const [, names] = /name="names">([^<]*)/.exec(readFileSync(path, 'utf8'));
  assert.doesNotMatch(inflateSync(Buffer.from(names, 'base64')).toString(), /serve|main/);

  const saved = await open(path);
  assert.deepEqual((await saved.texts('.facts li')).slice(0, 2), [
    'total 400 ms in 400 samples',
    'filters hide main; through compact',
  ]);
  assert.equal((await saved.hover('compact', 2))[0], 'Total | 100% | 400 ms | 400 samples');
  assert.equal(fgraph('collapse', (await save(saved, 'S')).path), 'app;compact 400000000\n');
});

test('a saved SVG has the same stacks as saved text', async () => {
  const odd = file('a\x01;b 0.25\na\x01 1.5\nc 18446744073.709551\n');
  const views = [
    [['render', sample('python.data')], '#mergeThreads=1&foldRecursion=1'],
    [['render', file(STALL)], '#cells=20.0.230.0&reverse=1'],
    [['render', odd], '#hide=c'],
  ];
  for (const [command, fragment] of views) {
    const view = await open(draw(...command), { fragment });
    const text = readFileSync((await save(view, 's')).path, 'latin1');
    assert.equal(fgraph('collapse', (await save(view, 'S')).path), text);
  }
});

test("a saved SVG keeps a comparison, and the waits of the program's functions", async () => {
  const [before, after] = [file('a;b 100\na;c 100\n'), file('a;b 300\na;c 100\n')];
  const diff = await open(draw('diff', before, after, '--scale', 'none'), {
    fragment: '#ignore=c',
  });
  const { path } = await save(diff, 'S');
  assert.equal(fgraph('collapse', path), 'a;b 100 300\n');
  assert.equal(await (await open(path)).hueOf('b', 2), 'red');

  const table = { fragment: '#table=1' };
  const waits = await open(draw('render', sample('stall-waits.data')), table);
  const rows = await waits.texts('.functions tbody tr');
  const saved = await open((await save(waits, 'S')).path, table);
  assert.ok(rows.length > 2);
  assert.deepEqual(await saved.texts('.functions tbody tr'), rows);
});

test('a guessed sample count stays a guess', async () => {
  const view = await render('a 3003003\nb 2002002\n');
  const saved = await open((await save(view, 'S')).path);
  assert.deepEqual(await saved.texts('.facts li'), [
    'total 5,005,005 in 5 samples (guessed)',
    'guessed period 1,001,001',
  ]);
});

test('a PNG shows the window', async () => {
  const view = await open(draw('render', file(FOLDED)), { fragment: '#theme=dark' });
  const { x, y, height } = await view.find('worker', 1);
  const { red, green, blue } = await view.colorOf('worker', 1);
  const png = readFileSync((await save(view, 'P')).path, 'base64');
  const { page } = await visit(file(`<img src="data:image/png;base64,${png}">`, 'html'));
  const seen = await page.evaluate(
    (points) => {
      const [image] = document.images;
      const context = new OffscreenCanvas(2, 1).getContext('2d');
      points.forEach((point, i) => context.drawImage(image, ...point, 1, 1, i, 0, 1, 1));
      return [image.naturalWidth, image.naturalHeight, ...context.getImageData(0, 0, 2, 1).data];
    },
    [
      [Math.floor(x), Math.floor(y - height / 2 + 3)],
      [1, 1],
    ],
  );
  assert.deepEqual(seen, [1280, 720, red, green, blue, 255, 0x17, 0x16, 0x15, 255]);
});

test('saved files are named after this one', async () => {
  const drawn = draw('render', file(FOLDED));
  const path = join(dirname(drawn), 'my profile é.svg');
  copyFileSync(drawn, path);
  const view = await open(path);
  for (const [key, suffix] of Object.entries({ s: '.folded', S: '-view.svg', P: '.png' })) {
    assert.equal((await save(view, key)).name, `my profile é${suffix}`);
  }
});

test('the save button offers each kind of file', async () => {
  const view = await render(FOLDED);
  const suffixes = { 'folded text': '.folded', 'an SVG': '-view.svg', 'a PNG': '.png' };
  for (const [kind, suffix] of Object.entries(suffixes)) {
    await view.click('Save');
    const item = view.page.getByRole('menuitem', { name: `Save as ${kind}` });
    assert.equal((await savedBy(view, () => item.click())).name.replace(/^\d+/, ''), suffix);
  }
});

test('a saved SVG holds the viewer once, and packed', async () => {
  const { path } = await save(await render(FOLDED), 'S');
  assert.deepEqual(readFileSync(path, 'utf8').match(/<script[^>]*>/g), [
    '<script id="packed-viewer" type="application/gzip">',
    '<script>',
  ]);
});

test('with no stacks nothing is saved', async () => {
  for (const key of ['s', 'S']) {
    const view = await open(draw('render', file('a 1\n')), { fragment: '#ignore=a' });
    await view.press(key);
    assert.equal(await view.text('.notice'), 'Not saved: no stacks are left');
  }
});

test('a sandboxed frame says why no file may arrive', async () => {
  const source = basename(draw('render', file(FOLDED)));
  const host = file(
    `<iframe sandbox=allow-scripts width=900 height=500 src=${source}></iframe>`,
    'html',
  );
  const { page } = await visit(host);
  const frame = page.frameLocator('iframe');
  // The browser would log that it blocked the download.
  await frame
    .locator('.viewer')
    .evaluate(() => void (HTMLAnchorElement.prototype.click = () => {}));
  await frame.getByRole('button', { name: 'Save', exact: true }).click();
  await frame.getByRole('menuitem', { name: 'Save as folded text' }).click();
  assert.match(
    await frame.locator('.notice').textContent(),
    /^Saving \d+\.folded.*forbids downloads/,
  );
});
