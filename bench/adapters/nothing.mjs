// A codec that does as little as passes, so that all the time measured is markproof's.
export const parse = (/** @type {string} */ source) => [
  source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source,
];
export const serialize = (/** @type {string[]} */ document) => document[0];
