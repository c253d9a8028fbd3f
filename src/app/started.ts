/** The event of `process` by which the workspace tells the loader that its first frame is drawn. */
export const STARTED = 'oaw:started';
