// Every setting, with its type, default and description. `oaw config` and docs/settings.md come from this.
import * as z from 'zod/mini';
import { SHELL_NAMES } from '../processes/shell.ts';

export const PROVIDERS = ['ollama', 'openai', 'anthropic'] as const;
export const PERMISSION_MODES = ['default', 'acceptEdits', 'plan', 'auto'] as const;
export const THINK_LEVELS = ['on', 'off', 'low', 'medium', 'high', 'max'] as const;
export const BIDI_MODES = ['auto', 'app', 'terminal', 'off'] as const;
export const SKILL_MODES = ['auto', 'pinned', 'off'] as const;
export const MIN_WINDOW = 1024;

export type Provider = (typeof PROVIDERS)[number];
export type PermissionMode = (typeof PERMISSION_MODES)[number];
export type SkillMode = (typeof SKILL_MODES)[number];

export interface Setting<Value = unknown> {
  type: z.ZodMiniType<Value>;
  /** The values it takes, in words. */
  takes: string;
  /** All of them, where they are few. */
  choices?: string[];
  about: string;
  fallback?: Value;
  /** Lists do not show its value. */
  isSecret?: boolean;
}

const NAMED_KEYS =
  'f\\d\\d?|up|down|left|right|home|end|pageup|pagedown|insert|delete|backspace|enter|tab|escape|space';
/** Ctrl+H, I, M and [ are left out: terminals send them as Backspace, Tab, Enter and Escape. */
const KEY_NAME = new RegExp(`^(none|(?!ctrl\\+[him[]$)(ctrl\\+)?(alt\\+)?(shift\\+)?([^\\sA-Z]|${NAMED_KEYS}))$`);

const text = { type: z.string().check(z.minLength(1)), takes: 'text' };
/** People write a port or a switch without quotes. */
const word = z.union([z.string(), z.int(), z.boolean()]);
const secret = { type: word, takes: 'text', isSecret: true };
const list = { type: z.array(text.type), takes: 'a JSON list of texts' };
const toggle = { type: z.boolean(), takes: 'true or false', choices: ['true', 'false'] };
const address = { type: z.string().check(z.regex(/^\S+$/)), takes: 'an address' };
const duration = {
  type: z.union([z.number(), z.string().check(z.regex(/^-?(\d+(\.\d+)?(ms|s|m|h))+$/))]),
  takes: 'seconds, or a time such as 30m',
};

function oneOf<const Values extends readonly [string, ...string[]]>(values: Values) {
  return { type: z.enum(values) as z.ZodMiniType<Values[number]>, takes: values.join(', '), choices: [...values] };
}

export function whole(min: number, max: number) {
  return { type: z.int().check(z.gte(min), z.lte(max)), takes: `a whole number from ${min} to ${max}` };
}

function decimal(min: number, max: number) {
  return { type: z.number().check(z.gte(min), z.lte(max)), takes: `a number from ${min} to ${max}` };
}

export const SETTINGS = {
  provider: { ...oneOf(PROVIDERS), fallback: 'ollama' as const, about: 'The kind of model server' },
  profile: { ...text, about: 'The named endpoint to use, in place of the provider' },
  'ollama.baseUrl': { ...address, fallback: 'http://127.0.0.1:11434', about: 'Where Ollama listens' },
  'ollama.model': { ...text, about: 'The Ollama model; follows the last one used' },
  'ollama.keepAlive': { ...duration, fallback: '30m', about: 'How long Ollama keeps the model loaded; -1 is for ever' },
  'openai.baseUrl': { ...address, about: 'The OpenAI-compatible endpoint' },
  'openai.model': { ...text, about: 'Its model or deployment name; follows the last one used' },
  'anthropic.baseUrl': { ...address, fallback: 'https://api.anthropic.com', about: 'The Anthropic Messages endpoint' },
  'anthropic.model': { ...text, about: 'Its model; follows the last one used' },
  permissionMode: { ...oneOf(PERMISSION_MODES), fallback: 'default' as const, about: 'What runs unasked' },
  'permissions.allow': { ...list, about: 'Rules for calls that run unasked' },
  'permissions.ask': { ...list, about: 'Rules for calls that always ask' },
  'permissions.deny': { ...list, about: 'Rules for calls that never run' },
  'sandbox.always': { ...toggle, fallback: false, about: "Confine all the agent's commands, in every mode" },
  'sandbox.dockerImage': { ...text, about: 'Confine them with Docker, in this image' },
  'sandbox.readable': { ...list, about: 'More folders in your home that confined commands may read' },
  'web.enabled': { ...toggle, fallback: false, about: 'Offer web search and extraction, if TAVILY_API_KEY is set' },
  'web.baseUrl': { ...address, fallback: 'https://api.tavily.com', about: 'Where Tavily answers' },
  'memory.enabled': { ...toggle, fallback: true, about: 'Store and recall facts and preferences' },
  'memory.propose': {
    ...toggle,
    fallback: false,
    about: 'Have the idle model propose facts from finished conversations',
  },
  'hindsight.baseUrl': { ...address, about: 'A Hindsight server, which then gets facts and messages' },
  'hindsight.bank': {
    type: z.string().check(z.regex(/^\w[\w.-]{0,99}$/)),
    takes: 'letters, digits, _, . and -',
    about: "A bank that a team shares. Only a project's own setting counts",
  },
  'voice.baseUrl': { ...address, about: 'An OpenAI-compatible audio endpoint, for dictation' },
  'voice.model': { ...text, fallback: 'whisper-1', about: 'The model that transcribes' },
  'voice.language': { ...text, about: 'The spoken language, such as en or fa; else the server guesses' },
  'voice.device': { ...text, about: "The microphone, as the recorder names it; else the system's own" },
  maxSteps: { ...whole(1, 10_000), fallback: 100, about: 'The most model calls in one turn' },
  drive: {
    ...oneOf(['auto', 'always', 'never']),
    fallback: 'auto' as const,
    about: "Whether oaw drives a change, in tries; auto goes by the model's size and record",
  },
  'tries.max': { ...whole(1, 1000), fallback: 100, about: 'The most tries in one turn' },
  'tries.seconds': { ...whole(1, 86_400), fallback: 90, about: 'Seconds after which no more tries are started' },
  'check.tests': { ...text, about: 'The command that tests a change, or none; else it is detected' },
  'check.lint': { ...text, about: 'The command that checks its types and style, or none; else it is detected' },
  tools: { ...oneOf(['core', 'all']), fallback: 'core', about: 'Send the core tools and use_tool, or every schema' },
  systemPrompt: { ...text, fallback: 'default', about: 'The system prompt, by name' },
  shell: { ...oneOf(['auto', ...SHELL_NAMES]), fallback: 'auto', about: "The shell for the agent's commands" },
  commandTimeout: { ...whole(1, 86_400), fallback: 120, about: 'Seconds after which a command is killed' },
  autoContext: { ...whole(0, 100_000), fallback: 1000, about: 'Tokens that oaw may add to a message; 0 adds none' },
  skillJudge: { ...toggle, fallback: false, about: 'Ask the model when the choice of a skill is in doubt' },
  embeddingModel: {
    ...text,
    about:
      "Ollama's model for searching by meaning; none is for keywords alone. Unset, embeddinggemma or nomic-embed-text",
  },
  offerEmbedding: {
    ...toggle,
    fallback: true,
    about: 'Offer to pull an embedding model; it turns itself off once it has',
  },
  autoCommit: {
    ...toggle,
    fallback: false,
    about: "Commit each of the agent's changes once it is made, without hooks",
  },
  'checkpoints.days': { ...whole(1, 3650), fallback: 30, about: 'How long checkpoints are kept' },
  'checkpoints.megabytes': {
    ...whole(1, 100_000),
    fallback: 500,
    about: "The most that a project's checkpoints may take",
  },
  warmUp: { ...toggle, fallback: true, about: 'Have a local server read the prompt while you type' },
  layout: {
    ...oneOf(['auto', 'split', 'tabs']),
    fallback: 'auto' as const,
    about: 'Panes side by side, or as tabs; auto splits from 110 columns',
  },
  theme: {
    ...oneOf(['auto', 'dark', 'light', 'high-contrast']),
    fallback: 'auto' as const,
    about: 'Auto asks the terminal for its background',
  },
  borders: {
    ...oneOf(['unicode', 'ascii']),
    fallback: 'unicode' as const,
    about: 'The characters of borders and marks',
  },
  mouse: {
    ...toggle,
    fallback: false,
    about: "Click and wheel in panes and menus, at the cost of the terminal's own selection",
  },
  bidi: {
    ...oneOf(BIDI_MODES),
    fallback: 'auto' as const,
    about: 'Who orders and joins Persian and Arabic: oaw (app) or the terminal',
  },
  scratchFolder: { ...text, fallback: '~/oaw-scratch', about: 'Where the scratch workspace is' },
  terminalShell: { ...text, about: "The terminal pane's shell, by name or path; else your usual one" },
} satisfies Record<string, Setting>;

/** Set for one model, as `models.NAME.KEY`. Unset ones are left to the server. */
export const MODEL_SETTINGS = {
  contextWindow: { ...whole(MIN_WINDOW, 10_000_000), about: 'The window, in tokens' },
  think: { ...oneOf(THINK_LEVELS), about: 'Thinking, for models that can' },
  toolCalls: { ...oneOf(['native', 'prompt']), about: 'Send tool schemas, or describe the tools in the prompt' },
  temperature: { ...decimal(0, 2), about: 'Sampling temperature' },
  topP: { ...decimal(0, 1), about: 'Nucleus sampling' },
  topK: { ...whole(0, 1000), about: 'Top-k sampling' },
  minP: { ...decimal(0, 1), about: 'Min-p sampling' },
  repeatPenalty: { ...decimal(0, 2), about: 'Penalty on repeated tokens' },
  presencePenalty: { ...decimal(-2, 2), about: 'Penalty on tokens already present' },
  seed: { ...whole(0, 2 ** 31 - 1), about: 'Seed for repeatable sampling' },
  patience: { ...whole(1, 1_000_000), about: 'Seconds for which it may be silent; an hour if unset' },
  inputPrice: { ...decimal(0, 10_000), about: 'Dollars for a million prompt tokens' },
  outputPrice: { ...decimal(0, 10_000), about: 'Dollars for a million reply tokens' },
} satisfies Record<string, Setting>;

export type SettingKey = keyof typeof SETTINGS;

export type SettingValue<Key extends SettingKey> =
  z.infer<(typeof SETTINGS)[Key]['type']> | ((typeof SETTINGS)[Key] extends { fallback: unknown } ? never : undefined);

export type ModelSettings = { [Key in keyof typeof MODEL_SETTINGS]?: z.infer<(typeof MODEL_SETTINGS)[Key]['type']> };

export function modelKey(model: string, key: keyof ModelSettings): string {
  return `models.${model}.${key}`;
}

/** Settings that are set for a name of the user's choosing, which stands in place of NAME. */
export const NAMED_SETTINGS: Record<string, Setting> = {
  'keys.NAME': {
    type: z.string().check(z.regex(KEY_NAME)),
    takes: 'a key such as ctrl+t, alt+x, f2 or none',
    about: "The command's key",
  },
  'skills.NAME': { ...oneOf(SKILL_MODES), fallback: 'auto', about: "The skill's mode" },
  'profiles.NAME.provider': { ...oneOf(PROVIDERS), fallback: 'openai', about: "The profile's kind of server" },
  'profiles.NAME.baseUrl': { ...address, about: 'Its address' },
  'profiles.NAME.model': { ...text, about: 'Its model; follows the last one used' },
  'mcpServers.NAME.command': { ...text, about: "The MCP server's program" },
  'mcpServers.NAME.args': { type: z.array(word), takes: list.takes, about: 'Its arguments' },
  'mcpServers.NAME.env.NAME': { ...secret, about: 'One of its variables' },
  'mcpServers.NAME.url': { ...address, about: "An HTTP server's address" },
  'mcpServers.NAME.headers.NAME': { ...secret, about: 'A header for it' },
  'mcpServers.NAME.type': {
    ...oneOf(['stdio', 'http', 'sse']),
    about: 'Needed only for sse, the older HTTP transport',
  },
  'mcpServers.NAME.disabled': { ...toggle, about: 'Leave the server out' },
};

const NAME_PATTERNS = Object.entries(NAMED_SETTINGS).map(([key, setting]) => {
  // A name that ends the key may hold dots.
  const pattern = key.replaceAll('.', '\\.').replace(/NAME$/, '\\S+').replace('NAME', '[\\w-]+');
  return [new RegExp(`^${pattern}$`), setting] as const;
});

export function findSetting(key: string): Setting | undefined {
  const modelOption = /^models\..+\.(\w+)$/.exec(key)?.[1];
  const table: Record<string, Setting> = modelOption ? MODEL_SETTINGS : SETTINGS;
  if (Object.hasOwn(table, modelOption ?? key)) return table[modelOption ?? key];
  return NAME_PATTERNS.find(([pattern]) => pattern.test(key))?.[1];
}
