// Starts the Chromium on PATH, or the one that $CHROMIUM names, or the Firefox that $FIREFOX names.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export const isFirefox = Boolean(process.env.FIREFOX);

export function launchBrowser() {
  // This channel drives a Firefox as Mozilla builds it, over WebDriver BiDi.
  if (isFirefox)
    return firefox.launch({ channel: 'moz-firefox', executablePath: process.env.FIREFOX });

  const folders = process.env.PATH.split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error('Chromium is not on PATH: install it, or set CHROMIUM');
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
    ],
    ignoreDefaultArgs: ['--hide-scrollbars'],
  });
}
