"use server";

import { revalidatePath } from "next/cache";
import { store } from "./store";

export async function addNote(form) {
  store.notes.push({ id: String(20 + store.notes.length), title: form.get("title"), body: "" });
  revalidatePath("/");
}

export async function deleteNote(id) {
  store.notes = store.notes.filter((note) => note.id !== id);
  revalidatePath("/");
}

export async function saveBody(id, body) {
  store.notes.find((note) => note.id === id).body = body;
}

// Slow, since Next.js holds back any other action of the page while one is on its way.
export async function countNotes() {
  await new Promise((done) => setTimeout(done, 400));
  return store.notes.length;
}
