import type { Check } from "./check.ts";
import { injection } from "./injection.ts";
import { onTopic } from "./on_topic.ts";
import { outcome } from "./outcome.ts";

export const STANDARD_CHECKS: Check[] = [injection, outcome, onTopic];
