// What outlasts a closed tab. Each part has a key of its own, so that two tabs seldom write the same one.

const PREFIX = "podsim.";

const all: { save(): boolean }[] = [];

/** All tabs share the local storage. Each also has its own copy, so that a reload brings back what it had. */
type Place = "localStorage" | "sessionStorage";

function read(key: string, place: Place = "localStorage"): string | null {
  try {
    return window[place].getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Returns whether the browser had room for it. */
export function write(key: string, text: string, place: Place = "localStorage"): boolean {
  try {
    window[place].setItem(PREFIX + key, text);
    return true;
  } catch {
    return false;
  }
}

export function load<T>(key: string, place: Place = "localStorage"): T | null {
  try {
    return JSON.parse(read(key, place) ?? "null");
  } catch {
    return null;
  }
}

/** An object whose changes are kept. `rescue` is given what another tab has written, before that is overwritten. */
export function stored<T extends object>(key: string, fresh: T, rescue: (theirs: T) => void = () => {}): T {
  const value = { ...fresh, ...(load<T>(key, "sessionStorage") ?? load<T>(key)) };
  let [seen, saved] = [read(key, "sessionStorage") ?? read(key), JSON.stringify(value)];
  all.push({
    save(): boolean {
      const text = JSON.stringify(value);
      if (text === saved) return true;
      const theirs = read(key) === seen ? null : load<T>(key);
      if (theirs) rescue({ ...fresh, ...theirs });
      if (!write(key, text)) return false;
      // An older copy must not outrank what has just been written.
      if (!write(key, text, "sessionStorage")) sessionStorage.removeItem(PREFIX + key);
      [seen, saved] = [text, text];
      return true;
    },
  });
  return value;
}

/** Returns whether all of it is safe. */
export function saveAll(): boolean {
  return all.map((each) => each.save()).every(Boolean);
}

export function forgetAll(): void {
  all.length = 0;
  for (const storage of [localStorage, sessionStorage]) {
    for (const key of Object.keys(storage)) if (key.startsWith(PREFIX)) storage.removeItem(key);
  }
}
