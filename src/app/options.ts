import { type Command, Option } from 'commander';
import type { ModelOverrides } from '../services/models/model-chooser.ts';
import {
  MODEL_SETTINGS,
  type PermissionMode,
  type Provider,
  SETTINGS,
  type Setting,
  whole,
} from '../services/settings/schema.ts';
import type { Override, Settings } from '../services/settings/settings.ts';
import { parseSetting } from '../services/settings/values.ts';

const OUTPUT_FORMATS = ['text', 'json', 'stream-json'] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

/** The options that every command takes. */
export interface Options {
  directory?: string;
  print?: string | true;
  outputFormat: OutputFormat;
  inputFormat: 'text' | 'stream-json';
  jsonSchema?: string;
  profile?: string;
  provider?: Provider;
  baseUrl?: string;
  model?: string;
  contextWindow?: number;
  permissionMode?: PermissionMode;
  allow?: string[];
  deny?: string[];
  continue?: boolean;
  resume?: string;
  maxSteps?: number;
  systemPrompt?: string;
  json?: boolean;
}

export function addOptions(program: Command): void {
  const repeated = (value: string, earlier: string[] = []) => [...earlier, value];
  program
    .option('-p, --print [prompt]', 'run one turn and print the answer; piped input is added to the prompt')
    .addOption(new Option('--output-format <format>', 'what --print prints').choices(OUTPUT_FORMATS).default('text'))
    .addOption(
      new Option('--input-format <format>', 'with stream-json, take commands until the input ends')
        .choices(['text', 'stream-json'])
        .default('text'),
    )
    .option('--json-schema <schema>', 'make the answer JSON that fits this schema, or the one in this file')
    .option('-C, --directory <dir>', 'work on this folder')
    .option('--profile <name>', 'a named endpoint [OAW_PROFILE]')
    .addOption(settingOption('--provider <name>', 'the kind of server [OAW_PROVIDER]', SETTINGS.provider))
    .option('--base-url <url>', 'the model server [OAW_BASE_URL, OLLAMA_HOST]')
    .option('-m, --model <name>', 'default: the last used, else the best installed [OAW_MODEL]')
    .addOption(settingOption('--context-window <tokens>', 'remembered for the model', MODEL_SETTINGS.contextWindow))
    .addOption(settingOption('--permission-mode <mode>', 'what runs unasked', SETTINGS.permissionMode))
    .option('--allow <rule>', 'run unasked: edit_file, run_command or "run_command(npm test)"; repeatable', repeated)
    .option('--deny <rule>', 'never run; wins over every other rule', repeated)
    .addOption(new Option('-c, --continue', "go on with this project's latest conversation").conflicts('resume'))
    .option('-r, --resume <id>', 'go on with a conversation')
    .addOption(settingOption('--max-steps <count>', 'the most model calls in a turn', SETTINGS.maxSteps))
    .option('--system-prompt <name>', 'default, explain, review, or one of your own')
    .option('--json', 'print data as JSON');
}

export function countOption(flags: string, help: string, max: number, min = 1): Option {
  return settingOption(flags, help, { ...whole(min, max), about: help });
}

function settingOption(flags: string, help: string, setting: Setting): Option {
  const option = new Option(flags, help);
  option.argChoices = setting.choices;
  return option.argParser((typed) => parseSetting(setting, typed, option.long ?? flags));
}

/** A profile on the command line wins over the server and model that the environment names. */
export function modelOverrides(options: Options): ModelOverrides {
  const usual = (name: string) => (options.profile ? undefined : variable(name));
  const provider = usual('OAW_PROVIDER');
  const namesServer = options.provider ?? options.baseUrl;
  return {
    profile: options.profile ?? (namesServer ? undefined : variable('OAW_PROFILE')),
    provider: options.provider ?? (provider ? parseSetting(SETTINGS.provider, provider, 'OAW_PROVIDER') : undefined),
    baseUrl: options.baseUrl ?? usual('OAW_BASE_URL'),
    ollamaHost: variable('OLLAMA_HOST'),
    model: options.model ?? usual('OAW_MODEL'),
    contextWindow: options.contextWindow,
  };
}

/** By the setting that each stands in for. */
export function settingOverrides(options: Options, settings: Settings): Map<string, Override> {
  const provider = modelOverrides(options).provider ?? settings.get('provider');
  const option = (key: string, source: string, value: unknown) => [key, { value, source }] as const;
  const environment = (key: string, name: string) => option(key, name, variable(name));
  // Later ones win.
  const given = [
    environment('ollama.baseUrl', 'OLLAMA_HOST'),
    environment('embeddingModel', 'OLLAMA_EMBEDDING_MODEL'),
    environment('hindsight.baseUrl', 'HINDSIGHT_API_URL'),
    environment('profile', 'OAW_PROFILE'),
    environment('provider', 'OAW_PROVIDER'),
    environment(`${provider}.baseUrl`, 'OAW_BASE_URL'),
    environment(`${provider}.model`, 'OAW_MODEL'),
    option('profile', '--profile', options.profile),
    option('provider', '--provider', options.provider),
    option(`${provider}.baseUrl`, '--base-url', options.baseUrl),
    option(`${provider}.model`, '--model', options.model),
    option('permissionMode', '--permission-mode', options.permissionMode),
    option('maxSteps', '--max-steps', options.maxSteps),
    option('systemPrompt', '--system-prompt', options.systemPrompt),
  ];
  return new Map(given.filter(([, { value }]) => value !== undefined));
}

export function variable(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}
