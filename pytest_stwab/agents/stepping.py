"""Carries out one step of an agent that returns actions."""

from collections.abc import Callable, Mapping
from types import MappingProxyType

from pytest_stwab.agents.actions import Actions, perform
from pytest_stwab.agents.env import Stage
from pytest_stwab.agents.notation import MAX_LENGTH, ActionError, Call, parse
from pytest_stwab.episode.events import Action, Fields
from pytest_stwab.episode.redaction import well_formed


def take_step(
    stage: Stage,
    text: object,
    *,
    refused: Mapping[str, str] = MappingProxyType({}),
    interrupted: Callable[[], bool] = bool,
) -> str:
    """Returns the error. `refused` says why an action cannot be taken, and `interrupted` that a dialog came or went."""
    journal, conversation = stage.session.journal, stage.conversation
    actions = Actions(stage.session, conversation, stage.camera, finish_ends=stage.finish_ends)
    stage.budget.turns += 1
    given = text.action if isinstance(text, ActionError) else text
    shown = well_formed(given[:MAX_LENGTH] if isinstance(given, str) else repr(given)[:200])
    number = journal.add(Action(text=shown))
    stage.session.recorder.drained()
    details: Fields = {}
    error = ""
    signs = conversation.signs_shown()

    def news() -> str:
        """What the agent could not know when it chose the rest of the step."""
        if interrupted():
            return "A dialog came in between"
        if conversation.message_waits():
            return "The user has written"
        return "The page has changed" if conversation.signs_shown() > signs else ""

    try:
        for index, call in enumerate(calls := parse(text)):
            if index and (why := news()):
                _let_go(actions, calls[index:])
                raise ActionError(f"{why}, so {call} and any actions after it were not carried out.")
            if call.name in refused:
                raise ActionError(refused[call.name])
            details |= stage.before_action(call)
            try:
                perform(actions, call)
            except ActionError:
                # A click runs out of time while the agent thinks about the dialog that it opened.
                if refused or not interrupted():
                    raise
            if conversation.answered:
                break
            stage.session.settle()
        if conversation.answered and not interrupted() and stage.budget.left and conversation.message_waits():
            conversation.reopen()
            raise ActionError("The user has written, so the task is not over. Answer again when it is.")
    except ActionError as problem:
        error = well_formed(str(problem))
        stage.session.settle()
    if interrupted():
        # The dialog may have used up the time for which the pages were waited for.
        stage.session.settle()
    if error or details:
        journal.replace(number, Action(text=shown, error=error, details=details))
    if not conversation.answered:
        stage.camera.after_step()
    return error


def _let_go(actions: Actions, skipped: list[Call]) -> None:
    """A key that stayed down would change every later click."""
    for call in skipped:
        if call.name == "keyboard_up":
            perform(actions, call)
