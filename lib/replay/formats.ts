import { claudeTranscript } from "../hosts/claude/transcript.ts";
import { codexTranscript } from "../hosts/codex/transcript.ts";
import { copilotTranscript } from "../hosts/copilot/transcript.ts";
import { geminiTranscript } from "../hosts/gemini/transcript.ts";
import { mmTranscript } from "../hosts/mm/transcript.ts";
import { openaiTranscript } from "../hosts/openai/transcript.ts";
import { opencodeTranscript } from "../hosts/opencode/transcript.ts";
import { piTranscript } from "../hosts/pi/transcript.ts";
import type { Format } from "../hosts/transcript.ts";

/** The first that recognises a record wins. */
export const FORMATS: readonly Format[] = [
  claudeTranscript,
  codexTranscript,
  geminiTranscript,
  copilotTranscript,
  piTranscript,
  opencodeTranscript,
  mmTranscript,
  openaiTranscript,
];
