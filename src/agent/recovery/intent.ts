// Tells a call that the model means from one that it shows or refuses. A missed call costs a step;
// a false one can destroy work.

export interface Setting {
  /** The reply's prose before the call, and everything after it. */
  before: string;
  after: string;
  marked: boolean;
  /** Its name is an everyday word, and nothing else in it says that it is a call. */
  isVague: boolean;
}

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'i');
}

const NOT = "(won't|will not|not going to|shouldn't|should not|must not|never|do not|don't|can't|cannot|am not)";
const DO = '(run|execute|call|do|send|use|issue|invoke|make)(ning|ing)?';

/** Refuses the very call that it stands beside. */
const REFUSAL = anyOf(
  String.raw`\b${NOT}( \w+){0,2} ${DO} (this|that|it|the following|the (call|command))\b(?!.*\b(yet|without|until|before)\b)`,
  String.raw`\b(I|must|have to) (refuse|decline)\b`,
  String.raw`\b${NOT}( ${DO}( \w+){0,3})?:$`,
);

/** Introduces what follows as something to look at. */
const ILLUSTRATION = anyOf(
  String.raw`\bfor (example|instance|reference)\b`,
  String.raw`\ban? (\w+ )?(example|sample|illustration)( of\b| (\w+ )?call\b|:)`,
  String.raw`^\W*(example|sample|usage|format|syntax)s?\b`,
  String.raw`\b(looks? like( this)?|like so|as in|such as|e\.g\.)\W*$`,
  String.raw`\bwould (look|send|emit|write|call|run|use|be\W*$)`,
  String.raw`\bshow you\b`,
);

/** Comments on what came before as something to look at. */
const AFTERWORD =
  /^(that|this|the above)('s| is| was| shows) (just |only )?(an? (\w+ )?(example|sample)|how|what|the (format|syntax))/i;

/** Hints at talk about a call. Stated intent outweighs it. */
const DESCRIPTION = anyOf(
  String.raw`\b(example|sample|format|syntax|schema|fixture|payload|dangerous|destructive)\b`,
  String.raw`\b(contain(s|ed)?|emit(s|ted)|returned|printed|says|said|wrote|was|were)\b`,
  String.raw`\b(if you|you (can|may|might)|would|could)\b`,
);

const INTENT = anyOf(
  String.raw`\b(I'll|I will|I'm going to|I am going to|I need to|I should|I'd like to|I would like to|I want to)\b`,
  String.raw`\b(let me|let's|we need to|we'll|we will|we should)\b`,
  String.raw`^\W*(now|next|first|then)\b`,
);

const ANNOUNCEMENT = new RegExp(
  String.raw`^\W*((ok|okay|now|next|first|so|then),? )*(I'll|I will|I'm going to|I need to|let me|let's) (now |first |also )?` +
    '(read|check|look|search|open|run|edit|fix|update|create|write|add|find|start|begin|change|apply|inspect|examine|list)' +
    String.raw`\b(?!.*\b(if|once|when|after|unless|next time)\b)[^?]*$`,
  'i',
);

/** These leave the decision about this very call to the user: in the line before it, and in the sentence after. */
const OFFER = anyOf(
  String.raw`\b(do|would) you (want|like) me to\b[^.?]*\?`,
  String.raw`\b(wait for|once I have) your (confirmation|approval|permission|go-ahead)\b`,
);
const GO_AHEAD =
  /^((shall|should|may) I|(do|would) you (want|like) me to) (go ahead|proceed|(run|do|apply) (it|this|that))\b/i;

export function isEverydayWord(name: string): boolean {
  return /^(run|exec|execute|delete|create|write|edit|replace|append|move|list|read|view|search)$/i.test(name);
}

export function isMeant({ before, after, marked, isVague }: Setting): boolean {
  const lead = lastSentence(before);
  const rest = after.trim().replaceAll('’', "'");
  const nextSentence = /^.*?(?:[.!?](?=\s)|\n|$)/.exec(rest.slice(0, 300))?.[0] ?? '';
  const leadsIn = lead !== '' && !/\w[.!?]$/.test(lead.replace(/e\.g\.$/, ''));
  const isMidSentence = /^[ \t]*[,;)"”]\s*\S|^[ \t]+[a-z]/.test(after);

  if (isMidSentence || REFUSAL.test(lead) || REFUSAL.test(nextSentence) || AFTERWORD.test(nextSentence)) return false;
  if (ILLUSTRATION.test(lead) && (leadsIn || rest || !marked)) return false;
  if (!marked && (OFFER.test(before.slice(-400).trimEnd().split('\n').at(-1) ?? '') || GO_AHEAD.test(nextSentence)))
    return false;
  if (INTENT.test(lead)) return true;
  if (marked) return !(leadsIn && rest && DESCRIPTION.test(lead));
  if (!lead) return !DESCRIPTION.test(nextSentence);
  return !rest && !isVague && !DESCRIPTION.test(lead);
}

/** Whether a reply ends by leading up to something that never comes. */
export function isUnfinished(reply: string): boolean {
  const last = lastSentence(reply);
  return ANNOUNCEMENT.test(last) || /^[A-Z]\S* .*:$/.test(last);
}

function lastSentence(text: string): string {
  const end = text.slice(-400).trimEnd().replaceAll('’', "'");
  return end.split(/(?<=[.!?])(?<!e\.g\.)\s+|\n/).at(-1) ?? '';
}
