// Spends known shares of its CPU time in three functions. Usage: shares.mjs MODE SECONDS
import { randomBytes } from 'node:crypto';
import { runInThisContext } from 'node:vm';
import { Worker, isMainThread } from 'node:worker_threads';
import zlib from 'node:zlib';

let sink = 1;

function spin(count) {
  let value = sink;
  for (let i = 0; i < count; i++) value = (Math.imul(value, 1103515245) + (value >>> 7)) | 0;
  return value;
}

function half(count) {
  sink = spin(5 * count);
}

class Order {
  place(count) {
    sink = spin(3 * count);
  }
}

function fifth(count) {
  [2 * count].forEach((each) => (sink = spin(each)));
}

// Rounds of one length could fall into step with the samples.
let extra = 0;
function shares() {
  extra = (extra + 769) % 2003;
  half(1000 + extra);
  new Order().place(1000 + extra);
  fifth(1000 + extra);
}

// Its closures are young, so the collector moves them while they run.
function churn() {
  const young = () => {
    globalThis.kept = Array.from({ length: 300 }, (_, index) => ({ index }));
    shares();
  };
  young();
  deoptimize();
}

// A new shape of object makes V8 throw the optimized code away.
let rounds = 0;
function deoptimize() {
  if (++rounds % 500 === 0) Order.prototype[`field${rounds}`] = Order.prototype.place = copyOfPlace();
}

function copyOfPlace() {
  return function place(count) {
    sink = spin(3 * count);
  };
}

// Frees each function before it makes the next, so that they share addresses.
function once(name) {
  const source = `(function ${name}(value) {
    for (let i = 0; i < 30000; i++) value = (value * 31 + (value >>> 7)) | 0;
    return value;
  }) // ${Math.random()}`;
  const run = runInThisContext(source, { filename: `${name}.js` });
  for (let i = 0; i < 200; i++) sink = run(sink);
  globalThis.gc();
}

const tick = () => once('Tick');
const tock = () => once('Tock');

function reused() {
  tick();
  tock();
}

// The name and the text of each script are young, so the collector moves them as it starts to run.
let scripts = 0;
function moved() {
  const source = `(() => {
    for (let i = 0; i < 2e5; i++) globalThis.kept = { i };
  }) // ${scripts}`;
  runInThisContext(source, { filename: `/${scripts++}/moved.js` })();
}

const data = randomBytes(1 << 16);

function compress() {
  zlib.deflateSync(data);
}

function naps() {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
}

function größe() {
  sink += /(a|ab)*c$/.test('ab'.repeat(300));
}

// (module (func (export "f") (param i32) (loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))))
const COUNTDOWN = '0061736d0100000001050160017f0003020100070501016600000a10010e000340200041016b22000d000b0b';
let countdown;

function wasm() {
  countdown ??= new WebAssembly.Instance(new WebAssembly.Module(Buffer.from(COUNTDOWN, 'hex'))).exports.f;
  countdown(1e7);
}

function main(mode, seconds) {
  if (mode === 'worker' && isMainThread) return new Worker(new URL(import.meta.url), { argv: [mode, seconds] });
  const work = { shares, churn, reused, moved, compress, naps, größe, wasm, worker: shares }[mode];
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; ) work();
}

main(process.argv[2], process.argv[3]);
