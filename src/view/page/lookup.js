// Looks up what podsim computed. Moments are whole milliseconds, so that they compare exactly.
const byId = (id) => document.getElementById(id);
const ms = (seconds) => Math.round(seconds * 1000);
const end = ms(data.chart.end);

function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// The index of the last [time, ...] entry that is not after `now`, or -1.
function indexAt(entries, now) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ms(entries[middle][0]) <= now) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const ageOf = (length) => data.ages[Math.max(0, indexAt(data.ages, length))][1];

function countAt({ since, terms }, now) {
  const grown = ([millionths, rate]) => (BigInt(millionths) + BigInt(rate) * BigInt(now - ms(since)) + 500000n) / 1000000n;
  return terms.reduce((sum, term) => sum + grown(term), 0n);
}

function cellsOf(side, line, now) {
  const show = (part) => {
    if (Array.isArray(part)) return ageOf((now - ms(part[0])) * (part[1] ? -1 : 1));
    return part.terms ? countAt(part, now) : side.texts[part];
  };
  return side.lines[line].map((cell) => cell.map(show).join(""));
}

function rowsAt(side, track, now) {
  return (track[indexAt(track, now)]?.[1] ?? []).map((line) => cellsOf(side, line, now));
}
