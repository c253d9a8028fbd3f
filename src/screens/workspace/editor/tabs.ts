// The editor's heavy parts, loaded together when the first file opens.
export { FileTab } from './file-tab.ts';
export { ProposalTab } from './proposal-tab.ts';
