"use strict";

// The graph around this page. Nodes can be dragged and followed, and the slider moves through time.
(() => {
  const section = document.getElementById("graph");
  if (!section) return;
  const { title, edges } = JSON.parse(section.querySelector("script").textContent);
  const [svg, slider, button] = ["svg", "input", "button"].map((tag) => section.querySelector(tag));
  const dates = [...new Set(edges.flatMap((edge) => [edge.since, edge.until]).filter(Boolean))].sort();
  const SMALL = { width: 340, height: 330, nodes: 8, letters: 17 };
  const LARGE = { width: 900, height: 600, nodes: 30, letters: 28 };
  let size = SMALL;
  let nodes = [];

  function shape(tag, attributes, ...children) {
    const made = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) if (value !== null) made.setAttribute(name, value);
    made.append(...children);
    return made;
  }

  const shortened = (text) => (text.length > size.letters ? `${text.slice(0, size.letters - 1)}…` : text);

  function holds(edge, date) {
    if (!date) return edge.status !== "superseded";
    const ended = edge.until ? edge.until <= date : edge.status === "superseded";
    return (!edge.since || edge.since <= date) && !ended;
  }

  function layOut() {
    const byName = Map.groupBy(edges, (edge) => edge.page ?? edge.name);
    const shown = [...byName.values()].slice(0, size.nodes);
    nodes = shown.map((own, number) => {
      const angle = (2 * Math.PI * (number + 0.5)) / shown.length - Math.PI / 2;
      const reach = shown.length > 16 && number % 2 ? 0.66 : 1;
      const facts = own.filter((edge) => edge.label);
      return {
        name: own[0].name,
        page: own[0].page,
        edges: facts.length ? facts : own,
        x: reach * Math.cos(angle) * (size.width / 2 - size.letters * 2.7),
        y: reach * Math.sin(angle) * (size.height / 2 - 32),
      };
    });
    svg.setAttribute("viewBox", `${-size.width / 2} ${-size.height / 2} ${size.width} ${size.height}`);
    draw();
  }

  function draw() {
    const date = dates[slider.value];
    section.querySelector("output").value = date ?? "today";
    slider.ariaValueText = date ?? "today";
    const lines = [], dots = [];
    for (const node of nodes) {
      const held = node.edges.filter((edge) => holds(edge, date));
      const edge = held[0] ?? node.edges[0];
      const state = !held.length ? "absent" : edge.status === "disputed" ? "disputed" : edge.label ? "fact" : "link";
      const ends = edge.outward ? [title, node.name] : [node.name, title];
      const meaning = edge.label ? `${ends[0]}: ${edge.label}: ${ends[1]}` : node.name;
      lines.push(shape("g", { class: state },
        shape("line", { x2: node.x, y2: node.y }),
        shape("text", { x: node.x * 0.6, y: node.y * 0.6 + 3, class: "relation" },
          edge.label && !edge.outward ? `← ${edge.label}` : edge.label)));
      const dot = shape("a", {
        class: state,
        href: node.page && `${siteAddress(node.page)}${size === LARGE ? "#graph" : ""}`,
        transform: `translate(${node.x} ${node.y})`,
        "data-name": node.name,
      }, shape("title", {}, meaning), shape("circle", { r: 6 }), shape("text", { y: node.y < 0 ? -12 : 21 }, shortened(node.name)));
      dot.addEventListener("pointerdown", (event) => drag(node, event));
      dots.push(dot);
    }
    const centre = shape("g", { class: "centre" }, shape("circle", { r: 10 }),
      shape("text", { y: 27 }, size === LARGE ? title : ""));
    svg.replaceChildren(...lines, centre, ...dots);
  }

  function drag(node, start) {
    start.preventDefault();
    const stop = new AbortController();
    addEventListener("pointermove", (event) => {
      if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < 5) return;
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      Object.assign(node, { x: point.x, y: point.y });
      draw();
    }, { signal: stop.signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => stop.abort(), { signal: stop.signal });
  }

  function enlarge(large) {
    size = large && innerWidth > 700 ? LARGE : SMALL;
    section.classList.toggle("large", size === LARGE);
    button.ariaExpanded = size === LARGE;
    button.textContent = size === LARGE ? "Close" : "Enlarge";
    layOut();
  }

  slider.max = dates.length;
  slider.value = dates.length;
  slider.parentElement.hidden = !dates.length;
  slider.addEventListener("input", draw);
  button.addEventListener("click", () => enlarge(size === SMALL));
  document.addEventListener("keydown", (event) => { if (event.key === "Escape" && size === LARGE) enlarge(false); });
  enlarge(location.hash === "#graph");
})();
