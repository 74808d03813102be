// The playhead: dragging, playing, stepping, zooming, and the moment in the address.
const SPEEDS = [1, 5, 10, 30, 60, 300, 1800, 21600];
const moments = data.sides
  .flatMap((side) => [side.world, ...side.pods.flatMap((pod) => [pod.story, pod.tracks.row, pod.tracks.counters])])
  .flat()
  .sort((one, other) => one[0] - other[0]);
let [now, zoom, lastFrame] = [0, 0, null];

function seek(moment) {
  now = Math.min(end, Math.max(0, Math.round(moment) || 0));
  byId("clock").textContent = `${ageOf(now)} \u00B7 ${(now / 1000).toFixed(3)} s`;
  byId("scrubber").value = now;
  byId("playhead").style.left = percent(now / 1000);
  const [view, x] = [byId("window"), byId("playhead").offsetLeft];
  if (x < view.scrollLeft || x > view.scrollLeft + view.clientWidth) view.scrollLeft = x - view.clientWidth / 2;
  data.sides.forEach((side, index) => showSide(side, index, now));
  const picks = picked.map((pod, side) => (pod === null ? "" : `&${"ab"[side]}=${pod}`));
  address.write(`t=${now / 1000}${picks.join("")}`);
}

function frame(time) {
  if (lastFrame === null || signal?.aborted) return;
  seek(now + Math.max(0, time - lastFrame) * byId("speed").value);
  lastFrame = time;
  if (now < end) requestAnimationFrame(frame);
  else setPlaying(false);
}

function setPlaying(playing) {
  if (playing && now === end) seek(0);
  lastFrame = playing ? performance.now() : null;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (playing) requestAnimationFrame(frame);
}

function step(direction) {
  setPlaying(false);
  const moment = moments[direction > 0 ? indexAt(moments, now) + 1 : indexAt(moments, now - 1)];
  seek(moment ? ms(moment[0]) : direction * end);
}

function changeZoom(by) {
  zoom = Math.min(data.ticks.length - 1, Math.max(0, zoom + by));
  setZoom(zoom);
  byId("window").scrollLeft = byId("playhead").offsetLeft - byId("window").clientWidth / 2;
}

function changeSpeed(by) {
  byId("speed").selectedIndex = Math.min(SPEEDS.length - 1, Math.max(0, byId("speed").selectedIndex + by));
}

function seekTo(event) {
  const box = byId("lanes").getBoundingClientRect();
  seek((end * (event.clientX - box.left)) / box.width);
}

function drag(event) {
  if (event.buttons !== 1 || event.pointerType === "touch") return;
  byId("lanes").setPointerCapture(event.pointerId);
  seekTo(event);
}

function readAddress() {
  const fields = new URLSearchParams(address.read());
  data.sides.forEach((side, index) => {
    const pod = fields.get("ab"[index]);
    picked[index] = /^\d+$/.test(pod) && side.pods[pod] ? Number(pod) : null;
  });
  const units = { ms: 1, s: 1000, m: 60000, h: 3600000, d: 86400000 };
  const clock = (text) => text.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
  const parts = [...(fields.get("t") ?? "").replace(/^[\d.]+(:[\d.]+)+$/, clock).matchAll(/([\d.]+)(ms|[smhd])?/g)];
  seek(parts.reduce((sum, [, number, unit]) => sum + number * units[unit ?? "s"], 0));
}

function layOut() {
  fitLanes();
  setZoom(zoom);
}

function pick(side, pod) {
  picked[side] = pod === "" ? null : Number(pod);
  seek(now);
}

function isForPlayer({ target, key, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey || !keys[key] || !byId("player").offsetParent) return false;
  if (target === byId("window") || target === byId("scrubber")) return true;
  const isWithin = target === document.body || target.closest("#player, #sides");
  return isWithin && ["ArrowLeft", "ArrowRight", "+", "=", "-"].includes(key);
}

const keys = {
  " ": () => setPlaying(lastFrame === null),
  ArrowLeft: (event) => (event.shiftKey ? seek(now - 1000) : step(-1)),
  ArrowRight: (event) => (event.shiftKey ? seek(now + 1000) : step(1)),
  ArrowUp: () => changeSpeed(1),
  ArrowDown: () => changeSpeed(-1),
  "+": () => changeZoom(1),
  "=": () => changeZoom(1),
  "-": () => changeZoom(-1),
  Home: () => seek(0),
  End: () => seek(end),
};
const buttons = { previous: "ArrowLeft", play: " ", next: "ArrowRight", "zoom-out": "-", "zoom-in": "+" };

byId("title").textContent = data.chart.title;
byId("subtitle").textContent = data.chart.subtitle;
byId("unmasked").hidden = data.isMasked;
byId("caption").append(...data.chart.caption.map((line) => element("p", "", line)));
byId("speed").append(...SPEEDS.map((speed) => new Option(`${speed}\u00D7`, speed)));
byId("speed").value = SPEEDS.find((speed) => end / speed <= 60000) ?? SPEEDS.at(-1);
byId("scrubber").max = end;
drawTimeline();
layOut();
readAddress();

for (const [id, key] of Object.entries(buttons)) byId(id).addEventListener("click", keys[key]);
byId("scrubber").addEventListener("input", (event) => seek(event.target.valueAsNumber));
for (const type of ["pointerdown", "pointermove"]) byId("lanes").addEventListener(type, drag);
byId("lanes").addEventListener("click", seekTo);
byId("window").addEventListener("scroll", () => (byId("axis-window").scrollLeft = byId("window").scrollLeft));
sections.forEach((section, side) => section.querySelector(".chosen").addEventListener("change", (event) => pick(side, event.target.value)));
for (const id of ["labels", "sides"]) {
  byId(id).addEventListener("click", (event) => {
    const chosen = event.target.closest("[data-pod]")?.dataset;
    if (!chosen || !sections[chosen.side]) return;
    pick(chosen.side, chosen.pod);
    if (id === "labels") sections[chosen.side].querySelector(".why").scrollIntoView({ block: "nearest" });
  });
}
window.addEventListener("resize", layOut, { signal });
function pressKey(event) {
  if (!isForPlayer(event)) return;
  event.preventDefault();
  if (event.type === "keydown") keys[event.key](event);
}
for (const type of ["keydown", "keyup"]) document.addEventListener(type, pressKey, { signal });
const view = () => ({ zoom, speed: byId("speed").value, isPlaying: lastFrame !== null });
function restore(earlier) {
  byId("speed").value = earlier.speed;
  changeZoom(earlier.zoom - zoom);
  setPlaying(earlier.isPlaying);
}
return { readAddress, view, restore };
