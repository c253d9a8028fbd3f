// Names that models borrow from other agents. The tables are fixed: nothing is guessed from spelling.

const TOOL_ALIASES: Record<string, string> = {
  read_file: 'read view view_file open_file cat get_file file_read read_text_file',
  write_file: 'write create_file create write_to_file save_file file_write new_file',
  edit_file: 'edit str_replace replace replace_in_file string_replace search_replace str_replace_editor file_edit',
  grep: 'search grep_search search_files search_file_content search_file_contents search_text search_code ripgrep rg',
  list_files: 'ls list list_dir list_directory',
  run_command: `bash shell sh run exec terminal execute execute_command execute_bash exec_command run_shell_command
    run_terminal_cmd run_terminal_command run_shell shell_command powershell`,
  search_codebase: 'codebase_search semantic_search code_search',
  remember_fact: 'remember save_memory store_memory add_memory retain',
  recall_memory: 'recall search_memory memory_search',
  apply_patch: 'apply_diff patch patch_file',
  append_file: 'append append_to_file',
  delete_file: 'delete remove_file',
  move_file: 'move rename_file',
};

const PARAMETER_ALIASES: Record<string, string> = {
  path: 'file_path file filename file_name target_file absolute_path relative_path dir directory dir_path folder source src from old_path source_path',
  content: 'contents text file_text file_content code data body',
  old_text: 'old_str old_string old old_content search find original',
  new_text: 'new_str new_string new new_content replace replacement',
  pattern: 'regex query search text search_term',
  query: 'q question search text pattern keywords search_term sql statement topic',
  target: 'symbol name path file file_path function class',
  relation: 'kind type query query_type pattern',
  command: 'cmd script command_line',
  start_line: 'start line_start from_line offset',
  end_line: 'end line_end to_line',
  destination: 'to dest target new_path destination_path',
  args: 'arguments argv command cmd',
  code: 'script source',
  database: 'db path file db_path database_path',
  patch: 'input diff content patch_text',
  steps: 'plan',
  fact: 'text content memory note',
  id: 'process process_id pid',
  name: 'tool tool_name',
  arguments: 'args input parameters params',
};

/** Ignores letter case, and `_` or `-` between words. */
function squashed(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

function find(name: string, known: string[], aliases: Record<string, string>): string | undefined {
  const wanted = squashed(name);
  const aliasesOf = (candidate: string) => aliases[candidate]?.split(/\s+/).map(squashed) ?? [];
  return (
    known.find((candidate) => squashed(candidate) === wanted) ??
    known.find((candidate) => aliasesOf(candidate).includes(wanted))
  );
}

/** The tool that a name means, through a namespace such as `functions.` or an alias. */
export function findToolName(name: string, tools: string[]): string | undefined {
  const bare =
    name
      .replace(/<\|.*/s, '')
      .split(/[.:/]|__/)
      .at(-1) ?? '';
  return find(bare, tools, TOOL_ALIASES);
}

export function findParameterName(name: string, parameters: string[]): string | undefined {
  return find(name, parameters, PARAMETER_ALIASES);
}
