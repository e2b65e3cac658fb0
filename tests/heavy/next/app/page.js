import Link from "next/link";
import { addNote } from "./actions";
import { Delete, Discard } from "./controls";
import { store } from "./store";

export default function Notes() {
  return (
    <main>
      <ul>
        {store.notes.map(({ id, title }) => (
          <li key={id}>
            <Link href={`/notes/${id}`}>{title}</Link> <Delete id={id} /> <Discard id={id} />
          </li>
        ))}
      </ul>
      <form action={addNote}>
        <input aria-label="Title" name="title" />
        <button>Add</button>
      </form>
    </main>
  );
}
