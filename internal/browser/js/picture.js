// What a screenshot needs to know of the page.

/** @returns {number} the pixels of the screen to one of the page */
api.pixelRatio = () => devicePixelRatio;

/** @returns {Promise<void>} resolves once what has been scrolled is drawn */
api.painted = () => nextFrame().then(nextFrame);
