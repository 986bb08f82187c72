// The table of frames: what each is called, where it is from and what colour it has.

import { hexColor } from './colors.js';

/** @import { Section } from './section.js' */

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {Uint8Array} nameBytes the input's own bytes, which need not be UTF-8
 * @property {string} module a path, or empty
 * @property {FrameKind} kind
 * @property {boolean} isMarked whether folded text gives the frame its kind's suffix
 * @property {boolean} isUnnamed
 * @property {boolean} isWaiting in a graph of running and waiting, whether it is part of a wait
 * @property {boolean} isCharged in a comparison, whether its weight is self weight of its caller
 * @property {number} functionId the first frame with this name and module, whatever its kind; 0 for
 *   the root, threads, states, wakers, charged frames and the [truncated] frame
 * @property {string} color
 * @property {number} shownAs the frame that stands for it unless the view is native; 0 for none
 */

/** @typedef {(typeof FRAME_KINDS)[number]} FrameKind */

const FRAME_KINDS = /** @type {const} */ ([
  'native',
  'kernel',
  'JIT',
  'inlined',
  'thread',
  'waker',
  'state',
]);
const FLAG_MARKED = 1;
const FLAG_UNNAMED = 2;
const FLAG_CUT = 4;
const FLAG_WAITING = 8;
const FLAG_CHARGED = 16;

// Direction overrides and line separators, which would move the text around a name.
const MOVES_TEXT = /[\p{Bidi_Control}\u2028\u2029]/gu;

/** @param {Section} section */
export function readNames(section) {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const bytes = Array.from({ length: section.count() }, () => section.take(section.number()));
  return { bytes, names: bytes.map((name) => decoder.decode(name).replace(MOVES_TEXT, '\ufffd')) };
}

/**
 * @param {ReturnType<typeof readNames>} table
 * @param {Section} frameSection
 * @param {Section} colorSection
 * @param {Section} [shownSection]
 * @returns {Frame[]}
 */
export function readFrames({ names, bytes }, frameSection, colorSection, shownSection) {
  /** @type {Map<number, number>} */
  const functionIds = new Map();

  const length = frameSection.count();
  return Array.from({ length }, (_, id) => {
    const nameId = frameSection.index(names.length);
    const moduleId = frameSection.index(names.length);
    const kind = FRAME_KINDS[frameSection.number()] ?? 'native';
    const flags = frameSection.number();
    const isCode = kind !== 'thread' && kind !== 'state' && kind !== 'waker';
    const isFunction = id !== 0 && isCode && (flags & (FLAG_CUT | FLAG_CHARGED)) === 0;
    const identity = nameId * names.length + moduleId;
    if (isFunction && !functionIds.has(identity)) functionIds.set(identity, id);
    return {
      name: id === 0 ? 'all' : names[nameId],
      nameBytes: bytes[nameId],
      module: names[moduleId],
      kind,
      isMarked: (flags & FLAG_MARKED) !== 0,
      isUnnamed: (flags & FLAG_UNNAMED) !== 0,
      isWaiting: (flags & FLAG_WAITING) !== 0,
      isCharged: (flags & FLAG_CHARGED) !== 0,
      functionId: isFunction ? (functionIds.get(identity) ?? id) : 0,
      color: hexColor([...colorSection.take(3)]),
      shownAs: shownSection?.index(length) ?? id,
    };
  });
}

/**
 * Whether a frame's self weight belongs to the function above it. A wait's stack ends in its state,
 * and its time belongs to the function that waited.
 * @param {Frame} frame
 */
export function isChargedToCaller({ kind, isCharged }) {
  return kind === 'state' || kind === 'waker' || isCharged;
}

/**
 * A byte for each frame: 1 where `isWanted` holds. The root is never wanted.
 * @param {Frame[]} frames
 * @param {(frame: Frame) => boolean} isWanted
 */
export function markFrames(frames, isWanted) {
  return Uint8Array.from(frames, (frame, id) => Number(id !== 0 && isWanted(frame)));
}
