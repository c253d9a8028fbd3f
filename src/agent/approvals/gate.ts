import type { PermissionMode } from '../../services/settings/schema.ts';
import type { Tool, Workplace } from '../tools/tool.ts';
import { checkCommand } from './command-check.ts';
import { pushIn } from './push-check.ts';
import { formatRule, type Rule } from './rules.ts';

export interface Question {
  kind: 'ask';
  reason?: string;
  /** The rule that answering "always" would add. */
  always?: Rule;
  /** The command-line option that would have allowed the call. */
  option?: string;
  /** The secret file that the call would open. */
  secret?: string;
  /** What the call would push. */
  push?: string[];
}

export type Verdict = { kind: 'allow' } | { kind: 'deny'; rule: string } | Question;

export interface Policy {
  mode: PermissionMode;
  allow: Rule[];
  deny: Rule[];
}

/** Decides whether a call runs, is refused, or needs the user's word. One gate serves one conversation. */
export class Gate {
  mode: PermissionMode;
  private readonly allow: Rule[];
  private readonly deny: Rule[];

  constructor(
    private readonly workplace: Workplace,
    policy: Policy,
  ) {
    this.mode = policy.mode;
    this.allow = [...policy.allow];
    this.deny = policy.deny;
  }

  grant(rule: Rule): void {
    this.allow.push(rule);
  }

  /** `calledAs` is `use_tool` when the call came that way. Throws a `Failure` for a path outside the project. */
  async judge(tool: Tool, args: Record<string, unknown>, calledAs: string): Promise<Verdict> {
    const { folder, shell } = this.workplace;
    const denied = this.deny.find((rule) => !rule.prefix && (rule.tool === tool.name || rule.tool === calledAs));
    if (denied) return { kind: 'deny', rule: formatRule(denied) };

    const { paths = [], command } = tool.reach(args);
    const files = paths.map((path) => folder.resolve(path));
    const secret = files.find((file) => folder.isSecret(file));
    if (secret) return { kind: 'ask', reason: `${secret.name} may hold secrets`, secret: secret.name };
    if (tool.effect === 'read') return { kind: 'allow' };
    const guarded = files.find((file) => folder.isProtected(file));
    if (guarded) return { kind: 'ask', reason: `${guarded.name} belongs to Git or oaw` };

    const own = (rules: Rule[]) => rules.filter((rule) => rule.tool === tool.name);
    if (command !== undefined) {
      const verdict = await checkCommand(command, shell.syntax, folder, {
        allow: own(this.allow),
        deny: own(this.deny),
      });
      const push = verdict.kind === 'deny' ? undefined : await pushIn(command, shell.syntax, folder.root);
      return push ? { kind: 'ask', reason: 'it pushes', push } : verdict;
    }
    const isEdit = tool.effect === 'edit';
    if (own(this.allow).length || (isEdit && this.mode === 'acceptEdits')) return { kind: 'allow' };
    const option = `--allow ${tool.name}${isEdit ? ' or --permission-mode acceptEdits' : ''}`;
    return { kind: 'ask', always: { tool: tool.name }, option };
  }
}
