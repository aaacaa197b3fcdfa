// The pages work without this. It adds search while typing, a few keys, and lighting up a box's arrows.
const input = document.querySelector("input[name=q]");
let pending;

input.addEventListener("input", async () => {
  pending?.abort();
  pending = new AbortController();
  const url = `/search?${new URLSearchParams({ q: input.value })}`;
  const text = await fetch(url, { signal: pending.signal })
    .then((response) => response.text())
    .catch(() => undefined);
  if (text === undefined) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  history[location.pathname === "/search" ? "replaceState" : "pushState"]("search", "", url);
  document.querySelector("main").replaceWith(page.querySelector("main"));
  document.title = page.title;
});

addEventListener("popstate", () => {
  if (document.querySelector(".hits") || history.state === "search") location.reload();
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stops = [input, ...document.querySelectorAll(".hits a")];
  const at = stops.indexOf(document.activeElement);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = event.key === "/" && at !== 0 ? input : step && at >= 0 ? stops[at + step] : undefined;
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select?.();
});

for (const type of ["mouseover", "focusin"]) {
  addEventListener(type, ({ target }) => {
    const box = target.closest?.("[data-box]")?.dataset.box;
    for (const arrow of document.querySelectorAll(".arrow")) {
      arrow.classList.toggle("lit", arrow.dataset.ends.split(" ").includes(box));
    }
  });
}
