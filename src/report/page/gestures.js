// Drags and pinches, by a mouse, a pen or fingers.
"use strict";

/**
 * @typedef {object} Drag
 * @property {(event: PointerEvent) => void} move
 * @property {(released: boolean) => void} [finish] Not `released` if a scroll or a pinch has taken over.
 *
 * @typedef {(first: PointerEvent, second: PointerEvent) => void} Pinch
 */

/**
 * Follows the main button or a finger from its press to its release. A second finger turns the drag into a pinch.
 * @param {HTMLElement} element
 * @param {(press: PointerEvent) => Drag} beginDrag
 * @param {(first: PointerEvent, second: PointerEvent) => Pinch} [beginPinch]
 */
function onGesture(element, beginDrag, beginPinch) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  /** @type {Drag | null} */
  let drag = null;
  let start = { x: 0, y: 0 };
  const pair = () => /** @type {[PointerEvent, PointerEvent]} */ ([...pointers.values()]);
  const finish = (/** @type {boolean} */ released) => {
    if (drag && drag.finish) drag.finish(released);
    drag = null;
  };

  element.addEventListener("pointerdown", (press) => {
    if (press.isPrimary) pointers.clear();
    if (press.button !== 0 || pointers.size === (beginPinch ? 2 : 1)) return;
    pointers.set(press.pointerId, press);
    start = { x: press.clientX, y: press.clientY };
    element.setPointerCapture(press.pointerId);
    finish(false);
    const pinch = beginPinch && pointers.size === 2 && beginPinch(...pair());
    drag = pinch ? { move: () => pinch(...pair()) } : beginDrag(press);
  });
  element.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    pointers.set(event.pointerId, event);
    if (drag) drag.move(event);
  });
  element.addEventListener("pointerup", ({ pointerId }) => pointers.delete(pointerId) && finish(true));
  element.addEventListener("pointercancel", ({ pointerId }) => pointers.delete(pointerId) && finish(false));
  // The browser gets only an upright swipe. It would take a slanting pinch for a scroll, and a tap that follows a
  // sideways swipe for the end of a fling.
  const claim = (/** @type {TouchEvent} */ event) => {
    const finger = event.touches[0];
    const sideways = Math.abs(finger.clientX - start.x) > Math.abs(finger.clientY - start.y);
    if (event.cancelable && (sideways || pointers.size > 1)) event.preventDefault();
  };
  element.addEventListener("touchmove", claim, { passive: false });
}
