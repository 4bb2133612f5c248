// What a server's reason for ending a reply means, in any of the APIs.
import { plainLine } from "../../text/plain.ts";
import { ChatError } from "./chat_error.ts";

const AT_LIMIT = /^(length|model_length|max_tokens|max_output_tokens|model_context_window_exceeded)$/;
/** Gemini adds its own reason after a colon. */
const DECLINED = /^(refusal|content_filter|sensitive|safety|recitation|prohibited_content)\b/i;
const BROKEN_OFF = /^(insufficient_system_resource|network_error|abort|error)$|malformed_function_call/i;

/** Throws for a reply that must not be used, so that none of its calls runs. `said` is the model's explanation. */
export function endsAtLimit(reason: string, said: string): boolean {
  const name = plainLine(reason, 80);
  if (DECLINED.test(reason)) {
    const explanation = said.trim() && `: ${plainLine(said, 400)}`;
    throw new ChatError("declined", `the model or its provider refused to answer (${name})${explanation}`);
  }
  if (BROKEN_OFF.test(reason)) throw new ChatError("transient", `the model server broke its reply off (${name})`);
  return AT_LIMIT.test(reason);
}
