// Tells whether a native drag has begun, and whether its target takes it.

/** @type {{over: DragEvent|null, drop: DragEvent|null, local: boolean, version: number}|null} */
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

/** Notes a drop that was taken below the body. Many pages cancel every drop above that, only to stay open. */
function noteTaker(/** @type {DragEvent} */ event) {
  if (dropping && !event.defaultPrevented) dropping.local = false;
}

/** Guards a drop on the element of the last aim. */
api.expectDrop = () => {
  for (const type of ['dragenter', 'dragover', 'drop']) addEventListener(type, guardDrop, true);
  document.body?.addEventListener('drop', noteTaker);
  dropping = {over: null, drop: null, entered: false, local: true, version: api.version()};
};

/** @returns {boolean} whether the target has said that it takes what is over it */
api.welcomes = () => Boolean(dropping.over) && (dropping.over.defaultPrevented || aimed.el.matches(':read-write'));

/** @returns {Promise<boolean>} whether the drop arrived and the page did something with it */
api.dropped = async () => {
  await afterFrame();
  const {drop, local, version} = dropping;
  dropping = null;
  document.body?.removeEventListener('drop', noteTaker);
  return Boolean(drop) && (local || aimed.el.matches(':read-write') || api.version() !== version);
};
