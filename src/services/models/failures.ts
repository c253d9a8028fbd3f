// Turns what a model server or its client throws into a message that says what happened and what to do.
import { codeOf, Failure, messageOf, rootCause } from '../errors.ts';
import { shownUrl } from '../http/address.ts';
import { withoutSecrets } from '../http/endpoint.ts';
import { HttpError } from '../http/http.ts';
import { ProxyRefusal, proxyFor } from '../http/proxy.ts';
import { oneLine } from '../text/wording.ts';
import type { ModelServer } from './types.ts';

export type FailureKind =
  | 'unreachable'
  | 'no-model'
  | 'out-of-memory'
  | 'bad-key'
  /** A rate limit, a full queue or a passing fault: worth another try. */
  | 'transient'
  | 'overflow'
  | 'no-tools'
  /** The server could not parse the call that the model wrote. */
  | 'bad-call'
  | 'repetition'
  | 'bad-image'
  | 'other';

export class ModelFailure extends Failure {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export const CUT_SHORT = 'the stream ended before the reply was complete';
export const ENDLESS_CALLS = 'The calls never end.';
export const EMPTY_STREAM = 'the response was empty, as when a prompt exceeds the context length';

const OVERFLOW =
  /(exceeds?|longer than) the (available )?context|context.length.exceeded|exceed_context_size|maximum context length|context size has been exceeded|trying to keep the first|prompt (is )?too long|no user query found/i;
const OUT_OF_MEMORY =
  /out of memory|more (system |gpu )?memory|(unable|failed) to allocate|cudaMalloc|insufficient memory|signal: killed/i;
const NO_TOOLS = /does not support tools|enable-auto-tool-choice|requires --jinja/i;
const BAD_CALL =
  /(error parsing|failed to parse) tool call|XML syntax error|tool ['"].*['"] not found|tool_use_failed/i;
const NO_MODEL = /model\b.*(not found|does not exist)|model_not_found|^model: .* not_found_error|DeploymentNotFound/i;
const IMAGE = /\bimages?(\b|_url)|multimodal/i;
const UNREADABLE_IMAGE = /image: unknown format|(invalid|decode|load|process) image|image input is not supported/i;
const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL|ETIMEDOUT|EAI_AGAIN)$/;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER/;

export function explainFailure(thrown: unknown, server: ModelServer, model = ''): ModelFailure {
  if (thrown instanceof ModelFailure) return thrown;
  if (thrown instanceof ProxyRefusal) return new ModelFailure('unreachable', thrown.message);
  // Such as a sign-in that has ended, whose message says it all.
  if (thrown instanceof Failure) return new ModelFailure('other', thrown.message);
  const error = rootCause(thrown);
  const said = oneLine(withoutSecrets(messageOf(error)), 400);
  const status = error instanceof HttpError ? error.status : 0;
  const code = codeOf(error) ?? '';
  const ollama = server.provider === 'ollama';
  const where = `${ollama ? 'Ollama' : 'the server'} at ${shownUrl(server.url)}${proxyFor(server.url) ? ' through the proxy' : ''}`;
  const retryAfterMs = error instanceof HttpError ? error.retryAfterMs : undefined;

  // First, as these quote what the model wrote, which could match anything below.
  if (BAD_CALL.test(said)) return new ModelFailure('bad-call', said);
  if (UNREACHABLE.test(code) || said.startsWith('no answer in')) {
    const advice = ollama ? 'Start it with `ollama serve`' : 'Start it';
    return new ModelFailure('unreachable', `Cannot reach ${where} (${code || said}). ${advice}, or check the address.`);
  }
  if (status === 401 || status === 403) {
    const advice = ollama
      ? 'For a cloud model, run `ollama signin`.'
      : 'Enter a valid one with `oaw auth`, or set OAW_API_KEY.';
    return new ModelFailure('bad-key', `The API key was refused by ${where} (${status}: ${said}). ${advice}`);
  }
  if (UNTRUSTED.test(code)) {
    const advice = "If your company signs its own, name its authority's file in NODE_EXTRA_CA_CERTS.";
    return new ModelFailure('unreachable', `The certificate of ${where} is not trusted: ${said}. ${advice}`);
  }
  if (status === 429) {
    const kind = /insufficient_quota/.test(said) ? 'other' : 'transient';
    return new ModelFailure(kind, `Rate limit reached on ${where}: ${said}. Wait, or check your quota.`, retryAfterMs);
  }
  if (OVERFLOW.test(said)) return new ModelFailure('overflow', said);
  if (NO_TOOLS.test(said)) return new ModelFailure('no-tools', said);
  if (/token repeat limit/.test(said)) return new ModelFailure('repetition', said);
  if (OUT_OF_MEMORY.test(said)) {
    const advice = 'Use a smaller window (--context-window, or /window) or a smaller model.';
    return new ModelFailure('out-of-memory', `Out of memory on ${where}: ${said}. ${advice}`);
  }
  if (NO_MODEL.test(said)) {
    const advice = ollama ? `Get it with \`ollama pull ${model}\`, or choose` : 'Check the name, or choose';
    return new ModelFailure(
      'no-model',
      `The model ${model} was not found on ${where}. ${advice} one from \`oaw models\`.`,
    );
  }
  if (status === 413 || (status >= 500 ? UNREADABLE_IMAGE : IMAGE).test(said))
    return new ModelFailure('bad-image', `The request was refused by ${where}: ${said || 'it is too large'}.`);
  if (/^(ECONNRESET|EPIPE)$/.test(code) || said === CUT_SHORT || said.startsWith('Did not receive done')) {
    return new ModelFailure(
      'transient',
      `The reply from ${where} was cut short. Try again, or check the server's log.`,
    );
  }
  if (status === 408 || status >= 500 || /^overloaded/i.test(said)) {
    const advice = "Try again, or check the server's log.";
    return new ModelFailure('transient', `Error ${status || 529} from ${where}: ${said}. ${advice}`, retryAfterMs);
  }
  if (error instanceof SyntaxError || error instanceof TypeError || code.startsWith('HPE_'))
    return new ModelFailure('other', `The answer from ${where} makes no sense. Check the address and the provider.`);
  const advice = status ? 'Check the address and the provider.' : "Try again, or check the server's log.";
  return new ModelFailure('other', `Error${status ? ` ${status}` : ''} from ${where}: ${said}. ${advice}`);
}
