// What bundle.mjs makes of the page of `podsim plot`, the worker and the course.
declare module "generated" {
  /** Where the player keeps its moment and its picks. */
  export interface Address {
    read(): string;
    write(text: string): void;
  }
  /** How a run is being looked at. */
  export interface View {
    zoom: number;
    speed: string;
    isPlaying: boolean;
  }
  export interface Player {
    view(): View;
    restore(view: View): void;
  }
  export function showRun(data: unknown, address: Address, signal: AbortSignal): Player;
  export const playerHtml: string;
  export const workerScript: string;
  export const lessons: import("./protocol").Lesson[];
}
