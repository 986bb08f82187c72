// Labels for the largest changes in view whose boxes are too narrow to show a name.

import { CalloutSpace } from '../layout/callout-space.js';
import { CalloutTargets, MAX_CALLOUTS } from '../layout/callout-targets.js';
import { setContent, svg } from './dom.js';
import { doubtOfBox } from './emphasis.js';
import { shortName } from '../layout/labels.js';
import { formatShortShare, formatSigned } from '../model/units.js';

/** @import { Box } from '../layout/box.js' */
/** @import { Callout, Rectangle } from '../layout/callout-space.js' */
/** @import { CalloutTarget } from '../layout/callout-targets.js' */
/** @import { Theme } from '../model/colors.js' */
/** @import { Comparison } from '../model/comparison.js' */
/** @import { Painter } from './painter.js' */
/** @import { Scene } from '../layout/scene.js' */
/** @import { Tile, Tiling } from '../layout/tiles.js' */

/**
 * What a graph has just painted.
 * @typedef {object} PaintedView
 * @property {Tiling} tiling
 * @property {Rectangle} bounds whose `y` is how far the root's edge is scrolled out of view
 * @property {number} rowHeight
 * @property {boolean} icicle
 * @property {Theme} theme
 */

const CALLOUT_PADDING = 6;
/** From a box's outer edge, so that the dot hides none of its text. */
const ANCHOR_INSET = 4;
/** In ems. It cuts the names that have no short abbreviation. */
const MAX_CALLOUT_NAME_WIDTH = 20;
/** No label covers the name of a box that has this share of the view's width. */
const MIN_PROTECTED_SHARE = 0.2;

export class Callouts {
  element = svg('svg', { class: 'callouts' });

  /**
   * @param {Scene} scene
   * @param {Painter} painter
   */
  constructor(scene, painter) {
    this.scene = scene;
    this.painter = painter;
    this.targets = new CalloutTargets(scene);
  }

  /** Releases the boxes that the targets remember. */
  clear() {
    this.targets = new CalloutTargets(this.scene);
  }

  /**
   * The boxes that would get labels if every row were in view, and that folding must leave.
   * A change of self weight keeps its box anyway.
   * @param {Tiling} tiling without folds
   * @param {Theme} theme
   */
  boxesToLabel(tiling, theme) {
    const { comparison, measure } = this.scene;
    if (!comparison || measure === 'self') return [];
    this.painter.setFont(theme);
    return this.#nameless(comparison, tiling, 0, Infinity).map(({ tile }) => tile.box);
  }

  /** @param {PaintedView} view */
  show(view) {
    const { comparison } = this.scene;
    setContent(this.element, []);
    if (!comparison) return;
    this.painter.setFont(view.theme);
    // Only the rows that no edge of the view cuts.
    const { tiling, bounds, rowHeight } = view;
    const first = Math.ceil(bounds.y / rowHeight);
    const end = Math.floor((bounds.y + bounds.height + 1) / rowHeight);
    const targets = this.#nameless(comparison, tiling, first, end);
    if (targets.length === 0) return;

    const texts = targets.map((target) => this.#textOf(target, view));
    const requests = targets.map(({ tile }, i) => this.#request(tile, texts[i], view));
    const callouts = this.#space(comparison, view).place(requests);
    this.element.style.font = this.painter.context.font;
    callouts.forEach((callout, i) => {
      if (!callout) return;
      const color = comparison.ramp.at(targets[i].change > 0 ? -1 : 0) ?? '';
      // Labels come last, so that no leader strikes one through.
      this.element.prepend(...drawLeader(callout, view));
      this.element.append(drawCalloutLabel(callout.label, texts[i], color, view));
    });
  }

  /**
   * @param {Comparison} comparison
   * @param {Tiling} tiling
   * @param {number} first row
   * @param {number} end the row after the last
   */
  #nameless(comparison, tiling, first, end) {
    const nameless = [];
    for (const target of this.targets.find(comparison, tiling, first, end)) {
      if (this.painter.showsName(target.tile, this.scene.profile.frames[target.id].name)) continue;
      if (nameless.push(target) === MAX_CALLOUTS) break;
    }
    return nameless;
  }

  /**
   * @param {Comparison} comparison
   * @param {PaintedView} view
   */
  #space(comparison, { tiling, bounds, rowHeight }) {
    return new CalloutSpace(bounds, rowHeight, (row) =>
      tiling
        .row(row)
        .flatMap((tile) => [
          { ...tile, isChange: this.#showsChange(comparison, tile) },
          ...(tile.right - tile.left >= MIN_PROTECTED_SHARE * bounds.width
            ? [this.#nameOf(tile)]
            : []),
        ]),
    );
  }

  /**
   * The part of a tile that its name takes, which is kept as clear as a change.
   * @param {Tile} tile
   */
  #nameOf({ box, left, right }) {
    const { width } = this.painter.context.measureText(this.scene.profile.frames[box.frame].name);
    return { left, right: Math.min(right, left + width + 2 * CALLOUT_PADDING), isChange: true };
  }

  /**
   * Merged from the leaf, a change colours a whole column, and only its first box counts.
   * @param {Comparison} comparison
   * @param {Tile} tile
   */
  #showsChange(comparison, tile) {
    const { box } = tile;
    const { measure, state } = this.scene;
    /** @param {Box} each */
    const directionOf = (each) => Math.sign(comparison.shade(each, measure, state.noise));
    const direction = directionOf(box);
    if (doubtOfBox(this.scene, box)) return true;
    if (box.layout.fromLeaf && box.parent?.parent)
      return direction !== 0 && direction !== directionOf(box.parent);
    return direction !== 0 || this.painter.showsMark(tile);
  }

  /**
   * @param {CalloutTarget} target
   * @param {PaintedView} view
   */
  #textOf({ id, change }, { bounds }) {
    const { profile, whole } = this.scene;
    const { labeller, fontSize } = this.painter;
    const room = Math.min(MAX_CALLOUT_NAME_WIDTH * fontSize, bounds.width / 2);
    const name = labeller.fit(shortName(profile.frames[id].name), room);
    return `${name} ${formatSigned(change, (size) => formatShortShare(size, whole))}`;
  }

  /**
   * @param {Tile} tile
   * @param {string} text
   * @param {PaintedView} view
   */
  #request({ row, left, right }, text, { rowHeight }) {
    const { context, fontSize } = this.painter;
    const inset = Math.min(ANCHOR_INSET, rowHeight / 2);
    return {
      anchor: { x: (left + right) / 2, y: (row + 1) * rowHeight - inset },
      width: Math.ceil(context.measureText(text).width) + 2 * CALLOUT_PADDING,
      height: Math.ceil(fontSize) + 5,
    };
  }
}

/**
 * Turns a distance from the root's edge into one from the top of the view.
 * @param {number} y
 * @param {PaintedView} view
 */
function fromTop(y, { icicle, bounds }) {
  return icicle ? y - bounds.y : bounds.y + bounds.height - y;
}

/**
 * @param {Callout} callout
 * @param {PaintedView} view
 */
function drawLeader({ anchor, end }, view) {
  const [x1, y1] = [anchor.x, fromTop(anchor.y, view)];
  return [
    svg('line', { x1, y1, x2: end.x, y2: fromTop(end.y, view) }),
    svg('circle', { cx: x1, cy: y1, r: 2.25 }),
  ];
}

/**
 * @param {Rectangle} label
 * @param {string} text
 * @param {string} color
 * @param {PaintedView} view
 */
function drawCalloutLabel({ x, y, width, height }, text, color, view) {
  const top = Math.round(fromTop(y + height / 2, view) - height / 2);
  // A stroke is sharp if it runs along the middle of the pixels.
  const border = { x: x + 0.5, y: top + 0.5, width: width - 1, height: height - 1 };
  return svg(
    'g',
    {},
    svg('rect', { ...border, rx: 3, stroke: color }),
    svg('text', { x: x + width / 2, y: top + height / 2, dy: '0.35em' }, text),
  );
}
