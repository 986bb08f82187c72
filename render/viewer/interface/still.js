// The page as a picture: on a canvas, or on paper.

import { contextOf, html, setAttributes, svg } from './dom.js';

/**
 * The browser draws a copy of the page as an image, in which each canvas is an image too.
 * @param {HTMLElement} page
 */
export async function drawStill(page) {
  const { offsetWidth: width, offsetHeight: height } = page;
  const copy = /** @type {HTMLElement} */ (page.cloneNode(true));
  copy.classList.add('still');
  const canvases = page.querySelectorAll('canvas');
  copy.querySelectorAll('canvas').forEach((blank, i) => {
    const style = `position:absolute;${blank.style.cssText}`;
    blank.replaceWith(html('img', { src: canvases[i].toDataURL(), style }));
  });
  const inputs = page.querySelectorAll('input');
  copy.querySelectorAll('input').forEach((input, i) => (input.defaultValue = inputs[i].value));
  const styles = [...document.querySelectorAll('style')].map((style) => style.cloneNode(true));
  const size = { width, height };
  const picture = svg('svg', size, ...styles, svg('foreignObject', size, copy));

  // An image from a blob would forbid reading the canvas.
  const text = encodeURIComponent(serialize(picture));
  const image = html('img', { src: `data:image/svg+xml,${text}` });
  await image.decode();
  const canvas = html('canvas');
  setAttributes(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  contextOf(canvas).drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/**
 * A name in a profile may hold control characters, which a page can show and XML cannot hold.
 * @param {Element} element
 */
export function serialize(element) {
  return new XMLSerializer().serializeToString(element).replace(/[^\t\n\r -\ufffd]/g, '\ufffd');
}

/**
 * Canvases are not drawn again for paper, so the page keeps its size and is scaled as a whole.
 * @param {SVGSVGElement} root
 * @param {Element} host
 * @param {HTMLElement} page
 */
export function scaleWhenPrinted(root, host, page) {
  addEventListener('beforeprint', () => {
    const { offsetWidth: width, offsetHeight: height } = page;
    setAttributes(root, { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: 'xMidYMin' });
    setAttributes(host, { width, height });
    page.classList.add('still');
  });
  addEventListener('afterprint', () => {
    root.removeAttribute('viewBox');
    setAttributes(host, { width: '100%', height: '100%' });
    page.classList.remove('still');
  });
}
