// Reads and writes the localStorage of the origin that the tab shows.

/** @typedef {{name: string, value: string}} StoredItem */

/**
 * @param {string} origin
 * @param {StoredItem[]|null} items what to write first
 * @returns {{problem?: string, items?: StoredItem[]}} all items, if none were given to write
 */
api.storage = (origin, items) => {
  if (location.origin !== origin) return {problem: 'the browser does not open this origin'};
  try {
    for (const {name, value} of items ?? []) localStorage.setItem(name, value);
    if (items) return {};
    const names = Array.from({length: localStorage.length}, (_, i) => localStorage.key(i));
    return {items: names.sort().map(name => ({name, value: localStorage.getItem(name)}))};
  } catch (error) {
    return {problem: error.name};
  }
};
