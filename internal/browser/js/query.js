// Evaluates one query of a parsed locator. The types mirror those of package locator.

/** @typedef {{subject: 'tag'|'attr'|'bare'|'own'|'text', name?: string, op?: string, value: string, not?: boolean}} Condition */
/** @typedef {{any?: boolean, list?: Condition[]}} ConditionGroup */
/** @typedef {{css?: string, xpath?: string, tags?: ConditionGroup, conditions?: ConditionGroup}} LocatorQuery */

/**
 * @param {string} text
 * @param {Condition} condition
 */
function compares(text, {op, value}) {
  switch (op) {
    case '=': return text === value;
    case '^': return text.startsWith(value);
    case '$': return text.endsWith(value);
    case ':': return text.includes(value);
    default: return text.trim() !== '';
  }
}

/**
 * @param {Element} el
 * @param {Condition} c
 */
function meets(el, c) {
  switch (c.subject) {
    case 'tag': return unshadowed(el, 'localName').toLowerCase() === c.value;
    case 'bare': return !Element.prototype.hasAttributes.call(el);
    case 'text': return compares(unshadowed(el, 'textContent'), c);
    case 'attr': {
      const value = Element.prototype.getAttribute.call(el, c.name);
      return c.op === ':' && c.value === '' || value !== null && (!c.op || compares(value, c));
    }
  }
  for (let node = unshadowed(el, 'firstChild'); node; node = unshadowed(node, 'nextSibling')) {
    if (!(node instanceof Text)) continue;
    if (compares(node.data, c)) return true;
    if (!c.op) break;
  }
  return false;
}

/**
 * @param {Element} el
 * @param {ConditionGroup|undefined} group
 */
function meetsGroup(el, group) {
  if (!group?.list) return true;
  const holds = (/** @type {Condition} */ c) => meets(el, c) !== Boolean(c.not);
  return group.any ? group.list.some(holds) : group.list.every(holds);
}

/** @returns {(Document|ShadowRoot)[]} the document and every open shadow root in it */
function searchRoots() {
  const roots = [document];
  for (const root of roots) {
    for (const el of root.querySelectorAll('*')) {
      if (el.shadowRoot instanceof ShadowRoot) roots.push(el.shadowRoot);
    }
  }
  return roots;
}

/**
 * @param {string} path
 * @param {Node} context
 * @returns {Element[]}
 */
function byXPath(path, context) {
  if (context instanceof ShadowRoot) {
    // A shadow root cannot be the context, and "/" means the document: so step up to it from a child.
    if (!context.firstElementChild) return [];
    path = path.replace(/"[^"]*"|'[^']*'|(^|[(|])\s*\.?(?=\/)/g, (all, before) => before === undefined ? all : `${before}..`);
    context = context.firstElementChild;
  }
  const found = document.evaluate(path, context, null, XPathResult.UNORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({length: found.snapshotLength}, (_, i) => found.snapshotItem(i)).filter(node => node instanceof Element);
}

/**
 * @param {LocatorQuery} query
 * @param {boolean} pierce whether to look into open shadow roots
 * @param {...Element} contexts where a relative XPath starts
 * @returns {[string, Element[]]} what is wrong with the query's syntax or '', and the matches
 */
api.query = (query, pierce, ...contexts) => {
  const roots = contexts.length ? contexts : pierce ? searchRoots() : [document];
  const select = (/** @type {Document|ShadowRoot|Element} */ root) => {
    if (query.xpath) return byXPath(query.xpath, root);
    const all = [...root.querySelectorAll(query.css ?? '*')];
    return query.css ? all : all.filter(el => meetsGroup(el, query.tags) && meetsGroup(el, query.conditions));
  };
  try {
    return ['', [...new Set(roots.flatMap(select))]];
  } catch (error) {
    if (query.css) return ['is not a valid CSS selector', []];
    if (query.xpath) return [error.name === 'TypeError' ? 'is an XPath that selects no nodes' : 'is not a valid XPath', []];
    throw error;
  }
};
