/** Never searched or listed, whatever the ignore files say. */
export const SKIPPED_FOLDERS = ['.git', 'node_modules', '__pycache__', '.venv'];
