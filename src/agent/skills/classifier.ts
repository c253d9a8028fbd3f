// Tells which built-in skill a request calls for: logistic regression, which the build trains on examples/.
import fs from 'node:fs';
import { assetPath } from '../../services/assets.ts';
import { wordsIn } from '../../services/memory/language/terms.ts';
import { BUCKETS, type Features, featuresOf } from './features.ts';

export const WEIGHTS_FILE = 'skill-weights';
export const NO_SKILL = 'none';

const EPOCHS = 8;
const RATE = 0.5;
/** A weight is stored as one byte, in these steps. */
const STEP = 1 / 8;
/** It spreads the examples of each label over an epoch, in the same way every time. */
const STRIDE = 7919;

export class Classifier {
  private static shipped?: Classifier;

  private constructor(
    private readonly labels: string[],
    /** For each bucket and then for the bias, one for each label. */
    private readonly weights: Int8Array | Float32Array,
  ) {}

  static builtIn(): Classifier {
    Classifier.shipped ??= Classifier.fromBytes(fs.readFileSync(assetPath(WEIGHTS_FILE)));
    return Classifier.shipped;
  }

  static fromBytes(bytes: Buffer): Classifier {
    const end = bytes.indexOf('\n');
    const weights = new Int8Array(bytes.buffer, bytes.byteOffset + end + 1, bytes.length - end - 1);
    return new Classifier(bytes.toString('utf8', 0, end).split(' '), weights);
  }

  /** Gives the bytes of the result. Each weight has its own rate, which falls as it is corrected (AdaGrad). */
  static train(examples: [label: string, request: string][]): Buffer {
    const labels = [...new Set(examples.map(([label]) => label))].sort();
    const rows = examples.map(([label, request]) => ({ label, features: featuresOf(request, wordsIn(request)) }));
    const weights = new Float32Array((BUCKETS + 1) * labels.length);
    const corrections = new Float32Array(weights.length).fill(0.01);
    const learner = new Classifier(labels, weights);
    for (let step = 0; step < EPOCHS * rows.length; step++) {
      const { label, features } = rows[(step * STRIDE) % rows.length] as (typeof rows)[number];
      const errors = [...learner.chances(features)].map(([name, chance]) => Number(name === label) - chance);
      for (const [bucket, value] of [...features, [BUCKETS, 1] as const]) {
        for (let index = 0; index < errors.length; index++) {
          const at = bucket * labels.length + index;
          const gradient = (errors[index] as number) * value;
          corrections[at] = (corrections[at] as number) + gradient ** 2;
          weights[at] = (weights[at] as number) + (RATE * gradient) / Math.sqrt(corrections[at]) / STEP;
        }
      }
    }
    const rounded = Int8Array.from(weights, (weight) => Math.max(-127, Math.min(127, Math.round(weight))));
    return Buffer.concat([Buffer.from(`${labels.join(' ')}\n`), new Uint8Array(rounded.buffer)]);
  }

  /** By label. They add up to 1, with that of `none`. */
  chances(features: Features): Map<string, number> {
    const { labels, weights } = this;
    const sums = labels.map((_, index) => {
      let sum = weights[BUCKETS * labels.length + index] as number;
      for (const [bucket, value] of features) sum += (weights[bucket * labels.length + index] as number) * value;
      return Math.exp(sum * STEP);
    });
    const total = sums.reduce((all, one) => all + one, 0);
    return new Map(labels.map((label, index) => [label, (sums[index] as number) / total]));
  }
}
