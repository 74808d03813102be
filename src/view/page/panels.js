// Shows what holds at the playhead's moment.
const sections = data.sides.map((side, index) => {
  const section = byId("sides").appendChild(byId("side").content.firstElementChild.cloneNode(true));
  section.querySelector(".name").textContent = data.chart.panels[index].title;
  section.querySelector(".manifest").textContent = side.manifest;
  section.querySelector("details").hidden = !side.manifest;
  section.querySelector(".masked").hidden = !data.isMasked;
  const choices = side.order.map((pod) => new Option(side.pods[pod].name, pod));
  section.querySelector(".chosen").append(new Option("", ""), ...choices);
  return section;
});
const picked = data.sides.map(() => null);

// Rewrites only the cells that change, so that a click or a selection survives playback.
function fill(table, rows, hasHeadings = true) {
  while (table.rows.length > rows.length) table.deleteRow(-1);
  rows.forEach((cells, index) => {
    const row = table.rows[index] ?? table.insertRow();
    while (row.cells.length > cells.length) row.deleteCell(-1);
    cells.forEach((text, column) => {
      const cell = row.cells[column] ?? row.appendChild(element(hasHeadings && index === 0 ? "th" : "td"));
      if (cell.textContent !== text) cell.textContent = text;
    });
  });
}

function showOthers(holder, rows) {
  const tables = rows.length ? [[]] : [];
  for (const row of rows) {
    if (row.length) tables.at(-1).push(row);
    else tables.push([]);
  }
  while (holder.children.length > tables.length) holder.lastChild.remove();
  while (holder.children.length < tables.length) holder.appendChild(element("div", "scroll")).append(element("table"));
  tables.forEach((table, index) => fill(holder.children[index].firstChild, table));
}

function showStory(table, side, pod, now) {
  const around = (beats) => {
    const last = indexAt(beats, now);
    const [first, final] = [beats[Math.max(0, last - 2)], beats[Math.min(beats.length - 1, last + 2)]];
    return first ? beats.slice(indexAt(beats, ms(first[0]) - 1) + 1, indexAt(beats, ms(final[0])) + 1) : [];
  };
  const shown = around([side.world, pod?.story ?? []].flatMap(around).sort((one, other) => one[0] - other[0]));
  fill(table, shown.map((beat) => cellsOf(side, beat[1], now)), false);
  shown.forEach((beat, index) => table.rows[index].classList.toggle("coming", ms(beat[0]) > now));
}

function showSide(side, index, moment) {
  const now = Math.min(moment, ms(data.chart.panels[index].end));
  const part = (name) => sections[index].querySelector(`.${name}`);
  const live = side.order.flatMap((pod) => rowsAt(side, side.pods[pod].tracks.row, now).map((cells) => ({ pod, cells })));
  const lastMade = side.pods.findLastIndex((pod) => ms(pod.tracks.row[0][0]) <= now);
  const chosen = picked[index] ?? live[0]?.pod ?? Math.max(0, lastMade);
  part("ended").textContent = now < moment ? `This run ends at ${now / 1000} s. This is how it stood then.` : "";
  fill(part("pods"), [cellsOf(side, side.headings, now), ...live.map((row) => row.cells)]);
  live.forEach((row, place) => Object.assign(part("pods").rows[place + 1].dataset, { side: index, pod: row.pod }));
  for (const each of document.querySelectorAll(`[data-side="${index}"]`)) {
    each.classList.toggle("picked", side.pods.length > 1 && Number(each.dataset.pod) === chosen);
  }
  showOthers(part("others"), rowsAt(side, side.others, now));
  part("others-title").hidden = !part("others").children.length;

  const pod = side.pods[chosen];
  const rows = (track) => (pod ? rowsAt(side, pod.tracks[track], now) : []);
  part("chosen").options[0].text = picked[index] === null ? (pod?.name ?? "no pod") : "whichever pod is first";
  part("chosen").value = picked[index] ?? "";
  part("why").replaceChildren(...[...rows("why"), ...rowsAt(side, side.waits, now)].map(([line]) => element("p", "", line)));
  for (const track of ["counters", "events"]) fill(part(track), rows(track).length > 1 ? rows(track) : []);
  showStory(part("story"), side, pod, now);
}
