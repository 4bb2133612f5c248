// What the loop, and a replay of it, know of a built-in tool by its name.

const READ_ONLY = ["read_file", "list_files", "search_files", "fetch_content", "read_skill"];
/** These bring no text in, but for a skill, which is meant to hold instructions. */
const UNCHECKED = ["write_file", "edit_file", "read_skill"];

export function onlyReads(tool: string): boolean {
  return READ_ONLY.includes(tool);
}

/** Whether the injection check reads its results. */
export function isChecked(tool: string): boolean {
  return !UNCHECKED.includes(tool);
}
