// Loads a profile in speedscope's page, and saves what its Export button gives.
//
//     node speedscope.js PAGE PROFILE EXPORT

import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../browser/launch.js';

const [index, profile, exported] = process.argv.slice(2);
const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(index).href);
  await page.setInputFiles('input[type=file]', profile);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByText('Export').click(),
  ]);
  await download.saveAs(exported);
} finally {
  await browser.close();
}
