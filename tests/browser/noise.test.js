// The viewer's test of significance gives the results that tests/unit/noise.c expects of the C code.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { noiseTest } from '../../render/viewer/model/noise.js';
import { partCount } from '../../render/viewer/model/tally.js';

const VECTORS = new URL('../data/noise-vectors.txt', import.meta.url);

function parseNoise(words) {
  const [alpha, whole, drift, burst, lengthVariance, lengthFreedom] = words.map((word) =>
    word === 'inf' ? Infinity : Number(word),
  );
  const flags = { isPaired: words.includes('paired'), hasSizes: words.includes('sizes') };
  return { runs: [], alpha, whole, drift, burst, lengthVariance, lengthFreedom, ...flags };
}

function parseRun([side, blocks, length]) {
  return { isBaseline: side === 'before', blocks: Number(blocks), length: Number(length) };
}

function parseTally(words) {
  const parts = words.slice(0, -3).map((part) => part.split(':').map(Number));
  const tally = { events: parts.map((part) => part[0]), weight: parts.map((part) => part.at(-1)) };
  return { tally, verdict: Number(words.at(-2)), p: Number(words.at(-1)) };
}

function* readVectors() {
  let noise;
  for (const [index, text] of readFileSync(VECTORS, 'utf8').split('\n').entries()) {
    const [keyword, ...words] = text.split(/ +/);
    if (keyword === 'noise') noise = parseNoise(words);
    else if (keyword === 'run') noise.runs.push(parseRun(words));
    else if (keyword === 'tally') yield { line: index + 1, noise, ...parseTally(words) };
  }
}

function isMet({ noise, tally, verdict, p }) {
  assert.equal(tally.events.length, partCount(noise));
  const given = noiseTest(noise, tally, true);
  const verdicts = [given.verdict, noiseTest(noise, tally).verdict];
  return verdicts.every((each) => each === verdict) && Math.abs(given.p - p) <= 1e-5 * p;
}

test('each vector has its verdict and p-value', () => {
  const vectors = [...readVectors()];
  assert.deepEqual(new Set(vectors.map(({ verdict }) => verdict)), new Set([-1, 0, 1]));
  const failedLines = vectors.filter((vector) => !isMet(vector)).map(({ line }) => line);
  assert.deepEqual(failedLines, []);
});
