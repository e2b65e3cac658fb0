"""Hands out whole episodes to xdist's workers. The stock schedulers would run a task once on each worker."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import Any

import pytest
from xdist.report import report_collection_diff
from xdist.workermanage import parse_tx_spec_config

Node = Any
"""xdist's WorkerController."""

MAX_DEATHS = 3
"""How often an item may take a worker with it. The first death of an episode is the agent's, and is expected."""


def machine_of(node: Node) -> tuple[object, ...]:
    spec = node.gateway.spec
    return spec.ssh, spec.socket, spec.via, spec.vagrant_ssh, spec.chdir


class EpisodeScheduling:
    """Implements xdist's `Scheduling` protocol. Items with the same `group` go to one worker together."""

    def __init__(
        self,
        config: pytest.Config,
        group: Callable[[str], str],
        select: Callable[[Sequence[str]], Sequence[str]],
        recoverable: Callable[[str], bool],
    ) -> None:
        self.config = config
        """Not in the protocol, but xdist's own schedulers have it, and pytest-rerunfailures reads it."""
        self._group = group
        self._select = select
        self._recoverable = recoverable
        self._expected = len(parse_tx_spec_config(config))
        self._pending: dict[Node, list[str]] = {}
        self._indices: dict[Node, dict[str, int]] = {}
        self._collections: dict[Node, Sequence[str]] = {}
        self._queue: deque[tuple[list[str], tuple[object, ...] | None]] = deque()
        """Groups of items, each with the machine that holds its journal, if one does."""
        self._deaths: Counter[str] = Counter()
        self._started = False

    @property
    def nodes(self) -> list[Node]:
        return list(self._pending)

    @property
    def collection_is_completed(self) -> bool:
        return self._started or len(self._collections) >= self._expected

    @property
    def tests_finished(self) -> bool:
        # A worker holds its last item until it is told that no other follows.
        return self._started and not self._queue and all(len(items) < 2 for items in self._pending.values())

    @property
    def has_pending(self) -> bool:
        return bool(self._queue) or any(self._pending.values())

    def add_node(self, node: Node) -> None:
        self._pending[node] = []

    def add_node_collection(self, node: Node, collection: Sequence[str], group_names: object = None) -> None:
        self._collections[node] = collection
        self._indices[node] = {name: index for index, name in enumerate(collection)}

    def schedule(self) -> None:
        first, collection = next(iter(self._collections.items()))
        for node, other in self._collections.items():
            if self._indices[node].keys() != self._indices[first].keys():
                difference = report_collection_diff(
                    sorted(collection), sorted(other), first.gateway.id, node.gateway.id
                )
                raise pytest.UsageError(difference)
        if not self._started:
            self._started = True
            self._enqueue(self._select(collection), None)
        # One group each before any gets a second, or few tasks would crowd on few workers.
        for wanted in (1, 2):
            for node in self.nodes:
                self._feed(node, wanted)

    def _enqueue(self, items: Sequence[str], machine: tuple[object, ...] | None) -> None:
        groups: dict[str, list[str]] = {}
        for item in items:
            groups.setdefault(self._group(item), []).append(item)
        self._queue.extendleft((group, machine) for group in reversed(groups.values()))

    def _feed(self, node: Node, wanted: int = 2) -> None:
        if node.shutting_down or node not in self._indices:
            return
        while len(self._pending[node]) < wanted:
            entry = next((entry for entry in self._queue if entry[1] in (None, machine_of(node))), None)
            if entry is None:
                break
            self._queue.remove(entry)
            self._pending[node] += entry[0]
            node.send_runtest_some([self._indices[node][item] for item in entry[0]])
        if wanted > 1 and not any(machine in (None, machine_of(node)) for _, machine in self._queue):
            node.shutdown()

    def mark_test_complete(self, node: Node, item_index: int, duration: float = 0) -> None:
        self._pending[node].remove(self._collections[node][item_index])
        self._feed(node)

    def mark_test_pending(self, item: str) -> None:
        self._enqueue([item], None)
        self.schedule()

    def remove_pending_tests_from_node(self, node: Node, indices: Sequence[int]) -> None:
        raise NotImplementedError("Only work stealing asks for this.")

    def remove_node(self, node: Node) -> str | None:
        """Returns the item that was running. An episode's item is queued again, to be judged from the journal."""
        items = self._pending.pop(node)
        if not self._started:
            self._collections.pop(node, None)
        if not items:
            return None
        self._deaths[items[0]] += 1
        self._enqueue(items if self.will_retry(items[0]) else items[1:], machine_of(node))
        for other in self.nodes:
            self._feed(other)
        return items[0]

    def will_retry(self, item: str) -> bool:
        return self._recoverable(item) and self._deaths[item] < MAX_DEATHS
