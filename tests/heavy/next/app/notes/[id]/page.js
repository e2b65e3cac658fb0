import { Body } from "../../controls";
import { store } from "../../store";

export default async function Note({ params }) {
  const { id } = await params;
  const note = store.notes.find((note) => note.id === id);
  return (
    <main>
      <h1>{note?.title}</h1>
      <Body id={id} text={note?.body} />
    </main>
  );
}
