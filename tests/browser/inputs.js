// Small profiles whose numbers can be checked by eye.

/** 1,000 in all. `walk` is recursive, and `alloc` has two callers. */
export const FOLDED = `app;main 50
app;main;parse 100
app;main;parse;alloc 150
app;main;walk 40
app;main;walk;walk 60
app;main;walk;walk;alloc 300
worker;main;parse 200
worker;sleep 100
`;

const START_SECONDS = 5000;

function timestamp(microseconds) {
  const fraction = String(microseconds % 1e6).padStart(6, '0');
  return `${START_SECONDS + Math.floor(microseconds / 1e6)}.${fraction}`;
}

/** A name that begins with `sys_` is the kernel's. */
function callChain(stack) {
  const lines = stack.split(';').map((name) => {
    const [address, module] = name.startsWith('sys_')
      ? ['ffffffff81000010', '[kernel.kallsyms]']
      : ['401010', '/usr/bin/app'];
    return `\t${address.padStart(16)} ${name}+0x10 (${module})\n`;
  });
  return `${lines.reverse().join('')}\n`;
}

/** `perf script` text with a sample each millisecond, of the stack that `stackAt` gives. */
export function sampled(milliseconds, stackAt) {
  const sample = (_, at) =>
    `app 100 ${timestamp(at * 1000)}:    1000000 cpu-clock: \n${callChain(stackAt(at))}`;
  return Array.from({ length: milliseconds }, sample).join('');
}

/** Four seconds of steady work, but for a stall in `compact` from 2.2 s to 2.6 s. */
export const STALL = sampled(4000, (at) => {
  if (at >= 2200 && at < 2600) return 'main;compact';
  return ['main;serve;parse', 'main;serve;reply', 'main;serve;reply;sys_write'][at % 3];
});

/** `perf script` text of one thread's waits, each with a start and a length in microseconds. */
export function switched(waits) {
  const describe = ({ start, length, stack, isPreempted }) =>
    `app 100 ${timestamp(start)}:          1 context-switches: \n${callChain(stack)}` +
    `app 100 ${timestamp(start)}: PERF_RECORD_SWITCH OUT${isPreempted ? ' preempt' : ''}\n` +
    `app 100 ${timestamp(start + length)}: PERF_RECORD_SWITCH IN\n`;
  return waits.map(describe).join('');
}

/** More samples than a timeline keeps apart: 1.2 s of `early`, then as much of `late`. */
export function millionSamples() {
  const line = (_, i) =>
    `app 100 ${timestamp(2 * i)}: 2000 cpu-clock: 401010 ${i < 6e5 ? 'early' : 'late'} (app)\n`;
  return Array.from({ length: 12e5 }, line).join('');
}

/** 200 waits of 150 µs in `poll`, one each 10 ms, then one of 700 ms in `flush`. */
export const WAITS = switched([
  ...Array.from({ length: 200 }, (_, i) => ({ start: i * 1e4, length: 150, stack: 'main;poll' })),
  { start: 2e6, length: 7e5, stack: 'main;flush' },
]);

/** A thread that runs in `work` for 100 ms, and then sleeps in `rest` for 300 ms. */
export const WALL =
  sampled(100, () => 'main;work') + switched([{ start: 1e5, length: 3e5, stack: 'main;rest' }]);
