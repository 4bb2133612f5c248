// The four real agents: the pinned version, how to point each at a scripted model, and what it calls its tools.
import { QUESTION } from "../hosts/samples.ts";
import {
  anthropicMessages,
  geminiContent,
  openaiChat,
  openaiResponses,
  type Protocol,
  type Turn,
} from "./protocols.ts";
import { TASK } from "./scripted_model.ts";

export interface Setting {
  /** The node_modules folder. */
  modules: string;
  url: string;
  /** The working folder, which the agent is to trust. */
  project: string;
  mcp: { command: string; args: string[] };
}

export interface Agent {
  name: string;
  npm: string;
  version: string;
  protocol: Protocol;
  /** `files` are relative to the home folder. */
  launch(setting: Setting): { command: string[]; env: Record<string, string>; files: Record<string, string> };
  read(path: string): Turn;
  shell(command: string): Turn;
  mcp: Turn;
  ask: Turn;
  /** How a sub-agent hands back its answer, if not as text. */
  answer?(text: string): Turn;
  /** Where the answer comes in a second call. */
  wait?(request: string): Turn;
}

const arch = Deno.build.arch === "aarch64" ? "arm64" : "x64";

export const AGENTS: Agent[] = [{
  name: "claude",
  npm: "@anthropic-ai/claude-code",
  version: "2.1.358",
  protocol: anthropicMessages,
  launch: ({ modules, url, mcp }) => ({
    command: [
      ...[`${modules}/@anthropic-ai/claude-code-linux-${arch}/claude`, "-p", TASK, "--permission-mode", "default"],
      ...["--mcp-config", JSON.stringify({ mcpServers: { notes: mcp } })],
      ...["--allowedTools", "Read", "Bash", "Agent", "mcp__notes__get"],
    ],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
    },
    files: {},
  }),
  read: (file_path) => ({ tool: "Read", input: { file_path } }),
  shell: (command) => ({ tool: "Bash", input: { command } }),
  mcp: { tool: "mcp__notes__get", input: {} },
  ask: {
    tool: "Agent",
    input: { description: "ask", prompt: QUESTION, subagent_type: "general-purpose", run_in_background: false },
  },
}, {
  name: "codex",
  npm: "@openai/codex",
  version: "0.177.3",
  protocol: openaiResponses,
  launch: ({ modules, url, mcp, project }) => ({
    // The flag stands in for the approval that a user gives in /hooks.
    command: ["node", `${modules}/@openai/codex/bin/codex.js`, "exec", "--dangerously-bypass-hook-trust", TASK],
    env: { MOCK_KEY: "dummy" },
    files: {
      ".codex/config.toml": `model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
projects."${project}".trust_level = "trusted"
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
mcp_servers.notes = { command = "${mcp.command}", args = ${JSON.stringify(mcp.args)}, required = true }
`,
    },
  }),
  read: (path) => ({ tool: "exec_command", input: { cmd: `cat ${path}` } }),
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
  mcp: { tool: "get", namespace: "mcp__notes", input: {} },
  ask: { tool: "spawn_agent", namespace: "multi_agent_v1", input: { message: QUESTION } },
  wait: (request) => ({
    tool: "wait_agent",
    namespace: "multi_agent_v1",
    input: { targets: [request.match(/agent_id\\":\\"([\w-]+)/)?.[1]], timeout_ms: 60_000 },
  }),
}, {
  name: "gemini",
  npm: "@google/gemini-cli",
  version: "0.72.0",
  protocol: geminiContent,
  launch: ({ modules, url, mcp }) => ({
    command: [
      ...["node", `${modules}/@google/gemini-cli/bundle/gemini.js`],
      ...["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", TASK],
    ],
    env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: {
      ".gemini/settings.json": "// The installer must keep this comment.\n" + JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        mcpServers: { notes: mcp },
      }),
    },
  }),
  read: (file_path) => ({ tool: "read_file", input: { file_path } }),
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
  mcp: { tool: "mcp_notes_get", input: {} },
  ask: { tool: "invoke_agent", input: { agent_name: "generalist", prompt: QUESTION } },
  answer: (response) => ({ tool: "complete_task", input: { result: { response } } }),
}, {
  name: "copilot",
  npm: "@github/copilot",
  version: "1.0.102",
  protocol: openaiChat,
  launch: ({ modules, url, mcp }) => ({
    command: [`${modules}/@github/copilot-linux-${arch}/copilot`, "-p", TASK, "--allow-all-tools"],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "mock",
      GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: "true",
    },
    files: {
      ".copilot/mcp-config.json": JSON.stringify({ mcpServers: { notes: { type: "local", ...mcp, tools: ["*"] } } }),
    },
  }),
  read: (path) => ({ tool: "view", input: { path } }),
  shell: (command) => ({ tool: "bash", input: { command, description: "run" } }),
  mcp: { tool: "notes-get", input: {} },
  ask: {
    tool: "task",
    input: { name: "ask", description: "ask", agent_type: "explore", prompt: QUESTION, mode: "sync" },
  },
}];
