"""Runs browser-use's agent in the episode's browser, with tools to ask and tell the user."""

import asyncio
import copy
import importlib.util
import os
from typing import Any

from pytest_stwab.agents.budget import steps_note
from pytest_stwab.agents.drivers import OutOfSteps
from pytest_stwab.agents.env import Env
from pytest_stwab.agents.model_calls import ModelCalls
from pytest_stwab.agents.outages import outage, outage_in
from pytest_stwab.errors import InputError
from pytest_stwab.llm.client import model_from_environment

_OFFLINE = {
    "ANONYMIZED_TELEMETRY": "false",
    "BROWSER_USE_CLOUD_SYNC": "false",
    "BROWSER_USE_VERSION_CHECK": "false",
    "BROWSER_USE_DISABLE_EXTENSIONS": "1",
}
_REASONING = {"thinking": "", "evaluation_previous_goal": "Last step: ", "memory": "Memory: ", "next_goal": "Next: "}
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
        meter = _Meter(env)
        if options.get("fallback_llm"):
            options["fallback_llm"] = meter.metered(options["fallback_llm"])
        agent = self._agent_class(
            task=env.goal,
            llm=meter.metered(self._llm or self._library.ChatOpenAI(model=self._model, api_key=key)),
            tools=self._tools_for(env),
            browser_session=self._library.BrowserSession(cdp_url=env.cdp_url),
            **options,
        )
        history = await agent.run(max_steps=env.max_steps)
        if history.usage and history.usage.total_cost:
            env.report_usage(cost=history.usage.total_cost)
        # browser-use catches every error, which costs a step. After a few in a row it makes the model say `done`.
        out_of_steps = agent.state.n_steps > env.max_steps and not history.is_successful()
        if meter.most_outages_in_a_row >= max(agent.settings.max_failures, 1) or (out_of_steps and meter.outage):
            raise outage(meter.outage)
        if history.is_done():
            answer: str | None = history.final_result()
            return answer
        if meter.outages_in_a_row:
            raise outage(meter.outage)
        if out_of_steps:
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
    """Reports each call's tokens and reasoning at once, so that an episode that runs out of time has them too."""

    def __init__(self, env: Env) -> None:
        self._env = env
        self._written: list[str] = []
        self.failure: Exception | None = None
        self.outage: object = None
        """The cause of the latest call that the service failed."""
        self.outages_in_a_row = self.most_outages_in_a_row = 0

    def metered(self, llm: Any) -> Any:
        async def invoke(messages: Any, *args: Any, **kwargs: Any) -> Any:
            # browser-use also calls the model to extract and to summarise, where nothing is decided.
            form = kwargs.get("output_format") or next(iter(args), None)
            if "action" in getattr(form, "model_fields", ()):
                messages = [*messages, *await self._news()]
            with ModelCalls() as calls:
                try:
                    reply = await llm.ainvoke(messages, *args, **kwargs)
                except asyncio.CancelledError:
                    self._count("It had not answered within browser-use's llm_timeout.")
                    raise
                except Exception as error:
                    self.failure = error
                    self._count(calls.fault or outage_in(error))
                    raise
            self._count(None)
            self._report(reply)
            return reply

        # browser-use also patches the object that it is given, and one object may serve many episodes.
        ours = copy.copy(llm)
        object.__setattr__(ours, "ainvoke", invoke)
        return ours

    async def _news(self) -> list[Any]:
        """The prompt is made anew for each step, so it gets all that the user has written unasked."""
        self._written += await asyncio.to_thread(self._env.new_messages)
        lines = [*(f"The user has since written: {text}" for text in self._written), steps_note(self._env.steps_left)]
        text = "\n".join(filter(None, lines))
        return [importlib.import_module("browser_use.llm.messages").UserMessage(content=text)] if text else []

    def _count(self, cause: object) -> None:
        self.outage = cause or self.outage
        self.outages_in_a_row = self.outages_in_a_row + 1 if cause else 0
        self.most_outages_in_a_row = max(self.most_outages_in_a_row, self.outages_in_a_row)

    def _report(self, reply: Any) -> None:
        if reply.usage:
            self._env.report_usage(reply.usage.prompt_tokens, reply.usage.completion_tokens)
        parts = [("", getattr(reply, "thinking", None))]
        parts += [(label, getattr(reply.completion, name, None)) for name, label in _REASONING.items()]
        self._env.note("\n".join(f"{label}{text}" for label, text in parts if text))
