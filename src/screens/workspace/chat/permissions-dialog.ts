import { formatRule, parseTypedRule } from '../../../agent/approvals/rules.ts';
import { TOOL_NAMES } from '../../../agent/tools/toolbox.ts';
import { ACTIONS, type Action, type Permissions, type SavedRule } from '../../../services/settings/permissions.ts';
import type { Scope } from '../../../services/settings/settings.ts';
import type { Display } from '../../terminal/display.ts';
import { askForm } from '../../widgets/form.tsx';
import { pick } from '../../widgets/picker.tsx';

const REMOVE = 'remove';
const NEW_RULE: SavedRule = { rule: '', action: 'allow', scope: 'project' };

/** Lists the saved rules, and edits them until the user closes the list. */
export async function editPermissions(display: Display, permissions: Permissions): Promise<void> {
  for (;;) {
    const saved = permissions
      .list()
      .map((one) => ({ label: `${one.action.padEnd(6)}${one.rule}`, detail: one.scope, value: one }));
    const old = await pick(display, 'Permissions: deny wins, then ask', [
      { label: 'Add a rule', value: NEW_RULE },
      ...saved,
    ]);
    if (!old) return;
    await askForm(display, {
      title: 'Rule',
      fields: [
        {
          name: 'rule',
          label: 'Calls',
          initial: old.rule,
          help: 'A tool, such as edit_file; or run_command(npm test).',
        },
        { name: 'action', label: 'Policy', initial: old.action, choices: [...ACTIONS, ...(old.rule ? [REMOVE] : [])] },
        { name: 'scope', label: 'Where', initial: old.scope, choices: ['project', 'global'] },
      ],
      accept({ rule: typed = '', action, scope }) {
        const rule = action === REMOVE ? undefined : formatRule(parseTypedRule(typed, TOOL_NAMES));
        if (rule) permissions.set(rule, action as Action, scope as Scope);
        if (rule !== old.rule || scope !== old.scope) permissions.set(old.rule, undefined, old.scope);
      },
    });
  }
}
