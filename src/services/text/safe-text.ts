// Makes outside text (model, file or command output) safe to send to a terminal.

const CSI = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]/;
const STRING_SEQUENCE = /(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])[^\x07\x1b\x9c\n]*(?:\x07|\x9c|\x1b\\)?/;
const SHORT_SEQUENCE = /\x1b[ -/]*[0-~]/;
const SEQUENCES = new RegExp(`${CSI.source}|${STRING_SEQUENCE.source}|${SHORT_SEQUENCE.source}`, 'g');
const UNFINISHED_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b\n]{0,4096}\x1b?|[ -/]*)$/;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Removes escape sequences, control characters and bidi overrides. Tabs and line feeds stay. */
export function stripControls(text: string): string {
  return text.replace(SEQUENCES, '').replace(CONTROLS, '');
}

/** Spells out control characters and bidi overrides, for text that the user must see exactly. */
export function showControls(text: string): string {
  return text.replace(CONTROLS, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `<U+${hex(character).toUpperCase()}>`;
  });
}

/** JSON in which no character can act on a terminal. */
export function safeJson(value: unknown, indent?: number): string {
  return escapeJsonControls(JSON.stringify(value, null, indent));
}

export function escapeJsonControls(json: string): string {
  return json.replace(CONTROLS, (character) => `\\u${hex(character)}`);
}

function hex(character: string): string {
  return character.charCodeAt(0).toString(16).padStart(4, '0');
}

/** `stripControls` for a stream, where a sequence may be split between chunks. */
export function createControlStripper(): (chunk: string) => string {
  let held = '';
  return (chunk) => {
    const text = held + chunk;
    const end = UNFINISHED_SEQUENCE.exec(text)?.index ?? text.length;
    held = text.slice(end);
    return stripControls(text.slice(0, end));
  };
}
