// A codec that fails every rule on nearly every source.
export const parse = (/** @type {string} */ source) => [source];
export const serialize = (/** @type {string[]} */ document) => `x${document[0]}`;
