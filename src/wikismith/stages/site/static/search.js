"use strict";

// Titles are searched in the browser. Under `wikismith view`, the claims are searched too.
(() => {
  const form = document.querySelector("[role=search]");
  const input = form.querySelector("input");
  const results = document.getElementById("results");
  const PAUSE_MS = 150;
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const result = (href, title, detail) =>
    element("a", { href }, element("strong", {}, title), element("span", {}, detail));
  let pages, timer;

  async function matchingPages(query) {
    pages ??= (await loadData("titles", "data/titles.js")).map(([file, title, aliases, summary]) => (
      { file, title, summary, names: fold(`${title} ${aliases}`), text: fold(`${title} ${aliases} ${summary}`) }
    ));
    const words = fold(query).split(/[\s?,]+/).filter(Boolean);
    const rank = (page) => (words.every((word) => page.names.includes(word)) ? page.title.length : 1000);
    const found = pages.filter((page) => words.every((word) => page.text.includes(word)));
    found.sort((one, other) => rank(one) - rank(other));
    return found.slice(0, 6).map((page) => result(siteAddress(page.file), page.title, page.summary));
  }

  async function matchingClaims(query) {
    if (location.protocol === "file:") return [];
    const response = await fetch(`${siteRoot}api/search?q=${encodeURIComponent(query)}`).catch(() => null);
    const hits = response?.ok ? await response.json().catch(() => []) : [];
    return hits.filter((hit) => hit.page).map((hit) => result(
      `${siteAddress(hit.page.replace(/\.md$/, ".html"))}#${hit.claim_id ?? ""}`,
      hit.status === "current" || !hit.status ? hit.title : `${hit.title} (${hit.status})`,
      hit.statement || hit.quote,
    ));
  }

  async function search() {
    const query = input.value.trim();
    const stillWanted = () => query === input.value.trim();
    results.hidden = !query;
    if (!query) return;
    const groups = [["Pages", await matchingPages(query)]];
    const show = () => results.replaceChildren(
      ...groups.flatMap(([name, links]) => (links.length ? [element("h2", {}, name), ...links] : [])),
    );
    if (stillWanted()) show();
    groups.push(["In the sources", await matchingClaims(query)]);
    if (!stillWanted()) return;
    if (groups[1][1].length) results.append(element("h2", {}, groups[1][0]), ...groups[1][1]);
    if (!results.children.length) results.append(element("p", {}, "Nothing found."));
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MS);
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    clearTimeout(timer);
    await search();
    results.querySelector("a")?.click();
  });
  form.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [input, ...results.querySelectorAll("a")];
    if (step) stops[stops.indexOf(document.activeElement) + step]?.focus();
    if (step) event.preventDefault();
    if (event.key === "Escape") results.hidden = true;
  });
  document.addEventListener("click", (event) => {
    results.hidden = event.target !== input || !input.value;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.focus();
  });
})();
