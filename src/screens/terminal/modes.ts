/** The alternate screen, bracketed paste, and no wrapping at the right edge. */
export const ENTER = '\x1b[?1049h\x1b[?2004h\x1b[?7l';

export const MOUSE_ON = '\x1b[?1000h\x1b[?1006h';
export const MOUSE_OFF = '\x1b[?1006l\x1b[?1000l';

/** Tells a terminal that reorders right-to-left text by itself to leave that to oaw. Others ignore it. */
export const OWN_BIDI = '\x1b[8l';
export const TERMINAL_BIDI = '\x1b[8h';

export const ASK_BACKGROUND = '\x1b]11;?\x1b\\';

/** Undoes all of these, and whatever a frame may have left: a held frame, styles and a hidden cursor. */
export const LEAVE = `\x1b[?2026l\x1b[0m${MOUSE_OFF}${TERMINAL_BIDI}\x1b[?7h\x1b[?2004l\x1b[?25h\x1b[?1049l`;
