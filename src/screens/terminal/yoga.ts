// The build puts this in place of Ink's layout engine, whose own entry awaits at the top level, as a bundle cannot.
import { loadYoga } from 'yoga-layout/load';

const yoga = {};

/** Before anything is drawn. */
export async function loadLayoutEngine(): Promise<void> {
  Object.assign(yoga, await loadYoga());
}

/** @public */
export default yoga;
