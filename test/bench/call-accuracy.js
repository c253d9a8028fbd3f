// Scores the certain calls between files against what a compiler or jedi says. The scripts in truth/ make the answers.
import fs from 'node:fs';
import { jsonLines, projectsIn } from './corpus.js';

const keyOf = (file, targetFile, name) => JSON.stringify([file, targetFile, name]);

export async function measureCalls(report, _runs, { corpus }) {
  for (const { name, answers, oaw } of projectsIn(corpus, '.jsonl')) {
    const beside = (suffix) => fs.readFileSync(answers.replace(/\.jsonl$/, suffix), 'utf8');
    const covered = new Set(beside('.files.txt').split('\n'));
    const counts = (file, target) => file !== target && covered.has(file) && covered.has(target);
    const keysOf = (rows) => new Set(rows.map((row) => keyOf(row.file, row.callee_file, row.callee_name)));
    const truth = keysOf(jsonLines(beside('.jsonl')).filter((row) => counts(row.file, row.callee_file)));
    const undecided = keysOf(jsonLines(beside('.neutral.jsonl')));

    const [right, wrong] = [new Set(), new Set()];
    for (const { kind, certain, file, target_file, target_name } of jsonLines(
      await oaw('graph', '--format', 'jsonl'),
    )) {
      if (kind !== 'calls' || !certain || !counts(file, target_file)) continue;
      const key = keyOf(file, target_file, target_name);
      if (truth.has(key)) right.add(key);
      else if (!undecided.has(key) && !undecided.has(keyOf(file, null, target_name))) wrong.add(key);
    }
    report(`${name}, precision`, (100 * right.size) / (right.size + wrong.size), '%');
    report(`${name}, recall`, (100 * right.size) / truth.size, '%');
  }
}
