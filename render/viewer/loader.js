// Unpacks the viewer from the element before this script, and runs it.
//
// The viewer becomes an inline script like this one. Unlike `eval` or a blob's URL, that asks
// nothing more of a content security policy than 'unsafe-inline'.

/** @param {string} base64 a gzip stream */
function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream('gzip'));
  return new Response(stream).text();
}

/**
 * This runs before the picture is parsed, and hides it at once so that it is never laid out.
 * @param {SVGSVGElement} root
 */
async function load(root) {
  const script = document.createElementNS(root.namespaceURI, 'script');
  script.id = 'unpacked-viewer';
  root.classList.add('interactive');
  try {
    script.textContent = await unpack(root.querySelector('#packed-viewer')?.textContent ?? '');
  } catch (error) {
    console.error('fgraph shows a static picture because its viewer could not be unpacked:', error);
  }
  // The viewer hides the picture again within this task, unless it is not allowed to run.
  root.classList.remove('interactive');
  root.append(script);
}

if (document.documentElement instanceof SVGSVGElement) load(document.documentElement);
