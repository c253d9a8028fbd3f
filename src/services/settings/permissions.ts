import { messageOf } from '../errors.ts';
import { mistakeAt } from './json-file.ts';
import type { Scope, Settings } from './settings.ts';

export const ACTIONS = ['deny', 'ask', 'allow'] as const;
export type Action = (typeof ACTIONS)[number];

export interface SavedRule {
  action: Action;
  rule: string;
  scope: Scope;
}

/** The rules in the settings. Unlike other settings, the global ones and the project's both apply. */
export class Permissions {
  constructor(private readonly settings: Settings) {}

  /** As the files are now, since another oaw may have added a denial. */
  list(): SavedRule[] {
    this.settings.reload();
    return (['project', 'global'] as const).flatMap((scope) =>
      ACTIONS.flatMap((action) => this.rules(action, scope).map((rule) => ({ action, rule, scope }))),
    );
  }

  /** The list, each rule as `read` understands it. One that it refuses is a mistake in its file. */
  read<Parsed>(read: (rule: string) => Parsed): (SavedRule & { parsed: Parsed })[] {
    return this.list().map((saved) => {
      try {
        return { ...saved, parsed: read(saved.rule) };
      } catch (error) {
        throw mistakeAt(this.settings.files[saved.scope] as string, `permissions.${saved.action}`, messageOf(error));
      }
    });
  }

  /** With no action, the rule is removed. False when that changes nothing. */
  set(rule: string, action: Action | undefined, scope: Scope): boolean {
    return this.settings.changing(scope, () => this.move(rule, action, scope));
  }

  private move(rule: string, action: Action | undefined, scope: Scope): boolean {
    this.settings.reload();
    const changed = ACTIONS.filter((one) => this.rules(one, scope).includes(rule) !== (one === action));
    for (const one of changed) {
      const rules = [...this.rules(one, scope).filter((other) => other !== rule), ...(one === action ? [rule] : [])];
      this.settings.set(`permissions.${one}`, rules.length ? rules : undefined, scope);
    }
    return changed.length > 0;
  }

  private rules(action: Action, scope: Scope): string[] {
    return this.settings.inScope(`permissions.${action}`, scope) ?? [];
  }
}
