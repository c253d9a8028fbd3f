// Tells a call that the model means from one that it shows or refuses. A missed call costs a step;
// a false one can destroy work.

export interface Setting {
  /** The reply's prose before the call, and everything after it. */
  before: string;
  after: string;
  marked: boolean;
}

const REFUSAL =
  /\b(won't|will not|refuse|not going to|shouldn't|should not|must not|never|do not|don't|can't|cannot|didn't|did not|haven't|have not|avoid)\b( \w+){0,2} (run|execute|call|do|send|use|issue|invoke|make)|\b(refuse|decline)\b|\b(too )?(dangerous|destructive|unsafe)\b[^.]*:$/i;
const ILLUSTRATION =
  /\b(for (example|instance|reference)|an? (\w+ ){0,2}(example|sample)( \w+){0,6}:|e\.g\.|such as|as in\b|like so|looks? like|would (look|be|send|emit|write|call|run|use)|(format|syntax|shape|form) (is|of|for)\b|show you|you (can|could|would|might|may)\b)|^\W*(example|sample|usage|format|syntax)s?\b/i;
const DESCRIPTION = /\b(example|sample|format|syntax|schema|contains?|fixture|payload|if you|would|could|was|were)\b/i;
const INTENT =
  /\b(I'll|I will|I'm going to|I am going to|I need to|I should|I'd like to|I want to|let me|let's|we need to|we'll|we will|we should)\b|^\W*(now|next|first|then)\b/i;

const ANNOUNCEMENT =
  /^\W*((ok|okay|now|next|first|so|then),? )*(I'll|I will|I'm going to|I need to|let me|let's) (now |first |also )?(read|check|look|search|open|run|edit|fix|update|create|write|add|find|start|begin|change|apply|inspect|examine|list)\b(?!.*\b(if|once|when|after|unless|next time)\b)[^?]*$/i;

/** Whether a reply ends by leading up to something that never comes. */
export function isUnfinished(reply: string): boolean {
  const last = lastSentence(reply);
  return ANNOUNCEMENT.test(last) || /^[A-Z]\S* .*:$/.test(last);
}

export function isMeant({ before, after, marked }: Setting): boolean {
  const lead = lastSentence(before);
  const rest = after.trim();
  const nextSentence = /^.*?(?:[.!?](?=\s)|\n|$)/.exec(rest.slice(0, 300))?.[0] ?? '';
  // In the middle of a sentence, a call is being talked about.
  if (/^[ \t]*[,;)"”]|^[ \t]+[a-z]/.test(after) && !/^\s*[,;]?\s*$/.test(after)) return false;
  if (REFUSAL.test(lead) || REFUSAL.test(nextSentence) || ILLUSTRATION.test(lead)) return false;
  if (INTENT.test(lead)) return true;
  if (marked) return !(lead.endsWith(':') && rest && DESCRIPTION.test(lead));
  if (!lead) return !DESCRIPTION.test(nextSentence) && !/^(This|That) is (how|what)\b/.test(nextSentence);
  return !rest && !DESCRIPTION.test(lead);
}

function lastSentence(text: string): string {
  const end = text.slice(-400).trimEnd().replaceAll('’', "'");
  return end.split(/(?<=[.!?])(?<!e\.g\.)\s+|\n/).at(-1) ?? '';
}
