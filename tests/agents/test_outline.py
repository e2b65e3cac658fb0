"""obs.outline, in a real browser."""

import re

import pytest

from pytest_stwab.episode.events import Action, Click, Input
from tests.desk import desk, finished, play

CASES = {
    "<h2>Due <b>today</b></h2><div><div><p>One<br>two</p></div></div>": "## Due today\nOne\ntwo",
    "<table><tr><th>A<th>B<th>C<tr><td><a href=/x>Go</a><td><td>3</table>": 'A | B | C\nlink "Go" [ref] | | 3',
    "<dl><dt>State<dd>Open<dt>Price:<dd><s>9</s> 7</dl>": "State: Open\nPrice: ~~9~~ 7",
    "<pre>if a:\n    b</pre>": "if a:\n    b",
    "<label>Name <input required value=Ada></label>": 'textbox "Name" [ref] [required] = "Ada"',
    "<textarea aria-label=Text>one\n\n  two</textarea>": r'textbox "Text" [ref] = "one\n\n  two"',
    "<div contenteditable aria-label=Body>one<br>two</div>": r'textbox "Body" [ref] = "one\ntwo"',
    "<input type=password title=Key value=tulip>": 'textbox "Key" [ref] [password] = "***"',
    "<input title=PIN style='-webkit-text-security: disc' value=1234>": 'textbox "PIN" [ref] = "***"',
    "<select title=A><option>x<option selected>y</select><select title=B><option>x<option>y</select>": (
        'combobox "A" [ref] = "y" of "x", "y" combobox "B" [ref] = "x" of the same options'
    ),
    "<input type=checkbox checked disabled title=On>": 'checkbox "On" [ref] [checked, disabled]',
    "<button aria-label=Cart aria-pressed=true title=Open>3</button>": 'button "Cart" [ref] [pressed] (Open) 3',
    "<details><summary>More</summary>Folded</details>": 'button "More" [ref] [collapsed]',
    "<span style='cursor: pointer'><b>Fancy</b></span>": 'clickable "Fancy" [ref]',
    "<div role=menu tabindex=0 data-tooltip=Sort>Labels</div><input name=q>": (
        'menu "Labels" [ref] (Sort)\ntextbox "" [ref] (q)'
    ),
    "<div style='cursor: pointer'><p class=item>A<p class=item>B</div>": (
        'clickable "A B" [ref]\n clickable "A" [ref]\n clickable "B" [ref]'
    ),
    "<a href=https://other.test/a>Away</a> <a href=/b><img></a>": (
        'link "Away" [ref] -> https://other.test/a link "" [ref] -> /b'
    ),
    "<p hidden>A</p><p style='visibility: hidden'>B <b style='visibility: visible'>C</b></p>": "C",
    "<img alt=Chart><meter aria-label=Disk value=3 max=4></meter>": 'img "Chart" meter "Disk" = 3 of 4',
    "<style>.new::after { content: 'New' }</style><p class=new>Mail</p>": "Mail New",
    "<svg><title>Sales</title><text>12</text><text>34</text></svg>": "Sales\n12\n34",
    "<div role=alert>Failed</div><div role=alert></div>": "alert Failed",
    "<form aria-label=Post><input name=title title=Title><input name=id type=hidden value=7></form>": (
        'form "Post" textbox "Title" [ref]'
    ),
    "<button>Under</button><dialog id=d><p>Sure?</p><button>Yes</button></dialog><script>d.showModal()</script>": (
        'button "Under"\ndialog [modal]:\n Sure?\n button "Yes" [ref] [focused]'
    ),
    "<p>Out</p><iframe title=Help sandbox srcdoc='<p>In</p><button>Go</button>'></iframe>": (
        'Out\niframe "Help":\n In\n button "Go" [ref]'
    ),
}


def test_the_outline_has_text_controls_and_state_and_nothing_else(runner, serve):
    url, seen = serve(desk(**{str(number): page for number, page in enumerate(CASES)})), {}

    def run(env):
        for number, page in enumerate(CASES):
            env.page.goto(f"{url}/{number}")
            seen[page] = re.sub(r"\[ref=\w+\]", "[ref]", env.observe().outline)

    finished(play(runner, url, run))
    assert seen == CASES


class Steps:
    """Scripted. `{Name}` stands for the reference that the first outline gave to the control with that name."""

    def __init__(self, *actions):
        self.actions, self.outlines = list(actions), []

    def act(self, obs):
        self.outlines.append(obs["outline"])
        references = dict(re.findall(r'"([^"]*)" \[ref=(\w+)\]', self.outlines[0]))
        return (self.actions.pop(0) if self.actions else "answer('Done')").format_map(references)


def test_references_work_in_frames_and_shadow_roots_and_last_as_long_as_their_element(runner, serve):
    other = serve(desk(far="<button>Far</button>")).replace("127.0.0.1", "localhost")
    page = f"""<p id=host><button>Slotted</button></p><iframe src=/inner></iframe><iframe src={other}/far></iframe>
        <label><input type=checkbox hidden> Styled</label><button onclick="this.remove()">Once</button>
        <button onclick="this.before(Object.assign(this.cloneNode(), {{innerText: 'Copy'}}))">Clone</button>
        <iframe loading=lazy src=/inner style="display: block; margin-top: 20000px"></iframe>
        <script>host.attachShadow({{mode: 'open'}}).innerHTML = '<input title=Shadow><slot></slot>'</script>"""
    app = desk(**{"": page, "inner": "<iframe srcdoc='<button>Deep</button>'></iframe>"})
    names = ["Slotted", "Deep", "Far", "Styled", "Clone", "Clone", "Once"]
    clicks = "\n".join(f"click('{{{name}}}')" for name in names)
    agent = Steps("fill('{Shadow}', 'Ada')", clicks, "click('{Once}')", "click('r999r1')")
    episode = finished(play(runner, serve(app), agent, site={"allow": [other]}))
    assert ([click.name for click in episode.of(Click)], episode.of(Input)[0].value) == (names, "Ada")
    assert ["no element" in action.error for action in episode.of(Action)] == [False, False, True, True, False]
    assert re.search(r'checkbox "Styled" \[ref=\w+\] \[checked\]', agent.outlines[-1])


@pytest.mark.slow
def test_references_of_all_three_kinds_work_in_one_step(runner, serve):
    class Agent:
        def act(self, obs):
            found = [re.search(r'"One" \[ref=(\w+)', text)[1] for text in (obs.outline, obs.text)]
            return "\n".join([*(f"click('{ref}')" for ref in (*found, obs.marks[0]["number"])), "answer('Done')"])

    episode = finished(play(runner, serve(desk(**{"": "<button>One</button>"})), Agent))
    assert len(episode.of(Click)) == 3
