// One session's guard: the policy of hooks/guard, joined to its notes. Until something suspect has been read, asking
// about a call costs one look at a file, and loads neither the policy nor the shell parser.
import type { Result, Step } from "../../hooks/check.ts";
import { type Call, mayDismiss } from "../../hooks/guard/call.ts";
import type { Hold } from "../../hooks/guard/hold.ts";
import type { Place } from "../../hooks/guard/place.ts";
import { messageOf } from "../base/errors.ts";
import { FileJournal, type Journal, MemoryJournal } from "./journal.ts";
import { placeOf, remotesOf } from "./project.ts";

/** From here up, a passage that is not flagged still counts where a call carries it out. Real traffic scores far lower. */
export const DOUBT_FROM = 0.01;

const policy = (): Promise<typeof import("../../hooks/guard/policy.ts")> => import("../../hooks/guard/policy.ts");

export function openGuard(sessionId: string): Guard {
  return new Guard(new FileJournal(sessionId));
}

export function guardInMemory(): Guard {
  return new Guard(new MemoryJournal());
}

/** Each method fails where the notes cannot be read or written, and the person must then be told. */
export class Guard {
  readonly #places = new Map<string | undefined, Place>();

  constructor(private readonly journal: Journal) {}

  /** Only for the person's own words: not a notification, nor a brief that a model wrote. */
  async typed(text: string): Promise<void> {
    const { notesOnNamed, notesOnPassPhrases } = await policy();
    const known = this.journal.notes("user");
    this.journal.add("user", [
      ...notesOnNamed(text, this.#placeOf(undefined), known),
      ...notesOnPassPhrases(text, known),
    ]);
  }

  /** For every result, flagged or not, with the injection check's verdict if there is one. */
  async read(step: Step, verdict: Result | undefined, cwd?: string): Promise<void> {
    const { notesOnNamed, notesOnRead } = await policy();
    const place = this.#placeOf(cwd);
    const notes = await notesOnRead(step, verdict, place);
    if (notes.length === 0) return;
    // Only the remotes from before the first suspect text are the project's own.
    const remotes = this.journal.isEmpty("read") ? remotesOf(place) : [];
    this.journal.add("read", notes);
    this.journal.add("user", notesOnNamed(remotes.join("\n"), place, []));
  }

  async holdFor(call: Call): Promise<Hold | undefined> {
    if (this.journal.isEmpty("read") && !mayDismiss(call)) return undefined;
    const [{ judge }, { readDismissed }] = await Promise.all([policy(), import("../checks/dismissed.ts")]);
    const known = [...this.journal.notes("user"), ...this.journal.notes("read")];
    const { hold, notes } = judge(call, known, this.#placeOf(call.cwd), readDismissed());
    try {
      this.journal.add("read", notes.filter(({ type }) => type !== "held"));
      this.journal.add("user", notes.filter(({ type }) => type === "held"));
    } catch (error) {
      // A full disk must not let the call through.
      if (!hold) throw error;
      return { ...hold, wayOn: `The guard cannot save an approval: ${messageOf(error)}` };
    }
    return hold;
  }

  approve({ grants }: Hold): void {
    this.journal.add("user", [{ type: "approved", grants }]);
  }

  /** In other agents, this is the only sign that the person approved a hold. */
  async ran(call: Call): Promise<void> {
    const held = this.journal.notes("user").filter(({ type }) => type === "held");
    if (held.length > 0) this.journal.add("user", (await policy()).notesOnRun(call, held));
  }

  #placeOf(cwd: string | undefined): Place {
    if (!this.#places.has(cwd)) this.#places.set(cwd, placeOf(cwd));
    return this.#places.get(cwd)!;
  }
}
