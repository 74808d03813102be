// All that the user has chosen and typed. It is kept for as long as the browser's tab is open.
import type { Fitted, Requirements, Run } from "./protocol";

export const TABS = ["learn", "manifest", "broken"] as const;
export type Tab = (typeof TABS)[number];

/** What the controls have changed: `--set` fields with their values, and the version. */
export interface Changes {
  set: Record<string, string>;
  kubernetes: string | null;
}

export interface State {
  tab: Tab;
  /** A question of the course, or the name of a built-in scenario. */
  lesson: string;
  prediction: string;
  isRevealed: boolean;
  manifest: string;
  requirements: Requirements;
  paste: string;
  fitted: Fitted | null;
  changes: Record<Tab, Changes>;
  pinned: Run | null;
  /** The player's moment and picks. */
  address: string;
}

const KEY = "podsim";
const EXAMPLE = `# Paste or drop your own manifests, or a scenario, in place of this.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: web:v1
          ports: [{containerPort: 8080}]
          livenessProbe:
            httpGet: {path: /healthz, port: 8080}
            initialDelaySeconds: 5
`;

export function noChanges(): Changes {
  return { set: {}, kubernetes: null };
}

export function freshState(): State {
  return {
    tab: "learn",
    lesson: "lesson",
    prediction: "",
    isRevealed: true,
    manifest: EXAMPLE,
    requirements: { startup: 60, stall: null, restartWithin: null },
    paste: "",
    fitted: null,
    changes: { learn: noChanges(), manifest: noChanges(), broken: noChanges() },
    pinned: null,
    address: "",
  };
}

function stored(): Partial<State> {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

export const state: State = { ...freshState(), ...stored() };

/** Returns whether the browser had room for it. */
export function save(): boolean {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(state));
    return true;
  } catch {
    return false;
  }
}
