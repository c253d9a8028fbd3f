import { suggestedModels } from '../../../services/models/ranking.ts';
import { startableOllama } from '../../../services/models/start-ollama.ts';
import { stripControls } from '../../../services/text/safe-text.ts';
import { byteSize } from '../../../services/text/wording.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { type Line, span, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { type Choice, ChoiceList } from '../../widgets/choice-list.ts';
import { gauge } from '../../widgets/gauge.ts';
import type { Connection, Trouble } from './connection.ts';
import type { Job, ModelActions } from './model-actions.ts';

type Offer = Choice<() => Promise<void>>;

const MAX_WIDTH = 72;

/** With no model to talk to, offers the ways to get one. It stands above the composer and leaves typing alone. */
export class SetupPanel {
  private offers?: { trouble: Trouble; list: ChoiceList<Offer['value']> };

  constructor(
    private readonly connection: Connection,
    private readonly actions: ModelActions,
    /** Runs an offer, and reports its failure. */
    private readonly attempt: (action: () => Promise<void>) => void,
  ) {}

  onKey({ name }: Key): boolean {
    const { job } = this.actions;
    if (job && name === 'escape') job.controller.abort();
    if (job) return name === 'escape';
    const list = this.list();
    if (name !== 'enter' || !list?.selected) return list?.onKey(name) ?? false;
    this.attempt(list.selected.value);
    return true;
  }

  lines(width: number): Line[] {
    if (this.actions.job) return jobLines(this.actions.job, width);
    const list = this.list();
    if (!list) return [];
    return [
      ...wrap([span(stripControls(this.connection.trouble?.message ?? ''), theme.warning)], width),
      ...list.lines(Math.min(width, MAX_WIDTH), list.choices.length),
      [span('↑↓ move   Enter choose', theme.faint)],
    ];
  }

  private list(): ChoiceList<Offer['value']> | undefined {
    const { trouble } = this.connection;
    if (trouble !== this.offers?.trouble)
      this.offers = trouble && { trouble, list: new ChoiceList(this.offersFor(trouble)) };
    return this.offers?.list;
  }

  private offersFor({ unreachable, server }: Trouble): Offer[] {
    const { actions, connection } = this;
    const offers: Offer[] = [];
    if (server?.provider === 'ollama' && unreachable) {
      const program = startableOllama(server.url);
      if (program)
        offers.push({
          label: 'Start Ollama',
          detail: 'it keeps running after oaw',
          value: () => actions.start(program),
        });
    } else if (server?.provider === 'ollama') {
      const wanted = connection.chooser.expectedName;
      if (wanted) offers.push({ label: `Pull ${wanted}`, value: () => actions.pull(wanted) });
      for (const { name, bytes } of suggestedModels().filter((model) => model.name !== wanted)) {
        offers.push({ label: `Pull ${name}`, detail: byteSize(bytes), value: () => actions.pull(name) });
      }
    }
    if (!unreachable) offers.push({ label: 'Choose a model', value: () => actions.chooseModel() });
    const notInstalled = server?.provider === 'ollama' && offers.length === 0;
    return [
      ...offers,
      { label: 'Enter an endpoint', detail: 'Ollama, OpenAI or Anthropic', value: () => actions.enterEndpoint() },
      {
        label: 'Try again',
        detail: notInstalled ? 'get Ollama at ollama.com/download' : '',
        value: () => connection.connect(),
      },
    ];
  }
}

function jobLines({ label, completed, total }: Job, width: number): Line[] {
  const heading = [span(`${stripControls(label)}…`, theme.strong), span('   Esc cancels', theme.faint)];
  if (total === 0) return [heading];
  const figures = ` ${Math.floor((100 * completed) / total)}%  ${byteSize(completed)} of ${byteSize(total)}`;
  return [
    heading,
    [span(gauge(completed / total, Math.max(4, Math.min(40, width - 28))), theme.accent), span(figures)],
  ];
}
