// What is wrong with a reply, what the model is told, and what the user is told if that does not help.
import { oneLine } from '../../services/text/wording.ts';
import type { CallFault } from './call-group.ts';

export type Fault =
  | CallFault
  | {
      kind:
        | 'empty'
        | 'unfinished'
        | 'vanished'
        | 'call-in-thinking'
        | 'thought-too-long'
        | 'answer-cut-off'
        | 'repetition';
    };

interface Remedy {
  /** Completes "The model …". */
  happened: string;
  correction: string;
}

export function remedyFor(fault: Fault, tools: string[]): Remedy {
  const choices = `Call one of ${tools.join(', ')}, or answer in words.`;
  switch (fault.kind) {
    case 'empty':
      return { happened: 'sent an empty reply', correction: `Your reply was empty. ${choices}` };
    case 'unfinished':
      return { happened: 'stopped before doing what it announced', correction: `You stopped early. Go on. ${choices}` };
    case 'vanished':
      return {
        happened: 'sent an empty reply, probably a call that the server dropped',
        correction: `Your reply was empty: the call was malformed or named no tool. ${choices}`,
      };
    case 'call-in-thinking':
      return {
        happened: 'wrote its call inside its thinking',
        correction: 'A call inside thinking does not run. Make the call again, outside it.',
      };
    case 'thought-too-long':
      return {
        happened: 'used up its output on thinking',
        correction: `Your output was cut off while you were thinking. Think less. ${choices}`,
      };
    case 'cut-off':
      return {
        happened: 'was cut off in the middle of a call',
        correction: 'Your call was cut off and did not run. Send it in smaller pieces.',
      };
    case 'answer-cut-off':
      return {
        happened: 'was cut off by the output limit',
        correction: 'Your reply was cut off. Go on from there, briefly; send any call in smaller pieces.',
      };
    case 'malformed':
      return {
        happened: 'wrote a call that could not be parsed',
        correction: `Your call could not be parsed and did not run: ${endsOf(fault.detail)}. Send it again, as valid JSON.`,
      };
    case 'repetition':
      return { happened: 'kept repeating itself', correction: `You were repeating yourself. ${choices}` };
  }
}

/** A server's message quotes the whole call, with the reason at its end. */
function endsOf(detail: string): string {
  return detail.length <= 240 ? detail : `${oneLine(detail, 100)} ${detail.slice(-130)}`;
}
