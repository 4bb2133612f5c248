// What keeps the user's secrets and settings from the model's tools. Asked agents share those of the first agent.
import { objectOf } from "../base/json.ts";
import { type AgentFile, filesUnder } from "../config/agent_file.ts";
import { realPath } from "../os/real_path.ts";
import type { ModelSettings } from "./chat/chat.ts";
import { companionsOf, yamlIn } from "./companions.ts";
import { KnownUrls } from "./tools/known_urls.ts";

export interface Safeguards {
  knownUrls: KnownUrls;
  /** Agent files, and what they load or run, with links resolved. */
  controlFiles: Set<string>;
  /** Unsets every variable that holds a key for a model. */
  withoutKeys: Record<string, undefined>;
}

const PROVIDER_KEYS = ["MM_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "TYPESAFE_API_KEY"];

export function safeguardsOf(root: AgentFile, settings: ModelSettings, cwd: string): Safeguards {
  const files = filesUnder(root).filter(({ path }) => path !== undefined);
  const companions = files.flatMap((file) => companionsOf(file, cwd));
  const named = [settings, ...files, ...companions.map(yamlIn)].flatMap(keyVariablesIn);
  return {
    knownUrls: new KnownUrls(),
    controlFiles: new Set([...files.map(({ path }) => path!), ...companions].map((path) => realPath(path))),
    withoutKeys: Object.fromEntries([...PROVIDER_KEYS, ...named].map((name) => [name, undefined])),
  };
}

/** In a decider file, `apiKeyEnv` may also stand under `decision`. */
function keyVariablesIn(keys: unknown): string[] {
  const { apiKeyEnv, decision } = objectOf(keys);
  return [apiKeyEnv, objectOf(decision).apiKeyEnv].filter((name) => typeof name === "string");
}
