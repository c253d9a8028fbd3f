// Everything that can be asked of an index. Arguments and answers are plain data, as they may cross threads.

import type { Sql } from '../store/sql.ts';
import { definitionsAt, symbolsLike } from './graph/definitions.ts';
import { listEdges } from './graph/edge-list.ts';
import { impactOf } from './graph/impact.ts';
import {
  childrenOf,
  fileNode,
  filesNamed,
  filesUnder,
  findNodes,
  nodeAt,
  symbolsIn,
  symbolsInFile,
  symbolsNamed,
  touched,
} from './graph/nodes.ts';
import { incoming, outgoing } from './graph/relations.ts';
import { strandedUses, usesOf } from './graph/uses.ts';
import type { ReferenceQuery } from './references/references.ts';
import { search } from './search/search.ts';
import { communitiesOf } from './understanding/communities.ts';
import { dependenciesOf } from './understanding/dependencies.ts';
import { entriesIn, overviewOf, setAbout } from './understanding/overview.ts';
import { statusOf } from './understanding/status.ts';
import type { Meaning } from './vectors/embedder.ts';
import { chunkTexts, missingVectors } from './vectors/vector-queries.ts';
import type { VectorStores } from './vectors/vector-store.ts';
import { viewOf } from './views/views.ts';

interface Index {
  sql: Sql;
  root: string;
  vectors: VectorStores;
}

const SIMILAR_CHUNKS = 60;

function onSql<Args extends unknown[], Result>(query: (sql: Sql, ...args: Args) => Result) {
  return ({ sql }: Index, ...args: Args) => query(sql, ...args);
}

export const QUERIES = {
  status: onSql(statusOf),
  overview: onSql(overviewOf),
  setAbout: onSql(setAbout),
  entriesIn: onSql(entriesIn),
  communities: onSql(communitiesOf),
  dependencies: onSql(dependenciesOf),
  find: onSql(findNodes),
  file: onSql(fileNode),
  symbolsInFile: onSql(symbolsInFile),
  filesUnder: onSql(filesUnder),
  filesNamed: onSql(filesNamed),
  symbolsNamed: onSql(symbolsNamed),
  symbolsIn: onSql(symbolsIn),
  childrenOf: onSql(childrenOf),
  nodeAt: onSql(nodeAt),
  definitionsAt: onSql(definitionsAt),
  symbolsLike: onSql(symbolsLike),
  touched: onSql(touched),
  incoming: onSql(incoming),
  outgoing: onSql(outgoing),
  uses: onSql(usesOf),
  stranded: onSql(strandedUses),
  references: async ({ sql, root }: Index, query: ReferenceQuery) =>
    (await import('./references/references.ts')).referencesTo(sql, root, query),
  impact: onSql(impactOf),
  edges: onSql(listEdges),
  view: onSql(viewOf),
  search: ({ sql, vectors }: Index, text: string, limit: number, meaning?: Meaning) =>
    search(sql, text, limit, meaning && vectors.of(meaning.model).nearest(meaning.vector, SIMILAR_CHUNKS)),
  missingVectors: ({ sql, vectors }: Index, model: string) => missingVectors(sql, vectors.of(model)),
  chunkTexts: ({ sql, root }: Index, hashes: string[]) => chunkTexts(sql, root, hashes),
  addVectors: ({ vectors }: Index, model: string, entries: [string, number[]][]) => vectors.of(model).add(entries),
  vectorCount: ({ vectors }: Index, model: string) => vectors.of(model).size,
};

export type QueryName = keyof typeof QUERIES;
export type QueryArguments<Name extends QueryName> =
  Parameters<(typeof QUERIES)[Name]> extends [Index, ...infer Rest] ? Rest : never;
export type Answer<Name extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[Name]>>;
