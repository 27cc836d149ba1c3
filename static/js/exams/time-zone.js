// A new exam takes the teacher's own time zone.
const select = document.querySelector("[data-guess-time-zone] [name=time_zone]");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (select && [...select.options].some((option) => option.value === zone)) select.value = zone;
