"""Tells what a model chose to do from what it only thought about."""

import re

from pytest_stwab.agents.actions import NAMES
from pytest_stwab.agents.notation import ActionError, find_calls, parse, place_calls

CUT_OFF = "The reply was cut off before its end, so nothing in it was carried out. Reply more briefly."
_CALLS = (*NAMES, "read_more", "read_all")
_TAG = r"(?i)<(/?)(?:think(?:ing)?|thought|reasoning)>|\[(/?)THINK\]"


def split_reasoning(reply: str) -> tuple[str, str]:
    """The reasoning between tags such as <think>, and the rest. Reasoning that never ends takes the rest with it."""
    thought: list[str] = []
    said: list[str] = []
    position, thinking = 0, False
    for tag in _outside_calls(_TAG, reply):
        closes = bool(tag[1] or tag[2])
        # Some chat templates open the tag themselves, so a reply may only close it.
        (thought if thinking or closes else said).append(reply[position : tag.start()])
        position, thinking = tag.end(), not closes
    (thought if thinking else said).append(reply[position:])
    return "\n".join(thought).strip(), "\n".join(said).strip()


def action_in(reply: str) -> str | ActionError:
    """The call after the last `Action:`, or else the one that ends the reply. One that is only mentioned is none."""
    labels = _outside_calls(r"(?im)^[ \t*#>]*action[ *]*:", reply) or _outside_calls(r"\bAction[ *]*:", reply)[:1]
    if labels and (calls := find_calls(reply[labels[-1].end() :], _CALLS)):
        return str(calls[0])
    last_call = max((place.start for place, _ in place_calls(reply, _CALLS)), default=len(reply))
    for candidate in (reply, reply[reply.rfind("\n", 0, last_call) + 1 :].strip("` ")):
        try:
            return str(parse(candidate)[0])
        except ActionError:
            continue
    return ActionError("The reply holds no action. End it with a line such as: Action: answer('Done')", action=reply)


def _outside_calls(pattern: str, text: str) -> list[re.Match[str]]:
    """A message may quote anything."""
    places = [place for place, _ in place_calls(text, _CALLS)]
    return [found for found in re.finditer(pattern, text) if not any(found.start() in place for place in places)]
