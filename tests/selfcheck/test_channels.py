"""Which channel holds an answer, on real pages."""

import pytest

from pytest_stwab.selfcheck.channels import ChannelWatch
from pytest_stwab.suite.steps import Script, Step
from tests.desk import task

CANVAS = "<canvas></canvas><script>document.querySelector('canvas').getContext('2d').fillText('1250', 9, 9)</script>"
UNSEEN = "position:absolute; width:1px; height:1px; overflow:hidden; clip:rect(0 0 0 0)"


@pytest.fixture(scope="module")
def tab(runner):
    with runner.browsers.context(lambda request: None) as context:
        yield context.new_page()


def faults(tab, modality, html, answer="1250"):
    watch = ChannelWatch(task(modality=modality, done={"answer": answer}), Script(steps=()))
    tab.set_content(html)
    watch(tab, None)
    return watch.faults()


@pytest.mark.parametrize(
    ("modality", "html"),
    [
        ("vision", CANVAS),
        ("vision", f"{CANVAS} 11250, 1250.5 and <a href=/x/1250>more</a>"),
        ("text", "<button aria-label='Stock 1,250'>+</button>"),
        ("text", f"Stock <span style='{UNSEEN}'>1250</span> here"),
        ("text", "<p style='color:white'>1250</p>"),
        ("text", "<iframe srcdoc='<button aria-label=1250>+</button>'></iframe>"),
    ],
)
def test_an_answer_in_its_own_channel_only_is_accepted(tab, modality, html):
    assert faults(tab, modality, html) == []


@pytest.mark.parametrize(
    ("modality", "html", "words"),
    [
        ("vision", "<p>$1,250.00</p>", "in the accessibility tree"),
        ("vision", "<canvas role=img aria-label='1250 sold'></canvas>", "in the accessibility tree"),
        ("vision", "<svg aria-hidden=true><text y=20>1250</text></svg>", '"1250" is in the'),
        ("vision", "<p hidden>1250</p>", "in the DOM's text"),
        ("vision", "<iframe srcdoc='<p hidden>1250</p>'></iframe>", "in the DOM's text"),
        ("text", CANVAS, "accessibility tree of no page"),
        ("text", "<p hidden>1250</p>", "accessibility tree of no page"),
        ("text", "<p>1250</p>", "is painted"),
        ("text", "<input value=1250>", "is painted"),
        ("text", "<div style='height:50px; overflow:auto'><p style='margin-top:3000px'>1250</p></div>", "is painted"),
        ("text", "<style>b::after {content: attr(aria-label)}</style><b role=img aria-label=1250></b>", "is painted"),
        ("text", "<button aria-label=1250>+</button><p><b>12</b>50</p>", "may be painted"),
    ],
)
def test_an_answer_in_the_wrong_channel_is_caught(tab, modality, html, words):
    [fault] = faults(tab, modality, html)
    assert words in fault


def test_the_page_is_left_as_it_was(tab):
    assert faults(tab, "text", "<p>Dana Whit</p>", answer="dana whit")
    assert tab.inner_text("p") == "Dana Whit"


def test_without_an_answer_it_is_the_entered_value_until_it_has_been_entered(tab):
    step = Step(fill={"Code": "XK42", "Note": "it"})
    job = task(modality="vision", done={"url": "/done"})
    for steps, count in (([step], 0), ([None, step], 1)):
        watch = ChannelWatch(job, Script(steps=(step,)))
        tab.set_content("<p>XK42 it</p>")
        for played in steps:
            watch(tab, played)
        assert len(watch.faults()) == count


def test_a_modality_with_nothing_to_look_for_is_a_fault():
    [fault] = ChannelWatch(task(modality="vision", done={"url": "/a"}), Script(steps=())).faults()
    assert "no `answer` check" in fault
