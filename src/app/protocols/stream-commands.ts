// The commands of --input-format stream-json, one a line.
import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import { isRecord } from '../../services/records.ts';
import { PERMISSION_MODES } from '../../services/settings/schema.ts';
import { byteSize } from '../../services/text/wording.ts';

const MAX_LINE = 10_000_000;
const words = z.string().check(z.regex(/\S/));

const FIELDS = {
  send: z.object({ text: words }),
  answer: z.object({
    token: words,
    answer: z.enum(['yes', 'always', 'project', 'no']),
    reason: z.optional(z.string()),
  }),
  interrupt: z.object({}),
  set_model: z.object({ model: words }),
  set_mode: z.object({ mode: z.enum(PERMISSION_MODES) }),
  set_prompt: z.object({ name: words }),
  run: z.object({ command: words }),
  compact: z.object({}),
  new: z.object({}),
  resume: z.object({ conversation: words }),
  rewind: z.object({ message: z.int().check(z.gte(0)) }),
  approve_plan: z.object({ id: words }),
  reject_plan: z.object({ id: words }),
};

export type StreamCommand = {
  [Type in keyof typeof FIELDS]: { type: Type } & z.infer<(typeof FIELDS)[Type]>;
}[keyof typeof FIELDS];

export function parseCommand(line: string): StreamCommand {
  if (line.length > MAX_LINE) throw new Failure(`It is over the limit of ${byteSize(MAX_LINE)}.`);
  let given: unknown;
  try {
    given = JSON.parse(line);
  } catch {
    throw new Failure('It is not JSON.');
  }
  const type = isRecord(given) ? String(given.type) : '';
  if (!Object.hasOwn(FIELDS, type)) throw new Failure(`Its type must be one of: ${Object.keys(FIELDS).join(', ')}.`);
  const { data, error } = FIELDS[type as keyof typeof FIELDS].safeParse(given);
  const [issue] = error?.issues ?? [];
  if (!issue) return { type, ...data } as StreamCommand;
  const choices = 'values' in issue ? ` It takes ${issue.values.join(', ')}.` : '';
  throw new Failure(`The ${issue.path.join('.')} of ${type} is missing or wrong.${choices}`);
}

/** No more of a line is kept than shows that it is too long. */
export async function* linesIn(input: NodeJS.ReadStream): AsyncIterable<string> {
  let line = '';
  for await (const chunk of input.setEncoding('utf8')) {
    for (const [index, piece] of chunk.split('\n').entries()) {
      if (index > 0) {
        yield line.trim();
        line = '';
      }
      if (line.length <= MAX_LINE) line += piece;
    }
  }
  yield line.trim();
}
