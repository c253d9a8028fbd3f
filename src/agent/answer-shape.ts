import { Ajv, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { messageOf, UsageFailure } from '../services/errors.ts';
import { isJson } from '../services/records.ts';
import { escapeJsonControls } from '../services/text/safe-text.ts';
import { oneLine } from '../services/text/wording.ts';

const FENCED = /```\w*\r?\n([\s\S]*?)```(?=[ \t]*$)/gm;

/** A JSON schema that a turn's answer must fit. */
export class AnswerShape {
  private readonly ajv;
  private readonly validate: ValidateFunction;

  constructor(readonly schema: Record<string, unknown>) {
    const { $schema: draft, ...rest } = schema;
    const options = { strict: false, allErrors: true, validateFormats: false, multipleOfPrecision: 9 };
    this.ajv = /draft-0/.test(String(draft)) ? new Ajv(options) : new Ajv2020(options);
    try {
      this.validate = this.ajv.compile({ ...rest, $async: false });
    } catch (error) {
      throw new UsageFailure(`The JSON schema cannot be used: ${messageOf(error)}`);
    }
  }

  get instruction(): string {
    return `Give your final answer as JSON alone, which must fit this schema: ${JSON.stringify(this.schema)}`;
  }

  /** The answer may come in a code fence, or after some words. Of several fences, the earlier are quotations. */
  read(answer: string): { json: unknown; text: string } | { problem: string } {
    const fenced = [...answer.matchAll(FENCED)].map(([, content = '']) => content).reverse();
    const written = [answer, ...fenced, answer.slice(answer.lastIndexOf('\n\n') + 1)].find(isJson);
    if (written === undefined) return { problem: 'is not JSON' };
    const json: unknown = JSON.parse(written);
    if (this.validate(json)) return { json, text: onOneLine(written) };
    const errors = this.ajv.errorsText(this.validate.errors, { dataVar: 'answer' });
    return { problem: `does not fit the schema: ${oneLine(errors, 400)}` };
  }
}

/** From the model's own text, as parsing rounds long numbers. */
function onOneLine(json: string): string {
  return escapeJsonControls(json.replace(/("(?:[^"\\]|\\.)*")|\s+/g, '$1'));
}
