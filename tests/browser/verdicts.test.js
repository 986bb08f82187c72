// The viewer judges what it shows as `fgraph diff` judges the same stacks.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hexColor } from '../../render/viewer/model/colors.js';
import { draw, fgraph, file, open } from './harness.js';
import { switched } from './inputs.js';
import { foldedRun, sampledRun, waitingRun } from './runs.js';

const runs = (make, isAfter, seeds) => seeds.map((seed) => file(make(isAfter, seed)));
const sides = (make, before, after) => [
  ...runs(make, false, before),
  '--vs',
  ...runs(make, true, after),
];

const COMPARISONS = {
  blocks: sides(sampledRun, [11], [12]),
  replicates: sides(foldedRun, [21, 22, 23], [24, 25, 26]),
  waits: [...sides(waitingRun, [31], [32]), '--off-cpu'],
};

/** The tables list what `fgraph diff` reports. Returns those lists. */
async function assertSameFunctions(svg, fragment, words) {
  const { functions } = JSON.parse(fgraph('diff', ...words, '--format', 'json'));
  const wanted = [];
  for (const [measure, prefix] of Object.entries({ self: '', total: 'total_' })) {
    const view = await open(svg, { fragment: `#change=${measure}&${fragment}` });
    for (const [title, sign] of Object.entries({ Regressions: 1, Improvements: -1 })) {
      const names = functions
        .filter((row) => row[`${prefix}significant`] && sign * row[`${prefix}change`] > 0)
        .map(({ name }) => name);
      const listed = await view.listed(title);
      assert.deepEqual(listed.sort(), names.sort(), `${title} by ${measure}`);
      wanted.push(names);
    }
  }
  return wanted;
}

/** Runs in the page. The static picture's boxes, row by row from the root. */
function readPicture() {
  const rows = new Map();
  for (const title of document.querySelectorAll('#picture g > title')) {
    const rectangle = title.nextElementSibling;
    const y = Number(rectangle.getAttribute('y'));
    const channels = rectangle.getAttribute('fill').match(/\d+/g).map(Number);
    rows.set(y, [...(rows.get(y) ?? []), { name: title.textContent.split(' (')[0], channels }]);
  }
  return [...rows].sort(([a], [b]) => b - a).map(([, row]) => row);
}

/** Returns a function that gives the shade of a colour: its distance from the ramp's middle. */
async function readShades(view) {
  const ramp = (await view.page.locator('profile > view').getAttribute('ramp')).split(' ');
  return (color) => (ramp.includes(color) ? ramp.indexOf(color) - (ramp.length - 1) / 2 : 0);
}

/** The viewer of one file draws what the unfolded static picture of a comparison shows. */
async function assertSameColors(svg, fragment, words) {
  const pictureSvg = draw('diff', ...words, '--minwidth', '0.1');
  const picture = await (await open(pictureSvg)).page.evaluate(readPicture);
  const view = await open(svg, { fragment: `#table=0&unfolded=1&${fragment}` });
  const shadeOf = await readShades(view);
  const describe = ({ name, channels }) => `${name} ${shadeOf(hexColor(channels))}`;
  for (let depth = 1; depth < picture.length; depth++) {
    const boxes = await view.fills(depth);
    assert.deepEqual(boxes.map(describe).sort(), picture[depth].map(describe).sort());
  }
  const signs = picture.flat().map(({ channels }) => Math.sign(shadeOf(hexColor(channels))));
  assert.deepEqual(new Set(signs), new Set([-1, 0, 1]));
}

for (const [kind, words] of Object.entries(COMPARISONS)) {
  const svg = draw('diff', ...words);

  test(`${kind}: the tables follow Hide, Focus and Ignore`, async () => {
    const unfiltered = await assertSameFunctions(svg, '', words);
    for (const [filter, name] of [
      ['hide', 'copy'],
      ['hide', 'hash'],
      ['focus', 'serve'],
      ['ignore', 'parse'],
    ]) {
      const filtered = [...words, `--${filter}`, `^${name}$`];
      const found = await assertSameFunctions(svg, `${filter}=${name}`, filtered);
      assert.notDeepEqual(found, unfiltered);
    }
  });

  test(`${kind}: boxes have the colours of the static picture`, async () => {
    await assertSameColors(svg, '', words);
    await assertSameColors(svg, 'hide=parse', [...words, '--hide', '^parse$']);
  });

  test(`${kind}: Callers first has the colours of --reverse`, async () => {
    await assertSameColors(svg, 'reverse=1', [...words, '--reverse']);
  });
}

test('Merge threads has the colours of a picture without threads', async () => {
  const words = COMPARISONS.replicates;
  const merged = [...words, '--hide', '^(one|two)$'];
  await assertSameColors(draw('diff', ...words), 'mergeThreads=1', merged);
});

/** Each side gives the weights of `copy` in two threads. */
function compareCopies(before, after, fragment) {
  const files = [before, after].map(([one, two]) =>
    file(`one;other 20001\none;more 15003\none;copy ${one}\ntwo;copy ${two}\n`),
  );
  return open(draw('diff', ...files, '--scale', 'none'), { fragment });
}

for (const [label, fragment] of [
  ['Callers first', '#reverse=1'],
  ['Merge threads', '#mergeThreads=1'],
]) {
  test(`${label}: a box that fell is never red, though its widest member rose`, async () => {
    const view = await compareCopies([10000, 2000], [10800, 0], fragment);
    assert.equal((await view.hover('copy', 1))[0], 'Total fell by 10.00%');
    assert.notEqual(await view.hueOf('copy', 1), 'red');
    await view.click('Show noise');
    assert.equal(await view.hueOf('copy', 1), 'blue');
  });

  test(`${label}: large changes that cancel in a box are noise`, async () => {
    const view = await compareCopies([3000, 1000], [1000, 3010], fragment);
    assert.match((await view.hover('copy', 1))[3], /\+10\b.* \| may be noise$/);
    assert.equal(await view.hueOf('copy', 1), 'grey');
  });
}

test('the callers and callees of a function are judged by their own stacks', async () => {
  const before = file('a;copy;touch 3000\nb;copy;touch 1000\nrest 20001\n');
  const after = file('a;copy;touch 1000\nb;copy;touch 3010\nrest 20001\n');
  const view = await open(draw('diff', before, after, '--scale', 'none'));
  assert.match((await view.hover('copy', 2))[3], /−2,000.* \| significant$/);
  await view.press('b');
  assert.match((await view.hover('copy', 0, 'Callers'))[3], /\+10\b.* \| may be noise$/);
  assert.match((await view.hover('a', 1, 'Callers'))[3], /−2,000.* \| significant$/);
  assert.match((await view.hover('b', 1, 'Callers'))[3], /\+2,010.* \| significant$/);
  assert.match((await view.hover('touch', 1, 'Callees'))[3], /\+10\b.* \| may be noise$/);
});

test("a wait is its caller's self weight, and not the kernel's", async () => {
  const view = await open(draw('diff', ...COMPARISONS.waits));
  const rows = await view.hover('unpack', 4);
  assert.deepEqual(rows.slice(5), rows.slice(1, 4));
  assert.equal(await view.hueOf('unpack', 4), 'blue');
  await view.click('Show noise');
  const listed = [...(await view.listed('Regressions')), ...(await view.listed('Improvements'))];
  assert.ok(listed.includes('unpack') && !listed.includes('sys_schedule'));
});

test('with one run a side, waiting for a CPU is no evidence of change', async () => {
  const run = (factor) => {
    const wait = (_, i) => ({
      start: i * 1e4,
      length: i % 3 ? 1000 * factor : 1000,
      stack: ['main;rest', 'main;query', 'main;work'][i % 3],
      isPreempted: i % 3 === 2,
    });
    return file(switched(Array.from({ length: 300 }, wait)));
  };
  const words = [run(1), run(4), '--off-cpu'];
  const svg = draw('diff', ...words);
  const [regressions] = await assertSameFunctions(svg, '', words);
  assert.deepEqual(regressions, ['query']);
  const view = await open(svg, { fragment: '#reverse=1' });
  assert.equal(await view.hueOf('[blocked]', 1), 'red');
  assert.equal(await view.hueOf('[preempted]', 1), 'grey');
  const picture = await (
    await open(draw('diff', ...words, '--reverse'))
  ).page.evaluate(readPicture);
  const { channels } = picture[1].find(({ name }) => name === '[preempted]');
  assert.equal(new Set(channels).size, 1, 'the static picture has it grey too');
});
