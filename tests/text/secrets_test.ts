import assert from "node:assert/strict";
import * as fc from "fast-check";
import { countMasks, masker, secretsIn, unsettledFrom } from "../../lib/text/secrets.ts";

// Put together here, so that no scanner takes this file for a leak.
const RANDOM = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
const PEM = (body: string) => ["-----BEGIN RSA PRIVATE", `KEY-----\n${body}\n-----END RSA PRIVATE KEY-----`].join(" ");
const MASKED = [
  ...["sk-proj-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "npm_"]
    .map((start) => [`use ${start}${RANDOM}.`, "use [key]."]),
  [`id AKIA${"A1".repeat(8)}`, "id [key]"],
  [`eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}`, "[key]"],
  [PEM(`${RANDOM}\n${RANDOM}==`), PEM("[key]")],
  ["postgres://app:p@ss1@db:5432/x", "postgres://app:[key]@db:5432/x"],
  [`-H "Authorization: Bearer ${RANDOM}"`, '-H "Authorization: Bearer [key]"'],
  ['export PGPASSWORD="Tr0ub4dor" PORT=54325432', 'export PGPASSWORD="[key]" PORT=54325432'],
];

Deno.test("a secret is masked by its shape, once", () => {
  const mask = masker([]);
  for (const [text, masked] of MASKED) assert.deepEqual([mask(text), mask(masked)], [masked, masked]);
});

Deno.test("variables give their secrets, but no ordinary word, path or placeholder is ever masked", () => {
  const mask = masker(secretsIn({
    PGPASSWORD: "Tr0ub4dor",
    GH_PAT: "0123abcd4567",
    DATABASE_URL: "postgres://app:s3cr3t-pw@db/x",
    PASSPHRASE: "correct horse battery",
    POSTGRES_PASSWORD: "postgres",
    SORT_KEY: "created_at",
    SSH_KEY: "/home/me/.ssh/id_ed25519",
    PWD: "/w0rk/project1",
  }));
  assert.equal(mask("Tr0ub4dor 0123abcd4567 s3cr3t-pw correct horse battery"), "[key] [key] [key] [key]");
  const ordinary = "Install postgresql: postgres://postgres:postgres@localhost, POSTGRES_PASSWORD=postgres, " +
    "created_at, /home/me/.ssh/id_ed25519, /w0rk/project1, mysql://root:${DB_PASSWORD}@db, http://localhost:3000/@me, " +
    'SECRET_KEY=os.environ["KEY"], sk-learn-is-a-library-for-python-3, npm_config_strict_peer_dependencies_2, Bearer tokens';
  assert.equal(mask(ordinary), ordinary);
});

Deno.test("a variable's password is masked even if it begins like a placeholder", () => {
  const passwords = ["*x9Kq2w!e", "[7hB&u0zz", "$Ecure-pa55", "<4rT#m1nn"];
  const placeholders = ["********", "<your-password>", "${DB_PASSWORD}", "$DB_PASSWORD"];
  const found = [...passwords, ...placeholders].flatMap((PGPASSWORD) => secretsIn({ PGPASSWORD }));
  assert.deepEqual(found, passwords);
});

Deno.test("however a stream is cut, its settled pieces are masked like the whole", () => {
  const secrets = ["correct horse battery"];
  const mask = masker(secrets);
  const text = [...MASKED.map(([text]) => text), ...secrets, "end"].join(" ");
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 60 }), (size) => {
      let [shown, held] = ["", ""];
      for (let at = 0; at < text.length; at += size) {
        held += text.slice(at, at + size);
        const cut = unsettledFrom(held, secrets);
        [shown, held] = [shown + mask(held.slice(0, cut)), held.slice(cut)];
      }
      assert.equal(shown + mask(held), mask(text));
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("a mask is told from code that indexes by a key", () => {
  assert.equal(countMasks('[key]://[key]@localhost TOKEN="[key]" mysql -p[key] Install [key]ql'), 5);
  assert.equal(countMasks("a[key] = { [key]: b?.[key] }; for (const [key] of c) d(([key]) => e()[key])"), 0);
});
