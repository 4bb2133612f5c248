// What keeps the user's secrets and settings from the model's tools. Asked agents share those of the first agent.
import { join } from "node:path";
import { isObject } from "../base/json.ts";
import { type AgentFile, filesUnder } from "../config/agent_file.ts";
import { readYamlFile } from "../config/yaml_file.ts";
import { realPath } from "../os/real_path.ts";
import type { ModelSettings } from "./chat/chat.ts";
import { KnownUrls } from "./tools/known_urls.ts";
import { companionsOf } from "./trust.ts";

export interface Safeguards {
  knownUrls: KnownUrls;
  /** Agent files, and what they load or run, with links resolved. */
  controlFiles: Set<string>;
  /** Unsets every variable that holds a key for a model. */
  withoutKeys: Record<string, undefined>;
}

const PROVIDER_KEYS = ["MM_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "TYPESAFE_API_KEY"];

export async function safeguardsOf(root: AgentFile, settings: ModelSettings, cwd: string): Promise<Safeguards> {
  const files = filesUnder(root).filter(({ path }) => path !== undefined);
  const decidersKeys = await Promise.all(files.map(decidersKeyVariable));
  const keys = [...PROVIDER_KEYS, settings.apiKeyEnv, ...files.map(({ apiKeyEnv }) => apiKeyEnv), ...decidersKeys];
  return {
    knownUrls: new KnownUrls(),
    controlFiles: new Set(
      files.flatMap((file) => [file.path!, ...companionsOf(file, cwd)]).map((path) => realPath(path)),
    ),
    withoutKeys: Object.fromEntries(keys.flatMap((name) => name ? [[name, undefined]] : [])),
  };
}

/** A fault in the file is for the checks to report. */
async function decidersKeyVariable({ dir }: AgentFile): Promise<string | undefined> {
  const { value } = await readYamlFile(join(dir!, "agent.decider.yaml")).catch(() => ({ value: undefined }));
  const names = isObject(value) ? [value, value.decision].map((keys) => isObject(keys) && keys.apiKeyEnv) : [];
  return names.findLast((name) => typeof name === "string");
}
