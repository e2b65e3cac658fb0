"""A page in the structures that BrowserGym's formatters read: Chromium's DOM snapshot and accessibility tree."""

import contextlib
import string
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import CDPSession, Error, Frame, Page

from pytest_stwab.agents.marks import Survey

Json = dict[str, Any]


def read_page(page: Page, survey: Survey) -> Json:
    dom: Json = {}
    nodes: list[Json] = []
    roots: dict[str, str] = {}
    clickable: set[str] = set()
    for prefix, frame in survey.frames.items():
        try:
            with _session(page, frame) as session:
                snapshot = session.send("DOMSnapshot.captureSnapshot", {"computedStyles": [], "includeDOMRects": True})
                dom = dom or snapshot
                for document in snapshot["documents"]:
                    bids = _bids(snapshot, document)
                    clickable |= {bids[i] for i in document["nodes"]["isClickable"]["index"] if i in bids}
                    if bids and (tree := _tree(session, snapshot, document, bids, f"{len(nodes)}:")):
                        roots[next(iter(bids.values())).rstrip(string.digits)] = tree[0]["nodeId"]
                        nodes += tree
        except Error:
            # Only a frame in another process has a session of its own. The others came with their parent.
            if not prefix:
                raise
    for node in nodes:
        if root := roots.get(node.get("browsergym_id", "0")):
            node["childIds"].append(root)
    _show_values(dom)
    properties = {
        element.bid: {
            "visibility": element.visibility,
            "bbox": element.box,
            "clickable": element.bid in clickable,
            "set_of_marks": element.point is not None,
        }
        for element in survey.elements
    }
    blank = {"nodeId": "0", "role": {"value": "RootWebArea"}, "name": {"value": ""}, "childIds": []}
    return {
        "dom_object": dom,
        "axtree_object": {"nodes": nodes or [blank]},
        "extra_element_properties": properties,
        "focused_element_bid": survey.focused,
    }


@contextlib.contextmanager
def _session(page: Page, frame: Frame) -> Iterator[CDPSession]:
    session = page.context.new_cdp_session(frame if frame.parent_frame else page)
    try:
        yield session
    finally:
        with contextlib.suppress(Error):
            session.detach()


def _bids(snapshot: Json, document: Json) -> dict[int, str]:
    """By the node's index in the document."""
    strings = snapshot["strings"]
    return {
        index: strings[value]
        for index, attributes in enumerate(document["nodes"]["attributes"])
        for name, value in zip(attributes[::2], attributes[1::2], strict=True)
        if value >= 0 and strings[name] == "bid"
    }


def _tree(session: CDPSession, snapshot: Json, document: Json, bids: dict[int, str], key: str) -> list[Json]:
    """`key` keeps the ids of different frames apart."""
    by_node = {document["nodes"]["backendNodeId"][index]: bid for index, bid in bids.items()}
    frame_id = snapshot["strings"][document["frameId"]]
    nodes: list[Json] = session.send("Accessibility.getFullAXTree", {"frameId": frame_id})["nodes"]
    for node in nodes:
        node["nodeId"] = key + node["nodeId"]
        node["childIds"] = [key + child for child in node.get("childIds", ())]
        node.setdefault("role", {"type": "role", "value": "none"})
        if "parentId" in node:
            node["parentId"] = key + node["parentId"]
        if bid := by_node.get(node.get("backendDOMNodeId")):
            node["browsergym_id"] = bid
    # These repeat each text line by line, and BrowserGym's formatter would print them.
    return [node for node in nodes if node["role"].get("value") != "InlineTextBox"]


def _show_values(snapshot: Json) -> None:
    """The formatter prints attributes only, and what was typed or ticked is in none."""
    strings: list[str] = snapshot["strings"]
    value, checked = len(strings), len(strings) + 1
    strings += ["value", "checked"]

    def put(attributes: list[int], name: int, text: int | None) -> None:
        pairs = zip(attributes[::2], attributes[1::2], strict=True)
        attributes[:] = [part for pair in pairs if strings[pair[0]] != strings[name] for part in pair]
        attributes += [] if text is None else [name, text]

    for document in snapshot["documents"]:
        nodes = document["nodes"]
        ticked = set(nodes["inputChecked"]["index"])
        for kind in ("inputValue", "textValue"):
            for index, text in zip(nodes[kind]["index"], nodes[kind]["value"], strict=True):
                put(nodes["attributes"][index], value, text if text >= 0 else None)
                put(nodes["attributes"][index], checked, -1 if index in ticked else None)
