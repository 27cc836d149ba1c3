// The browser's storage, which may be switched off or full. The editor works without it.

export function recall(name, fallback) {
  try {
    return JSON.parse(localStorage.getItem(`cloze-${name}`)) ?? fallback;
  } catch {
    return fallback;
  }
}

/** Null removes the entry. */
export function remember(name, value) {
  try {
    if (value === null) localStorage.removeItem(`cloze-${name}`);
    else localStorage.setItem(`cloze-${name}`, JSON.stringify(value));
  } catch {
    // Unsaved text is still on the page, which warns before it is closed.
  }
}

/** Plain HTTP has no crypto.randomUUID. */
export function randomName() {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((n) => n.toString(36)).join("");
}
