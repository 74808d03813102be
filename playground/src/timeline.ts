// The timeline and the panels of `podsim plot`, drawn anew for each run. The page has one at a time.
import { type Address, type Player, playerHtml, showRun } from "generated";
import { byId } from "./dom";

let listeners = new AbortController();
let shown: { holder: HTMLElement; player: Player } | null = null;

export function clearTimeline(): void {
  listeners.abort();
  shown?.holder.replaceChildren();
  shown = null;
}

/** The zoom, the speed and the playing go on. A page with no panels keeps the last ones, marked as out of date. */
export function drawTimeline(holder: HTMLElement, page: string, address: Address, hasPanels = true): void {
  const view = shown?.holder === holder ? shown.player.view() : null;
  const panels = document.getElementById("sides");
  const focused = holder.contains(document.activeElement) ? document.activeElement?.id : null;
  // The page must not shrink meanwhile, or it would scroll.
  holder.style.minHeight = `${holder.offsetHeight}px`;
  clearTimeline();
  listeners = new AbortController();
  // This is the player's own markup. What is the user's goes in later, as text.
  holder.innerHTML = playerHtml;
  // With no panels it knows of no picked pod, and would write an address without one.
  const write = (text: string): void => address.write(hasPanels ? text : text + address.read().replace(/^[^&]*/, ""));
  shown = { holder, player: showRun(JSON.parse(page), { read: address.read, write }, listeners.signal) };
  if (view) shown.player.restore(view);
  if (!hasPanels && panels) {
    Object.assign(panels, { ariaBusy: "true", inert: true });
    byId("sides").replaceWith(panels);
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  holder.style.minHeight = "";
}
