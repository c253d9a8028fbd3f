import { qualifiedName } from '../../../services/index/graph/names.ts';
import type { ViewNode } from '../../../services/index/views/view.ts';

/** A node as words in a message. A file is attached; of a symbol, its own lines are. */
export function mentionOf({ code, subject, detail }: ViewNode): string {
  if (!code) return 'path' in subject ? `${subject.path}/` : `the part of the project with ${detail}`;
  const place = code.kind === 'file' ? code.file : `${code.file}:${code.line}-${code.end}`;
  const attachment = /\s/.test(place) ? `@"${place}"` : `@${place}`;
  return code.kind === 'file' ? attachment : `${qualifiedName(code)} ${attachment}`;
}
