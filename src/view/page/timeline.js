// Draws the lanes once. Positions are shares of the width, so zooming only stretches them.
const percent = (seconds) => `${(100 * seconds) / data.chart.end}%`;
const colourOf = (ink) => `rgb(${data.inks[ink][0]})`;

function placed(className, from, to, text) {
  const span = element("span", className);
  span.append(element("b", "", text));
  span.style.left = percent(from);
  if (to !== null) span.style.width = percent(to - from);
  return span;
}

function bands(lane) {
  return Array.from(Map.groupBy(lane.blocks, (block) => block[2]), ([ink, blocks]) => {
    const band = element("div", `band ${ink}`);
    const corners = blocks.flatMap(([from, to, , low, high]) => {
      const outline = [[from, 0], [from, high], [to, high], [to, low], [from, low], [from, 0]];
      return outline.map(([time, share]) => `${percent(time)} ${100 - share / 10}%`);
    });
    Object.assign(band.style, { backgroundColor: colourOf(ink), clipPath: `polygon(${corners})` });
    return band;
  });
}

function drawing(lane, until) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 100000 1000");
  svg.setAttribute("preserveAspectRatio", "none");
  const x = (seconds) => ((100000 * seconds) / data.chart.end).toFixed(1);
  const add = (attribute, value, steps) => {
    const path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
    path.setAttribute(attribute, value);
    path.setAttribute("d", steps.join(""));
  };
  const steps = lane.stairs.map(([time, share], index) => (index ? `H${x(time)}V` : `M${x(time)} `) + (1000 - share));
  if (steps.length) add("class", "stairs", [...steps, `H${x(until)}`]);
  add("class", "failed", lane.failed.map((time) => `M${x(time)} 1060v${lane.scale ? 80 : 240}`));
  add("class", "unready", lane.unready.map((time) => `M${x(time)} ${lane.scale ? 1100 : 1180}h0`));
  return svg;
}

// One row across the three columns. Returns its label and its lane.
function addRow(classes, label, scale) {
  const [left, middle, right] = ["labels", "lanes", "scales"].map((id) => byId(id).appendChild(element("div", `lane ${classes}`)));
  left.append(Object.assign(element("b", "", label), { title: label }));
  right.append(...(scale ?? []).toReversed().map((text) => element("b", "", text)));
  return [left, middle];
}

function drawLane(lane, panel, side, isDense) {
  const band = lane.scale ? "marked tall" : isDense ? "thin" : "marked";
  const [label, row] = addRow(lane.has_marks ? band : lane.scale ? "" : "words", lane.label, lane.scale);
  const inner = row.appendChild(element("div"));
  inner.append(...bands(lane), drawing(lane, panel.end), ...lane.kills.map((time) => placed("kill", time, null, "\u25BC")));
  inner.append(...lane.faults.map((time) => placed("kill fault", time, null, "\u25C6")));
  inner.append(...lane.crashes.map((time) => placed("kill", time, null, "\u25A0")));
  inner.append(...lane.oom_kills.map((time) => placed("kill fault", time, null, "\u2716")));
  inner.append(...lane.restarts.map((time) => placed("kill restart", time, null, "\u25B2")));
  for (const [from, to, ink, , , text] of lane.blocks.filter((block) => block[5])) {
    const style = { color: data.inks[ink][1] ? "#fff" : "#1e1e1e", background: colourOf(ink) };
    Object.assign(inner.appendChild(placed("inside", from, to, text)).firstChild.style, style);
  }
  if (lane.pod !== null) Object.assign(label.dataset, { side, pod: lane.pod });
}

function drawActions(actions) {
  const strips = [addRow("strip", "")[1]];
  const seconds = data.chart.end / (strips[0].offsetWidth || 600);
  const taken = [[]];
  for (const [time, text] of actions) {
    const action = strips[0].appendChild(Object.assign(placed("action", time, null, text), { title: text }));
    const width = (action.offsetWidth + 6) * seconds;
    const isLeftward = time + width > data.chart.end && time > data.chart.end / 2;
    const [from, to] = isLeftward ? [time - width, time] : [time, time + width];
    action.classList.toggle("leftward", isLeftward);
    let row = taken.findIndex((spans) => spans.every((span) => span[1] <= from || span[0] >= to));
    if (row < 0 && strips.length < 5) [row] = [strips.push(addRow("strip", "")[1]) - 1, taken.push([])];
    if (row < 0) action.firstChild.textContent = "";
    else taken[row].push([from, to]);
    strips.at(row).append(action);
  }
}

function drawTimeline() {
  const lanes = data.chart.panels.flatMap((panel) => panel.lanes);
  const isDense = lanes.filter((lane) => lane.pod !== null).length > 8;
  byId("stage").style.setProperty("--letters", Math.max(0, ...lanes.map((lane) => lane.label.length)));
  byId("stage").style.setProperty("--digits", Math.max(0, ...lanes.flatMap((lane) => lane.scale ?? []).map((text) => text.length)));
  data.chart.panels.forEach((panel, side) => {
    if (panel.title) addRow("strip heading", panel.title);
    if (panel.actions.length) drawActions(panel.actions);
    for (const lane of panel.lanes) drawLane(lane, panel, side, isDense);
  });

  const entries = data.chart.legend.map(([ink, meaning]) => ["", ink, meaning]);
  if (lanes.some((lane) => lane.kills.length)) entries.push(["\u25BC", "", "kill"]);
  if (lanes.some((lane) => lane.oom_kills.length)) entries.push(["\u2716", "", "OOM kill"]);
  if (lanes.some((lane) => lane.crashes.length)) entries.push(["\u25A0", "", "exit with an error"]);
  if (lanes.some((lane) => lane.failed.length)) entries.push(["|", "", "failed liveness or startup check"]);
  if (lanes.some((lane) => lane.unready.length)) entries.push(["\u2022", "", "failed readiness check"]);
  if (lanes.some((lane) => lane.faults.length)) entries.push(["\u25C6", "", "a fault begins"]);
  if (lanes.some((lane) => lane.restarts.length)) entries.push(["\u25B2", "", "RESTARTS has risen"]);
  for (const [sign, ink, meaning] of entries) {
    const item = byId("legend").appendChild(element("li"));
    item.appendChild(element("i", ink, sign)).style.backgroundColor = ink && colourOf(ink);
    item.firstChild.classList.toggle("fault", ["\u2716", "\u25C6"].includes(sign));
    item.firstChild.classList.toggle("restart", ["\u2022", "\u25B2"].includes(sign));
    item.append(meaning);
  }
}

function fitLanes() {
  const heightAt = (scale) => {
    byId("timeline").style.setProperty("--fit", scale);
    return byId("timeline").offsetHeight;
  };
  const room = Math.max(200, window.innerHeight - (byId("timeline").offsetTop - byId("player").offsetTop) - 40);
  const [least, most] = [heightAt(0), heightAt(1)];
  heightAt(Math.min(1, Math.max(0, (room - least) / (most - least || 1))));
}

function setZoom(level) {
  for (const id of ["lanes", "axis"]) byId(id).style.width = `${100 * 2 ** level}%`;
  const all = data.ticks[level];
  const longest = Math.max(...all.map(([, text]) => text.length));
  const pixels = (0.62 * longest + 1.2) * parseFloat(getComputedStyle(byId("axis")).fontSize);
  // A label needs room to its right, which the last tick may lack.
  const room = (pixels * data.chart.end) / byId("lanes").offsetWidth;
  const every = all.length > 1 ? Math.ceil(room / (all[1][0] - all[0][0])) : 1;
  const labelled = all.filter(([time], index) => index % every === 0 && time + room <= data.chart.end);
  byId("axis").replaceChildren(...labelled.map(([time, text]) => placed("tick", time, null, text)));
  byId("grid").replaceChildren(...labelled.map(([time]) => placed("", time, null, "")));
}
