// Tells whether a native drag has begun, and whether its target takes it.

/**
 * @typedef {object} Dropping
 * @property {DragEvent|null} over the latest dragover, if it reached the target
 * @property {DragEvent|null} drop
 * @property {boolean} entered whether the drag has reached the target
 * @property {Set<string>} passed the types of event that have risen to the body with nothing having taken them
 * @property {number} version that of the DOM before
 */

/** @type {Dropping|null} */
let dropping = null;

/** @returns {boolean} whether the press has become a drag that the browser runs */
api.dragging = () => Boolean(press?.dragStart) && !press.dragStart.defaultPrevented;

/** @param {DragEvent} event */
function guardDrop(event) {
  if (!dropping || !event.isTrusted) return;
  // A target may put a placeholder or a veil under the pointer once something is over it.
  const arrived = reaches(aimed, event) || (dropping.entered && witnessed(aimed));
  dropping.entered = arrived;
  if (event.type === 'dragover') dropping.over = arrived ? event : null;
  if (event.type !== 'drop') return;
  if (!arrived) return swallow(event);
  dropping.drop = event;
  tell('dropped');
}

/** Notes what was not taken below the body. Many pages take every drag above that, only to stay open. */
function notePassing(/** @type {DragEvent} */ event) {
  if (event.defaultPrevented) dropping?.passed.delete(event.type);
  else dropping?.passed.add(event.type);
}

function listenToDrags() {
  for (const type of ['dragenter', 'dragover', 'drop']) addEventListener(type, guardDrop, true);
}
listenToDrags();

/** Guards a drop on the element of the last aim. */
api.expectDrop = () => {
  listenToDrags();
  for (const type of ['dragover', 'drop']) document.body?.addEventListener(type, notePassing);
  dropping = {over: null, drop: null, entered: false, passed: new Set(), version: api.version()};
};

/** @returns {boolean} whether the target has said that it takes what is over it */
api.welcomes = () => Boolean(dropping.over) && (dropping.over.defaultPrevented || aimed.el.matches(':read-write'));

/** @returns {boolean} whether the page takes a drag wherever it is, so that taking one says nothing of the target */
function welcomesAll() {
  return !document.documentElement.dispatchEvent(new DragEvent('dragover', {bubbles: true, cancelable: true, dataTransfer: new DataTransfer()}));
}

/** @returns {Promise<'taken'|'unanswered'|''>} what became of the drop, or '' if none arrived */
api.dropped = async () => {
  await afterFrame();
  const {drop, passed, version} = dropping;
  dropping = null;
  for (const type of ['dragover', 'drop']) document.body?.removeEventListener(type, notePassing);
  if (!drop) return '';
  return passed.size < 2 || is(aimed.el, ':read-write') || api.version() !== version || !welcomesAll() ? 'taken' : 'unanswered';
};
