// `oaw permissions` and `oaw trust`.
import { formatRule, parseTypedRule } from '../../agent/approvals/rules.ts';
import { TOOL_NAMES } from '../../agent/tools/toolbox.ts';
import { Failure, messageOf } from '../../services/errors.ts';
import { configsInProject } from '../../services/mcp/config.ts';
import { type Action, Permissions } from '../../services/settings/permissions.ts';
import { showControls } from '../../services/text/safe-text.ts';
import { gitPrograms, makefileIn, PROJECT_CODE, scriptsIn } from '../../services/trust/content.ts';
import { type Trustable, trustLines } from '../../services/trust/trust.ts';
import type { Options } from '../options.ts';
import { createTrust, openProject, settingsIn } from '../project.ts';
import { print, printError, printJson, printList } from '../stdio.ts';

export function listRules({ directory, json }: Options): void {
  printList(
    new Permissions(settingsIn(directory)).list(),
    json,
    ({ scope, action, rule }) => [scope, action, rule],
    'No rule is saved.',
  );
}

export function setRule(
  typed: string,
  action: Action | undefined,
  own: { project?: boolean },
  { directory }: Options,
): void {
  const permissions = new Permissions(own.project ? openProject(directory).settings : settingsIn(directory));
  const scope = own.project ? 'project' : 'global';
  // A rule that was written wrongly by hand can still be removed.
  if (!action && permissions.set(typed, undefined, scope)) return;
  const isChanged = permissions.set(formatRule(parseTypedRule(typed, TOOL_NAMES)), action, scope);
  if (!action && !isChanged) throw new Failure(`There is no ${scope} rule ${typed}.`);
}

export function checkRules(rules: string[]): void {
  for (const rule of rules) parseTypedRule(rule, TOOL_NAMES);
}

export async function showTrust(own: { yes?: boolean; forget?: boolean }, { directory, json }: Options): Promise<void> {
  const project = openProject(directory);
  const trust = createTrust(project);
  const items = [
    PROJECT_CODE,
    ...(await gitPrograms(project.path)),
    ...scriptsIn(project.path),
    ...makefileIn(project.path),
    ...mcpServersIn(project.path),
  ];
  if (own.forget) trust.forget();
  else if (own.yes) trust.add(items);
  const lacking = trust.lacking(items);
  if (json)
    return printJson(
      items.map((item) => ({ name: item.name, lines: item.lines, trusted: !lacking.includes(item) })),
      2,
    );
  const marked = items.map((item) => ({
    ...item,
    name: `${item.name} (${lacking.includes(item) ? 'not ' : ''}trusted)`,
  }));
  print(showControls(trustLines(marked).join('\n')));
  if (lacking.length) printError('Trust it with: oaw trust --yes');
}

/** A mistake in their file must not keep the rest from being trusted or forgotten. */
function mcpServersIn(root: string): Trustable[] {
  try {
    return configsInProject(root).trustables;
  } catch (error) {
    printError(`oaw: ${messageOf(error)} Its servers are left out.`);
    return [];
  }
}
