// Fits names into boxes, dropping the least informative parts first.

const MAX_LABEL_LENGTH = 400;
const SHORT_NAME_LETTERS = 36;
const MIN_LETTERS = 3;
const OPENERS = '<([{';
const CLOSERS = '>)]}';
const OPERATOR = /operator\s*(?:\(\)|\[\]|<=>|->\*?|(?:<<?|>>?)=?|[-+*/%^&|~!=,]+)/y;
const SCOPE_SEPARATOR =
  /::|\/|\.(?=[A-Za-z_$(<])(?!(?:cold|constprop|isra|llvm|lto_priv|part|so)\b)/y;
const SOURCE_LOCATION = / \(?\S+:\d+(?::\d+)?\)?$| \([^()]+\)$/;
const OFFSET_IN_FILE = /^([^.]+)\.(?:[^.]+\.)*so[.\d]*(\+0x[0-9a-f]+)$/;
const ANONYMOUS_IN_FILE = /^<anonymous>(:\d+)? \(([^()]+)\)$/;
const V8_TAG =
  /^(?:JS|LazyCompile|Function|InterpretedFunction|Script|Eval|Builtin|BytecodeHandler):(?!:)[*~^+']*/;
const IMPLEMENTING_TYPE = /^<(?:[&*]|mut |dyn |impl |\w+::)*(\w+)[^]*[ <:]/;
const ANONYMOUS = '(anonymous)';
const NAMELESS_SCOPE = /^(?:\{|operator\(\)|func\d+$|h[0-9a-f]{16}$)/;

/**
 * A name's abbreviations, longest first. The last is the function's own name.
 * @param {string} name
 */
function abbreviations(name) {
  if (ANONYMOUS_IN_FILE.test(name)) return [name, name.replace(ANONYMOUS_IN_FILE, '$2$1')];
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

  const shorter = [name, withoutLocation, joinFrom(0)];
  for (let first = Math.max(1, own - 4); first <= own; first++) shorter.push(joinFrom(first));
  shorter.push(joinFrom(own).replace(/(?<=\w)(?:<…>|\(…\))+/g, ''));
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
  // The pattern's time grows with the square of the length.
  if (isWholeScope) return IMPLEMENTING_TYPE.exec(group.slice(0, MAX_LABEL_LENGTH))?.[1] ?? group;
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
