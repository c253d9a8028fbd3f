export function quantile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * fraction)];
}

export function median(values) {
  return quantile(values, 0.5);
}
