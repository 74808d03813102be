// The playhead: dragging, playing, stepping, zooming, and the moment in the address.
const SPEEDS = [1, 5, 10, 30, 60, 300, 1800, 21600];
const moments = data.sides
  .flatMap((side) => [side.world, ...side.pods.flatMap((pod) => [pod.story, pod.tracks.row, pod.tracks.counters])])
  .flat()
  .sort((one, other) => one[0] - other[0]);
let [now, zoom, lastFrame, addressTimer] = [0, 0, null, null];

function seek(moment) {
  now = Math.min(end, Math.max(0, Math.round(moment) || 0));
  byId("clock").textContent = `${ageOf(now)} \u00B7 ${(now / 1000).toFixed(1)} s`;
  byId("scrubber").value = now;
  byId("playhead").style.left = percent(now / 1000);
  const [view, x] = [byId("window"), byId("playhead").offsetLeft];
  if (x < view.scrollLeft || x > view.scrollLeft + view.clientWidth) view.scrollLeft = x - view.clientWidth / 2;
  data.sides.forEach((side, index) => showSide(side, index, now));
  // Browsers limit how often the address may change.
  addressTimer ??= setTimeout(() => {
    addressTimer = null;
    history.replaceState(null, "", `#t=${now / 1000}`);
  }, 150);
}

function frame(time) {
  if (lastFrame === null) return;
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

function drag(event) {
  if (event.buttons !== 1) return;
  const box = byId("lanes").getBoundingClientRect();
  byId("lanes").setPointerCapture(event.pointerId);
  seek((end * (event.clientX - box.left)) / box.width);
}

const readAddress = () => seek(ms(Number(new URLSearchParams(location.hash.slice(1)).get("t"))));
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

document.title = byId("title").textContent = data.chart.title;
byId("subtitle").textContent = data.chart.subtitle;
byId("caption").append(...data.chart.caption.map((line) => element("p", "", line)));
byId("speed").append(...SPEEDS.map((speed) => new Option(`${speed}\u00D7`, speed)));
byId("speed").value = SPEEDS.find((speed) => end / speed <= 60000) ?? SPEEDS.at(-1);
byId("scrubber").max = end;
drawTimeline();
setZoom(0);
readAddress();

for (const [id, key] of Object.entries(buttons)) byId(id).addEventListener("click", keys[key]);
byId("scrubber").addEventListener("input", (event) => seek(event.target.valueAsNumber));
for (const type of ["pointerdown", "pointermove"]) byId("lanes").addEventListener(type, drag);
window.addEventListener("hashchange", readAddress);
document.addEventListener("pointerdown", (event) => {
  const chosen = event.target.closest("[data-pod]")?.dataset;
  if (!chosen) return;
  picked[chosen.side] = Number(chosen.pod);
  seek(now);
});
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, summary") || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key](event);
});
