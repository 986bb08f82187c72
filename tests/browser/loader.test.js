// The loader, which unpacks the viewer or else leaves the static picture.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { draw, file, visit } from './harness.js';
import { isFirefox } from './launch.js';

const svg = readFileSync(draw('render', file('main;work 3\nmain;idle 1\n')), 'utf8');

/** Opens the graph as a blob, which inherits the policy of the page that embeds it. */
async function openUnder(policy) {
  const meta = `<meta http-equiv="Content-Security-Policy" content="${policy}; frame-src blob:">`;
  const { page, complaints } = await visit(
    file(`${meta}<iframe width="900" height="600"></iframe>`, 'html'),
  );
  await page.evaluate((text) => {
    const blob = new Blob([text], { type: 'image/svg+xml' });
    document.querySelector('iframe').src = URL.createObjectURL(blob);
  }, svg);
  return { frame: page.frameLocator('iframe'), complaints };
}

test('the viewer needs no more of a policy than inline scripts and styles', async () => {
  const { frame } = await openUnder("default-src 'unsafe-inline'");
  await frame.locator('.viewer').waitFor();
  assert.equal(await frame.locator('#picture').isVisible(), false);
});

test('the picture comes back if only the loader may run', { skip: isFirefox }, async () => {
  const loader = /<script><!\[CDATA\[([^]*?)\]\]>/.exec(svg)[1];
  const hash = createHash('sha256').update(loader).digest('base64');
  const { frame, complaints } = await openUnder(`script-src 'sha256-${hash}'`);
  await frame.locator('script').nth(2).waitFor({ state: 'attached' });
  assert.equal(await frame.locator('#picture').isVisible(), true);
  assert.match(complaints.splice(0).join(), /Content Security Policy/);
});

test('the picture comes back if the viewer is damaged', async () => {
  const { page, complaints } = await visit(file(svg.replace('gzip">H4sI', 'gzip">AAAA'), 'svg'));
  await page.waitForFunction(() => document.querySelectorAll('script').length === 3);
  assert.equal(await page.locator('#picture').isVisible(), true);
  assert.match(complaints.splice(0).join(), /could not be unpacked/);
});
