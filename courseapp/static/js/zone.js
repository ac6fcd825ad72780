// Offers a first course the browser's own time zone, where the site names none.

const select = document.querySelector("select[data-guess]");
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (select && [...select.options].some((option) => option.value === own)) select.value = own;
