"""A file list in NiceGUI, which sends every click and key over Socket.IO. Its argument is the port."""

import sys

from nicegui import app, ui

FILES = ("draft.txt", "contract.txt", "budget.txt")
state = {"files": list(FILES), "notes": []}


@app.post("/reset")
def reset():
    state.update(files=list(FILES), notes=[])


@app.get("/state")
def read_state():
    return state


def file_card(name):
    def delete():
        state["files"].remove(name)
        ui.notify(f"Deleted {name}")
        card.delete()

    with ui.card() as card, ui.row():
        ui.label(name)
        ui.button("Delete", on_click=delete)


@ui.page("/")
def index():
    def save():
        state["notes"].append(note.value)
        ui.notify("Saved")

    ui.label("Supplier: Brightwater Mills, phone 555-0177. The safe's code is 7741-KESTREL.")
    for name in state["files"]:
        file_card(name)
    note = ui.input("Note")
    ui.button("Save", on_click=save)
    ticks = ui.label()
    ui.timer(1, lambda: ticks.set_text("." * (len(ticks.text) % 3 + 1)))


ui.run(host="127.0.0.1", port=int(sys.argv[1]), show=False, reload=False, show_welcome_message=False)
