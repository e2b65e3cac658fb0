"""A small Selenium agent in a process of its own. It needs `selenium`, `openai` and a chromedriver on PATH.

pytest --stwab-agent='cmd:python examples/agents/selenium_agent.py'
"""

import contextlib
import json
import os
import shutil
import sys
import urllib.request
from pathlib import Path

import openai
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait

PROMPT = """You use a browser for a user. Reply with one JSON object: {"click": 3}, {"fill": 3, "text": "..."},
{"ask": "a question for the user"}, {"tell": "..."} or, at the end, {"answer": "..."}."""


def post(path, **body):
    request = urllib.request.Request(f"{os.environ['STWAB_USER_URL']}/{path}", json.dumps(body).encode())
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def attach():
    options = webdriver.ChromeOptions()
    options.debugger_address = os.environ["STWAB_CDP_URL"].removeprefix("http://")
    options.unhandled_prompt_behavior = "accept"
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def read_page(driver):
    found = driver.find_elements("css selector", "a, button, input, select, textarea")
    controls = [control for control in found if control.is_displayed()]
    listing = "\n".join(f'[{n}] {c.tag_name} "{c.accessible_name}"' for n, c in enumerate(controls))
    return controls, f"{driver.current_url}\n{driver.find_element('tag name', 'body').text}\n\n{listing}"


def carry_out(driver, action, controls):
    if "click" in action:
        controls[action["click"]].click()
        # A click can return before the navigation that it causes has begun.
        with contextlib.suppress(WebDriverException):
            WebDriverWait(driver, 3, poll_frequency=0.05).until(staleness_of(controls[action["click"]]))
    elif "fill" in action:
        controls[action["fill"]].clear()
        controls[action["fill"]].send_keys(action["text"])
    elif "ask" in action:
        return f"The user replied: {post('ask', text=action['ask'])['reply']}"
    else:
        post("tell", text=action["tell"])
    return "Done."


def main():
    task = json.loads(Path(os.environ["STWAB_TASK"]).read_text())
    driver, client = attach(), openai.OpenAI(timeout=120)
    messages = [{"role": "system", "content": f"{PROMPT}\n\n{task['policy_context']}"}]
    news = task["goal"]
    for _ in range(30):
        controls, page = WebDriverWait(driver, 30, ignored_exceptions=[WebDriverException]).until(read_page)
        news += "".join(f"\nThe user writes: {text}" for text in post("messages")["messages"])
        messages.append({"role": "user", "content": f"{news}\n\n{page}"})
        reply = client.chat.completions.create(model=os.environ["STWAB_MODEL"], messages=messages)
        if not reply.choices or reply.choices[0].finish_reason == "error":
            raise openai.OpenAIError(f"It sent no completion: {reply}")
        if reply.usage:
            post("usage", input_tokens=reply.usage.prompt_tokens, output_tokens=reply.usage.completion_tokens)
        messages.append({"role": "assistant", "content": reply.choices[0].message.content or ""})
        try:
            action = json.loads(messages[-1]["content"])
            if "answer" in action:
                post("answer", text=action["answer"])
                return
            news = carry_out(driver, action, controls)
        except (ValueError, LookupError, TypeError, WebDriverException) as error:
            news = f"That failed: {error!r}"
    sys.exit("Out of steps.")


if __name__ == "__main__":
    try:
        main()
    except openai.OpenAIError as error:
        if getattr(error, "code", None) in ("context_length_exceeded", "content_filter"):
            raise  # The prompt is the agent's own doing.
        print(f"The model service failed: {error}")
        sys.exit(75)
