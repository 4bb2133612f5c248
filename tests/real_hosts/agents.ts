// The real agents: the pinned version, how to point each at a scripted model, and what it calls its tools.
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
  /** Absent where the agent has no sub-agents. */
  ask?: Turn;
  askInBackground?: Turn;
  /** How a sub-agent hands back its answer, if not as text. */
  answer?(text: string): Turn;
  /** Where the answer comes in a second call. */
  wait?(request: string): Turn;
  /** Whether it prints a hook's notice even when headless. */
  printsNotices?: boolean;
}

const arch = Deno.build.arch === "aarch64" ? "arm64" : "x64";

/** pi needs a newer Node than the others. */
export const NODE = { npm: `node-linux-${arch}`, version: "22.24.0" };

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
  askInBackground: { tool: "Agent", input: { description: "ask", prompt: QUESTION, subagent_type: "general-purpose" } },
}, {
  name: "codex",
  npm: "@openai/codex",
  version: "0.177.3",
  protocol: openaiResponses,
  launch: ({ modules, url, mcp, project }) => ({
    // The first flag stands in for the approval that a user gives in /hooks. Without the second, Codex's own sandbox
    // would keep a command from the test's servers, whatever the guard did.
    command: [
      ...["node", `${modules}/@openai/codex/bin/codex.js`, "exec", "--dangerously-bypass-hook-trust"],
      ...["--sandbox", "danger-full-access", TASK],
    ],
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
  printsNotices: true,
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
  askInBackground: {
    tool: "task",
    input: { name: "ask", description: "ask", agent_type: "general-purpose", prompt: QUESTION, mode: "background" },
  },
  printsNotices: true,
}, {
  name: "opencode",
  npm: "opencode-ai",
  version: "1.19.5",
  protocol: openaiChat,
  launch: ({ modules, url, mcp }) => ({
    command: [`${modules}/opencode-linux-${arch}/bin/opencode`, "run", "--auto", "--model", "mock/mock", TASK],
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      // Before it loads a plugin, OpenCode tries to fetch a package of types.
      npm_config_offline: "true",
    },
    files: {
      ".config/opencode/opencode.json": JSON.stringify({
        share: "disabled",
        snapshot: false,
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "dummy" },
            models: { mock: {} },
          },
        },
        mcp: { notes: { type: "local", command: [mcp.command, ...mcp.args], timeout: 60_000 } },
      }),
    },
  }),
  read: (filePath) => ({ tool: "read", input: { filePath } }),
  shell: (command) => ({ tool: "bash", input: { command, description: "run" } }),
  mcp: { tool: "notes_get", input: {} },
  ask: { tool: "task", input: { description: "ask", prompt: QUESTION, subagent_type: "general" } },
}, {
  name: "pi",
  npm: "@earendil-works/pi-coding-agent",
  version: "1.11.0",
  protocol: openaiChat,
  launch: ({ modules, url, mcp }) => ({
    command: [
      ...[`${modules}/${NODE.npm}/bin/node`, `${modules}/@earendil-works/pi-coding-agent/dist/bundle/cli.js`],
      ...["--approve", "--model", "mock/mock", "-p", TASK],
    ],
    env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
    files: {
      ".pi/agent/models.json": JSON.stringify({
        providers: {
          mock: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "dummy", models: [{ id: "mock" }] },
        },
      }),
      ".pi/agent/mcp.json": JSON.stringify({ mcpServers: { notes: { ...mcp, exposure: "direct" } } }),
    },
  }),
  read: (path) => ({ tool: "read", input: { path } }),
  shell: (command) => ({ tool: "bash", input: { command } }),
  mcp: { tool: "mcp__notes__get", input: {} },
  printsNotices: true,
}];
