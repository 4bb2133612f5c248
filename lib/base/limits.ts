// Every size limit. Each lies above what people really bring; past it comes a refusal, never a silent cut.

const KIB = 1024;
const MIB = 1024 * KIB;

/** A limit as messages give it, such as `64 MiB`. */
export function sizeText(bytes: number): string {
  if (bytes % MIB === 0) return `${bytes / MIB} MiB`;
  return bytes % KIB === 0 ? `${bytes / KIB} KiB` : `${bytes} bytes`;
}

/** One text that a check or a decider reads whole. The outcome check streams, and has no limit. */
export const MAX_TEXT_BYTES = 64 * MIB;

/** A PDF or a zip archive, with all that is nested in it. The file, each member and all its text count as a text. */
export const MAX_UNPACKED_BYTES = 256 * MIB;
export const MAX_DOCUMENT_MEMBERS = 10_000;
/** How many levels of documents may stand inside the first. */
export const MAX_DOCUMENT_DEPTH = 3;
/** The process that reads one. */
export const MAX_DOCUMENT_MEMORY_BYTES = 512 * MIB;
export const MAX_DOCUMENT_SECONDS = 60;

/** One row of JSON Lines, in characters. */
export const MAX_ROW_LENGTH = 64 * MIB;

/** One line or message of a transcript, in characters. */
export const MAX_RECORD_LENGTH = 64 * MIB;

/** One hook event. */
export const MAX_EVENT_BYTES = 64 * MIB;

/** An agent file, a decider file or a skill's front matter. */
export const MAX_YAML_BYTES = 1 * MIB;
export const MAX_YAML_DEPTH = 64;
/** Uses of one anchor, those through other anchors included. */
export const MAX_YAML_ALIASES = 1000;
/** Values in a YAML file once its aliases are expanded. */
export const MAX_YAML_VALUES = 200_000;

/** One reply of a decision server. */
export const MAX_DECIDER_REPLY_BYTES = 8 * MIB;

/** One request to `mm serve`, as sent and once decompressed. */
export const MAX_REQUEST_BYTES = 16 * MIB;
/** The bodies that `mm serve` holds at one time. */
export const MAX_HELD_REQUEST_BYTES = 64 * MIB;
/** Questions in one request to `mm serve`. */
export const MAX_REQUEST_QUESTIONS = 64;

/** An evaluation set, once decompressed. */
export const MAX_EVAL_BYTES = 256 * MIB;

/** A question's examples: the file as it is saved, its rows, and the question's options. */
export const MAX_EXAMPLES_BYTES = 64 * MIB;
export const MAX_EXAMPLES = 50_000;
export const MAX_LEARNED_LABELS = 256;
/** The examples of one question in a request to `mm serve`. */
export const MAX_REQUEST_EXAMPLES = 1000;
/** One example, or one state for a learned question, in characters. */
export const MAX_LEARNED_TEXT_LENGTH = 4_000_000;
/** What is kept of learned questions. The oldest files make room. */
export const MAX_LEARNED_CACHE_BYTES = 256 * MIB;

/** Another agent's settings file. */
export const MAX_HOST_SETTINGS_BYTES = 4 * MIB;

/** An output that another agent cut and saved to a file. */
export const MAX_SAVED_OUTPUT_BYTES = 256 * MIB;

/** The log of hook runs starts anew at this size, and one older file is kept. */
export const MAX_HOOK_LOG_BYTES = 64 * KIB;

/** What one hook prints, or one hook server answers. */
export const MAX_HOOK_REPLY_BYTES = 256 * KIB;

/** What the model sees of one tool call, in characters. The rest is cut, with a note on how to get it. */
export const MAX_TOOL_OUTPUT_LENGTH = 30_000;

/** A file that a tool reads, searches or edits, and the saved copy of a command's long output. */
export const MAX_TOOL_FILE_BYTES = 64 * MIB;

/** A shell line that the allow rules and the guard read. A longer one is covered by no pattern, and counts as unreadable. */
export const MAX_SHELL_LINE_LENGTH = 256 * KIB;
/** The commands in one, with each round of a loop counted. */
export const MAX_SHELL_COMMANDS = 2000;
/** The words of one of those commands. */
export const MAX_SHELL_WORDS = 500;

/** Each of the guard's two files for one session. Past it, the guard acts as after a flagged read. */
export const MAX_GUARD_JOURNAL_BYTES = 4 * MIB;
/** The words and addresses that the guard keeps of one prompt or one passage. */
export const MAX_GUARD_TERMS = 5000;
/** The places in one text where a command may begin. Past it, the guard acts as after a flagged read. */
export const MAX_GUARD_COMMAND_STARTS = 50_000;

/** One fetched page, after decompression. */
export const MAX_FETCH_BYTES = 10 * MIB;

/** One message of an MCP server to mm's agent or scan, and the pages of one of its lists. */
export const MAX_MCP_MESSAGE_BYTES = 32 * MIB;
export const MAX_MCP_PAGES = 256;
/** One message through the MCP proxy, and also all that it holds for checks before it stops reading. */
export const MAX_RELAYED_BYTES = 256 * MIB;

/** A prompt read from standard input. */
export const MAX_PROMPT_BYTES = 16 * MIB;

/** A picture in a prompt. In base64 it stays within the 5 MiB that Anthropic takes. */
export const MAX_PICTURE_BYTES = 3840 * KIB;

/** A model server's list of its models. */
export const MAX_MODEL_LIST_BYTES = 16 * MIB;

/** One reply of a chat model: its text and reasoning, and likewise its calls' arguments. */
export const MAX_MODEL_REPLY_CHARACTERS = 4 * MIB;

/** One AGENTS.md or SKILL.md. */
export const MAX_INSTRUCTIONS_BYTES = 256 * KIB;

/** One message from an editor. */
export const MAX_EDITOR_MESSAGE_BYTES = 64 * MIB;

/** One saved conversation. */
export const MAX_CONVERSATION_BYTES = 256 * MIB;

/** How many levels of asked agents, or of mm started by its own hooks and commands, may stand below the first. */
export const MAX_AGENT_DEPTH = 3;
