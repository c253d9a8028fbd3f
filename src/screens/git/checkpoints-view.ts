import { type Checkpoint, isAgents, statesOf } from '../../services/checkpoints/change.ts';
import type { Checkpoints } from '../../services/checkpoints/checkpoints.ts';
import { hunksOf, isListed, uncoveredLine } from '../../services/checkpoints/wording.ts';
import { localTime } from '../../services/text/wording.ts';
import { label, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { plainLines } from '../widgets/review.tsx';
import { fileBlocks, type GitView, heading, note, type Row } from './git-view.ts';

export interface CheckpointRow extends Row {
  checkpoint?: Checkpoint;
}

/** The newest first, under the requests that they answer. */
export function checkpointsView(checkpoints: Checkpoints): GitView<CheckpointRow> {
  return {
    name: 'Checkpoints',
    empty: "Each of the agent's changes is listed here, and can be undone.",
    scopes: () => ['checkpoints'],

    async rows() {
      const listed = (await checkpoints.list()).filter(isListed).reverse();
      return listed.flatMap((checkpoint, index) => {
        const { id, turn, request, title, isUndone } = checkpoint;
        const style = isUndone ? theme.struck : isAgents(checkpoint) ? theme.plain : theme.faint;
        const line = [
          span(isAgents(checkpoint) ? '  ' : ''),
          label(title, style),
          span(isUndone ? '  undone' : '', theme.faint),
        ];
        const startsTurn = isAgents(checkpoint) && turn !== listed[index - 1]?.turn;
        return [...(startsTurn ? [heading(request ?? 'oaw tool')] : []), { key: id, line, checkpoint }];
      });
    },

    async details({ checkpoint }) {
      if (!checkpoint) return [];
      const { store } = checkpoints;
      const [before, after] = statesOf(checkpoint.changes);
      const files = [...new Set([...before.keys(), ...after.keys()])].map((path) => ({
        path,
        hunks: () => hunksOf(store.get(before.get(path)), store.get(after.get(path))),
      }));
      const warning = uncoveredLine(checkpoint.uncovered);
      return [
        note(`${checkpoint.id}  ${localTime(checkpoint.createdAt)}`),
        { lines: (width) => (warning ? plainLines([warning], width, theme.warning) : []) },
        ...fileBlocks(files),
      ];
    },
  };
}
