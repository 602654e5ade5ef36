// Elements and the link to the bench. Text only ever goes in as text.

const SILENCE_MS = 6000;
const RETRY_MS = 700;
const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);

// Wraps `draw` so that it runs only when its arguments change, which keeps focus and scrolling in place.
export function onChange(draw) {
  let last;
  return (...values) => last !== (last = JSON.stringify(values)) && draw(...values);
}

// Orders are never queued: one that arrived late could answer the wrong task, or move the arm.
export function connect(handlers) {
  let socket, timer;
  const retryIn = (ms) => {
    clearTimeout(timer);
    timer = setTimeout(open, ms);
  };
  const showOffline = (offline) => {
    byId("offline").hidden = !offline;
    document.body.classList.toggle("offline", offline);
  };
  function open() {
    if (socket) {
      socket.onclose = socket.onmessage = null;
      socket.close();
      showOffline(true);
    }
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}/socket${location.search}`);
    socket.onclose = () => {
      showOffline(true);
      retryIn(RETRY_MS);
    };
    socket.onmessage = ({ data }) => {
      showOffline(false);
      retryIn(SILENCE_MS);
      if (data instanceof Blob) return handlers.picture(data);
      for (const [kind, content] of Object.entries(JSON.parse(data))) handlers[kind](content);
    };
    retryIn(SILENCE_MS);
  }
  open();
  return (order) => socket.readyState === WebSocket.OPEN && (socket.send(JSON.stringify(order)), true);
}
