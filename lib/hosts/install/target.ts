// Where and how a host wants mm's hooks written down.

export const TIMEOUT_SECONDS = 30;

export interface Trigger {
  event: string;
  /** Without it, the hook runs at every such event. */
  tools?: RegExp;
}

export interface Hook extends Trigger {
  /** For a POSIX shell. */
  line: string;
}

/** A kind of file that holds hooks. Each method takes the file's text, and throws a UserError for one it cannot use. */
export interface Format {
  /** mm's own hooks only. */
  hooksIn(text: string): Hook[];
  /** With these in place of mm's present hooks. The same text, where they are already as wanted. */
  withHooks(text: string, hooks: Hook[]): string;
  /** Undefined where the file should go. */
  withoutHooks(text: string): string | undefined;
  /** The setting that keeps all of the file's hooks from running, if there is one. */
  switchedOffBy?(text: string): string | undefined;
}

export interface Target {
  title: string;
  userFile(): string;
  /** Relative to the project's folder. */
  projectFile: string;
  /** A shell word for the project's folder at the time a hook runs. */
  projectFolder: string;
  format: Format;
  /** When `mm check` runs. */
  checkOn: Trigger[];
  /** When `mm guard` runs. */
  guardOn: Trigger[];
  /** Cursor may append the event to a line as a here-document, which reaches only the last command of a list. */
  readByCursor?: boolean;
  /** What the user must still do. */
  next: string;
}
