import { convert } from 'html-to-text';
import { stripControls } from '../../../../services/text/safe-text.ts';
import { wrapProse } from '../../../terminal/bidi.ts';
import { type Line, span } from '../../../terminal/line.ts';

/** A page's text. Scripts and styles are dropped, and nothing that it links to is fetched. */
export function htmlLines(source: string, width: number): Line[] {
  const text = convert(source, {
    wordwrap: false,
    limits: { maxDepth: 200 },
    selectors: [
      { selector: 'table', format: 'dataTable' },
      { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
      { selector: 'title', format: 'skip' },
    ],
  });
  return wrapProse([span(stripControls(text))], width);
}
