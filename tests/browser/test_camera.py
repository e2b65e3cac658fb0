from io import BytesIO
from types import SimpleNamespace

import pytest
from PIL import Image

from pytest_stwab.browser.launch import Browsers
from pytest_stwab.episode.events import Picture
from pytest_stwab.runner import Options, Runner
from pytest_stwab.suite.site import Site
from tests.desk import desk, finished, task

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
PAINTED = """<html style="background: {}"><script>
onkeydown = ({{key}}) => {{
  if (key === "n") location = "/black";
  else document.documentElement.style.background = {{g: "lime", b: "blue"}}[key];
}};
</script>"""


@pytest.fixture(scope="module")
def filming(playwright):
    context = {"viewport": {"width": 900, "height": 1100}}
    runner = Runner(Browsers(playwright, context_args=context), Options(timeout=120, screenshots="steps"))
    yield runner
    runner.close()


def colour(jpeg):
    picture = Image.open(BytesIO(jpeg))
    assert picture.size == (900, 1100)
    return tuple(255 * (part > 127) for part in picture.getpixel((890, 1090)))


@pytest.mark.parametrize("reads", ["url", "text", "screenshot"])
def test_each_picture_shows_the_page_as_its_step_left_it(filming, serve, reads):
    url = serve(desk(red=PAINTED.format("red"), black=PAINTED.format("black")))
    keys = [f"keyboard_press('{key}')" for key in "gbng"]
    actions = iter([*keys, "new_tab()", f"goto('{url}/red')", "tab_focus(0)", "tab_close()", "answer('Done')"])

    def act(obs):
        getattr(obs, reads)
        return next(actions)

    recording = filming.run(Site.model_validate({"url": url}), task(start="/red"), SimpleNamespace(act=act))
    shown = [
        (picture.step, colour(recording.files[picture.file])) for picture in finished(recording.episode).of(Picture)
    ]
    assert shown == list(enumerate([RED, GREEN, BLUE, BLACK, GREEN, (255, 255, 255), RED, GREEN, RED, RED]))


def test_an_agent_that_raises_keeps_the_picture_of_its_last_step(filming, serve):
    url = serve(desk(red=PAINTED.format("red")))
    actions = ["keyboard_press('g')"]
    agent = SimpleNamespace(act=lambda obs: actions.pop())
    recording = filming.run(Site.model_validate({"url": url}), task(start="/red"), agent)
    assert recording.episode.status == "agent_error"
    assert [colour(jpeg) for jpeg in recording.files.values()] == [RED, GREEN, GREEN]


def test_a_click_that_takes_aim_during_a_picture_is_not_in_it(filming, serve):
    paint = "document.documentElement.style.background = ['lime', 'blue'][(this.clicks = -~this.clicks) % 2]"
    url = serve(desk(red=f'<html style="background: red"><button onclick="{paint}">Paint</button>'))
    actions = iter([*["click('r1')"] * 4, "answer('Done')"])
    agent = SimpleNamespace(act=lambda obs: obs.outline and next(actions))
    recording = filming.run(Site.model_validate({"url": url}), task(start="/red"), agent)
    pictures = finished(recording.episode).of(Picture)
    shown = [(picture.step, colour(recording.files[picture.file])) for picture in pictures]
    assert shown == list(enumerate([RED, BLUE, GREEN, BLUE, GREEN, GREEN]))
    assert [picture.setup for picture in pictures] == [True, *[False] * 5]
