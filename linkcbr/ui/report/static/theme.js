"use strict";

// Runs before the page is drawn. Styles hide nothing unless it has run, so the report reads where scripts are blocked.
document.documentElement.classList.add("scripts");

// A file has no cookies, and the review page has a new port, and so a new local storage, on each run.
const theme = {
  key: "linkcbr-theme",
  get stored() {
    if (location.protocol === "file:") return localStorage.getItem(this.key);
    return document.cookie.match(`${this.key}=(light|dark)`)?.[1];
  },
  set stored(name) {
    if (location.protocol === "file:") localStorage.setItem(this.key, name);
    else document.cookie = `${this.key}=${name}; path=/; max-age=31536000; samesite=strict`;
  },
  show(chosen) {
    if (chosen) document.documentElement.dataset.theme = chosen;
    try {
      if (chosen) this.stored = chosen;
      else if (this.stored) document.documentElement.dataset.theme = this.stored;
    } catch {
      // A sandbox, such as a CI service's preview, allows no storage.
    }
  },
  toggle() {
    const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    this.show((document.documentElement.dataset.theme ?? usual) === "dark" ? "light" : "dark");
  },
};

theme.show();
