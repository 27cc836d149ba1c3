// A new exam takes the teacher's own time zone.
const select = document.querySelector("[data-guess-time-zone] [name=time_zone]");

// Browsers keep some old names, such as Asia/Calcutta for Asia/Kolkata.
function browserName(timeZone) {
  try {
    return Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return null; // newer than this browser
  }
}

if (select) {
  const own = browserName(undefined);
  const zones = [...select.options].map((option) => option.value);
  select.value = zones.includes(own) ? own : (zones.find((zone) => browserName(zone) === own) ?? select.value);
}
