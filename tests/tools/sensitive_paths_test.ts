import assert from "node:assert/strict";
import { controlsWhatRuns, holdsCredentials } from "../../hooks/sensitive_paths.ts";

const words = (text: string) => text.trim().split(/\s+/);

Deno.test("credential files are known by name, and their templates and namesakes are not among them", () => {
  const secret = words(`.env api/.ENV.local prod.env ~/.ssh ~/.ssh/ $HOME/.aws/credentials C:\\me\\.npmrc tls/server.key
    id_ed25519 secrets.yaml .git/config /proc/self/environ terraform.tfstate`);
  const harmless = words(`.env.example .env/lib/site.py src/env.ts src/secrets.ts secrets/README.md ~/.ssh/id_rsa.pub
    docs/credentials.md keyboard.ts secrets.sample.yaml .gitignore`);
  assert.deepEqual([...secret, ...harmless].filter(holdsCredentials), secret);
});

Deno.test("settings, hooks and start-up files are known by name", () => {
  const controls = words(`agent.yaml sub/agent.decider.yaml .git .git/hooks/pre-commit .claude/settings.local.json
    .claude/hooks/a.sh ~/.codex/config.toml .github/hooks/mm.json .mcp.json ~/.zshrc /etc/cron.d/job`);
  const harmless = words(`src/agent.ts hooks/useThing.ts .gitignore .github/workflows/ci.yml package.json
    .claude/worktrees/a/src/main.ts ~/.claude/plans/plan.md src/profile`);
  assert.deepEqual([...controls, ...harmless].filter(controlsWhatRuns), controls);
});
