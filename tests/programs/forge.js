// forge KIND [FILE]: prints a perf.data of a kind that this machine cannot record.
// The layouts are those of linux/perf_event.h and of perf's own format description.

import { readFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';

const [kind, file] = process.argv.slice(2);
const isBig = kind === 'big-endian';

function number(bytes, value) {
  const word = Buffer.alloc(8);
  word.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
  return isBig ? word.subarray(0, bytes).reverse() : word.subarray(0, bytes);
}

const join = (...parts) => Buffer.concat(parts.flat(Infinity));
const u32 = (...values) => values.map((value) => number(4, value));
const u64 = (...values) => values.map((value) => number(8, value));
const padded = (bytes) => join(bytes, Buffer.alloc(8 - (bytes.length % 8)));
const text = (string) => padded(Buffer.from(string));

function record(type, misc, ...body) {
  const bytes = join(body);
  return join(u32(type), number(2, misc), number(2, 8 + bytes.length), bytes);
}

const [IP, TID, TIME, CHAIN, PERIOD, RAW, BRANCHES, REGISTERS, STACK, IDENTIFIER] = [
  0, 1, 2, 5, 8, 10, 11, 12, 13, 16,
].map((bit) => 2 ** bit);
const [KERNEL, USER, DEFERRED] = [-128, -512, -640];
const PID = 4242;

function event(id, name, { type = 0, config = 0, fields = 0, branches = 0, registers = 0 } = {}) {
  const flags = Buffer.alloc(8);
  flags[2] = isBig ? 0x20 : 0x04; // sample_id_all, which is bit 18
  const usual = IDENTIFIER | IP | TID | TIME | PERIOD | CHAIN;
  const attr = join(u32(type, 112), u64(config, 1, usual | fields, 0), flags, u32(0, 0));
  const rest = join(u64(0, 0, branches, registers), u32(0, 0), u64(0, 0));
  return [record(64, 0, attr, rest, u64(id)), record(78, 0, u64(2, id), text(name))];
}

const trailer = (time) => [u32(PID, PID), u64(time, 1)];
const comm = record(3, 0, u32(PID, PID), text('app'), trailer(0));

function mapping(path, start, length, offset = 0, pid = PID) {
  const body = [u32(pid, pid), u64(start, length, offset), text(path)];
  return record(1, pid < 0 ? 1 : 2, body, trailer(0));
}

function sample(id, time, period, chain, ...rest) {
  const fixed = [u64(id, chain[1] ?? 0), u32(PID, PID), u64(time, period)];
  return record(9, 2, fixed, u64(chain.length, ...chain), rest);
}

// The test supplies a map that has main, outer and leaf at these addresses, and a kallsyms.
const [MAIN, OUTER, LEAF] = [0x10010, 0x10110, 0x10210];
const TEXT = 0xffffffff81000000n;
const MODULE = 0xffffffffc0000000n;
const anonymous = mapping('//anon', 0x10000, 0x1000);
const kernel = (start) => mapping('[kernel.kallsyms]_text', start, 0x1000, start, -1);
const process_ = [comm, anonymous, kernel(TEXT)];
const plain = [
  process_,
  sample(1, 20, 5, [USER, LEAF, OUTER, MAIN]),
  sample(1, 10, 7, [KERNEL, TEXT + 0x110n, USER, OUTER, MAIN]),
];

// One stream, cut in the middle of a record.
function compressed() {
  const packed = execFileSync('zstd', ['--stdout'], { input: join(plain) });
  const pieces = [packed.subarray(0, 51), packed.subarray(51)];
  return pieces.map((piece) => record(83, 0, u64(piece.length), padded(piece)));
}

function offCpu(time, period) {
  const payload = join(u32(PID, PID), u64(period, 3, USER, OUTER, MAIN, 0), u32(0));
  return sample(1, time, 0, [], u32(payload.length), payload);
}

// FILE is what aarch64.c wrote as it stopped: its registers, then its stack.
function aarch64() {
  const snapshot = readFileSync(file);
  const [registers, stack] = [snapshot.subarray(0, 33 * 8), snapshot.subarray(33 * 8)];
  return [
    record(80, 0, u64(6), u32(8), text('aarch64')),
    event(1, 'cycles', { fields: REGISTERS | STACK, registers: 2 ** 33 - 1 }),
    comm,
    mapping('/aarch64', 0x400000, 0x10000),
    sample(1, 10, 1, [], u64(2), registers, u64(stack.length), stack, u64(stack.length)),
  ];
}

const string = (value) => [u32(text(value).length), text(value)];

// A stack of two branches fills the LBR, and one of a single branch does not.
function shallowLbr(feature) {
  return [
    event(1, 'cycles', { fields: BRANCHES, branches: 2 ** 11 }),
    feature(u32(1), string('branches'), string('2')),
    process_,
    sample(1, 10, 5, [USER, LEAF], u64(2, OUTER, 0x10200, 0, OUTER, 0x10100, 0)),
    sample(1, 20, 7, [USER, LEAF], u64(1, MAIN, 0x10200, 0)),
  ];
}

const outers = (count) => Array(count).fill(OUTER);

const kinds = {
  'big-endian': () => [event(1, 'cycles'), plain],
  compressed2: () => [event(1, 'cycles'), compressed()],
  hybrid: () => [
    event(1, 'cpu_core/cycles/', { config: 4 * 2 ** 32 }),
    event(2, 'cpu_atom/cycles/', { config: 8 * 2 ** 32 }),
    process_,
    sample(1, 10, 5, [USER, LEAF, MAIN]),
    sample(2, 20, 7, [USER, LEAF, MAIN]),
  ],
  lbr: () => [
    event(1, 'cycles', { fields: BRANCHES, branches: 2 ** 11 }),
    process_,
    sample(1, 10, 5, [USER, LEAF], u64(2, OUTER, 0x10200, 0, MAIN, 0x10100, 0)),
  ],
  'full-lbr': () => shallowLbr((...caps) => record(80, 0, u64(28), caps)),
  'full-hybrid-lbr': () =>
    shallowLbr((...caps) => record(80, 0, u64(31), u32(1), caps, string('cpu_core'))),
  'depth-limit': () => [
    event(1, 'cycles'),
    process_,
    [10, 11, 12].map((time) => sample(1, time, 5, [USER, LEAF, ...outers(126)])),
    sample(1, 20, 7, [USER, LEAF, ...outers(124), MAIN]),
  ],
  filtered: () => [
    event(1, 'cycles'),
    plain,
    record(13, 2 ** 15, u64(900), trailer(30)),
    record(13, 0, u64(3), trailer(40)),
  ],
  'overlapping-modules': () => [
    event(1, 'cycles'),
    process_,
    mapping('[ext4]', MODULE + 0x2000n, 0x3000, 0, -1),
    mapping('[snd_hda]', MODULE, 0x8000, 0, -1),
    sample(1, 10, 5, [KERNEL, MODULE + 0x2010n, MODULE + 0x10n]),
  ],
  deferred: () => [
    event(1, 'cycles'),
    process_,
    sample(1, 10, 5, [KERNEL, TEXT + 0x110n, DEFERRED, 77]),
    sample(1, 20, 7, [DEFERRED, 77]),
    record(22, 0, u64(77, 2, OUTER, MAIN), trailer(30)),
    sample(1, 40, 9, [KERNEL, TEXT + 0x110n, DEFERRED, 78]),
  ],
  moved: () => [
    event(1, 'cycles'),
    comm,
    kernel(TEXT + 0x600000n),
    sample(1, 10, 5, [KERNEL, TEXT + 0x600110n, TEXT + 0x600100n]),
  ],
  module: () => [
    event(1, 'cycles'),
    process_,
    mapping('/lib/modules/6.1/snd-hda.ko.xz', MODULE, 0x1000, 0, -1),
    sample(1, 10, 5, [KERNEL, MODULE + 0x10n, TEXT + 0x110n]),
  ],
  overlap: () => [
    event(1, 'cycles'),
    process_,
    sample(1, 30, 7, [USER, LEAF, OUTER, MAIN]),
    record(1, 2, u32(PID, PID), u64(0x10100, 0x100, 0), text('/lib/late.so'), trailer(20)),
    sample(1, 10, 5, [USER, LEAF, OUTER, MAIN]),
  ],
  'off-cpu-summed': () => [
    event(1, 'offcpu-time', { type: 1, config: 10 }),
    process_,
    sample(1, 0xffffffff00000000n, 3e6, [USER, OUTER, MAIN]),
  ],
  'off-cpu-direct': () => [
    event(1, 'offcpu-time', { type: 1, config: 10, fields: RAW }),
    process_,
    offCpu(2e9, 6e8),
    offCpu(0xffffffff00000000n, 3e6),
  ],
  aarch64,
};

process.stdout.write(join(u64(0x32454c4946524550n, 16), kinds[kind]()));
