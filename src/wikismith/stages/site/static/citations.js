"use strict";

// A citation shows its quote in context on hover, focus or a first tap, and opens the source.
(() => {
  const CONTEXT_CHARACTERS = 160;
  const card = element("div", { id: "quote", hidden: true, role: "tooltip" });
  let shownFor, hiding, touched;
  document.body.append(card);

  async function loadSource(page) {
    const source = await loadData(`data/${page.replace(/\.html$/, ".js")}`);
    source.characters ??= Array.from(source.text); // offsets count code points
    return source;
  }

  function marked(source, claim, margin) {
    const cut = (start, end) => source.characters.slice(Math.max(start, 0), end).join("");
    const before = cut(claim.start - margin, claim.start);
    const after = cut(claim.end, claim.end + margin);
    return [
      claim.start > margin ? before.replace(/^\S{0,30}\s*/, "… ") : before,
      element("mark", {}, cut(claim.start, claim.end)),
      claim.end + margin < source.characters.length ? after.replace(/\s*\S{0,30}$/, " …") : after,
    ];
  }

  async function quoteOf(link) {
    const page = decodeURIComponent(link.pathname.slice(siteRoot.pathname.length));
    const source = await loadSource(page);
    const claim = source.claims.find((each) => `#${each.id}` === link.hash);
    const fullText = `${siteRoot}read.html?${new URLSearchParams({ page, claim: claim.id })}`;
    return element("figure", {},
      element("blockquote", { dir: "auto" }, ...marked(source, claim, CONTEXT_CHARACTERS)),
      element("figcaption", {},
        element("a", { href: link.href }, source.title),
        ` · ${[source.date, claim.locator].filter(Boolean).join(" · ")} · `,
        element("a", { href: fullText }, "full\u00a0text")));
  }

  async function show(citation, links) {
    clearTimeout(hiding);
    shownFor = citation;
    const quotes = await Promise.all(links.slice(0, 3).map(quoteOf));
    if (shownFor !== citation) return;
    card.replaceChildren(...quotes);
    card.hidden = false;
    const box = citation.getBoundingClientRect();
    const left = Math.min(box.left - 40, document.documentElement.clientWidth - card.offsetWidth - 8);
    const fitsBelow = box.bottom + card.offsetHeight + 8 < innerHeight || box.top < card.offsetHeight + 70;
    card.style.left = `${Math.max(8, left)}px`;
    card.style.top = `${scrollY + (fitsBelow ? box.bottom + 6 : box.top - card.offsetHeight - 6)}px`;
  }

  function hide() {
    card.hidden = true;
    shownFor = null;
  }

  function attach(citation, links) {
    citation.setAttribute("aria-describedby", card.id);
    citation.addEventListener("pointerdown", (event) => { touched = event.pointerType === "touch"; });
    citation.addEventListener("mouseenter", () => show(citation, links));
    citation.addEventListener("focus", () => show(citation, links));
    citation.addEventListener("mouseleave", hideSoon);
    citation.addEventListener("blur", hideSoon);
    citation.addEventListener("click", (event) => { if (touched) event.preventDefault(); });
  }

  function hideSoon() {
    if (!card.matches(":hover")) hiding = setTimeout(hide, 300);
  }

  card.addEventListener("mouseenter", () => clearTimeout(hiding));
  card.addEventListener("mouseleave", hideSoon);
  document.addEventListener("keydown", (event) => { if (event.key === "Escape") hide(); });

  for (const citation of document.querySelectorAll("a[data-footnote-ref]")) {
    const note = document.getElementById(decodeURIComponent(citation.hash.slice(1)));
    const links = [...(note?.querySelectorAll('a[href*="#c-"]') ?? [])];
    if (!links.length) continue;
    citation.href = links[0].href;
    attach(citation, links);
  }

  const here = decodeURIComponent(location.pathname.slice(siteRoot.pathname.length));
  for (const anchor of document.querySelectorAll("a.claim")) {
    anchor.href = `${siteRoot}read.html?${new URLSearchParams({ page: here, claim: anchor.id })}`;
    anchor.ariaLabel = "Show in the source's text";
  }

  async function showFullText(article) {
    const wanted = new URLSearchParams(location.search);
    const source = await loadSource(wanted.get("page"));
    const claim = source.claims?.find((each) => each.id === wanted.get("claim"));
    document.title = source.title;
    article.append(
      element("h1", {}, element("a", { href: siteAddress(source.page) }, source.title)),
      element("p", { className: "kind" }, source.path),
      element("div", { className: "text" }, ...(claim ? marked(source, claim, Infinity) : [source.text])),
    );
    article.querySelector("mark")?.scrollIntoView({ block: "center" });
  }

  const article = document.getElementById("source-text");
  if (article) showFullText(article).catch(() => article.append("There is no such source."));
})();
