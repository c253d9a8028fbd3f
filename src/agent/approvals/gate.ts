import { messageOf } from '../../services/errors.ts';
import type { Action } from '../../services/settings/permissions.ts';
import type { PermissionMode } from '../../services/settings/schema.ts';
import { PROJECT_CODE } from '../../services/trust/content.ts';
import type { Trustable } from '../../services/trust/trust.ts';
import type { Planner } from '../plan/planner.ts';
import { submitPlan } from '../plan/submit-plan.ts';
import type { Scope, Tool, Workplace } from '../tools/tool.ts';
import { CommandCheck } from './command-check.ts';
import { pushIn } from './push-check.ts';
import { COMMAND_TOOL, covers, formatRule, type Rule, restrains, startsWith } from './rules.ts';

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
  /** What a yes would trust. */
  trusts?: Trustable[];
}

type Decision = { kind: 'allow' } | { kind: 'deny'; why: string } | Question;

/** With how the call is to run. */
export type Verdict = Decision & { isRead?: boolean; isSandboxed?: boolean };

export type Rules = Record<Action, Rule[]>;

export interface Policy {
  mode: PermissionMode;
  /** From the command line. */
  allow: Rule[];
  deny: Rule[];
  /** From the settings, as they are now. */
  saved(): Rules;
  save(rule: Rule): void;
  sandboxesAll: boolean;
}

interface Call {
  tool: Tool;
  scope: Scope;
  isRead: boolean;
  /** Only those that bear on it. */
  rules: Rules;
}

const ALLOW = { kind: 'allow' } as const;
const PLAN_WAITS = 'Nothing is changed while a plan waits for the user, who can approve or cancel it: oaw plan show.';
const PLANNING = 'Until a plan is approved, nothing can be changed or run. Put this in the plan.';

/** Decides whether a call runs, is refused, or needs the user's word. One gate serves one conversation. */
export class Gate {
  mode: PermissionMode;
  private readonly granted: Rule[] = [];

  constructor(
    private readonly workplace: Workplace,
    private readonly policy: Policy,
    private readonly planner?: Pick<Planner, 'isWaiting' | 'approvedSteps'>,
  ) {
    this.mode = policy.mode;
  }

  get isPlanning(): boolean {
    return !this.planner?.approvedSteps && (this.mode === 'plan' || this.planner?.isWaiting === true);
  }

  grant(rule: Rule, where: 'conversation' | 'project'): void {
    if (where === 'project') this.policy.save(rule);
    else this.granted.push(rule);
  }

  /**
   * `calledAs` is `use_tool` when the call came that way, and `found` are files that only its preview could name.
   * Throws a `Failure` for a path outside the project.
   */
  async judge(tool: Tool, args: Record<string, unknown>, calledAs: string, found: string[] = []): Promise<Verdict> {
    const { folder } = this.workplace;
    const scope = tool.reach(args, this.workplace);
    const isCommand = scope.command !== undefined;
    const rules = this.rulesFor(
      [tool.name, tool.ruledAs ?? '', calledAs, isCommand || scope.standsFor ? COMMAND_TOOL : ''],
      tool,
      isCommand,
    );
    const denied = rules.deny.find(({ prefix = [] }) => startsWith(scope.standsFor ?? [], prefix));
    if (denied) return { kind: 'deny', why: `The rule ${formatRule(denied)} forbids this call.` };
    if (tool === submitPlan)
      return this.isPlanning ? ALLOW : { kind: 'deny', why: 'There is no plan to submit. Do the work.' };

    const files = [...(scope.paths ?? []), ...found].map((path) => folder.resolve(path));
    const secret = files.find((file) => folder.isSecret(file));
    const isRead = tool.effect === 'read' || (!secret && (await tool.onlyReads?.(args, this.workplace)) === true);
    if (!isRead && this.isPlanning) return { kind: 'deny', why: this.mode === 'plan' ? PLANNING : PLAN_WAITS };
    if (secret) return { kind: 'ask', reason: `${secret.name} may hold secrets`, secret: secret.name, isRead };
    const guarded = isRead ? undefined : files.find((file) => folder.isProtected(file));
    if (guarded) return { kind: 'ask', reason: `${guarded.name} belongs to Git or oaw` };

    const isSandboxed = isCommand && (this.mode === 'auto' || this.policy.sandboxesAll);
    const trouble =
      isSandboxed || (this.mode === 'auto' && !isRead)
        ? await this.workplace.sandbox.require().catch(messageOf)
        : undefined;
    if (trouble) return { kind: 'deny', why: trouble };
    const call = { tool, scope, isRead, rules };
    if (scope.command !== undefined) return this.judgeCommand(call, scope.command, isSandboxed);
    return {
      ...(await this.judgeTool(
        call,
        files.map(({ name }) => name),
      )),
      isRead,
    };
  }

  private async judgeTool({ tool, scope, isRead, rules }: Call, files: string[]): Promise<Decision> {
    const asked = rules.ask.find(({ prefix = [] }) => startsWith(scope.standsFor ?? [], prefix));
    if (asked) return { kind: 'ask', reason: `the rule for ${formatRule(asked)} says to ask` };
    if (
      (isRead && !scope.sends) ||
      scope.internal === 'unasked' ||
      rules.allow.some((rule) => this.policy.allow.includes(rule))
    )
      return ALLOW;
    const isEdit = tool.effect === 'edit';
    const planned = this.planner?.approvedSteps?.flatMap((step) => step.files) ?? [];
    const isOpen = this.mode === 'acceptEdits' || this.mode === 'auto' || files.every((file) => planned.includes(file));
    if (isEdit && isOpen && files.length) return ALLOW;

    const trusts = this.workplace.trust.lacking((await tool.reliesOn?.(this.workplace)) ?? []);
    if (rules.allow.length && trusts.length === 0) return ALLOW;
    const ruled = tool.ruledAs ?? tool.name;
    const option = `--allow ${ruled}${isEdit ? ' or --permission-mode acceptEdits' : ''}`;
    return { kind: 'ask', always: { tool: ruled }, option, reason: scope.sends, trusts };
  }

  private async judgeCommand({ tool, scope, rules }: Call, command: string, isSandboxed: boolean): Promise<Verdict> {
    const { folder, shell, trust } = this.workplace;
    const syntax = scope.isQuoted ? 'sh' : shell.syntax;
    const check = new CommandCheck(command, syntax, folder);
    const denied = await check.ruleThatFits(rules.deny);
    if (denied) return { kind: 'deny', why: `The rule ${formatRule(denied)} forbids this call.` };
    const push = await pushIn(command, syntax, folder.root);
    if (push) return { kind: 'ask', reason: isSandboxed ? 'it pushes, outside the sandbox' : 'it pushes', push };
    const asked = await check.ruleThatFits(rules.ask);
    if (asked) return { kind: 'ask', reason: `the rule for ${formatRule(asked)} says to ask`, isSandboxed };

    const isPlanned = this.planner?.approvedSteps?.some(({ commands }) => commands.includes(command.trim()));
    const given = rules.allow.filter((rule) => this.policy.allow.includes(rule));
    const isOpen = this.mode === 'auto' || isPlanned || given.some(({ prefix }) => !prefix);
    const allowsAll = isOpen || rules.allow.some(({ prefix }) => !prefix);
    if (allowsAll && rules.deny.length + rules.ask.length > 0 && (await check.isObscure()))
      return { kind: 'ask', reason: 'it cannot be checked against the deny rules', isSandboxed };
    if (isOpen) return { ...ALLOW, isSandboxed };

    const question = allowsAll ? undefined : await check.question(rules.allow);
    const local = rules.allow.filter(({ isGlobal }) => !isGlobal);
    const isByGlobalRule = !question && local.every(({ prefix }) => prefix) && (await check.question(local));
    const trusts = isSandboxed
      ? []
      : trust.lacking([...(isByGlobalRule ? [PROJECT_CODE] : []), ...(await check.reliances(given))]);
    if (!question && trusts.length === 0) return { ...ALLOW, isSandboxed };
    const option =
      tool.name === COMMAND_TOOL
        ? (question?.option ?? `oaw trust, or --allow ${COMMAND_TOOL}`)
        : `--allow ${tool.name}`;
    const reason = question ? question.reason : 'it runs what you have not trusted yet';
    return { kind: 'ask', always: question?.always, reason, option, trusts, isSandboxed };
  }

  /** Allowing `use_tool` allows nothing behind it. */
  private rulesFor(names: string[], tool: Tool, isCommand: boolean): Rules {
    const saved = this.policy.saved();
    const own = (rules: Rule[]) => rules.filter((rule) => names.some((name) => restrains(rule, name)));
    const allow = own([...this.policy.allow, ...this.granted, ...saved.allow]);
    return {
      deny: own([...this.policy.deny, ...saved.deny]),
      ask: own(saved.ask),
      allow: allow.filter(
        (rule) => covers(rule, tool.ruledAs ?? tool.name) || (isCommand && rule.tool === COMMAND_TOOL),
      ),
    };
  }
}
