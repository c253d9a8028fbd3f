import type { View } from '../pane.ts';
import type { DiffView } from './diff-view.ts';

/** One tab of the editor: a file, a proposed edit, or a notice about a file that cannot be shown. */
export interface EditorTab extends View {
  name: string;
  /** What follows the name on its tab. */
  readonly mark: string;
  /** What the title says about the tab that shows. */
  readonly state: string;
  readonly diff?: DiffView;
}
