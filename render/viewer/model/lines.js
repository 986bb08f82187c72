// The weights of source lines and instructions, and their text. They are decoded on first use.

import { Section } from './section.js';

/**
 * @typedef {object} CodeRow
 * @property {number} line 0 if unknown
 * @property {number} self
 * @property {number} total
 * @property {string} [text]
 * @property {number} [address] of an instruction
 */

/**
 * @typedef {object} Listing
 * @property {string} inlined the function that the lines are of, unless it is the one asked for
 * @property {string} file
 * @property {string} problem what is known against the file's text
 * @property {CodeRow[]} rows in order of their lines
 */

const PROBLEMS = ['', '', 'newer than the code that ran', 'not the file that was compiled'];
const CONTEXT_LINES = 2;

/**
 * @param {Section | undefined} section
 * @param {number} width
 * @returns {number[][]} rows, whose weights are yet to be multiplied by the factor that ends each
 */
function readRows(section, width) {
  const cursor = section && new Section(section.bytes);
  const count = cursor?.count() ?? 0;
  const factor = cursor?.number() ?? 1;
  const columns = Array.from({ length: width }, () => cursor?.numbers(count) ?? []);
  return Array.from({ length: count }, (_, i) => [...columns.map((column) => column[i]), factor]);
}

export class LineTable {
  #names;
  #read;
  /** @type {{lines: number[][], instructions: number[][], source: Map<string, number[]>} | null} */
  #decoded = null;

  /**
   * @param {string[]} names
   * @param {(name: string) => Section | undefined} sections
   */
  constructor(names, sections) {
    this.#names = names;
    this.#read = () => ({
      lines: readRows(sections('lines'), 7),
      instructions: readRows(sections('instructions'), 11),
      source: new Map(readRows(sections('source'), 4).map((row) => [`${row[0]}:${row[2]}`, row])),
    });
  }

  /**
   * A function's own lines, and then those that were inlined into it, the heaviest first.
   * @param {{name: string, module: string}} frame
   * @returns {Listing[]}
   */
  listingsOf({ name, module }) {
    const names = this.#names;
    const { lines, source } = (this.#decoded ??= this.#read());
    /** @type {Map<string, Listing & {weight: number}>} */
    const listings = new Map();
    for (const [own, inModule, host, file, line, self, total, factor] of lines) {
      if (own === host || names[host || own] !== name || names[inModule] !== module) continue;
      const key = `${own}:${file}`;
      const inlined = host ? names[own] : '';
      const listing = listings.get(key) ?? {
        inlined,
        file: names[file],
        problem: '',
        rows: [],
        weight: 0,
      };
      listings.set(key, listing);
      listing.weight += total;
      listing.rows = listing.rows.filter((row) => row.line !== line);
      for (let near = line - CONTEXT_LINES; near <= line + CONTEXT_LINES; near++) {
        const found = source.get(`${file}:${near}`);
        const text = found && names[found[1]];
        if (found) listing.problem = PROBLEMS[found[3]] ?? '';
        if (near === line)
          listing.rows.push({ line, self: self * factor, total: total * factor, text });
        else if (found && !listing.rows.slice(-5).some((row) => row.line === near))
          listing.rows.push({ line: near, self: 0, total: 0, text });
      }
    }
    for (const { rows } of listings.values()) rows.sort((a, b) => a.line - b.line);
    return [...listings.values()].sort(
      (a, b) => Number(a.inlined !== '') - Number(b.inlined !== '') || b.weight - a.weight,
    );
  }

  /**
   * @param {{name: string, module: string}} frame
   * @returns {CodeRow[]} in order of their addresses
   */
  instructionsOf({ name, module }) {
    const names = this.#names;
    return (this.#decoded ??= this.#read()).instructions
      .filter(([own, inModule]) => names[own] === name && names[inModule] === module)
      .map(([, , , , , text, line, address, , self, total, factor]) => ({
        line,
        address,
        text: names[text],
        self: self * factor,
        total: total * factor,
      }));
  }
}
