/** Every skill that is picked counts towards precision, not only the first. */
export function scoreRouting(requests, picks) {
  const right = requests.filter(([label], index) => picks[index].includes(label)).length;
  const wanted = requests.filter(([label]) => label !== 'none').length;
  return { precision: right / picks.flat().length, recall: right / wanted };
}
