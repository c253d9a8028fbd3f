// The tables of totals: for each label, model and half, by agent, by language and by kind.
const HEADINGS = ['passed', 'failed, exit 0', 'timed out', 'seconds', 's per pass', 'tokens in', 'tokens out'];

export function reportOf(results) {
  if (!results.length) return 'There are no results.';
  const runs = groupBy(results, ({ label, model, half }) => `${label}: ${model}, ${half} half`);
  return runs.map(([title, group]) => `${title}\n${tableOf(group)}`).join('\n\n');
}

function groupBy(results, keyOf) {
  const keys = [...new Set(results.map(keyOf))].sort();
  return keys.map((key) => [key, results.filter((result) => keyOf(result) === key)]);
}

function tableOf(results) {
  const rowsBy = (keyOf) => groupBy(results, keyOf).map(([name, group]) => [name, ...totalsOf(group)]);
  const rows = [
    ['', ...HEADINGS],
    ...rowsBy(({ agent }) => agent),
    [],
    ...rowsBy(({ agent, language }) => `${language}: ${agent}`),
    [],
    ...rowsBy(({ agent, kind }) => `${kind}: ${agent}`),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const pad = (cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[column]));
  return rows.map((row) => row.map(pad).join('  ')).join('\n');
}

function totalsOf(results) {
  const sum = (field) => results.reduce((total, result) => total + result[field], 0);
  const passes = sum('passed');
  return [
    `${passes} of ${results.length}`,
    results.filter((result) => !result.passed && result.code === 0).length,
    sum('timedOut'),
    sum('seconds').toFixed(0),
    passes ? (sum('seconds') / passes).toFixed(1) : '-',
    sum('tokensIn'),
    sum('tokensOut'),
  ].map(String);
}
