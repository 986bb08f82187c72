// How names are shortened, which cannot be read back from a canvas.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Labeller } from '../../render/viewer/layout/labels.js';

const labeller = new Labeller({ measureText: (text) => ({ width: text.length }) });

for (const [name, letters, label] of [
  [
    'std::vector<int, std::allocator<int> >::push_back',
    60,
    'std::vector<int, std::allocator<int> >::push_back',
  ],
  ['std::vector<int, std::allocator<int> >::push_back', 30, 'std::vector<…>::push_back'],
  ['std::vector<int, std::allocator<int> >::push_back', 12, 'push_back'],
  ['std::vector<int, std::allocator<int> >::push_back', 6, 'push_…'],
  ['std::less<std::string>::operator()', 22, 'less<…>::operator()'],
  ['geometry::detail::operator<< <geometry::Point>', 16, 'operator<< <…>'],
  ['<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop', 12, 'Vec::drop'],
  ['std::operator+<char, std::allocator<char> >', 14, 'operator+<…>'],
  ['app::server::run::{{closure}}', 18, 'run::{{closure}}'],
  ['JS:*checkTypes /srv/app/lib/checker.js:120:7', 12, 'checkTypes'],
  ['handle_request (app.py)', 22, 'handle_request'],
  ['OrderService.place (orders.py)', 20, 'OrderService.place'],
  ['OrderService.place (orders.py)', 12, 'place'],
  ['<module> (app.py)', 12, '<module>'],
  ['<anonymous>:12 (app.js)', 12, 'app.js:12'],
  ['_multiarray_umath.cpython-311-x86_64-linux-gnu.so+0x2e4270', 52, '_multiarray_umath…+0x2e4270'],
  ['libc.so.6+0x2e4270', 18, 'libc.so.6+0x2e4270'],
  ['Function::call', 8, 'call'],
  ['java/util/concurrent/ThreadPoolExecutor.runWorker', 30, 'ThreadPoolExecutor.runWorker'],
  ['copy_page_range.isra.0', 10, 'copy_page…'],
]) {
  test(`${name} in ${letters} letters`, () => assert.equal(labeller.fit(name, letters), label));
}

test("each of V8's tags that fgraph knows gives way to the name", () => {
  const table = readFileSync(new URL('../../src/profile/v8.c', import.meta.url), 'utf8');
  const tags = table.match(/(?<=\{")\w+:/g);
  assert.ok(tags.includes('JS:'));
  for (const tag of tags) assert.equal(labeller.fit(`${tag}^parse`, 6), 'parse');
});
