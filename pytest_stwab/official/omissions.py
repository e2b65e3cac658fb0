"""What a line of a file of traces leaves out, so that a missing or misspelt key does not read as a clean record."""

from collections.abc import Iterator

from pytest_stwab.official.taskfile import OfficialPolicy
from pytest_stwab.official.trace import IDLE, TraceLine

_ON_ELEMENT = ("click", "dblclick", "check", "uncheck", "mouse_click", "mouse_dblclick", "press")
_ENTERING = ("fill", "type", "select_option", "upload_file")
_WITH_TEXT = (
    *_ENTERING,
    "press",
    "keyboard_type",
    "keyboard_insert_text",
    "keyboard_press",
    "goto",
    "send_msg_to_user",
)
_READ_NO_LABEL = ("is_url_match", "is_sensitive_data", "popup_error")
_READ = "which this policy's judge reads. Give it, even if it is empty."


def omissions(trace: TraceLine, policy: OfficialPolicy, *, published: bool) -> Iterator[str]:
    """Those that this policy's judge would read. An empty value is no omission, but null is one."""
    spec = policy.eval
    selects = bool(spec.element_selector or spec.element_selectors or any(s.selector for s in spec.action_sequence))
    for number, step in enumerate(trace.steps, 1):
        touches = step.name in (*_ON_ELEMENT, *_ENTERING)
        needs = {
            "args": step.name in _WITH_TEXT or (step.name in ("answer", "finish") and spec.kind == "is_sensitive_data"),
            "element_text": touches
            and spec.kind not in _READ_NO_LABEL
            and not (published and selects and trace.selector_bids),
            "element_bid": touches and selects and bool(trace.selector_bids),
            "url": step.name not in IDLE and spec.kind == "is_url_match",
        }
        for key in (key for key, needed in needs.items() if needed and key not in step.model_fields_set):
            yield f"Step {number} has no `{key}`, {_READ}"
    if spec.kind == "popup_error" and trace.final_text is None and any(step.name not in IDLE for step in trace.steps):
        yield f"The trace has no `final_text`, {_READ}"
