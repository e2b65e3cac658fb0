import io
from types import SimpleNamespace

import pytest
from PIL import Image

from pytest_stwab import ComputerUseAgent
from pytest_stwab.agents.notation import ActionError
from tests.desk import desk, finished, play


def translate(decision, size=None):
    png = io.BytesIO()
    Image.new("RGB", (200, 100)).save(png, "PNG")
    marks = [{"number": number, "tag": tag, "x": 5, "y": 6} for number, tag in enumerate(("input", "select"))]
    agent = type("Agent", (ComputerUseAgent,), {"decide": lambda *_: decision, "size": size})()
    return agent.act(SimpleNamespace(screenshot=png.getvalue(), marks=marks, step=1))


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


@pytest.mark.parametrize(
    "decision", [None, {}, {"action": "fly"}, {"type": "click", "x": "a", "y": 1}, {"type": "click"}, "Click [9]"]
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
