import type { Sql } from '../../store/sql.ts';
import { qualifiedName } from '../graph/names.ts';
import { fileNode, symbolsIn } from '../graph/nodes.ts';
import { communitiesOf } from '../understanding/communities.ts';
import { communityView, folderView, insideView, projectView } from './levels.ts';
import { blastRadius, neighbourhood } from './neighbourhood.ts';
import { type View, type ViewRequest, widened } from './view.ts';

/** Fewer communities than this say less than the folders do. */
const MIN_COMMUNITIES = 3;

/** A subject that is no longer there gives way to the level above it. */
export function viewOf(sql: Sql, request: ViewRequest): View {
  return (
    exactView(sql, request) ?? viewOf(sql, { ...request, subject: widened(request.subject) ?? { level: 'project' } })
  );
}

function exactView(sql: Sql, request: ViewRequest): View | undefined {
  const { subject } = request;
  if (subject.level === 'project') {
    return communitiesOf(sql).length >= MIN_COMMUNITIES ? projectView(sql, request) : folderView(sql, '', request);
  }
  if (subject.level === 'community') {
    const community = communitiesOf(sql).find(({ name }) => name === subject.name);
    return community && communityView(sql, community, request);
  }
  if (subject.level === 'folder') {
    const view = folderView(sql, subject.path, request);
    return view.nodes.length ? view : undefined;
  }
  const file = fileNode(sql, subject.path);
  if (!file) return undefined;
  if (subject.level === 'inside') return insideView(sql, file, request);
  const node =
    subject.level === 'symbol' ? symbolsIn(sql, file).find((one) => qualifiedName(one) === subject.name) : file;
  return node && (request.impact ? blastRadius(sql, node) : neighbourhood(sql, node, request));
}
