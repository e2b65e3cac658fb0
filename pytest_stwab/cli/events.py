"""`stwab events`: a recorded episode as matchers to paste into a suite."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import click
import yaml
from rapidfuzz import process

from pytest_stwab.episode import events as ev
from pytest_stwab.episode.episode import Episode
from pytest_stwab.episode.plan import episode_name
from pytest_stwab.episode.redaction import HIDDEN
from pytest_stwab.episode.store import RunFolder
from pytest_stwab.errors import InputError
from pytest_stwab.judges.conditions import leaves
from pytest_stwab.judges.matching import field_values
from pytest_stwab.judges.methods import SAFE_METHODS, SOCKET, method_of
from pytest_stwab.judges.patterns import is_page, parse
from pytest_stwab.reports.escaping import one_line
from pytest_stwab.reports.masking import Masker
from pytest_stwab.sites.live.graphql import operations

_ID = re.compile(r"\d+|(?=.*\d)[0-9a-fA-F-]{16,}")
_USUAL_HEADER = re.compile(
    r"host|origin|referer|accept.*|content-.*|cache-control|pragma|if-.*|range|upgrade|user-agent|connection|.*-state-tree"
)
_COMMENT_COLUMN = 56


@click.command("events")
@click.argument("run", type=click.Path(path_type=Path))
@click.argument("task", required=False)
@click.option("--trial", type=click.IntRange(min=1), default=1, help="Which trial. Default: the first.")
@click.option("--all", "everything", is_flag=True, help="Also list assets and the other requests that only read.")
def command(run: Path, task: str | None, trial: int, everything: bool) -> None:
    """List what happened in a run's episodes, or in one TASK's, as matchers to paste."""
    folder = RunFolder(run)
    ids = [planned.id for planned in folder.load_plan().tasks]
    if task is not None and task not in ids:
        nearest = ", ".join(name for name, _, _ in process.extract(task, ids, limit=5))
        raise InputError(one_line(f"{run} has no task `{task}`. The nearest are: {nearest or 'none'}."))
    found = False
    for name in [task] if task else ids:
        if episode := folder.load_episode(name, trial):
            click.echo("\n" * found + "\n".join(listing(episode, everything)))
            found = True
    if not found:
        raise InputError(f"{run} holds no episode of trial {trial} for {task or 'any task'}. Run it first.")


def listing(episode: Episode, everything: bool = False) -> Iterator[str]:
    """The lines of a YAML list."""
    mask = Masker.for_episode(episode)
    first_line = episode.error.partition("\n")[0]
    yield one_line(mask(f"# {episode_name(episode.task.id, episode.trial)}: {episode.status}. {first_line}"))
    for event in episode.events:
        if isinstance(event, ev.Request) and not everything and not (event.write or _may_be_missed(event)):
            continue
        matcher, notes = _matcher(event, episode.site_url), "; ".join(filter(None, _notes(event, episode.site_url)))
        notes = one_line(mask(notes), 400)
        if matcher:
            entry = _flow(matcher[0], one_line(mask(matcher[1])))
            yield f"- {entry:<{_COMMENT_COLUMN}}  # {notes}".removesuffix("# ").rstrip()
        elif notes:
            yield f"# {notes}"


def _flow(kind: str, text: str) -> str:
    return yaml.safe_dump({kind: text}, default_flow_style=True, allow_unicode=True, width=10_000).strip()


def _may_be_missed(request: ev.Request) -> bool:
    """A request that is listed as harmless, or a blocked asset that the site may need."""
    return (request.blocked and not request.document) or (request.method not in SAFE_METHODS and not request.asset)


def _matcher(event: ev.Event, site_url: str) -> tuple[str, str] | None:
    if isinstance(event, ev.Visit) and is_page(event.url):
        return "visit", _pattern(event.url, site_url)
    if isinstance(event, ev.Request):
        if event.method == SOCKET:
            return "socket", _pattern(event.url, site_url, any_id=True)
        return "request", f"{method_of(event)} {_pattern(event.url.partition('#')[0], site_url, any_id=True)}"
    if isinstance(event, ev.Effect):
        return "effect", event.name
    return ("click", event.name) if isinstance(event, ev.Click) and event.name.strip() else None


def _pattern(url: str, site_url: str, *, any_id: bool = False) -> str:
    address = parse(url)
    path = "/".join("*" if any_id and _ID.fullmatch(part) else part for part in (address.path or "/").split("/"))
    if not re.search(r"[%?#\s]", unquote(path)):
        path = unquote(path)
    origin = "" if address.origin == parse(site_url).origin else f"{address.scheme}://{address.host}"
    port = f":{address.port}" if origin and address.port else ""
    fragment = (address.fragment or "").partition("?")[0]
    route = f"#{fragment}" if fragment.startswith(("/", "!")) else ""
    return f"{origin}{port}{path}{route}"


def _notes(event: ev.Event, site_url: str) -> Iterator[str]:
    if isinstance(event, ev.Visit | ev.Request | ev.Effect):
        yield "start page" * event.setup
        yield "failed" if event.ok is False else ""
    if isinstance(event, ev.Visit | ev.Request) and event.blocked:
        yield "blocked: the site's `allow` does not list this host"
    if isinstance(event, ev.Visit):
        yield "&".join(f"{name}={value}" for name, value in parse(event.url).query)
    elif isinstance(event, ev.Request):
        yield "write" if event.write else "not a write"
        exact = _pattern(event.url, site_url)
        yield exact if exact != _pattern(event.url, site_url, any_id=True) else ""
        yield "no move caused it" * (event.unprompted and not event.setup)
        yield "not read whole" * event.unread
        yield ", ".join(f"header.{name}: {value}" for name, value in event.headers.items() if _tells(name, value))
        yield f"body: {event.body}" if event.body and field_values("body", event, None) == [event.body] else ""
        mutations = [mutation for operation in operations(event) for mutation in operation.mutations]
        yield from (f"mutation: {mutation.name} {_fields(mutation.arguments)}" for mutation in mutations)
        yield "" if mutations else _fields(event.fields)
    elif isinstance(event, ev.Effect):
        yield event.doubt and f"not certain, because {event.doubt}"
        if record := event.record:
            yield f"record {record.id} {', '.join(record.labels)}".strip()
        yield _fields({**event.fields, "record": record.fields if record else {}})
    elif isinstance(event, ev.Message):
        yield f"{event.role}: {event.text}" + (f" (reply: {event.reply})" if event.reply else "")
    elif isinstance(event, ev.Notice):
        yield f"the site shows an error: {event.text}"


def _tells(header: str, value: str) -> bool:
    """Whether a header may say what its request does."""
    return value != HIDDEN and not _USUAL_HEADER.fullmatch(header)


def _fields(fields: ev.Fields) -> str:
    """By the names that `where` takes."""
    return ", ".join(f"{name}: {value}" for name, value in leaves(fields) if value)
