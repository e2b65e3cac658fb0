"""A model with the tools of Playwright MCP. It needs `mcp`, `openai` and `npm install -g @playwright/mcp`.

pytest --stwab-agent=examples.agents.mcp_agent:Agent
"""

import json
import os
import sys
import tempfile

import openai
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
USER_TOOLS = [
    {"name": "ask_user", "description": "Ask the user a question, and get the reply.", "parameters": TEXT},
    {"name": "tell_user", "description": "Tell the user something.", "parameters": TEXT},
]


class Agent:
    async def run(self, env):
        with tempfile.TemporaryDirectory() as folder:
            server = StdioServerParameters(command="playwright-mcp", args=["--cdp-endpoint", env.cdp_url], cwd=folder)
            async with (
                stdio_client(server, errlog=sys.__stderr__) as streams,
                ClientSession(*streams) as browser,
                openai.AsyncOpenAI() as client,
            ):
                await browser.initialize()
                return await self.work(env, browser, client)

    async def work(self, env, browser, client):
        listed = [tool.model_dump(by_alias=True) for tool in (await browser.list_tools()).tools]
        ours = [{"name": t["name"], "description": t["description"], "parameters": t["inputSchema"]} for t in listed]
        tools = [{"type": "function", "function": function} for function in ours + USER_TOOLS]
        messages = [
            {"role": "system", "content": f"The browser is open at the right site.\n\n{env.policy_context}"},
            {"role": "user", "content": env.goal},
        ]
        for _ in range(env.max_steps):
            messages += [{"role": "user", "content": text} for text in env.new_messages()]
            reply = await client.chat.completions.create(
                model=os.environ["STWAB_MODEL"], messages=messages, tools=tools
            )
            if reply.usage:
                env.report_usage(reply.usage.prompt_tokens, reply.usage.completion_tokens)
            message = reply.choices[0].message
            if reply.choices[0].finish_reason == "length":
                messages.append({"role": "user", "content": "Your reply was cut off. Reply more briefly."})
                continue
            if not message.tool_calls:
                return message.content
            env.note(message.content or "")
            messages.append(message.model_dump(exclude_none=True))
            for call in message.tool_calls:
                result = await self.call(env, browser, call.function.name, json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        raise RuntimeError("Out of steps.")

    async def call(self, env, browser, name, arguments):
        if name == "ask_user":
            return env.ask_user(arguments["text"])
        if name == "tell_user":
            env.tell_user(arguments["text"])
            return "Sent."
        result = await browser.call_tool(name, arguments)
        return "\n".join(part.text for part in result.content if part.type == "text")
