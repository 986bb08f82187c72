// Fits names into boxes, dropping the least informative parts first.
// render/picture/abbreviation.c has the same rules, and both must give the results in
// tests/data/label-vectors.txt.

const MAX_LABEL_LENGTH = 400;
const SHORT_NAME_LETTERS = 36;
const MIN_LETTERS = 3;
const MAX_OUTER_SCOPES = 4;
const WORD = /[\w$]+|[^]/gu;
const OPENERS = '<([{';
const CLOSERS = '>)]}';
const OPERATOR = /operator ?(?:\(\)|\[\]|<=>|->|<<?|>>?|\/)/y;
const SCOPE_SEPARATOR =
  /::|\/(?!0x)|\.(?=[A-Za-z_$(<])(?!(?:cold|constprop|isra|llvm|lto_priv|part|so)\b)/y;
const SOURCE_LOCATION = / \(?\S+:\d+(?::\d+)?\)?$| \([^()]+\)$/;
const AT_SOURCE_LINE = /^(.+):([^ :/.]*\.[^ :/]*:\d+)$/;
const DIRECTORY = / \([^()]*\/([^()/]*\))$/;
const OFFSET_IN_FILE = /^([^.]+)\.(?:[^.]+\.)*so[.\d]*(\+0x[0-9a-f]+)$/;
const ANONYMOUS_IN_FILE = /^<anonymous>(:\d+)? \(([^()]+)\)$/;
const V8_TAG =
  /^(?:JS|LazyCompile|Function|InterpretedFunction|Script|Eval|Builtin|BytecodeHandler):(?!:)[*~^+']*/;
const RUST_TYPE = /^<(?:impl |[^]*(?:::|<| as ))/;
const IMPLEMENTING_TYPE = /^<(?:impl .*? for )?(?:[&*[(<]|mut |const |dyn |impl )*(?:\w*::)*(\w*)/;
const EMPTIED_LISTS = /(?<=\w)(?:<…>|\(…\))+/g;
const ANONYMOUS = '(anonymous)';
const NAMELESS_SCOPE = /^(?:\{|operator\(\)|func\d+$|h[0-9a-f]{16}$)/;

/**
 * A name's abbreviations, longest first. The last is the function's own name.
 * @param {string} name
 */
function abbreviations(name) {
  const [, plain, sourceLine] = AT_SOURCE_LINE.exec(name) ?? [];
  if (!plain) return abbreviationsOfFunction(name);
  return plain === ANONYMOUS ? [name, sourceLine] : [name, ...abbreviationsOfFunction(plain)];
}

/** @param {string} name without the line that --srcline adds */
function abbreviationsOfFunction(name) {
  const [, firstLine = '', file] = ANONYMOUS_IN_FILE.exec(name) ?? [];
  if (file) return [name, /:\d+$/.test(file) ? file : file + firstLine];
  if (OFFSET_IN_FILE.test(name)) return [name, name.replace(OFFSET_IN_FILE, '$1…$2')];
  const withoutLocation = name.replace(SOURCE_LOCATION, '');
  const bare = withoutLocation.replace(V8_TAG, '');
  if (bare === '') return [name, `${ANONYMOUS} ${name.split(/[ /]/).at(-1)}`, ANONYMOUS];
  const scopes = splitScopes(bare);
  /** @param {number} first */
  const joinFrom = (first) =>
    scopes
      .slice(first)
      .map((scope, i) => (i === 0 ? '' : scope.separator) + scope.text)
      .join('');

  // A closure is labelled with its enclosing function.
  let own = scopes.length - 1;
  while (own > 0 && NAMELESS_SCOPE.test(scopes[own].text)) own--;

  const shorter = [name, name.replace(DIRECTORY, ' ($1'), withoutLocation, joinFrom(0)];
  for (let first = Math.max(0, own - MAX_OUTER_SCOPES); first <= own; first++) {
    shorter.push(joinFrom(first));
    // The type says more than a mark for the arguments.
    if (first >= own - 1) shorter.push(joinFrom(first).replace(EMPTIED_LISTS, ''));
  }
  return [...new Set(shorter)].filter(Boolean);
}

/**
 * The fullest abbreviation that fits a table or a breadcrumb, or else the shortest.
 * @param {string} name
 */
export function shortName(name) {
  const all = abbreviations(name);
  return (
    all.find((abbreviation) => abbreviation.length <= SHORT_NAME_LETTERS) ?? all.at(-1) ?? name
  );
}

/**
 * The short name of each, but where different names would look the same, each is followed by the
 * words that tell it from the others: `Vec::drop ‹Token›`.
 * @param {string[]} names
 */
export function distinctNames(names) {
  /** @type {Map<string, string[]>} */
  const lookalikes = new Map();
  for (const name of new Set(names)) {
    const short = shortName(name);
    if (!lookalikes.get(short)?.push(name)) lookalikes.set(short, [name]);
  }
  /** @type {Map<string, string>} */
  const labels = new Map();
  for (const [short, group] of lookalikes) {
    const shortened = group.filter((name) => name !== short);
    const marks = differences(shortened.map((name) => name.match(WORD) ?? []));
    for (const [i, name] of shortened.entries()) {
      const isAlone = group.length === 1;
      labels.set(name, isAlone ? short : `${short} ‹${marks[i].join(' ') || '…'}›`);
    }
  }
  return names.map((name) => labels.get(name) ?? name);
}

/**
 * For each of several different lists, its word at each place where it parts from some others.
 * @param {string[][]} lists
 */
function differences(lists) {
  /** @type {string[][]} */
  const marks = lists.map(() => []);
  const pending = [{ members: [...lists.keys()], at: 0 }];
  for (let next; (next = pending.pop());) {
    const { members, at } = next;
    if (members.length < 2) continue;
    /** @type {Map<string, number[]>} */
    const branches = new Map();
    for (const i of members) {
      if (!branches.get(lists[i][at])?.push(i)) branches.set(lists[i][at], [i]);
    }
    for (const [word, branch] of branches) {
      if (word === undefined) continue;
      if (branches.size > 1) for (const i of branch) marks[i].push(word);
      pending.push({ members: branch, at: at + 1 });
    }
  }
  return marks;
}

/**
 * Cuts a name at its outermost `::`, `.` and `/`, and empties its argument lists.
 * @param {string} name
 */
function splitScopes(name) {
  const scopes = [{ separator: '', text: '' }];
  for (let at = 0; at < name.length;) {
    const scope = scopes[scopes.length - 1];
    const separator = scope.text && matchAt(SCOPE_SEPARATOR, name, at);
    let piece = separator || matchAt(OPERATOR, name, at);
    if (separator) {
      scopes.push({ separator, text: '' });
    } else if (!piece && OPENERS.includes(name[at])) {
      piece = name.slice(at, endOfGroup(name, at));
      scope.text += abbreviateGroup(piece, scope.text === '');
    } else {
      piece ||= name[at];
      scope.text += piece;
    }
    at += piece.length;
  }
  return scopes;
}

/**
 * @param {RegExp} pattern sticky
 * @param {string} text
 * @param {number} at
 */
function matchAt(pattern, text, at) {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

/**
 * @param {string} name
 * @param {number} start of an opening bracket
 */
function endOfGroup(name, start) {
  let depth = 0;
  for (let at = start; at < name.length; at++) {
    const isArrow = name[at] === '>' && name[at - 1] === '-';
    if (OPENERS.includes(name[at])) depth++;
    else if (CLOSERS.includes(name[at]) && !isArrow && --depth === 0) return at + 1;
  }
  return name.length;
}

/**
 * @param {string} group with its brackets
 * @param {boolean} isWholeScope as in Rust's `<Type as Trait>::method` and Go's `(*Type).Method`
 */
function abbreviateGroup(group, isWholeScope) {
  if (isWholeScope) return (RUST_TYPE.test(group) && IMPLEMENTING_TYPE.exec(group)?.[1]) || group;
  if (group.length <= 3) return group;
  return { '<': '<…>', '(': '(…)' }[group[0]] ?? group;
}

/** Chooses labels for one font, and remembers what it has measured. */
export class Labeller {
  /** @type {Map<string, {text: string, width: number}[]>} */
  #measured = new Map();

  /** @param {CanvasRenderingContext2D} context whose font is the same at every call of `fit` */
  constructor(context) {
    this.context = context;
  }

  /**
   * @param {string} name
   * @param {number} room in pixels
   */
  fit(name, room) {
    const choices = this.#choices(name);
    const whole = choices.find((choice) => choice.width <= room);
    if (whole || choices.length === 0) return whole?.text ?? '';

    const { text, width } = choices[choices.length - 1];
    const letters = [...text];
    for (let kept = Math.floor((letters.length * room) / width); kept >= MIN_LETTERS; kept--) {
      const cut = `${letters.slice(0, kept).join('')}…`;
      if (this.context.measureText(cut).width <= room) return cut;
    }
    return '';
  }

  /** @param {string} name */
  #choices(name) {
    let choices = this.#measured.get(name);
    if (!choices) {
      choices = abbreviations(name).map((abbreviation) => {
        const isLong = abbreviation.length > MAX_LABEL_LENGTH;
        const text = isLong ? `${abbreviation.slice(0, MAX_LABEL_LENGTH)}…` : abbreviation;
        return { text, width: isLong ? Infinity : this.context.measureText(text).width };
      });
      const last = choices.at(-1);
      if (last?.width === Infinity) last.width = this.context.measureText(last.text).width;
      this.#measured.set(name, choices);
    }
    return choices;
  }
}
