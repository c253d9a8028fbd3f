/** In the project's state, this and a file's name is the key of its unsaved work. */
export const UNSAVED = 'unsaved:';
