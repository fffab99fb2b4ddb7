/** Building and finding elements. A string always becomes visible text, never markup. */

import { thousands, visible } from "./text.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) setAttribute(element, name, value);
  element.append(...nodesOf(children));
  return element;
}

/**
 * Makes nodes from markup with holes, for children or after `attribute=`. Line breaks and their indents are
 * dropped.
 * @param {TemplateStringsArray} texts @param {unknown[]} holes
 */
export function html(texts, ...holes) {
  const mark = (/** @type {number} */ at) =>
    texts[at].endsWith("=") ? `$${at}` : `<template id=${at}></template>`;
  const template = el("template");
  template.innerHTML = String.raw({ raw: texts }, ...holes.map((_, at) => mark(at))).replace(/\n */g, "");
  const fragment = document.importNode(template.content, true);
  for (const element of findAll(fragment, "*")) {
    if (element.localName === "template") element.replaceWith(...nodesOf(holes[Number(element.id)]));
    for (const { name, value } of [...element.attributes])
      if (value[0] === "$") setAttribute(element, name, holes[Number(value.slice(1))]);
  }
  return fragment;
}

/** @param {Element} element @param {string} name @param {unknown} value */
const setAttribute = (element, name, value) =>
  value || value === 0
    ? element.setAttribute(name, value === true ? "" : String(value))
    : element.removeAttribute(name);

/** @param {unknown} children in lists of any depth; what is false is left out */
const nodesOf = (children) =>
  [children]
    .flat(9)
    .flatMap((child) => (child instanceof Node ? child : child ? visible(String(child)) : []));

/**
 * @template {Element} [Found=HTMLElement]
 * @param {ParentNode} parent @param {string} selector @param {new () => Found} [type]
 * @returns {Found}
 */
export function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page has no ${selector}.`);
  return /** @type {Found} */ (found);
}

/** @param {ParentNode} parent @param {string} selector */
export const findAll = (parent, selector) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** @param {string} text @param {(button: HTMLButtonElement) => unknown} onClick */
export function button(text, onClick) {
  const element = el("button", { type: "button" }, text);
  element.addEventListener("click", () => onClick(element));
  return element;
}

/** @param {Child[]} parts */
export const notice = (...parts) => el("p", { class: "wl-notice" }, ...parts);

/** @param {string} text */
export const label = (text) => el("span", { class: "wl-label", "data-is": text }, text);

/** @param {number} added @param {number} removed */
export const churn = (added, removed) => [
  html`<span class=wl-plus>+${thousands(added)}</span> <span class=wl-minus>−${thousands(removed)}</span>`,
];

/** @type {WeakMap<Element, () => unknown>} */
const waiting = new WeakMap();
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      observer.unobserve(target);
      waiting.get(target)?.();
    }
  },
  { rootMargin: "300px" },
);

/** Call back once, when the element comes near the screen. @param {Element} element @param {() => unknown} callback */
export function whenVisible(element, callback) {
  waiting.set(element, callback);
  observer.unobserve(element);
  observer.observe(element);
}

/** @param {Element} container @param {unknown} error @param {() => unknown} retry */
export function showFailure(container, error, retry) {
  const cause = error instanceof Error ? error.message : String(error);
  container.replaceChildren(html`<p class=wl-notice role=alert>${cause} ${button("Try again", retry)}</p>`);
}

/** Shows what `make` gives or, if that fails, why, and a way to try again. @param {Element} container @param {() => Promise<Node | string>} make @returns {Promise<void>} */
export const fill = (container, make) =>
  make().then(
    (content) => container.replaceChildren(content),
    (error) => showFailure(container, error, () => fill(container, make)),
  );

/** Resolves once what is in the document now has been drawn. */
export const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/**
 * Tells whether a key press is ours to take: not typing, not a browser shortcut.
 * @param {KeyboardEvent} event
 */
export function isPlainKey(event) {
  const field = "input:not([type=checkbox], [type=radio]), select, textarea, [contenteditable]";
  const typing = event.target instanceof Element && event.target.matches(field);
  return !typing && !event.metaKey && !(event.ctrlKey && !event.altKey);
}
