// Draws tiles on a canvas.

import { inkOn } from './colors.js';
import { contextOf, snap } from './dom.js';
import { Labeller } from './labels.js';

/** @import { Box } from './box.js' */
/** @import { Coloring, Theme } from './colors.js' */
/** @import { Scene } from './scene.js' */
/** @import { Search } from './search.js' */
/** @import { Tile } from './tiles.js' */

/**
 * @typedef {object} Brush
 * @property {Theme} theme
 * @property {Coloring} coloring
 * @property {Search | null} search
 * @property {number} zoomDepth
 * @property {number} rowHeight
 */

const DEFAULT_FONT_SIZE = 12;
const LABEL_PADDING = 4;
const NARROWEST_LABELLED = 24;
const NARROWEST_WITH_GAP = 4;
const STRIPE_PITCH = 6;

export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   */
  constructor(canvas, scene) {
    this.context = contextOf(canvas);
    this.scene = scene;
    this.labeller = new Labeller(this.context);
    this.fontSize = scene.settings.fontSize || DEFAULT_FONT_SIZE;
  }

  /**
   * @param {Tile[]} row
   * @param {number} top
   * @param {Brush} brush
   */
  paintRow(row, top, brush) {
    const { context } = this;
    context.font = `${this.fontSize}px ${brush.theme.fontFamily}`;
    // A canvas ignores a font that it cannot parse, which leaves the theme's.
    const chosen = this.scene.settings.fontFamily;
    if (chosen) context.font = `${this.fontSize}px ${chosen}, ${brush.theme.fontFamily}`;
    for (const tile of row) this.#paintTile(tile, top, brush);
    context.globalAlpha = 1;
  }

  /**
   * @param {Tile} tile
   * @param {number} top
   * @param {Brush} brush
   */
  #paintTile({ box, left, right }, top, { theme, coloring, search, zoomDepth, rowHeight }) {
    const { context } = this;
    const isMatch = search?.marks[box.frame] === 1;
    const isFaded = search ? !isMatch : box.depth < zoomDepth;
    const fill = isMatch ? theme.match : box.frame === 0 ? theme.root : coloring(box);
    const hasGap = right - left >= NARROWEST_WITH_GAP;
    const [x, y] = [snap(left), snap(top)];
    const width = snap(hasGap ? right - 1 : right) - x;
    const height = snap(top + rowHeight - 1) - y;

    // Slivers have no gaps to lighten them, and at full strength would outshout wide frames.
    context.globalAlpha = (isFaded ? 0.3 : 1) * (hasGap || isMatch ? 1 : 0.6);
    context.fillStyle = fill;
    if (!hasGap) {
      context.fillRect(x, y, width, height);
      return;
    }
    context.beginPath();
    context.roundRect(x, y, width, height, 2);
    context.fill();

    const ink = isFaded ? theme.text : inkOn(fill);
    const novelty = noveltyOf(box, this.scene);
    if (novelty === 'removed') this.#stripe(x, y, width, height, ink);
    if (width < NARROWEST_LABELLED) return;
    context.globalAlpha = isFaded ? 0.75 : 1;
    context.fillStyle = ink;
    this.#label(box, novelty, x, y + height / 2, width);
  }

  /**
   * @param {Box} box
   * @param {string} novelty
   * @param {number} x
   * @param {number} middle
   * @param {number} width
   */
  #label(box, novelty, x, middle, width) {
    const { context } = this;
    const mark = { new: '+ ', removed: '− ' }[novelty] ?? '';
    const room = width - 2 * LABEL_PADDING - (mark ? context.measureText(mark).width : 0);
    const text = this.labeller.fit(this.scene.profile.frames[box.frame].name, room);
    context.fillText(mark + text, x + LABEL_PADDING, snap(middle + 0.35 * this.fontSize));
  }

  /**
   * Hatches the current path.
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   * @param {string} ink
   */
  #stripe(x, y, width, height, ink) {
    const { context } = this;
    context.save();
    context.clip();
    context.beginPath();
    for (let at = x - height; at < x + width; at += STRIPE_PITCH) {
      context.moveTo(at, y + height);
      context.lineTo(at + height, y);
    }
    context.globalAlpha *= 0.2;
    context.strokeStyle = ink;
    context.stroke();
    context.restore();
  }
}

/**
 * In a comparison, whether a box is on one side only.
 * @param {Box} box
 * @param {Scene} scene
 */
export function noveltyOf(box, scene) {
  if (!scene.profile.change) return '';
  const { weight, baseline } = box.layout.total(box);
  return weight === 0n ? 'removed' : baseline === 0n ? 'new' : '';
}
