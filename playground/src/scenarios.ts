// The built-in scenarios, and texts as runs.
import { Refusal } from "./engine";
import type { Run } from "./protocol";

/** The most text that the playground takes. The command takes far more. */
const MOST_CHARACTERS = 1 << 20;
export const MANIFEST_FILE = "manifest.yaml";

/** The YAML of each built-in scenario, without its claims, by its name. */
export const builtIn = new Map<string, string>();
export const versions: string[] = [];

/** What a scenario says of its outcome gives an answer away, and turns false when the scenario is changed. */
export function withoutClaims(scenario: string): string {
  return scenario.replaceAll(/^(description|expect):.*\n(?:[ #-] .*\n)*/gm, "");
}

export function checkSize(size: number): void {
  if (size > MOST_CHARACTERS) {
    throw new Refusal("error: this is past the playground's limit of 1 MiB of text. The podsim command takes more.");
  }
}

export function runOf(text: string, file = MANIFEST_FILE): Run {
  checkSize(text.length);
  return { title: file, file, text, set: [] };
}

/** Of a duration such as `1m30s` or `90`. Of a range it is the least. */
export function secondsOf(text = ""): number {
  const units: Record<string, number> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };
  const parts = Array.from(`${text}`.split("..")[0]?.matchAll(/([\d.]+)(ms|[smhd])?/g) ?? []);
  return parts.reduce((sum, [, number, unit]) => sum + Number(number) * (units[unit ?? "s"] ?? 1), 0);
}

/** The other way round, in whole seconds. */
export function durationOf(seconds: number): string {
  const parts = { h: seconds / 3600, m: (seconds % 3600) / 60, s: seconds % 60 };
  const written = Object.entries(parts).map(([unit, count]) => (count >= 1 ? `${Math.floor(count)}${unit}` : ""));
  return written.join("") || "0s";
}
