// What is drawn of a project: its header, each pane in its frame, and the status line.
import type { Connection } from '../models/connection.ts';
import type { Host, PaneId } from '../pane.ts';
import type { ProjectSpace } from '../project-space.ts';
import { framed } from './framed-pane.ts';
import { Header } from './header.ts';
import { StatusLine } from './status-line.ts';
import type { Parts } from './workspace-view.tsx';

export function partsOf(space: ProjectSpace, connection: Connection, host: Host): Parts {
  const { layout, project } = space;
  const frame = (id: PaneId) => {
    const focus = { isFocused: () => layout.focused === id, focus: () => layout.focus(id) };
    return framed(() => space.pane(id), focus, host);
  };
  const activity = () => {
    const { length } = project.conversations.background.running;
    return space.voice.state ?? (length ? `${length} in the background` : '');
  };
  return {
    header: new Header(project.name, layout, () => space.files.status),
    panes: {
      sidebar: frame('sidebar'),
      graph: frame('graph'),
      editor: frame('editor'),
      shell: frame('shell'),
      chat: frame('chat'),
      git: frame('git'),
    },
    status: new StatusLine(connection, () => space.chats.session, space.indexing, activity, host.display.invalidate),
  };
}
