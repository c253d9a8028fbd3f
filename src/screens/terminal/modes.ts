/** The alternate screen, bracketed paste, and no wrapping at the right edge. */
export const ENTER = '\x1b[?1049h\x1b[?2004h\x1b[?7l';

/** Undoes `ENTER` and whatever a frame may have left: a held frame, styles and a hidden cursor. */
export const LEAVE = '\x1b[?2026l\x1b[0m\x1b[?7h\x1b[?2004l\x1b[?25h\x1b[?1049l';
