"use client";

import { useEffect, useRef, useState } from "react";
import { countNotes, deleteNote, saveBody } from "./actions";

export function Delete({ id }) {
  return <button onClick={() => deleteNote(id)}>Delete</button>;
}

export function Discard({ id }) {
  const [timer, setTimer] = useState(null);
  if (timer) return <button onClick={() => setTimer(clearTimeout(timer))}>Undo</button>;
  return <button onClick={() => setTimer(setTimeout(() => deleteNote(id), 4000))}>Discard</button>;
}

export function Body({ id, text }) {
  const timer = useRef();
  const changed = ({ target }) => {
    clearTimeout(timer.current);
    timer.current = setTimeout(() => saveBody(id, target.value), 3000);
  };
  return <textarea aria-label="Body" defaultValue={text} onChange={changed} />;
}

// A poll through a server action, which is a POST like any other, and analytics for every click.
export function Status() {
  const [count, setCount] = useState(null);
  useEffect(() => {
    const track = ({ target }) => navigator.sendBeacon("/api/track", JSON.stringify({ clicked: target.textContent }));
    const poll = () => countNotes().then(setCount);
    const timer = setInterval(poll, 2000);
    poll();
    document.addEventListener("click", track);
    return () => (clearInterval(timer), document.removeEventListener("click", track));
  }, []);
  return <footer>{count === null ? "Loading" : `Notes in all: ${count}`}</footer>;
}
