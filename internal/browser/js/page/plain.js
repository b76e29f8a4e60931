/**
 * Turns the result of a caller's script into plain data. It runs in the page's own world, where JSON.stringify and
 * toJSON on arrays may have been replaced, so it uses neither.
 * @param {unknown} result
 * @param {number} limit about the most bytes that the data may take as JSON
 * @returns {Promise<unknown[]>} the data as the only item, or no item if it is over the limit
 */
async function plain(result, limit) {
  const maxDepth = 100; // the protocol refuses much deeper values
  const tooLarge = {};
  const path = [];
  const spend = (/** @type {number} */ bytes) => {
    if ((limit -= bytes) < 0) throw tooLarge;
  };
  const kindOf = (/** @type {object} */ value) => ({}).toString.call(value).slice(8, -1);

  /** @returns {string|undefined} the text that stands for an object whose properties say nothing */
  function asText(/** @type {any} */ value) {
    if (typeof value.nodeType === 'number' && typeof value.cloneNode === 'function') {
      const text = value.outerHTML ?? value.documentElement?.outerHTML ?? value.textContent ?? '';
      return text.length > 500 ? `${text.slice(0, 500)}…` : text;
    }
    const kind = kindOf(value);
    if (kind === 'Error' || kind === 'DOMException' || kind === 'RegExp') return `${value}`;
    return kind === 'Window' || kind === 'Promise' ? `[${kind}]` : undefined;
  }

  function contents(/** @type {any} */ value) {
    const kind = kindOf(value);
    if (kind !== 'Array' && typeof value.toJSON === 'function') return convert(value.toJSON());
    if (kind === 'String' || kind === 'Number' || kind === 'Boolean') return convert(value.valueOf());
    if (typeof value[Symbol.iterator] === 'function') {
      const items = [];
      for (const item of value) items[items.length] = convert(item);
      return items;
    }
    const fields = {__proto__: null};
    for (const key in value) {
      // The fields of a built-in object are getters on its prototype, beside its methods.
      const own = ({}).hasOwnProperty.call(value, key);
      if (!own && (kind === 'Object' || typeof value[key] === 'function')) continue;
      spend(key.length + 3);
      fields[key] = convert(value[key]);
    }
    return fields;
  }

  function convert(/** @type {any} */ value) {
    spend(2);
    switch (typeof value) {
      case 'undefined': return null;
      case 'boolean': return value;
      case 'number': return value - value === 0 ? value + 0 : `${value}`;
      case 'string': return spend(value.length), value;
      case 'bigint': case 'symbol': case 'function': return convert(value.toString());
    }
    if (value === null) return null;
    for (let i = 0; i < path.length; i++) if (path[i] === value) return '[Circular]';
    if (path.length >= maxDepth) return '[Too deep]';
    path[path.length] = value;
    try {
      const text = asText(value);
      return text === undefined ? contents(value) : convert(text);
    } catch (error) {
      if (error === tooLarge) throw error;
      return `[Unreadable: ${error?.name}]`; // a getter threw, or it is another origin's window
    } finally {
      path.length--;
    }
  }

  const value = await result;
  try {
    return [convert(value)];
  } catch {
    return [];
  }
}
