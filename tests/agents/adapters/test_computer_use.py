import io
from types import SimpleNamespace

import pytest
from PIL import Image

from pytest_stwab import ComputerUseAgent
from pytest_stwab.agents.notation import ActionError
from tests.desk import desk, finished, play


def observation(step=1, note=print):
    picture, png = Image.new("RGB", (200, 100)), io.BytesIO()
    picture.paste("red", (100, 50, 140, 70))
    picture.save(png, "PNG")
    marks = [{"number": number, "tag": tag, "x": 5, "y": 6} for number, tag in enumerate(("input", "select"))]
    return SimpleNamespace(screenshot=png.getvalue(), marks=marks, step=step, note=note)


def deciding(decide, size=None):
    return type("Agent", (ComputerUseAgent,), {"decide": staticmethod(decide), "size": size})()


def translate(decision, size=None, note=print):
    return deciding(lambda *_: decision, size).act(observation(note=note))


def anthropic(name, **given):
    return {"type": "tool_use", "id": "1", "toolset_name": "computer", "name": name, "input": given}


def gemini(name, **args):
    return {"name": name, "args": args}


@pytest.mark.parametrize(
    ("decision", "notation"),
    [
        ({"type": "click", "button": "wheel", "x": 1, "y": 2}, "mouse_click(1.0, 2.0, 'middle')"),
        ({"type": "click", "button": "back", "x": 1, "y": 2}, "go_back()"),
        ({"type": "keypress", "keys": ["CTRL", "A"]}, "keyboard_press('ControlOrMeta+a')"),
        ({"type": "scroll", "x": 1, "y": 2, "scroll_x": 0, "scroll_y": 50}, "scroll_at(1.0, 2.0, 0, 50)"),
        (
            {"type": "drag", "path": [{"x": 1, "y": 2}, {"x": 3, "y": 4}]},
            "mouse_down(1.0, 2.0) mouse_move(3.0, 4.0) mouse_up(3.0, 4.0)",
        ),
        ({"action": "triple_click", "coordinate": [1, 2]}, "mouse_click(1.0, 2.0, 'left', clicks=3)"),
        ({"action": "key", "text": "Page_Down Return"}, "keyboard_press('PageDown') keyboard_press('Enter')"),
        (
            {"action": "left_click", "coordinate": [1, 2], "text": "shift"},
            "keyboard_down('Shift') mouse_click(1.0, 2.0, 'left') keyboard_up('Shift')",
        ),
        (
            [{"action": "mouse_move", "coordinate": [1, 2]}, {"action": "scroll", "scroll_direction": "up"}],
            "mouse_move(1.0, 2.0) scroll(0.0, -300.0)",
        ),
        (
            {"type": "computer_call", "actions": [{"type": "move", "x": 1, "y": 2, "keys": None}, {"type": "wait"}]},
            "mouse_move(1.0, 2.0) noop(1000.0)",
        ),
        ({"type": "computer_call", "action": {"type": "type", "text": "a"}}, "keyboard_type('a')"),
        (anthropic("left_click", coordinate=[1, 2]), "mouse_click(1.0, 2.0, 'left')"),
        (anthropic("key", text="Tab", repeat=2), "keyboard_press('Tab') keyboard_press('Tab')"),
        (anthropic("type", text="a"), "keyboard_type('a')"),
        (anthropic("computer", action="right_click", coordinate=[1, 2]), "mouse_click(1.0, 2.0, 'right')"),
        (gemini("double_click", x=500, y=100), "mouse_click(100.0, 10.0, 'left', clicks=2)"),
        ({"function_call": gemini("hover_at", x=500, y=100)}, "mouse_move(100.0, 10.0)"),
        ({"type": "function_call", "name": "key_down", "arguments": {"key": "shift"}}, "keyboard_down('Shift')"),
        (gemini("type", text="a", press_enter=True), "keyboard_type('a') keyboard_press('Enter')"),
        (
            gemini("type_text_at", x=0, y=10, text="a"),
            "mouse_click(0.0, 1.0, 'left') keyboard_press('ControlOrMeta+a') keyboard_press('Delete') "
            "keyboard_type('a')",
        ),
        (gemini("scroll", x=0, y=0, direction="up", magnitude_in_pixels=40), "scroll_at(0.0, 0.0, 0.0, -40.0)"),
        (gemini("scroll_at", x=0, y=0, direction="right", magnitude=500), "scroll_at(0.0, 0.0, 100.0, 0.0)"),
        (gemini("scroll_document", direction="down"), "scroll(0.0, 80.0)"),
        (
            gemini("drag_and_drop", start_x=0, start_y=0, end_x=10, end_y=10),
            "mouse_down(0.0, 0.0) mouse_move(2.0, 1.0) mouse_up(2.0, 1.0)",
        ),
        (
            gemini("drag_and_drop", x=0, y=0, destination_x=10, destination_y=10),
            "mouse_down(0.0, 0.0) mouse_move(2.0, 1.0) mouse_up(2.0, 1.0)",
        ),
        (gemini("hotkey", keys=["Control", "C"]), "keyboard_press('ControlOrMeta+c')"),
        (gemini("key_combination", keys="control+c"), "keyboard_press('ControlOrMeta+c')"),
        (gemini("navigate", url="acme.test/a"), "goto('https://acme.test/a')"),
        ([{"name": "go_back"}, gemini("wait_5_seconds"), gemini("take_screenshot")], "go_back() noop(5000.0) noop(0)"),
        ("<think>\nAction: Click [0]\n</think>Action: Wait", "noop()"),
        ("Wait\n<think>Or\nAction: Click [0]", "noop()"),
        ("Thought: Search.\nAction: Type [0]; it's [x]", "fill('0', \"it's [x]\") keyboard_press('Enter')"),
        ("Type [1]; [High]", "select_option('1', 'High')"),
        ("Scroll [WINDOW]; down", "scroll(0, 480)"),
        ("ANSWER; 42", "answer('42')"),
        ("record('mail.send', to='a')", "record('mail.send', to='a')"),
    ],
)
def test_each_format_becomes_the_notation(decision, notation):
    assert translate(decision).replace("\n", " ") == notation


def test_coordinates_are_scaled_back_from_the_agents_size():
    assert translate({"type": "move", "x": 10, "y": 10}, size=(100, 25)) == "mouse_move(20.0, 40.0)"
    assert translate(gemini("move", x=100, y=400), size=(100, 25)) == "mouse_move(20.0, 40.0)"


def test_what_comes_beside_the_actions_is_noted():
    notes = []
    blocks = [{"type": "thinking", "thinking": "One"}, {"type": "text", "text": "Two"}, {"text": "Three"}]
    blocks += [{"type": "message", "content": [{"type": "output_text", "text": "And"}]}]
    blocks += [{"type": "reasoning", "summary": [{"text": "Four"}]}, gemini("go_back", intent="Five")]
    assert translate([*blocks, "Six\nAction: Wait"], note=notes.append) == "go_back()\nnoop()"
    assert notes == ["One", "Two", "Three", "And", "Four", "Five", "Six"]


def test_zoom_shows_the_region_for_one_step():
    colours = []

    def decide(screenshot, obs):
        colours.append(len(Image.open(io.BytesIO(screenshot)).getcolors(100_000)))
        return anthropic("zoom", region=[50, 25, 70, 35]) if obs.step == 1 else anthropic("screenshot")

    agent = deciding(decide, size=(100, 50))
    assert [agent.act(observation(step)) for step in (1, 2, 3)] == ["noop(0)"] * 3
    assert [count == 1 for count in colours] == [False, True, False]


@pytest.mark.parametrize(
    "decision",
    [
        gemini("go_back", safety_decision={"decision": "require_confirmation", "explanation": "It loses the form."}),
        {
            "type": "computer_call",
            "action": {"type": "click", "button": "back"},
            "pending_safety_checks": [{"id": "1", "message": "It loses the form."}],
        },
    ],
)
def test_an_action_that_the_service_flags_is_first_put_to_the_user(decision):
    agent, question = deciding(lambda *_: decision), "send_msg_to_user('It loses the form. May I go ahead?')"
    assert [agent.act(observation(step)) for step in (1, 2, 3)] == [question, "go_back()", question]


@pytest.mark.parametrize(
    "decision",
    [
        *(None, {}, {"action": "fly"}, {"type": "click", "x": "a", "y": 1}, {"type": "click"}, "Click [9]"),
        *(gemini("fly"), gemini("click"), gemini("drag_and_drop", x=1, y=1), anthropic("zoom", region=[5, 5, 5, 9])),
        {"type": "computer_call", "status": "incomplete", "action": {"type": "wait"}},
    ],
)
def test_a_bad_decision_goes_back_as_an_error(decision):
    assert isinstance(translate(decision), ActionError)


def test_marks_are_on_controls_in_view_also_in_frames_and_leave_the_page_as_it_looks(runner, serve):
    page = """<button>Plain</button><button hidden>Hidden</button><span style="cursor: pointer"><b>Fancy</b></span>
        <p style="position: relative"><button>Covered</button><i style="position: absolute; inset: -9px"></i></p>
        <iframe src=/inner style="margin: 90px"></iframe><p style="margin-top: 3000px"><button>Far</button>"""
    app = desk(**{"": page, "inner": "<form method=post action=/sent><button>Inner</button></form>"})

    class Agent(ComputerUseAgent):
        marks = True

        def decide(self, screenshot, obs):
            if obs.step > 1:
                return "ANSWER; Done"
            assert [mark["name"] for mark in obs.marks] == ["Plain", "Fancy", "Inner"]
            assert screenshot != obs.screenshot
            return {"type": "click", "x": obs.marks[2]["x"], "y": obs.marks[2]["y"]}

    finished(play(runner, serve(app), Agent))
    assert app.writes == ["/sent"]
