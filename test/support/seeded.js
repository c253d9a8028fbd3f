import fc from 'fast-check';

/** Checks a property with a fixed seed, so that a failure repeats. */
export function holds(property, numRuns = 200) {
  return fc.assert(property, { seed: 20270101, numRuns });
}

/** Any way of cutting a text into chunks. */
export function chunkings(text) {
  return fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 20 }).map((sizes) => {
    const chunks = [];
    for (let at = 0; at < text.length; at += chunks.at(-1).length) {
      chunks.push(text.slice(at, at + sizes[chunks.length % sizes.length]));
    }
    return chunks;
  });
}
