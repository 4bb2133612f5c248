// Every agent that mm knows. Each has a folder: its events and replies, its tools' results, and its install target.
import { claude } from "./claude/events.ts";
import { codex } from "./codex/events.ts";
import { copilot } from "./copilot/events.ts";
import { cursor } from "./cursor/events.ts";
import { gemini } from "./gemini/events.ts";
import type { Host } from "./host.ts";
import { mm } from "./mm/events.ts";
import { opencode } from "./opencode/events.ts";
import { pi } from "./pi/events.ts";

/** The first that recognises an event wins. Claude Code is last because the others imitate it. */
export const HOSTS: readonly Host[] = [opencode, pi, mm, cursor, gemini, codex, copilot, claude];
