import type { Checkpoints } from '../../services/checkpoints/checkpoints.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import type { ProjectIndex } from '../../services/index/project-index.ts';
import type { McpServers } from '../../services/mcp/servers.ts';
import type { ProjectMemory } from '../../services/memory/project-memory.ts';
import type { ModelChooser } from '../../services/models/model-chooser.ts';
import type { Override, Settings } from '../../services/settings/settings.ts';
import type { ProjectState } from '../../services/store/project-state.ts';
import type { Project } from '../../services/store/projects.ts';
import type { Trust } from '../../services/trust/trust.ts';
import type { ConversationSource } from './chat/chats.ts';

/** A project as the app hands it to the workspace. */
export interface OpenedProject extends Project {
  folder: ProjectFolder;
  index: ProjectIndex;
  checkpoints: Checkpoints;
  memory: ProjectMemory;
  trust: Trust;
  mcp: McpServers;
  settings: Settings;
  state: ProjectState;
  chooser: ModelChooser;
  conversations: ConversationSource;
  firstConversation?: string;
  /** What the command line and the environment say, by the setting that it stands in for. */
  overrides(): Map<string, Override>;
  /** Has the agent take up changed settings. */
  reconfigure(): void;
}
