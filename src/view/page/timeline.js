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
  for (const [ink, blocks] of Map.groupBy(lane.blocks, (block) => block[2])) {
    add("fill", colourOf(ink), blocks.map(([from, to, , low, high]) => `M${x(from)} ${1000 - low}H${x(to)}V${1000 - high}H${x(from)}Z`));
  }
  const steps = lane.stairs.map(([time, share], index) => (index ? `H${x(time)}V` : `M${x(time)} `) + (1000 - share));
  if (steps.length) add("class", "stairs", [...steps, `H${x(until)}`]);
  add("class", "failed", lane.failed.map((time) => `M${x(time)} 1060v${lane.scale ? 80 : 240}`));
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
  inner.append(drawing(lane, panel.end), ...lane.kills.map((time) => placed("kill", time, null, "\u25BC")));
  for (const [from, to, ink, , , text] of lane.blocks.filter((block) => block[5])) {
    inner.appendChild(placed("inside", from, to, text)).style.color = data.inks[ink][1] ? "#fff" : "#1e1e1e";
  }
  if (lane.pod !== null) for (const part of [label, row]) Object.assign(part.dataset, { side, pod: lane.pod });
}

function drawTimeline() {
  const lanes = data.chart.panels.flatMap((panel) => panel.lanes);
  const isDense = lanes.filter((lane) => lane.pod !== null).length > 8;
  addRow("strip", "")[1].id = "axis";
  data.chart.panels.forEach((panel, side) => {
    if (panel.title || panel.actions.length) {
      const actions = panel.actions.map(([time, text], index) => {
        const action = placed("action", time, panel.actions[index + 1]?.[0] ?? data.chart.end, text);
        return Object.assign(action, { title: text });
      });
      addRow("strip heading", panel.title)[1].append(...actions);
    }
    for (const lane of panel.lanes) drawLane(lane, panel, side, isDense);
  });

  const entries = data.chart.legend.map(([ink, meaning]) => ["", colourOf(ink), meaning]);
  if (lanes.some((lane) => lane.kills.length)) entries.push(["\u25BC", "", "kill"]);
  if (lanes.some((lane) => lane.failed.length)) entries.push(["|", "", "failed check"]);
  for (const [sign, colour, meaning] of entries) {
    const item = byId("legend").appendChild(element("li"));
    item.appendChild(element("i", "", sign)).style.background = colour;
    item.append(meaning);
  }
}

function setZoom(level) {
  byId("lanes").style.width = `${100 * 2 ** level}%`;
  const ticks = data.ticks[level];
  // A label needs room to its right, which the last tick may lack.
  const room = ticks.length > 1 ? 0.7 * ticks[1][0] : 0;
  const labelled = ticks.filter(([time]) => time + room <= data.chart.end);
  byId("axis").replaceChildren(...labelled.map(([time, text]) => placed("tick", time, null, text)));
}
