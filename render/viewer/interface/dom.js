// Builds the page. Text from the profile enters it only as text nodes and attribute values.

export const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
const XHTML_NAMESPACE = 'http://www.w3.org/1999/xhtml';

/** @typedef {Node | string | null | undefined | false} Content nothing is added for the falsy */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Content[]} content
 */
export function html(tag, attributes = {}, ...content) {
  const element = /** @type {HTMLElementTagNameMap[Tag]} */ (
    document.createElementNS(XHTML_NAMESPACE, tag)
  );
  setAttributes(element, attributes);
  setContent(element, content);
  return element;
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes = {}, ...content) {
  const element = document.createElementNS(SVG_NAMESPACE, tag);
  setAttributes(element, attributes);
  setContent(element, content);
  return element;
}

/**
 * @param {Element} element
 * @param {Record<string, string | number>} attributes
 */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

/**
 * @param {Element} element
 * @param {Content[]} content
 */
export function setContent(element, content) {
  element.replaceChildren();
  for (const item of content) if (item) element.append(item);
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} onClick
 * @param {Content[]} content
 */
export function button(attributes, onClick, ...content) {
  const element = html('button', { type: 'button', ...attributes }, ...content);
  element.addEventListener('click', onClick);
  return element;
}

/** @param {string} color */
export function swatch(color) {
  const element = html('span', { class: 'swatch' });
  element.style.backgroundColor = color;
  return element;
}

/** @param {string[]} colors */
export function rampBar(colors) {
  const element = html('span', { class: 'ramp' });
  element.style.background = `linear-gradient(to right, ${colors.length > 1 ? colors : [colors, colors]})`;
  return element;
}

const ICON_PATHS = {
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9M10.3 10.3L14 14',
  up: 'M4 10l4-4l4 4',
  down: 'M4 6l4 4l4-4',
  close: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
  table: 'M2 3h12v10H2zM9.5 3v10',
  save: 'M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M3 13.5h10',
  theme: 'M8 2.5a5.5 5.5 0 1 0 5.5 6.2A4.3 4.3 0 0 1 8 2.5',
  help: 'M5.5 5.8a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 2M8 12.9v.1',
  more: 'M3 8h.5M7.75 8h.5M12.5 8h.5',
  warning: 'M8 2.5l6 11H2zM8 7v2.5M8 11.5v.1',
};

/** @param {keyof typeof ICON_PATHS} name */
export function icon(name) {
  const path = svg('path', { d: ICON_PATHS[name] });
  return svg('svg', { viewBox: '0 0 16 16', 'aria-hidden': 'true' }, path);
}

/**
 * Puts a floating element beside a point, on whichever side keeps it in the window.
 * @param {HTMLElement} element
 * @param {{x: number, y: number}} point
 * @param {number} gap
 */
export function placeNear(element, { x, y }, gap) {
  const margin = 6;
  const { offsetWidth: width, offsetHeight: height } = element;
  const left = Math.min(x + gap, innerWidth - width - margin);
  const top = y + gap + height + margin <= innerHeight ? y + gap : y - gap - height;
  element.style.transform = `translate(${Math.max(margin, left)}px, ${Math.max(margin, top)}px)`;
}

/**
 * @param {HTMLElement} outline
 * @param {{x: number, y: number, width: number, height: number}} bounds
 */
export function placeOutline({ style }, { x, y, width, height }) {
  style.transform = `translate(${x}px, ${y}px)`;
  style.width = `${Math.max(2, width)}px`;
  style.height = `${height}px`;
}

/**
 * Clears a canvas and gives it one pixel for each of the screen's, which keeps text sharp.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width in CSS pixels, as are the coordinates of the returned context
 * @param {number} height
 */
export function prepareCanvas(canvas, width, height) {
  const ratio = devicePixelRatio;
  const [columns, rows] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== columns || canvas.height !== rows) {
    Object.assign(canvas, { width: columns, height: rows });
  }
  canvas.style.width = `${columns / ratio}px`;
  canvas.style.height = `${rows / ratio}px`;

  const context = contextOf(canvas);
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width + 1, height + 1);
  return context;
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext('2d');
  if (!context) throw new Error('this browser cannot draw on a canvas');
  return context;
}

/**
 * The nearest edge between two of the screen's pixels.
 * @param {number} coordinate
 * @param {number} ratio for a loop to pass, since asking the window for it is slow
 */
export function snap(coordinate, ratio = devicePixelRatio) {
  return Math.round(coordinate * ratio) / ratio;
}
