import { isSameModel } from '../../services/models/names.ts';
import { bestModel, describeModel } from '../../services/models/ranking.ts';
import { createModelChooser } from '../models.ts';
import type { Options } from '../options.ts';
import { settingsIn } from '../project.ts';
import { printList } from '../stdio.ts';

export async function listModels(options: Options): Promise<void> {
  const chooser = createModelChooser(settingsIn(options.directory), options);
  const server = await chooser.server();
  const listed = await server.list();
  const chosen = chooser.expectedName ?? bestModel(listed)?.name ?? '';
  // An endpoint need not list the model that it serves.
  if (server.provider !== 'ollama' && chosen && !listed.some((model) => isSameModel(model.name, chosen))) {
    listed.unshift({ name: chosen, cloud: false });
  }
  const models = listed.map((model) => ({ ...model, current: isSameModel(model.name, chosen) }));
  const none = server.provider === 'ollama' ? 'Get one with: ollama pull NAME' : 'Name one with --model.';
  printList(
    models,
    options.json,
    (model) => [`${model.current ? '*' : ' '} ${model.name}`, describeModel(model)],
    `The server lists no models. ${none}`,
  );
}
