// Everything that the user can change. It lives in the URL's fragment, so that Back undoes a
// step and a link reopens the view.

/** @import { Settings } from './settings.js' */

/** @typedef {ReturnType<typeof initialState>} State */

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
    /** Whether times are labelled with the time of day. */
    clock: settings.clock,
    focus: /** @type {string[]} */ ([]),
    ignore: /** @type {string[]} */ ([]),
    hide: /** @type {string[]} */ ([]),
    /** A box's address in the layout, joined by dots. */
    zoom: '',
    search: '',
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

  /**
   * @param {Settings} settings
   * @param {boolean} isComparison
   * @param {() => void} onChange
   */
  constructor(settings, isComparison, onChange) {
    this.#initial = initialState(settings, isComparison);
    this.#onChange = onChange;
    this.state = this.#parse(location.hash);
    addEventListener('popstate', () => {
      this.state = this.#parse(location.hash);
      onChange();
    });
  }

  /**
   * Adds a history entry, which Back undoes.
   * @param {Partial<State>} changes
   */
  update(changes) {
    this.#apply(changes, 'pushState');
  }

  /**
   * Replaces the current history entry, as typing in the search box does.
   * @param {Partial<State>} changes
   */
  amend(changes) {
    this.#apply(changes, 'replaceState');
  }

  /**
   * @param {Partial<State>} changes
   * @param {'pushState' | 'replaceState'} method
   */
  #apply(changes, method) {
    const before = this.#format();
    this.state = { ...this.state, ...changes };
    const fragment = this.#format();
    if (fragment === before) return;
    try {
      history[method](null, '', `${location.href.split('#')[0]}#${fragment}`);
    } catch {
      // A sandboxed frame may have no history. The view still changes.
    }
    this.#onChange();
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
