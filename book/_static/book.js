// What the theme leaves undone for a keyboard or a screen reader.
const article = document.querySelector("article.bd-article");

// Whatever scrolls is a tab stop, so that the arrow keys can reach all of it.
function markScrollers() {
  const boxes = [...article.querySelectorAll("div.math, pre, .pst-scrollable-table-container, .lfdr-result")];
  const scrolls = (box) => box.scrollWidth > box.clientWidth || (!box.matches(".math") && box.scrollHeight > box.clientHeight);
  // Measuring them all first lays the page out only once.
  boxes.map(scrolls).forEach((scrolling, i) => (boxes[i].tabIndex = scrolling ? 0 : -1));
}

if (article) {
  // The article changes size whenever a solution opens, or feedback or a result arrives.
  new ResizeObserver(markScrollers).observe(article);
  document.fonts.addEventListener("loadingdone", markScrollers);
}

// A button's spoken name must include what it shows, or voice control cannot find it.
document.querySelector(".search-button-field")?.removeAttribute("aria-label");
const MODES = { light: "Light", dark: "Dark", auto: "System Settings" };

function nameMode() {
  const name = `Colour mode: ${MODES[document.documentElement.dataset.mode]}`;
  for (const button of document.querySelectorAll(".theme-switch-button")) button.setAttribute("aria-label", name);
}
new MutationObserver(nameMode).observe(document.documentElement, { attributeFilter: ["data-mode"] });
nameMode();
