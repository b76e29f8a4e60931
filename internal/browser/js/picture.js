// What a screenshot needs to know of the page.

/** @returns {number} the pixels of the screen to one of the page */
api.pixelRatio = () => devicePixelRatio;

/** @returns {Promise<void>} resolves once what has been scrolled is drawn */
api.painted = () => nextFrame().then(nextFrame);

/**
 * @param {number} left
 * @param {number} top
 * @returns {Promise<void>} resolves once the page is drawn from that point of the document on
 */
api.showFrom = (left, top) => {
  window.scrollTo({left, top, behavior: 'instant'});
  return api.painted();
};
