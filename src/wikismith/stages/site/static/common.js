"use strict";

const siteRoot = new URL(document.documentElement.dataset.root || "./", location.href);
const siteAddress = (file) => new URL(file.split("/").map(encodeURIComponent).join("/"), siteRoot).href;

// Children are nodes or strings, and a string is always text: no markup is ever parsed.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const loadedData = new Map();
const waitingForData = new Map();

// Each data file calls this.
function wikiData(name, data) {
  waitingForData.get(name)?.(data);
}

function loadData(name, file = name) {
  if (!loadedData.has(name)) {
    loadedData.set(name, new Promise((resolve, reject) => {
      waitingForData.set(name, resolve);
      document.head.append(element("script", { src: siteAddress(file), onerror: reject }));
    }));
  }
  return loadedData.get(name);
}

function showOutline() {
  const outline = document.getElementById("outline");
  const headings = [...document.querySelectorAll("article > h2")];
  if (!outline || headings.length < 3) return;
  headings.forEach((heading, number) => {
    heading.id = `section-${number}`;
    outline.append(element("a", { href: `#${heading.id}` }, heading.textContent));
  });
  outline.hidden = false;
}

showOutline();
