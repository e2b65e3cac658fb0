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
    "<style>@media screen { p { &::before { content: attr(id) } } }</style><p id=New>Post": "New Post",
    "<style>@import url('data:text/css,p::after{content:\\'New\\'}');</style><p>File": "File New",
    "<p><template shadowrootmode=open><style>b::after { content: 'New' }</style><b>Task</b></template>": "Task New",
    "<svg><title>Sales</title><text>12</text><text>34</text></svg>": "Sales\n12\n34",
    "<div role=alert>Failed</div><div role=alert></div>": "alert Failed",
    "<form aria-label=Post><input name=title title=Title><input name=id type=hidden value=7></form>": (
        'form "Post" textbox "Title" [ref]'
    ),
    "<button>Under</button><dialog id=d><p>Sure?</p><button>Yes</button></dialog><script>d.showModal()</script>": (
        'button "Under"\ndialog [modal]:\n Sure?\n button "Yes" [ref] [focused]'
    ),
    "<dialog id=a><button>Top</button></dialog><dialog id=b>Low<script>b.showModal(); a.showModal()</script>": (
        'dialog [modal] button "Top" [ref] [focused]\ndialog [modal] Low'
    ),
    "<p>$19<sup>99</sup> <b style='text-decoration: line-through'>$25</b> <i>1</i><i style='padding: 0 4px'>2</i>": (
        "$19^99 ~~$25~~ 1 2"
    ),
    "<style>b::before { content: '$' } i::after { content: counter(n) url(x) ' left' }</style><b>5</b> <i></i>": (
        "$ 5 left"
    ),
    "<del><a href=/x>Old</a></del>": '~~link "Old" [ref]~~',
    "<ol start=3><li>Sign<li>Send</ol>": "3. Sign\n4. Send",
    "<table><tr><th rowspan=2>X<td>1<td>2<tr><td colspan=2>3<tr><td colspan=2>Sum<td>6</table>": (
        "X (2 rows) | 1 | 2\n3\nSum (2 columns) | 6"
    ),
    "<table><tr style='cursor: pointer'><td>Ann<td>5</table>": 'row "Ann | 5" [ref]',
    "<label>Sum <i aria-hidden=true>at most 500</i> <input></label>": 'at most 500 textbox "Sum" [ref]',
    "<select title=To><optgroup label=France><option>Paris<optgroup label=Texas><option disabled>Paris</select>": (
        'combobox "To" [ref] = France: "Paris" of France: "Paris", Texas: "Paris" [disabled]'
    ),
    "<input title=City list=l><datalist id=l><option value=Oslo></datalist><input type=range title=Age min=1 max=9>": (
        'combobox "City" [ref] of "Oslo" slider "Age" [ref] = "5" from 1 up to 9'
    ),
    "<input id=i title=To aria-activedescendant=o><p role=option id=o>Ann</p><script>i.focus()</script>": (
        'textbox "To" [ref] [focused]\noption "Ann" [ref] [focused]'
    ),
    "<p id=p>Go</p><p role=gridcell tabindex=-1>7</p><p tabindex=-1>No</p><script>p.onclick = () => {}</script>": (
        'clickable "Go" [ref]\ngridcell "7" [ref]\nNo'
    ),
    """<div id=app><a id=a>Leads</a><p>Text</p></div><div id=list><p>One<p>Two</div>
    <script>for (const part of [app, a, list]) part.addEventListener('click', () => {})</script>""": (
        'clickable "Leads" [ref]\nText\nOne\nTwo'
    ),
    "<form name=body>In</form>Out<script>document.documentElement.append('side')</script>": "In\nOut\nside",
    '<p>button "Pay" [<b>ref</b>=r1]</p>': r'button "Pay" [ref\=r1]',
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


def test_a_checkbox_whose_label_has_no_size_can_be_ticked(runner, serve):
    page = """<label style="display: block"><input type=checkbox aria-label=Row style="position: absolute; opacity: 0">
        <span style="position: absolute; width: 16px; height: 16px; background: grey"></span></label>"""
    agent = Steps("click('{Row}')", "uncheck('{Row}')")
    episode = finished(play(runner, serve(desk(**{"": page})), agent))
    assert [action.error for action in episode.of(Action)] == [""] * 3
    assert ["[checked" in outline for outline in agent.outlines] == [False, True, False]


def test_references_work_in_every_action_that_takes_one(runner, serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "uploads").mkdir()
    (tmp_path / "uploads" / "a.txt").write_text("A")
    inner = """<script>const say = (word) => log.append(`${word} `)</script><p id=log></p>
        <button ondblclick="say('twice')">Double</button> <button onmouseenter="say('over')">Hover</button>
        <input title=Full value=x onfocus="say('focus')"> <input title=Empty> <input title=File type=file>
        <input title=On type=checkbox checked> <label><input type=checkbox hidden> Off</label>
        <select title=Size><option>S<option>L</select> <p draggable=true>Card</p>
        <p ondragover="event.preventDefault()" ondrop="say('drop')">Bin</p>"""
    agent = Steps(
        "dblclick('{Double}')\nhover('{Hover}')\nfocus('{Full}')\nclear('{Full}')\nfill('{Empty}', 'a', True)",
        "press('{Empty}', 'b')\nupload_file('{File}', 'a.txt')\nuncheck('{On}')\ncheck('{Off}')",
        "select_option('{Size}', 'L')\ndrag_and_drop('{Card}', '{Bin}')",
    )
    app = desk(**{"": "<iframe src=/inner width=900 height=400></iframe>", "inner": inner})
    episode = finished(play(runner, serve(app), agent))
    assert [action.error for action in episode.of(Action)] == [""] * 4
    assert re.sub(r" \[(ref=\w+|focused)\]", "", agent.outlines[-1]).splitlines()[1:3] == [
        " twice over focus drop",
        ' button "Double" button "Hover" textbox "Full" textbox "Empty" = "ab" button "File" [file] = "a.txt"'
        ' checkbox "On" checkbox "Off" [checked] combobox "Size" = "L" of "S", "L"',
    ]


def test_words_from_a_style_sheet_of_another_origin_are_read(runner, serve):
    other = serve(desk(css=lambda: ("p::after { content: 'New' }", {"Content-Type": "text/css"})))
    agent, page = Steps(), f"<link rel=stylesheet href={other}/css><p>Mail"
    finished(play(runner, serve(desk(**{"": page})), agent, site={"allow": [other]}))
    assert agent.outlines == ["Mail New"]


@pytest.mark.slow
def test_references_of_all_three_kinds_work_in_one_step(runner, serve):
    class Agent:
        def act(self, obs):
            found = [re.search(r'"One" \[ref=(\w+)', text)[1] for text in (obs.outline, obs.text)]
            return "\n".join([*(f"click('{ref}')" for ref in (*found, obs.marks[0]["number"])), "answer('Done')"])

    episode = finished(play(runner, serve(desk(**{"": "<button>One</button>"})), Agent))
    assert len(episode.of(Click)) == 3
