// Draws tiles on a canvas.

import { textColorOn } from '../model/colors.js';
import { contextOf, snap } from './dom.js';
import { Labeller } from '../layout/labels.js';
import { groupDigits } from '../model/units.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Theme } from '../model/colors.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { Search } from '../model/search.js' */
/** @import { Tile } from '../layout/tiles.js' */

/**
 * @typedef {object} PaintStyle
 * @property {Theme} theme
 * @property {(box: Box) => string} coloring
 * @property {Search | null} search
 * @property {boolean} isComparison
 * @property {number} zoomDepth
 * @property {number} rowHeight
 */

const DEFAULT_FONT_SIZE = 12;
const LABEL_PADDING = 4;
const MIN_LABEL_WIDTH = 24;
const MIN_MARK_WIDTH = 14;
/** A name that is cut after this many letters can still be told. */
const READABLE_LETTERS = 18;
const MIN_WIDTH_WITH_GAP = 4;
const STRIPE_PITCH = 6;
const FADE_HEIGHT = 28;
const FADED_OPACITY = 0.3;
const FOLD_OPACITY = 0.45;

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
   * Paints in the font that was last set.
   * @param {Tile[]} row
   * @param {number} top
   * @param {PaintStyle} style
   */
  paintRow(row, top, style) {
    const y = snap(top);
    const height = snap(top + style.rowHeight - 1) - y;
    const slivers = row.filter(({ left, right }) => right - left < MIN_WIDTH_WITH_GAP);
    const blocks = row.filter(({ left, right }) => right - left >= MIN_WIDTH_WITH_GAP);
    this.#paintSlivers(slivers, y, height, style);
    for (const tile of blocks) {
      if (tile.fold) this.#paintFold(tile, tile.fold, y, height, style);
      else this.#paintBlock(tile, y, height, style);
    }
    this.context.globalAlpha = 1;
  }

  /**
   * Shows that the stacks go on beyond the top or bottom edge.
   * @param {number} edge
   * @param {number} width
   */
  fadeOut(edge, width) {
    const { context } = this;
    const inner = edge === 0 ? FADE_HEIGHT : edge - FADE_HEIGHT;
    const gradient = context.createLinearGradient(0, edge, 0, inner);
    gradient.addColorStop(0, 'black');
    gradient.addColorStop(1, 'transparent');
    context.save();
    context.globalCompositeOperation = 'destination-out';
    context.fillStyle = gradient;
    context.fillRect(0, edge, width, inner - edge);
    context.restore();
  }

  /**
   * Whether a tile is wide enough to show a name legibly, in the font that was last set.
   * @param {Tile} tile
   * @param {string} name
   */
  showsName({ box, left, right }, name) {
    const text = this.#fit(name, this.scene.presence(box), right - left - 1).name;
    return text.endsWith('…') ? text.length > READABLE_LETTERS : text !== '';
  }

  /**
   * Whether a tile is marked as new or removed.
   * @param {Tile} tile
   */
  showsMark({ box, left, right }) {
    return right - left >= MIN_WIDTH_WITH_GAP && this.scene.presence(box) !== '';
  }

  /** @param {Theme} theme */
  setFont(theme) {
    const { context, fontSize } = this;
    const chosen = this.scene.settings.fontFamily;
    context.font = `${fontSize}px ${theme.fontFamily}`;
    // A canvas ignores a font that it cannot parse, which leaves the theme's.
    if (chosen) context.font = `${fontSize}px ${chosen}, ${theme.fontFamily}`;
  }

  /**
   * Slivers have no gaps to lighten them, and at full opacity would look stronger than wide frames.
   * @param {Tile[]} slivers
   * @param {number} y
   * @param {number} height
   * @param {PaintStyle} style
   */
  #paintSlivers(slivers, y, height, style) {
    const { context } = this;
    const { theme } = style;
    const ratio = devicePixelRatio;
    // Each change of the canvas's state costs about as much as a rectangle.
    let [lastOpacity, lastColor] = [0, ''];
    for (const { box, left, right } of slivers) {
      const { fill, isFaded, isMatch } = appearanceOf(box, style);
      const opacity = isMatch ? 1 : theme.sliverOpacity * (isFaded ? FADED_OPACITY : 1);
      const color = isMatch ? theme.match : fill;
      if (opacity !== lastOpacity) context.globalAlpha = lastOpacity = opacity;
      if (color !== lastColor) context.fillStyle = lastColor = color;
      const x = snap(left, ratio);
      context.fillRect(x, y, snap(right, ratio) - x, height);
    }
  }

  /**
   * @param {Tile} tile
   * @param {number} y
   * @param {number} height
   * @param {PaintStyle} style
   */
  #paintBlock({ box, left, right }, y, height, style) {
    const { context } = this;
    const { fill, isFaded, isMatch } = appearanceOf(box, style);
    const x = snap(left);
    const width = snap(right - 1) - x;
    context.globalAlpha = isFaded ? FADED_OPACITY : 1;
    context.fillStyle = fill;
    context.beginPath();
    context.roundRect(x, y, width, height, Math.min(2, width / 4));
    context.fill();

    if (width < MIN_LABEL_WIDTH && !style.isComparison) return;
    const textColor = isFaded ? style.theme.text : textColorOn(fill);
    const presence = style.isComparison ? this.scene.presence(box) : '';
    if (isMatch && style.isComparison) this.#strokeInside(style.theme.match);
    if (presence === 'removed') this.#stripe(x, y, width, height, textColor);
    const { mark, name } = this.#fit(this.scene.profile.frames[box.frame].name, presence, width);
    if (!mark && !name) return;
    context.globalAlpha = isFaded ? 0.75 : 1;
    context.fillStyle = textColor;
    this.#write(mark + name, x, y, height);
  }

  /**
   * A fold is pale, between two lines, like the edge of a pile of frames.
   * @param {Tile} tile
   * @param {Box[]} fold
   * @param {number} y
   * @param {number} height
   * @param {PaintStyle} style
   */
  #paintFold({ box, left, right }, fold, y, height, style) {
    const { context } = this;
    const { fill, isFaded } = appearanceOf(box, style);
    const x = snap(left);
    const width = snap(right - 1) - x;
    const opacity = isFaded ? FADED_OPACITY : 1;
    context.fillStyle = fill;
    context.globalAlpha = opacity * FOLD_OPACITY;
    context.fillRect(x, y + 2, width, height - 4);
    context.globalAlpha = opacity;
    context.fillRect(x, y, width, 1);
    context.fillRect(x, y + height - 1, width, 1);
    if (width < MIN_LABEL_WIDTH) return;
    context.globalAlpha = isFaded ? 0.75 : 1;
    context.fillStyle = style.theme.text;
    this.#write(this.#foldLabel(fold, width - 2 * LABEL_PADDING), x, y, height);
  }

  /**
   * "N frames: FIRST … LAST", or as much of it as fits.
   * @param {Box[]} fold
   * @param {number} room
   */
  #foldLabel(fold, room) {
    const { frames } = this.scene.profile;
    /** @param {string} text */
    const measure = (text) => this.context.measureText(text).width;
    const number = groupDigits(fold.length);
    const count = `${number} frames`;
    const forNames = room - measure(`${count}:  … `);
    if (forNames > 2 * MIN_LABEL_WIDTH) {
      const [first, last] = [fold[0], fold[fold.length - 1]].map((box) => frames[box.frame].name);
      const end = this.labeller.fit(last, Math.max(forNames / 2, forNames - measure(first)));
      const start = this.labeller.fit(first, forNames - measure(end));
      if (start && end) return `${count}: ${start} … ${end}`;
    }
    return [count, number].find((text) => measure(text) <= room) ?? '';
  }

  /**
   * @param {string} label
   * @param {number} x
   * @param {number} y
   * @param {number} height
   */
  #write(label, x, y, height) {
    this.context.fillText(label, x + LABEL_PADDING, snap(y + height / 2 + 0.35 * this.fontSize));
  }

  /**
   * The two parts of the label of a box.
   * @param {string} name
   * @param {string} presence
   * @param {number} width
   */
  #fit(name, presence, width) {
    if (width < (presence ? MIN_MARK_WIDTH : MIN_LABEL_WIDTH)) return { mark: '', name: '' };
    const { context } = this;
    const mark = { new: '+ ', removed: '− ' }[presence] ?? '';
    const room = width - 2 * LABEL_PADDING - (mark ? context.measureText(mark).width : 0);
    return { mark, name: this.labeller.fit(name, room) };
  }

  /**
   * Strokes the inside of the current path.
   * @param {string} color
   */
  #strokeInside(color) {
    const { context } = this;
    context.save();
    context.clip();
    context.lineWidth = 4;
    context.strokeStyle = color;
    context.stroke();
    context.restore();
  }

  /**
   * Hatches the current path.
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   * @param {string} textColor
   */
  #stripe(x, y, width, height, textColor) {
    const { context } = this;
    context.save();
    context.clip();
    context.beginPath();
    for (let at = x - height; at < x + width; at += STRIPE_PITCH) {
      context.moveTo(at, y + height);
      context.lineTo(at + height, y);
    }
    context.globalAlpha *= 0.2;
    context.strokeStyle = textColor;
    context.stroke();
    context.restore();
  }
}

/**
 * In a comparison a match keeps its colour, which is what the user is looking for.
 * @param {Box} box
 * @param {PaintStyle} style
 */
function appearanceOf(box, { theme, coloring, search, isComparison, zoomDepth }) {
  const isMatch = search?.marks[box.frame] === 1;
  return {
    isMatch,
    isFaded: search?.hits.length ? !isMatch : box.depth < zoomDepth,
    fill: isMatch && !isComparison ? theme.match : box.frame === 0 ? theme.root : coloring(box),
  };
}
