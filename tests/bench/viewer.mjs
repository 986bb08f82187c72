// Times the viewer, beside inferno's SVG of the same profile if one is given.
//
//   node tests/bench/viewer.mjs FGRAPH_SVG [INFERNO_SVG]
//
// Each time runs until the browser has drawn the result, and is the median over fresh pages.
// `hover` is the first tooltip, which sums the sample counts.
// `script` is the part of a zoom until the click's handler returns.

import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../browser/launch.js';

const ROUNDS = 3;
const VIEWPORT = { width: 1440, height: 900 };
/** Where to click: shares of the width, at a height in pixels above the root's lower edge. */
const ZOOM_POINTS = [0.3, 0.7];
const ZOOM_HEIGHT = 66;
const PATTERNS = ['get', 'alloc|free'];
const TARGETS = { size: 3, open: 8, zoom: 10, reset: 10, search: 4 };
/** The columns and rows of corners, for a file with a heat map or a time strip. */
const SELECTIONS = ['2.0.4.0', '5.0.15.0'];

/** These run in the page. `zoom` returns the frame's name, so that both zoom to the same one. */
const FGRAPH = {
  isReady: () => document.querySelector('.scroller') !== null,
  hover({ across, height }) {
    const scroller = document.querySelector('.scroller');
    const { left, width, bottom } = scroller.getBoundingClientRect();
    const at = { clientX: left + across * width, clientY: bottom - height };
    scroller.dispatchEvent(new MouseEvent('mousemove', at));
  },
  zoom({ across, height }) {
    const scroller = document.querySelector('.scroller');
    const { left, width, bottom } = scroller.getBoundingClientRect();
    const at = { clientX: left + across * width, clientY: bottom - height };
    scroller.dispatchEvent(new MouseEvent('click', at));
    if (!location.hash.includes('zoom')) throw new Error('there is no frame to zoom to');
    return document.querySelector('.breadcrumbs li:last-child button').title;
  },
  reset: () => document.querySelector('.breadcrumbs li button').click(),
  search(pattern) {
    const input = document.querySelector('.search input');
    input.value = pattern;
    input.dispatchEvent(new Event('input'));
  },
  select(cells) {
    history.replaceState(null, '', `#cells=${cells}`);
    dispatchEvent(new PopStateEvent('popstate'));
  },
};

const INFERNO = {
  isReady: () => document.readyState === 'complete',
  find({ name }) {
    const rectangles = [...document.querySelectorAll('#frames title')]
      .filter((title) => title.textContent.startsWith(`${name} (`))
      .map((title) => title.parentNode.querySelector('rect'));
    if (rectangles.length === 0) throw new Error(`inferno has no frame called ${name}`);
    const widthOf = (rectangle) => parseFloat(rectangle.getAttribute('width'));
    window.found = rectangles.sort((a, b) => widthOf(b) - widthOf(a))[0];
  },
  zoom: () => void window.found.dispatchEvent(new MouseEvent('click', { bubbles: true })),
  reset: () => window.unzoom(),
  search: (pattern) => window.search(pattern),
};

const DRAWN = 'new Promise((done) => requestAnimationFrame(() => setTimeout(done)))';

function time(page, action, argument) {
  return page.evaluate(`(async () => {
    await ${DRAWN};
    const start = performance.now();
    const result = (${asExpression(action)})(${JSON.stringify(argument)});
    const script = performance.now() - start;
    await ${DRAWN};
    return { result, script, milliseconds: performance.now() - start };
  })()`);
}

/** The source of a method is no expression without the keyword. */
function asExpression(action) {
  return /^\w+\(/.test(String(action)) ? `function ${action}` : String(action);
}

async function measure(browser, file, viewer, zooms) {
  const times = { open: [], hover: [], zoom: [], script: [], reset: [], search: [], select: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage({ viewport: VIEWPORT });
    await page.addInitScript(`window.opened = (async () => {
      do await ${DRAWN}; while (!(${viewer.isReady})());
      await ${DRAWN};
      return performance.now();
    })()`);
    await page.goto(pathToFileURL(file).href, { timeout: 0 });
    times.open.push(await page.evaluate('window.opened'));

    if (viewer.hover) times.hover.push((await time(page, viewer.hover, zooms[0])).milliseconds);
    for (const zoom of zooms) {
      if (viewer.find) await time(page, viewer.find, zoom);
      const { result, script, milliseconds } = await time(page, viewer.zoom, zoom);
      zoom.name ??= result;
      times.zoom.push(milliseconds);
      times.script.push(script);
      times.reset.push((await time(page, viewer.reset)).milliseconds);
    }
    for (const cells of (await page.locator('.plot').count()) ? SELECTIONS : []) {
      times.select.push((await time(page, viewer.select, cells)).milliseconds);
    }
    if (times.select.length) await time(page, viewer.select, '');
    for (const pattern of PATTERNS) {
      times.search.push((await time(page, viewer.search, pattern)).milliseconds);
    }
    await page.close();
  }
  const medians = Object.entries(times).map(([name, values]) => [name, median(values)]);
  return { size: statSync(file).size / 1e6, ...Object.fromEntries(medians) };
}

function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function report(ours, theirs) {
  const printRow = (name, ...cells) =>
    console.log(name.padEnd(8) + cells.map((cell) => cell.padStart(11)).join(''));
  printRow('viewer', 'fgraph', ...(theirs ? ['inferno', 'ratio', 'target'] : []));
  for (const [name, target] of Object.entries(TARGETS)) {
    const format = (value) =>
      name === 'size' ? `${value.toFixed(2)} MB` : `${value.toFixed(0)} ms`;
    const peer = theirs
      ? [format(theirs[name]), `${(theirs[name] / ours[name]).toFixed(1)}x`, `${target}x`]
      : [];
    printRow(name, format(ours[name]), ...peer);
  }
  printRow('hover', `${ours.hover.toFixed(0)} ms`);
  printRow('script', `${ours.script.toFixed(0)} ms`);
  if (ours.select) printRow('select', `${ours.select.toFixed(0)} ms`);
}

const [ourFile, theirFile] = process.argv.slice(2);
if (!ourFile) {
  console.error('usage: viewer.mjs FGRAPH_SVG [INFERNO_SVG]');
  process.exit(2);
}
const browser = await launchBrowser();
try {
  const zooms = ZOOM_POINTS.map((across) => ({ across, height: ZOOM_HEIGHT }));
  const ours = await measure(browser, ourFile, FGRAPH, zooms);
  report(ours, theirFile && (await measure(browser, theirFile, INFERNO, zooms)));
} finally {
  await browser.close();
}
