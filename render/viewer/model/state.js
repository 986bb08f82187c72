// Everything that the user can change. It lives in the URL's fragment, so that Back undoes a
// step and a link reopens the view.

/** @import { Settings } from './settings.js' */

/** @typedef {ReturnType<typeof initialState>} State */

/** The fields that each graph has for itself. */
export const PANE_FIELDS = /** @type {const} */ ({
  main: { zoom: 'zoom', scroll: 'scroll', at: 'at' },
  callers: { zoom: 'callersZoom', scroll: 'callersScroll', at: 'callersAt' },
  callees: { zoom: 'calleesZoom', scroll: 'calleesScroll', at: 'calleesAt' },
});

/** How the page is set up, as opposed to what it shows. Back leaves these as they are. */
const PREFERENCES = /** @type {const} */ (['theme', 'table', 'sort']);
/** Browsers limit how often the history may be written. */
export const NOTE_MILLISECONDS = 100;

/**
 * The fields that lose their meaning when another changes.
 * @param {string} field
 * @returns {(keyof State)[]}
 */
function dependentsOf(field) {
  const { main, callers, callees } = PANE_FIELDS;
  const pane = [main, callers, callees].find(({ zoom }) => field === zoom);
  if (pane) return [pane.scroll];
  switch (field) {
    case 'unfolded':
      return ['opened', 'scroll'];
    case 'chart':
    case 'reverse':
      return [...Object.values(main), 'opened', 'match'];
    case 'picked':
      return [...Object.values(callers), ...Object.values(callees), 'match'];
    case 'native':
    case 'threads':
    case 'cells':
    case 'versus':
    case 'foldRecursion':
      return ['scroll', 'match'];
    default:
      return ['icicle', 'clock', 'opened', ...PREFERENCES].includes(field) ? [] : ['match'];
  }
}

/**
 * @param {Settings} settings
 * @param {boolean} isComparison
 */
function initialState(settings, isComparison) {
  return {
    icicle: settings.icicle,
    reverse: settings.reverse,
    chart: settings.chart,
    order: 'name',
    mergeThreads: false,
    foldRecursion: false,
    native: settings.native,
    /** Whether runs of frames that only lead to the next keep all their rows. */
    unfolded: settings.unfolded,
    /** Whether times are labelled with the time of day. */
    clock: settings.clock,
    focus: /** @type {string[]} */ ([]),
    ignore: /** @type {string[]} */ ([]),
    hide: /** @type {string[]} */ ([]),
    /** A box's address in the layout, joined by dots. */
    zoom: '',
    /** The address of the first box of each fold that has been opened. */
    opened: /** @type {string[]} */ ([]),
    /** How many rows are scrolled out of view. Empty until the user scrolls. */
    scroll: '',
    /** The address of the keyboard's frame. */
    at: '',
    callersZoom: '',
    callersScroll: '',
    callersAt: '',
    calleesZoom: '',
    calleesScroll: '',
    calleesAt: '',
    search: '',
    /** The rank of the match that was last gone to: 1 for the widest, -1 for the thinnest. */
    match: '',
    table: isComparison,
    /** A column of the table, after a minus sign to reverse its order. Empty for the default. */
    sort: '',
    /** The id of the function whose callers and callees are shown. */
    picked: '',
    /** The id of the function that is highlighted in a comparison. */
    found: '',
    /** The columns and rows of two corners of the selection, joined by dots. */
    cells: '',
    /** The same for the side before, if two selections are compared. */
    versus: '',
    /** The threads that are picked: the id of each, or its name if it has none. */
    threads: /** @type {string[]} */ ([]),
    widths: settings.widths,
    change: settings.change,
    noise: false,
    /** Empty to follow the system. */
    theme: '',
  };
}

export class Store {
  #initial;
  #onChange;
  #noteTimer = 0;
  /** @type {object | null} */
  #gesture = null;

  /**
   * @param {Settings} settings
   * @param {boolean} isComparison
   * @param {() => void} onChange
   */
  constructor(settings, isComparison, onChange) {
    this.#initial = initialState(settings, isComparison);
    this.#onChange = onChange;
    this.state = this.#parse(location.hash);
    addEventListener('popstate', (event) => {
      const preferences = PREFERENCES.map((field) => [field, this.state[field]]);
      this.state = this.#parse(location.hash);
      this.#gesture = null;
      // An entry without a mark is a link that was just followed, and is taken as it is.
      this.note(event.state ? Object.fromEntries(preferences) : {});
      onChange();
    });
  }

  /**
   * Adds a history entry, which Back undoes.
   * @param {Partial<State>} changes
   * @param {object | null} gesture consecutive updates with the same one share an entry
   */
  update(changes, gesture = null) {
    const next = this.#after(changes);
    if (!next) return;
    const continues = gesture !== null && gesture === this.#gesture;
    if (!continues) this.#write('replaceState');
    this.#gesture = gesture;
    this.state = next;
    this.#write(continues ? 'replaceState' : 'pushState');
    this.#onChange();
  }

  /**
   * Replaces the current history entry.
   * @param {Partial<State>} changes
   */
  amend(changes) {
    this.state = this.#after(changes) ?? this.state;
    this.#write('replaceState');
    this.#onChange();
  }

  /**
   * Records in the current entry what the page shows already, such as how far it is scrolled.
   * @param {Partial<State>} changes
   */
  note(changes) {
    this.state = { ...this.state, ...changes };
    clearTimeout(this.#noteTimer);
    this.#noteTimer = setTimeout(() => this.#write('replaceState'), NOTE_MILLISECONDS);
  }

  /**
   * The state that changes lead to, or null if it is the same.
   * @param {Partial<State>} changes
   * @returns {State | null}
   */
  #after(changes) {
    const changed = Object.entries(changes).filter(
      ([field, value]) =>
        JSON.stringify(value) !== JSON.stringify(this.state[/** @type {keyof State} */ (field)]),
    );
    if (changed.length === 0) return null;
    const reset = changed
      .flatMap(([field]) => dependentsOf(field))
      .map((field) => [field, this.#initial[field]]);
    return { ...this.state, ...Object.fromEntries(reset), ...changes };
  }

  /** @param {'pushState' | 'replaceState'} method */
  #write(method) {
    clearTimeout(this.#noteTimer);
    const fragment = `#${this.#format()}`;
    if (method === 'replaceState' && history.state && fragment === (location.hash || '#')) return;
    try {
      history[method]({ isOwn: true }, '', location.href.split('#')[0] + fragment);
    } catch {
      // A sandboxed frame may have no history. The view still changes.
    }
  }

  #format() {
    const fields = new URLSearchParams();
    for (const [name, value] of Object.entries(this.state)) {
      if (Array.isArray(value)) {
        for (const item of value) fields.append(name, item);
      } else if (value !== this.#initial[/** @type {keyof State} */ (name)]) {
        fields.set(name, typeof value === 'boolean' ? String(Number(value)) : value);
      }
    }
    return fields.toString();
  }

  /**
   * @param {string} fragment
   * @returns {State}
   */
  #parse(fragment) {
    const fields = new URLSearchParams(fragment.slice(1));
    const given = Object.entries(this.#initial)
      .filter(([name]) => fields.has(name))
      .map(([name, initial]) => {
        if (Array.isArray(initial)) return [name, fields.getAll(name)];
        return [name, typeof initial === 'boolean' ? fields.get(name) === '1' : fields.get(name)];
      });
    return { ...this.#initial, ...Object.fromEntries(given) };
  }
}

/**
 * Reads a field of numbers joined by dots. Anything else gives none.
 * @param {string} field
 */
export function parseNumbers(field) {
  return /^\d+(\.\d+)*$/.test(field) ? field.split('.').map(Number) : [];
}
