// Makes a live element match a freshly drawn one, keeping focus, scroll and clicks under way.

// The browser or our script sets these, and the server knows nothing of them.
const OWN_ATTRIBUTES = new Set(["open", "data-current", "aria-invalid"]);

export function morph(live, drawn) {
  if (live.nodeType !== Node.ELEMENT_NODE) {
    if (live.nodeValue !== drawn.nodeValue) live.nodeValue = drawn.nodeValue;
    return;
  }
  if (drawn.hasAttribute("data-keep")) return;
  for (const name of live.getAttributeNames()) {
    if (!drawn.hasAttribute(name) && !OWN_ATTRIBUTES.has(name)) live.removeAttribute(name);
  }
  for (const { name, value } of drawn.attributes) {
    if (live.getAttribute(name) !== value) live.setAttribute(name, value);
  }
  morphChildren(live, drawn);
}

function morphChildren(live, drawn) {
  const wanted = new Set([...drawn.children].map((child) => child.id));
  const byId = new Map();
  for (const child of [...live.children].filter(({ id }) => id)) {
    if (wanted.has(child.id)) byId.set(child.id, child);
    else child.remove();
  }
  let place = live.firstChild;
  const dropPlace = () => {
    const dropped = place;
    place = place.nextSibling;
    dropped.remove();
  };
  for (const child of [...drawn.childNodes]) {
    let match = byId.get(child.id);
    // Moving the match instead would take the focus out of it.
    while (match && place && !place.id) dropPlace();
    if (!child.id && place && !place.id && place.nodeName === child.nodeName) match = place;
    if (match && match === place) place = place.nextSibling;
    else live.insertBefore(match ?? child, place);
    if (match) morph(match, child);
  }
  while (place) dropPlace();
}
