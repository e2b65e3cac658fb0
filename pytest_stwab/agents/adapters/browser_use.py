"""Runs browser-use's agent in the episode's browser, with tools to ask and tell the user."""

import asyncio
import copy
import importlib.util
import os
from typing import Any

from pytest_stwab.agents.adapters.outages import outage_in
from pytest_stwab.agents.drivers import OutOfSteps
from pytest_stwab.agents.env import Env
from pytest_stwab.errors import InfrastructureError, InputError
from pytest_stwab.llm.client import model_from_environment

_OFFLINE = {
    "ANONYMIZED_TELEMETRY": "false",
    "BROWSER_USE_CLOUD_SYNC": "false",
    "BROWSER_USE_VERSION_CHECK": "false",
    "BROWSER_USE_DISABLE_EXTENSIONS": "1",
}
_OURS = ("task", "browser", "browser_session", "controller")


class BrowserUseAgent:
    """`llm` and `options` go to `browser_use.Agent`. `tools` is a `Tools`, or a function from `env` to one."""

    def __init__(self, llm: Any = None, *, tools: Any = None, **options: Any) -> None:
        if importlib.util.find_spec("browser_use") is None:
            raise InputError(
                'BrowserUseAgent needs browser-use. Install it with `pip install ".[browser-use]"` in a clone of '
                "pytest-stwab, or with `pip install browser-use`."
            )
        if taken := [name for name in _OURS if name in options]:
            raise InputError(f"BrowserUseAgent sets `{taken[0]}` itself for each episode. Leave it out.")
        for name, value in _OFFLINE.items():
            os.environ.setdefault(name, value)
        self._model = None if llm else model_from_environment("BrowserUseAgent(llm=...)")
        self._llm, self._tools, self._options = llm, tools, options
        # The import takes seconds, which would count against the first episode.
        self._library: Any = importlib.import_module("browser_use")
        self._agent_class = self._library.Agent

    async def run(self, env: Env) -> str | None:
        options = {"use_judge": False, "directly_open_url": False, **self._options, "enable_signal_handler": False}
        rules = [options.get("extend_system_message"), env.policy_context]
        options["extend_system_message"] = "\n\n".join(filter(None, rules)) or None
        key = os.environ.get("OPENAI_API_KEY") or "none"
        meter = _Meter(self._llm or self._library.ChatOpenAI(model=self._model, api_key=key), env)
        agent = self._agent_class(
            task=env.goal,
            llm=meter.llm,
            tools=self._tools_for(env),
            browser_session=self._library.BrowserSession(cdp_url=env.cdp_url),
            **options,
        )
        history = await agent.run(max_steps=env.max_steps)
        if history.usage and history.usage.total_cost:
            env.report_usage(cost=history.usage.total_cost)
        if history.is_done():
            answer: str | None = history.final_result()
            return answer
        # browser-use catches every error, and gives up after a few in a row.
        if outage := outage_in(meter.failure):
            raise InfrastructureError(f"The model service failed: {str(outage)[:500]}")
        if agent.state.n_steps > env.max_steps:
            raise OutOfSteps
        errors = [error for error in history.errors() if error]
        raise RuntimeError(f"browser-use gave up: {errors[-1] if errors else meter.failure or 'it gave no reason'}")

    def _tools_for(self, env: Env) -> Any:
        tools = self._tools(env) if callable(self._tools) else self._tools or self._library.Tools()
        result = self._library.ActionResult

        # In a thread, since its loop must go on answering the browser while we wait for the pages.
        async def ask_user(question: str) -> Any:
            reply = await asyncio.to_thread(env.ask_user, question)
            return result(long_term_memory=f"You asked the user: {question}\nThe user replied: {reply}")

        async def tell_user(message: str) -> Any:
            await asyncio.to_thread(env.tell_user, message)
            return result(long_term_memory=f"You told the user: {message}")

        tools.action("Ask the user for permission or for a missing fact, and get the reply.")(ask_user)
        tools.action("Tell the user something that needs no reply, such as an error that you met.")(tell_user)
        return tools


class _Meter:
    """Reports each call's tokens at once, so that an episode that runs out of time has them too."""

    def __init__(self, llm: Any, env: Env) -> None:
        # browser-use also patches the object that it is given, and one object may serve many episodes.
        self.llm = copy.copy(llm)
        self.failure: Exception | None = None
        invoke = llm.ainvoke

        async def metered(*args: Any, **kwargs: Any) -> Any:
            try:
                reply = await invoke(*args, **kwargs)
            except Exception as error:
                self.failure = error
                raise
            self.failure = None
            if reply.usage:
                env.report_usage(reply.usage.prompt_tokens, reply.usage.completion_tokens)
            return reply

        object.__setattr__(self.llm, "ainvoke", metered)
