// Runs fgraph and opens what it draws. A test fails if its page logs an error or makes a request.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { after, afterEach } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { launchBrowser } from './launch.js';
import { View } from './view.js';

const FGRAPH = resolve(
  process.env.FGRAPH ?? fileURLToPath(new URL('../../build/fgraph', import.meta.url)),
);
const LAPTOP = { width: 1280, height: 720 };

const folder = mkdtempSync(join(tmpdir(), 'fgraph-browser-'));
const browser = await launchBrowser();
/** What pages have logged or requested since the test began. */
const complaints = [];
// A new page takes longer than most tests do, so all use one unless they need another device.
const laptop = await newPage({});
let fileCount = 0;
let visitCount = 0;

afterEach(async () => {
  for (const context of browser.contexts()) {
    if (context !== laptop.context()) await context.close();
  }
  assert.deepEqual(complaints.splice(0), []);
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Returns the path of a new file. */
export function file(content, extension = 'txt') {
  const path = join(folder, `${fileCount++}.${extension}`);
  writeFileSync(path, content);
  return path;
}

/** Returns standard output, with one byte in each character. */
export function fgraph(...words) {
  return execFileSync(FGRAPH, [...words, '-q'], { encoding: 'latin1', maxBuffer: 1 << 28 });
}

/** Returns the path of the SVG that a command draws. */
export function draw(...words) {
  const path = file('', 'svg');
  fgraph(...words, '-o', path);
  return path;
}

async function newPage(device) {
  const page = await browser.newPage({ viewport: LAPTOP, ...device });
  page.setDefaultTimeout(15_000);
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('dialog', (dialog) => complaints.push(`dialog: ${dialog.message()}`));
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type())) complaints.push(message.text());
  });
  page.on('request', (request) => {
    const isOwn = request.isNavigationRequest() && /^(file|blob):/.test(request.url());
    if (!isOwn) complaints.push(`request: ${request.url()}`);
  });
  return page;
}

/** Opens a file. `device` has options for a browser context. */
export async function visit(path, { fragment = '', device } = {}) {
  const page = device ? await newPage(device) : laptop;
  await page.mouse.move(0, 0);
  // Without a new query, going to the same file again would not load it.
  await page.goto(`${pathToFileURL(path)}?${visitCount++}${fragment}`);
  return { page, complaints };
}

/** Opens an SVG and waits for its viewer. */
export async function open(path, options) {
  const { page } = await visit(path, options);
  const view = new View(page);
  await view.ready();
  return view;
}

/** Opens the flame graph of some input. */
export function render(input, ...options) {
  return open(draw('render', file(input), ...options));
}
