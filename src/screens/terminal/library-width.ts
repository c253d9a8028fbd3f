// The build puts this in place of string-width, so that Ink and the graph measure as the compositor does.
import { stripControls } from '../../services/text/safe-text.ts';
import { textWidth } from './graphemes.ts';

export default function libraryWidth(text: string): number {
  return textWidth(stripControls(text));
}
