// What the engine is asked, and what it answers. engine/requests.rs has the other side. Times are in seconds.

/** A scenario or manifests, with the flags of a command. */
export interface Run {
  title: string;
  file: string;
  text: string;
  set: string[];
  only?: string | null;
  kubernetes?: string | null;
  duration?: number | null;
}

export type Severity = "note" | "warning" | "error";

export interface Diagnostic {
  severity: Severity;
  message: string;
  help?: string | null;
  line: number | null;
}

export type ProbeKey = "startupProbe" | "livenessProbe" | "readinessProbe";

export type Probe = Record<string, number | undefined> & {
  [handler in "httpGet" | "tcpSocket" | "grpc"]?: { port: number | string };
};

/** A container that has controls. */
export interface Subject {
  target: string;
  workload: string;
  label: string;
  line: number;
  container: { ports?: { containerPort: number }[] } & { [key in ProbeKey]?: Probe };
  app: { startup?: string; faults?: Record<string, string>[]; overrides?: { faults?: unknown[] }[] };
}

export interface Survey {
  subjects: Subject[];
  version: string;
  duration: number;
  diagnostics: Diagnostic[];
}

/** A field of a container or of its app or, with no target, a key of the scenario. Null takes it out. */
export interface Edit {
  target: string | null;
  path: string[];
  value: unknown;
}

export interface Requirements {
  startup: number | null;
  stall: number | null;
  restartWithin: number | null;
}

export interface Finding extends Diagnostic {
  target?: string;
  fix?: { title: string; choice: unknown } | null;
}

/** The scenario that replays a paste, and the settings that mend it. */
export interface Fitted {
  text: string;
  fixes: string[];
  duration: number;
}

export interface Diagnosis {
  report: string;

  fitted: Fitted | null;
  /** The pasted rows, as SVG. */
  observed: string | null;
}

/** Texts by their files' names. */
export type Texts = Record<string, string>;

/** A command with the files that it may read, as they were then, or a move of the playhead. */
export type Entry = { line: string; files: Texts } | { wind: number };

export interface Session {
  /** The scenario that it begins with. */
  start: string;
  kubernetes: string | null;
  log: Entry[];
}

export interface Reply {
  began: number;
  pieces: ["output" | "error" | "note", string][];
  written: Texts;
}

/** By request: its fields, and its answer. `show` and `sessionChart` give the player's data, as JSON. */
export interface Requests {
  builtIn: [object, { scenarios: [string, string][]; versions: string[] }];
  show: [{ runs: Run[]; hasPanels: boolean }, string];
  explain: [{ run: Run }, string];
  survey: [{ run: Run }, Survey];
  edit: [{ run: Run } & Edit, { text: string; earlier: unknown }];
  check: [{ run: Run; required: Requirements }, { report: string; findings: Finding[] }];
  fix: [{ run: Run; required: Requirements; choice: unknown }, { text: string } | { why: string; yaml?: string }];
  diagnose: [{ paste: string }, Diagnosis];
  picture: [{ runs: Run[]; showValues: boolean }, string];
  scenario: [{ run: Run; showValues: boolean }, string];
  trace: [{ run: Run }, string];
  replies: [{ session: Session; from: number }, { replies: Reply[]; clock: number; reach: number }];
  complete: [{ session: Session; line: string; files: string[] }, { kept: string; words: string[] }];
  sessionChart: [{ session: Session }, string | null];
  sessionPicture: [{ session: Session }, string | null];
  sessionScenario: [{ session: Session; showValues: boolean }, string];
}

/** A command of a lesson, and what the manual shows that it prints. */
export interface Step {
  line: string;
  hint: string;
  output: string;
}

/** One question of the course. `scene`, `question` and `answer` are HTML that was made from the manual at build time. */
export interface Lesson {
  slug: string;
  track: string;
  title: string;
  scene: string;
  question: string;
  /** The built-in scenario that it begins with, if any. */
  scenario: string | null;
  seed: number;
  files: Texts;
  /** What has been typed before the question is asked. */
  given: Step[];
  choices: string[];
  right: number;
  steps: Step[];
  answer: string;
  /** The fields that the student may change afterwards. */
  controls: string[];
}
