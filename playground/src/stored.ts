// What outlasts a closed tab. Each part has a key of its own, so that two tabs seldom write the same one.

const PREFIX = "podsim.";

const all: { save(): boolean }[] = [];

function read(key: string): string | null {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Returns whether the browser had room for it. */
export function write(key: string, text: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, text);
    return true;
  } catch {
    return false;
  }
}

export function load<T>(key: string): T | null {
  try {
    return JSON.parse(read(key) ?? "null");
  } catch {
    return null;
  }
}

/** An object whose changes are kept. `rescue` is given what another tab has written, before that is overwritten. */
export function stored<T extends object>(key: string, fresh: T, rescue: (theirs: T) => void = () => {}): T {
  const value = { ...fresh, ...load<T>(key) };
  let [seen, saved] = [read(key), JSON.stringify(value)];
  all.push({
    save(): boolean {
      const text = JSON.stringify(value);
      if (text === saved) return true;
      const theirs = read(key) === seen ? null : load<T>(key);
      if (theirs) rescue({ ...fresh, ...theirs });
      if (!write(key, text)) return false;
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
  for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX)) localStorage.removeItem(key);
}
