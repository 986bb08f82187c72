// Takes the README's picture of the viewer. It needs what `tests/setup --tests` installs.
//
//   node samples/screenshot.mjs SVG PNG

import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../tests/browser/launch.js';
import { View } from '../tests/browser/view.js';

const VIEWPORT = { width: 1280, height: 640 };
const FRAGMENT = '#theme=light&table=1';

const [svg, png] = process.argv.slice(2);
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(pathToFileURL(svg) + FRAGMENT);
  const view = new View(page);
  await view.ready();
  // Warnings quote paths of the recorded machine, and take rows from the graph.
  await page.locator('.warning').evaluateAll((rows) => rows.forEach((row) => row.remove()));
  await view.drawn();
  await page.screenshot({ path: png });
} finally {
  await browser.close();
}
