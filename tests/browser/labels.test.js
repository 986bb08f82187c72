// How names are shortened, which cannot be read back from a canvas.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { distinctNames, Labeller } from '../../render/viewer/layout/labels.js';

const labeller = new Labeller({ measureText: (text) => ({ width: text.length }) });

const vectors = readFileSync(new URL('../data/label-vectors.txt', import.meta.url), 'utf8');
for (const line of vectors.match(/^\d.*/gm)) {
  const [letters, name, label] = line.split('\t');
  test(`${name} in ${letters} letters`, () => assert.equal(labeller.fit(name, letters), label));
}

test("a function's own name is cut last", () => {
  assert.equal(labeller.fit('std::vector<int>::push_back', 6), 'push_…');
  assert.equal(labeller.fit('copy_page_range.isra.0', 10), 'copy_page…');
});

test('names that shorten alike are told apart, and no others change', () => {
  const drop = (type) => `<alloc::vec::Vec<${type}> as core::ops::drop::Drop>::drop`;
  const names = [drop('ast::Token'), 'main', drop('ast::Item'), drop('u8'), 'main', 'Vec::drop'];
  assert.deepEqual(distinctNames(names), [
    'Vec::drop ‹ast Token›',
    'main',
    'Vec::drop ‹ast Item›',
    'Vec::drop ‹u8›',
    'main',
    'Vec::drop',
  ]);
});

test("each of V8's tags that fgraph knows gives way to the name", () => {
  const table = readFileSync(new URL('../../src/profile/v8.c', import.meta.url), 'utf8');
  const tags = table.match(/(?<=\{")\w+:/g);
  assert.ok(tags.includes('JS:'));
  for (const tag of tags) assert.equal(labeller.fit(`${tag}^parse`, 6), 'parse');
});
