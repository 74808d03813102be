// What kubectl has printed of a broken pod, and what `diagnose` makes of it.
import { byId } from "./dom";
import { acceptFiles } from "./files";
import { DIAGNOSIS_WIDTH, showReport } from "./report";
import { checkSize } from "./runs";
import { state } from "./state";
import { Task } from "./task";

const PAUSE_MS = 250;

/** `onFitted` is called when the scenario that fits the paste has changed. */
export function setUpBroken(onFitted: () => void): void {
  const paste = byId<HTMLTextAreaElement>("paste");
  const picture = byId<HTMLImageElement>("observed");
  const task = new Task("diagnose-status", "Simulating the explanations");
  const diagnose = (): void => {
    const text = paste.value;
    state.fitted = null;
    picture.hidden = true;
    byId("diagnosis").textContent = "";
    onFitted();
    task.start(async (engine) => {
      checkSize(text.length);
      if (!text.trim()) return;
      const { report, fitted, observed } = await engine.ask("diagnose", { paste: text });
      if (text !== state.paste) return;
      showReport("diagnosis", report, DIAGNOSIS_WIDTH);
      picture.hidden = !observed;
      if (observed) picture.src = `data:image/svg+xml,${encodeURIComponent(observed)}`;
      state.fitted = fitted;
      onFitted();
    });
  };
  let timer = 0;
  const take = (): void => {
    state.paste = paste.value;
    clearTimeout(timer);
    timer = window.setTimeout(diagnose, PAUSE_MS);
  };
  paste.addEventListener("input", take);
  acceptFiles("broken", "paste-file", (texts) =>
    task.start(async () => {
      paste.value = (await texts()).join("\n");
      take();
    }),
  );
  paste.value = state.paste;
  if (state.paste) diagnose();
}
