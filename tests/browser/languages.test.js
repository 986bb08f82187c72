// Interpreter frames, which are folded away until the switch shows them.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { draw, fgraph, file, open, render } from './harness.js';
import { FOLDED, sampled } from './inputs.js';

const SWITCH = 'Interpreter frames';

/** A speedscope file, in which the names that begin with `_Py` are flagged as internal. */
function flagged(folded) {
  const profile = JSON.parse(fgraph('collapse', '--format', 'speedscope', file(folded)));
  for (const frame of profile.shared.frames) {
    if (frame.name.startsWith('_Py')) frame.fgraph = '<native internal>';
  }
  return file(JSON.stringify(profile));
}

const PYTHON = flagged(`python;main (app.py);_PyEval 100
python;main (app.py);_PyEval;walk (app.py);_PyEval;walk (app.py);_PyEval 300
python;main (app.py);_PyEval;_PyCall;deflate 600
`);

/** `parse` is interpreted for a second, and optimised for the next. Then `emit` runs for two. */
const NODE = sampled(4000, (at) => {
  if (at < 1000) return 'main;Builtins_Entry;JS:~parse /srv/a.js:3:9;Builtins_Add';
  return at < 2000 ? 'main;JS:*parse /srv/a.js:3:9' : 'main;JS:*emit /srv/a.js:9:9';
});

test('the graph opens folded, and the switch shows every frame', async () => {
  const view = await open(draw('render', PYTHON));
  assert.deepEqual(await view.names(3), ['deflate', 'walk (app.py)']);
  assert.match((await view.hover('main (app.py)', 2))[1], /^Self \| 10.00%/);
  assert.match(await view.text('.legend'), /Interpreter frames are folded/);
  assert.equal(await view.saved(), fgraph('collapse', PYTHON));

  await view.click(SWITCH);
  assert.match(view.page.url(), /#native=1$/);
  assert.deepEqual(await view.names(3), ['_PyEval']);
  assert.doesNotMatch(await view.text('.legend'), /folded/);
  assert.equal(await view.saved(), fgraph('collapse', '--native', PYTHON));
  await view.back();
  assert.deepEqual(await view.names(3), ['deflate', 'walk (app.py)']);
});

test('--native opens it unfolded, and a link overrides that', async () => {
  const path = draw('render', '--native', PYTHON);
  assert.deepEqual(await (await open(path)).names(3), ['_PyEval']);
  const view = await open(path, { fragment: '#native=0' });
  assert.deepEqual(await view.names(3), ['deflate', 'walk (app.py)']);
});

test('there is no switch where it would change nothing', async () => {
  assert.doesNotMatch(await (await render(FOLDED)).text('.switches'), /Interpreter/);
  const view = await open(draw('diff', PYTHON, PYTHON));
  assert.doesNotMatch(await view.text('.switches'), /Interpreter/);
  assert.match(await view.text('.facts'), /interpreter frames folded/);
});

test('the table, the search, callers and recursion follow the switch', async () => {
  const view = await open(draw('render', PYTHON), { fragment: '#table=1' });
  assert.deepEqual(await view.listed('Functions'), [
    'deflate',
    'walk (app.py)',
    'main (app.py)',
    'python',
  ]);
  await view.press('u');
  assert.deepEqual(await view.names(4), []);
  await view.press('u', 'r');
  assert.deepEqual(await view.names(2), ['main (app.py)', 'python', 'walk (app.py)']);
  assert.doesNotMatch(await view.search('_PyCall'), /60/);
  await view.click(SWITCH);
  assert.match(await view.search('_PyCall'), /60.00%/);
  assert.deepEqual(await view.listed('Functions'), ['_PyCall']);
});

test('a function is one box whatever its tier, in the timeline too', async () => {
  const view = await render(NODE);
  assert.deepEqual(await view.names(3), ['emit (a.js)', 'parse (a.js)']);
  assert.match((await view.hover('parse (a.js)', 3))[1], /^Self \| 50.00%/);
  assert.equal(await view.text('.tooltip .module'), '/srv/a.js');
  await view.press('g');
  assert.deepEqual(await view.names(3), ['parse (a.js)', 'emit (a.js)']);
  await view.press('I');
  assert.deepEqual(await view.names(3), [
    'Builtins_Entry',
    'JS:*parse /srv/a.js:3:9',
    'JS:*emit /srv/a.js:9:9',
  ]);
});

test('a selection and a filter outlast the switch', async () => {
  const path = draw('heatmap', file(NODE));
  const view = await open(path, { fragment: '#focus=parse+(a.js)' });
  assert.deepEqual(await view.names(3), ['parse (a.js)']);
  await view.press('I');
  assert.deepEqual(await view.names(3), ['Builtins_Entry', 'JS:*parse /srv/a.js:3:9']);

  const strip = await render(NODE);
  await strip.drag([0.02, 0.5], [0.2, 0.5]);
  assert.deepEqual(await strip.names(3), ['parse (a.js)']);
  await strip.press('I', 'p');
  assert.deepEqual(await strip.names(3), ['Builtins_Entry']);
});
