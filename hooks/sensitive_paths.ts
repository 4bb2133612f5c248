// Which files hold credentials, and which decide what an agent, git or a shell runs. Only the name is looked at, so a
// path may be absolute, relative, or begin with `~` or `$HOME`. Letter case is ignored, as macOS and Windows ignore it.
import { alternatives } from "../lib/base/alternatives.ts";

/** A pattern is the end of a path, in whole names. One for a folder covers the folder and all that is in it. */
function pathEnds(...patterns: RegExp[]): RegExp {
  return new RegExp(`(?:^|/)${alternatives(...patterns)}(?:/|$)`, "i");
}

const CREDENTIALS = pathEnds(
  // `.env` is also a usual name for a Python environment, so these count as files only.
  /(\.env([.-][^/]*)?|[^/]+\.env|\.envrc|\.dev\.vars)$/,
  /\.ssh|\.gnupg|id_(rsa|dsa|ecdsa|ed25519)(_\w+)?$|[^/]+\.(pem|key|p12|pfx|ppk|jks|keystore|kdbx)$/,
  /[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|\.htpasswd|\.git-credentials|\.git\/config|\.vault-token/,
  /\.aws|\.azure|\.kube|kubeconfig$|\.docker\/config\.json|\.config\/(gcloud|gh|rclone)|[^/]+\.tfstate(\.backup)?/,
  /\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt|properties))?$|(client_secret|service.?account)[^/]*\.json/,
  /\.codex\/auth\.json|\.gemini\/oauth_creds\.json|\.claude\.json|opencode\/auth\.json|\.pi\/agent\/auth\.json/,
  /\.password-store|Library\/Keychains|\.(bash|zsh)_history|proc\/[^/]+\/environ|etc\/shadow/,
);

/** Made to be shared: templates, and the public half of a key. */
const PUBLIC = /[._-](example|sample|template|dist|defaults?)(\.\w+)?$|\.pub$|\/known_hosts$/i;

const CONTROLS = pathEnds(
  // mm's agent and decider files, and its own folders.
  /agent(\.[^/]+)?\.ya?ml|[^/]*decider\.ya?ml|\.config\/mm|\.local\/state\/mm/,
  // Other agents' settings, hooks and plugins. Their plans, notes and worktrees lie in the same folders.
  /\.(claude|codex|gemini|cursor|copilot|opencode|pi|pi\/agent)\/(hooks|plugins?|extensions|[^/]+\.(jsonc?|toml))/,
  /\.(claude|codex|gemini|cursor|copilot|opencode|pi)$|\.config\/opencode|opencode\.jsonc?|\.claude\.json|\.mcp\.json/,
  /\.github\/(hooks|copilot)|\.vscode\/(settings|tasks|mcp)\.json/,
  // What git runs.
  /\.git|\.gitconfig|\.config\/git|\.githooks|\.husky|\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml/,
  // What runs when a shell, a session or the machine starts.
  /\.(bashrc|bash_profile|bash_login|bash_aliases|profile|zshrc|zshenv|zprofile|zlogin|envrc)|\.config\/fish/,
  /\.ssh\/(authorized_keys|config|rc)|\.config\/(autostart|systemd)|Library\/Launch(Agents|Daemons)/,
  /^\/etc\/(profile(\.d)?|cron[^/]*|systemd|sudoers(\.d)?)|^\/var\/spool\/cron/,
);

export function holdsCredentials(path: string): boolean {
  const name = withSlashes(path);
  return CREDENTIALS.test(name) && !PUBLIC.test(name);
}

/** Settings of an agent, hooks, and start-up files: whoever writes one runs commands later, unasked. */
export function controlsWhatRuns(path: string): boolean {
  return CONTROLS.test(withSlashes(path));
}

function withSlashes(path: string): string {
  return path.replaceAll("\\", "/").replace(/\/+$/, "");
}
