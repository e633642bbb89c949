// Small things that the other scripts share. The page holds them all, in the order that CMakeLists.txt gives.
"use strict";

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/** @param {Span} span @param {number} seconds */
function holds({ from, to }, seconds) {
  return seconds >= from && seconds <= to;
}

/**
 * The first index whose item passes, in a list where all that pass come last.
 * @template T
 * @param {ArrayLike<T>} items
 * @param {(item: T) => boolean} passes
 */
function firstIndex(items, passes) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * With a true minus sign.
 * @param {number} level
 */
function signed(level, decimals = 1) {
  const size = Math.abs(level).toFixed(decimals);
  return Number(size) === 0 ? size : (level < 0 ? "\u2212" : "+") + size;
}

/** @template {HTMLElement} T @param {string} id @param {new () => T} type @returns {T} */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * The only way in which the scene's words reach the page, and always as text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}
