/** A promise that the test fulfils when it chooses, by calling its `release`. */
export function deferred() {
  let release;
  const promise = new Promise((resolve) => {
    release = resolve;
  });
  return Object.assign(promise, { release });
}
