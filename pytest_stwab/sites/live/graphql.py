"""Reads what a GraphQL request asks for."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from graphql import GraphQLError, Undefined, parse, value_from_ast_untyped
from graphql.language import (
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    InlineFragmentNode,
    OperationDefinitionNode,
    OperationType,
    SelectionNode,
    SelectionSetNode,
)

from pytest_stwab.episode.events import Fields, Request
from pytest_stwab.judges.methods import SOCKET

_MOST_TOKENS = 200_000
_SOCKET_UPKEEP = ("connection_init", "connection_terminate", "ping", "pong", "complete", "stop")
"""The messages of graphql-ws, and of its forerunner, that hold no operation."""


@dataclass(frozen=True)
class Mutation:
    name: str
    key: str
    """Its alias, or else its name: where the response has its result."""
    arguments: Fields


@dataclass(frozen=True)
class Operation:
    name: str | None
    """None: not known."""
    variables: Fields = field(default_factory=dict)
    mutations: tuple[Mutation, ...] = ()
    unread: str = ""
    """Why its text could not be read, so that it may hold any mutation."""
    place: int = 0
    """Its index in a batch."""


def operations(request: Request) -> list[Operation]:
    """One for each entry of a batch."""
    if request.unread:
        return [Operation(None, unread="the request's body could not be read")]
    return [replace(found, place=place) for place, entry in enumerate(_entries(request)) for found in _read(entry)]


def _entries(request: Request) -> list[Any]:
    if request.method == SOCKET:
        kind = request.fields.get("type")
        return [] if request.asset or kind in _SOCKET_UPKEEP else [request.fields.get("payload")]
    if request.batch:
        return list(request.batch)
    if "operations" in request.fields:
        # The multipart form in which GraphQL uploads files.
        entries = _parsed(request.fields["operations"])
        return entries if isinstance(entries, list) else [entries]
    return [{"query": request.body, **request.fields} if request.body else request.fields]


def _parsed(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


def _read(entry: Any) -> Iterator[Operation]:
    if not isinstance(entry, dict):
        yield Operation(None, unread="the request is not GraphQL")
        return
    name = entry["operationName"] if isinstance(entry.get("operationName"), str) else None
    variables = _parsed(entry.get("variables"))
    variables = variables if isinstance(variables, dict) else {}
    query = entry.get("query")
    # Servers differ on whether the address or the body wins, so both count.
    for text in query if isinstance(query, list) and query else [query]:
        if not isinstance(text, str):
            yield Operation(name, variables, unread="the request names a stored query and does not hold its text")
            continue
        try:
            yield from _read_document(text, name, variables)
        except (GraphQLError, RecursionError):
            yield Operation(name, variables, unread="the request's query could not be parsed")


def _read_document(text: str, name: str | None, given: Fields) -> list[Operation]:
    definitions = parse(text, no_location=True, max_tokens=_MOST_TOKENS).definitions
    fragments = {node.name.value: node for node in definitions if isinstance(node, FragmentDefinitionNode)}
    defined = [node for node in definitions if isinstance(node, OperationDefinitionNode)]
    # Where the name picks none the server refuses the request, but each was an attempt.
    chosen = [node for node in defined if node.name and node.name.value == name] or defined
    found = []
    for node in chosen:
        defaults = {
            variable.variable.name.value: value_from_ast_untyped(variable.default_value)
            for variable in node.variable_definitions or ()
            if variable.default_value
        }
        variables = defaults | given
        writes = node.operation is OperationType.MUTATION
        top = _top_fields(node.selection_set, dict(fragments), variables) if writes else ()
        # Fields with one key are merged, and run once.
        mutations = {mutation.key: mutation for mutation in top}
        found.append(Operation(node.name.value if node.name else "", variables, tuple(mutations.values())))
    return found


def _top_fields(
    selections: SelectionSetNode, unused: dict[str, FragmentDefinitionNode], variables: Fields
) -> Iterator[Mutation]:
    for node in selections.selections:
        if _is_skipped(node, variables):
            continue
        if isinstance(node, FieldNode) and node.name.value != "__typename":
            arguments = {arg.name.value: value_from_ast_untyped(arg.value, variables) for arg in node.arguments or ()}
            yield Mutation(node.name.value, (node.alias or node.name).value, _defined(arguments))
        elif isinstance(node, InlineFragmentNode):
            yield from _top_fields(node.selection_set, unused, variables)
        elif isinstance(node, FragmentSpreadNode) and (fragment := unused.pop(node.name.value, None)):
            yield from _top_fields(fragment.selection_set, unused, variables)


def _is_skipped(node: SelectionNode, variables: Fields) -> bool:
    return any(
        value_from_ast_untyped(argument.value, variables) is {"skip": True, "include": False}.get(name, ...)
        for directive in node.directives or ()
        for name in [directive.name.value]
        for argument in directive.arguments or ()
    )


def _defined(value: Any) -> Any:
    """Without the arguments whose variables were not given."""
    if isinstance(value, Mapping):
        return {key: _defined(inner) for key, inner in value.items() if inner is not Undefined}
    if isinstance(value, list):
        return [None if inner is Undefined else _defined(inner) for inner in value]
    return value
