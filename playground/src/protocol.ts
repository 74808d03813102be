// What the engine is asked, and what it answers. engine/requests.rs has the other side.

/** A scenario or manifests, with the flags of a command. Times are in seconds. */
export interface Run {
  title: string;
  file: string;
  text: string;
  set: string[];
  kubernetes: string | null;
  duration: number | null;
}

export interface Diagnostic {
  severity: "note" | "warning" | "error";
  message: string;
  help?: string | null;
  file: string | null;
  line: number | null;
}

export interface Shown {
  /** The player's data, as JSON. */
  page: string;
  /** The first line of the last run's trace. */
  header: string;
  duration: number;
  command: string;
  diagnostics: Diagnostic[];
}

/** The scenario that replays a paste, and the settings that mend it. */
export interface Fitted {
  text: string;
  fixes: string[];
  duration: number;
}

export interface Requirements {
  startup: number | null;
  stall: number | null;
  restartWithin: number | null;
}

export interface Checked {
  report: string;
  diagnostics: Diagnostic[];
  fixes: { title: string; text: string }[];
}

/** By request: its fields, and its answer. */
export interface Requests {
  builtIn: [object, { scenarios: [string, string][]; versions: string[] }];
  show: [{ runs: Run[]; hasPanels: boolean }, Shown];
  explain: [{ run: Run }, string];
  check: [{ run: Run } & Requirements, Checked];
  diagnose: [{ paste: string }, { report: string; fitted: Fitted | null; observed: string | null }];
  picture: [{ runs: Run[]; showValues: boolean }, string];
  scenario: [{ run: Run; showValues: boolean }, string];
  trace: [{ run: Run }, string];
}

/** One question of the course. Its answer is HTML that was made from the manual at build time. */
export interface Lesson {
  question: string;
  scenario: string;
  output: string;
  answer: string;
}

/** As much of a trace's header as the controls read. */
export interface Header {
  settings: { version: string };
  specs: {
    kind: string;
    namespace: string;
    name: string;
    pod: { containers: Container[] };
    apps: { startup?: string; faults?: unknown[] }[];
  }[];
}

export type ProbeKey = "startupProbe" | "livenessProbe" | "readinessProbe";

export type Container = {
  name: string;
  role: string;
  ports?: { containerPort: number }[];
} & { [key in ProbeKey]?: Probe };

export type Probe = Record<string, number | undefined> & {
  [handler in "httpGet" | "tcpSocket" | "grpc"]?: { port: number | string };
};
