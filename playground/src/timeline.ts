// The timeline and the panels of `podsim plot`, drawn anew for each run.
import { type Player, playerHtml, showRun } from "generated";
import { byId } from "./dom";
import { state } from "./state";

const address = {
  read: (): string => state.address,
  write(text: string): void {
    state.address = text;
  },
};
let listeners = new AbortController();

export function clearTimeline(): void {
  listeners.abort();
  byId("run").replaceChildren();
}

export function drawTimeline(page: string): Player {
  listeners.abort();
  listeners = new AbortController();
  // This is the player's own markup. What is the user's goes in later, as text.
  byId("run").innerHTML = playerHtml;
  return showRun(JSON.parse(page), address, listeners.signal);
}
