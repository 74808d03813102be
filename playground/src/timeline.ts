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

/** A page that has no panels keeps the last ones, marked as out of date. */
export function drawTimeline(page: string, hasPanels: boolean): Player {
  const panels = document.getElementById("sides");
  listeners.abort();
  listeners = new AbortController();
  // This is the player's own markup. What is the user's goes in later, as text.
  byId("run").innerHTML = playerHtml;
  // With no panels it knows of no picked pod, and would write an address without one.
  const player = showRun(JSON.parse(page), hasPanels ? address : { ...address, write() {} }, listeners.signal);
  if (!hasPanels && panels) {
    Object.assign(panels, { ariaBusy: "true", inert: true });
    byId("sides").replaceWith(panels);
  }
  return player;
}
