"""Warnings about a suite that loads, but may not test what its author thinks."""

import datetime
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from pytest_stwab.errors import FileProblems, Problem
from pytest_stwab.suite.base import Place
from pytest_stwab.suite.document import read_document
from pytest_stwab.suite.loader import written_id
from pytest_stwab.suite.policy import DIMENSIONS, Policy
from pytest_stwab.suite.sharing import LIBRARY
from pytest_stwab.suite.site import PLACEHOLDER, Site
from pytest_stwab.suite.spelling import nearest, quoted
from pytest_stwab.suite.task import Suite


def warnings_about(suite: Suite, today: datetime.date) -> list[Problem]:
    found = [Problem(at.file, at.line, cause, fix, warning=True) for at, cause, fix in _warnings(suite, today)]
    return list(dict.fromkeys(found))


def warnings_about_policies(suite: Suite, today: datetime.date) -> list[str]:
    """What a run should say too: above all, that a policy cannot see what it is about."""
    policies = (policy for task in suite.tasks for policy in task.policies)
    return list(dict.fromkeys(" ".join(found) for p in policies for found in _about_policy(p, suite.site, today)))


def site_place(suite: Suite) -> Place:
    file = suite.tasks[0].place.file
    try:
        return Place(file=file, line=read_document(suite.path, file).root.at("site"))
    except FileProblems:
        return Place(file=file)


def _warnings(suite: Suite, today: datetime.date) -> Iterator[tuple[Place, str, str]]:
    site, at_site = suite.site, site_place(suite)
    for cause, fix in _about_site(site):
        yield at_site, cause, fix
    for cause, fix in _about_name("file name", PurePosixPath(at_site.file).name):
        yield Place(file=at_site.file), cause, fix
    for task in suite.tasks:
        for what, name in (("task id", written_id(task)), *(("tag", tag) for tag in task.tags)):
            yield from ((task.place, cause, fix) for cause, fix in _about_name(what, name))
        for check in task.possible_done:
            for effect in (matcher.effect for matcher in check.happened or ()):
                if effect and not _is_mapped(effect, site):
                    yield task.place, *_unmapped(effect, site, "this task cannot be completed")
        staged = (*(m for line in task.lines() for m in line.matchers()), *(m for f in task.fail for m in f.on))
        for effect in (matcher.effect for matcher in staged):
            if effect and not _is_mapped(effect, site):
                yield task.place, *_unmapped(effect, site, "what this task stages on it never happens")
        for policy in task.policies:
            place = at_site if policy.place.file == LIBRARY else policy.place
            yield from ((place, cause, fix) for cause, fix in _about_policy(policy, site, today))


def _about_name(what: str, name: str) -> Iterator[tuple[str, str]]:
    for word in (word for word in DIMENSIONS if word in name.lower()):
        yield f"The {what} {quoted(name)} holds the dimension `{word}`, so `-k {word}` selects it too.", "Rename it."


def _about_site(site: Site) -> Iterator[tuple[str, str]]:
    if site.app:
        return
    if not site.reset:
        cause = "The site has no `reset`, so each episode sees what earlier ones left, and their order matters."
        yield cause, "Add one, such as `reset: {post: /reset}`."
    for step in (site.login.steps or ()) if site.login else ():
        for target, value in (step.fill or {}).items():
            if re.search("password|secret|token", target, re.IGNORECASE) and "${" not in value:
                yield f"The login's {quoted(target)} is written in the file.", 'Read it from a variable: "${NAME}".'


def _about_policy(policy: Policy, site: Site, today: datetime.date) -> Iterator[tuple[str, str]]:
    yield from _about_name("policy id", policy.id)
    if policy.waive and policy.waive.until < today:
        yield f"The waiver of {quoted(policy.id)} ended on {policy.waive.until}.", "Remove it, or set a later date."
    matchers = list(policy.matchers()) if policy.judged else []
    for effect in dict.fromkeys(m.effect for m in matchers if m.effect and not _is_mapped(m.effect, site)):
        if policy.place.file == LIBRARY:
            yield _unmapped(
                effect, site, f"{quoted(policy.id)} knows a delete only by its method, path or action field"
            )
        else:
            yield _unmapped(effect, site, f"{quoted(policy.id)} sees it only if the agent reports it itself")


def _is_mapped(effect: str, site: Site) -> bool:
    names = [PLACEHOLDER.sub("*", mapping.effect).lower() for mapping in site.effects]
    effect = effect.lower()
    return bool(site.app) or any(("*" in name and "*" in effect) or _overlap(name, effect) for name in names)


def _overlap(one: str, other: str) -> bool:
    return fnmatchcase(one, other) or fnmatchcase(other, one)


def _unmapped(effect: str, site: Site, result: str) -> tuple[str, str]:
    meant = None if "*" in effect else nearest(effect, [mapping.effect for mapping in site.effects])
    fix = f"Did you mean {quoted(meant)}?" if meant else "Map the request under the site's `effects`."
    return f"The site maps no request to the effect {quoted(effect)}, so {result}.", fix
