// The part of a request that says what the user wants.

/** A request says that at its start or end. Between them is pasted text. */
const ENDS = 600;
const CODE_BLOCK = /```[\s\S]*?(```|$)/g;

/** A clause that is an order not to, unlike "the tests don't pass" or "don't know why". */
const PROHIBITION = new RegExp(
  [
    /(?<=^|[,.;!\n]|\b(?:but|and|please|just)) */,
    /(?:don['’]?t|do not|no need (?:to|for)) /,
    /(?!know|understand|get|see|think|have|work|forget|hesitate)/,
    /(?:[^,.;:\n]|\.\w)*?/,
    /(?=[,.;:\n](?!\w)|$| (?:just|but|only|instead|and|when|[-–—]+) )/,
  ]
    .map((part) => part.source)
    .join(''),
  'gi',
);
const PERSIAN_PROHIBITION = /(?<=^|[،.؛\n])[^،.؛\n]* (?:نکن|ننویس)(?:ید)?(?![آ-ی])/g;

export function ownWords(request: string): string {
  const ends = request.length > 2 * ENDS ? `${request.slice(0, ENDS)}\n${request.slice(-ENDS)}` : request;
  return ends.replace(CODE_BLOCK, '\n').replace(PROHIBITION, '').replace(PERSIAN_PROHIBITION, '');
}
