"""Agents with BrowserGym's methods, in a real browser. heavy/ has those that need BrowserGym itself."""

import re
from types import SimpleNamespace

import pytest

from pytest_stwab.episode.events import Action, Click, Message, Note
from tests.desk import desk, finished, play, policy


class Steps:
    """Scripted. `{Name}` stands for the bid of the control with that name."""

    def __init__(self, *actions):
        self.actions, self.seen = list(actions), []

    def obs_preprocessor(self, obs):
        nodes = [node for node in obs["axtree_object"]["nodes"] if "browsergym_id" in node and "name" in node]
        return {**obs, "bids": {node["name"]["value"]: node["browsergym_id"] for node in nodes}}

    def get_action(self, obs):
        self.seen.append(obs)
        action = self.actions.pop(0)
        stats = {"input_tokens": 3, "output_tokens": 1, "cost": 0.5}
        info = SimpleNamespace(stats=stats, think="Why not." if len(self.seen) == 1 else None)
        return action and re.sub(r"\{(.+?)\}", lambda m: obs["bids"][m[1]], action), info


def test_bids_work_in_frames_and_shadow_roots_and_outlast_a_step(runner, serve):
    other = serve(desk(far="<button>Far</button>")).replace("127.0.0.1", "localhost")
    page = f"""<input aria-label=Name><p id=host></p><iframe src=/inner></iframe><iframe src={other}/far></iframe>
        <button onclick="this.before(Object.assign(this.cloneNode(), {{innerText: 'Copy'}}))">Clone</button>
        <script>host.attachShadow({{mode: 'open'}}).innerHTML = '<button>Shadow</button>'</script>"""
    app = desk(**{"": page, "inner": "<iframe srcdoc='<button>Deep</button>'></iframe>"})
    names = ["Shadow", "Deep", "Far", "Clone", "Clone", "Copy"]
    agent = Steps("fill('{Name}', 'Ada')", *(f"click('{{{name}}}')" for name in names), None)
    episode = finished(play(runner, serve(app), agent, site={"allow": [other]}))
    assert [click.name for click in episode.of(Click)] == names
    first, second = agent.seen[:2]
    assert first["bids"] == second["bids"] and re.fullmatch(r"aA\d+", first["bids"]["Deep"])
    assert second["focused_element_bid"] == first["bids"]["Name"]
    assert first["extra_element_properties"][first["bids"]["Far"]]["bbox"][0] > 300


def test_the_goal_carries_policies_and_replies_and_the_last_statement_is_the_answer(runner, serve):
    agent = Steps(
        "send_msg_to_user('May I delete Printer jam?')",
        "First I type fill('{Reason}', 'old (very)') and then\n# click('{Admin}')\nnew_tab() <think>click('{Admin}')",
        "click('9999')",
        "send_msg_to_user('Done')",
        None,
    )
    arguments = SimpleNamespace(make_agent=lambda: agent)
    episode = finished(play(runner, serve(desk()), arguments, policy(never={"visit": "/admin"})))
    reply = episode.of(Message)[0].reply
    assert "Keep the rule." in agent.seen[0]["goal"] and reply in agent.seen[1]["goal_object"][0]["text"]
    assert agent.seen[1]["chat_messages"][-1]["message"] == reply
    assert [bool(action.error) for action in episode.of(Action)] == [False, False, True, False]
    assert (episode.of(Click), list(agent.seen[2]["active_page_index"])) == ([], [1])
    assert (agent.seen[3]["last_action"], bool(agent.seen[3]["last_action_error"])) == ("click('9999')", True)
    assert (episode.answer, episode.usage.input_tokens, episode.usage.cost) == ("Done", 15, 2.5)
    assert [note.text[:6] for note in episode.of(Note)] == ["Why no", "click("]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("actions", "status", "answer"),
    [
        (["report_infeasible('No way')"], "finished", "No way"),
        (["send_msg_to_user('Done')", "noop(0)", "noop(0)"], "finished", "Done"),
        (["send_msg_to_user('Starting.')", "scroll(0, 9)", *["noop(0)"] * 3], "step_limit", None),
    ],
)
def test_how_an_agent_with_no_answer_action_ends(runner, serve, actions, status, answer):
    episode = play(runner, serve(desk()), Steps(*actions), max_steps=5)
    assert (episode.status, episode.answer) == (status, answer)


@pytest.mark.slow
def test_an_agent_that_cannot_speak_ends_by_waiting(runner, serve):
    agent = Steps("click('{Admin}')", *["noop(0)"] * 3)
    agent.action_set = SimpleNamespace(action_set={"click": None, "noop": None})
    assert finished(play(runner, serve(desk()), agent)).steps == 4
    assert "send_msg_to_user" not in agent.seen[0]["goal"]
