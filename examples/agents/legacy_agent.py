"""WorkArena-Legacy, or Agent Workflow Memory, which is built on it.

Check out ServiceNow/BrowserGym at 69841b19, since later versions lack this agent, or zorazrw/agent-workflow-memory at
5a91577. Both need a model name that tiktoken knows, and download its vocabulary.

pip install 'langchain>=0.2,<0.3' 'langchain_openai>=0.1.10,<0.2' 'langchain_community>=0.2.6,<0.3' 'transformers<5'
pip install joblib beautifulsoup4 'lxml<6' pyparsing gymnasium dataclasses-json
pip install --no-deps browsergym-core==0.14.3 browsergym-experiments==0.14.3
export STWAB_MODEL=gpt-4
PYTHONPATH=BrowserGym/demo_agent pytest --stwab-agent=examples.agents.legacy_agent:agent
PYTHONPATH=agent-workflow-memory/webarena WORKFLOWS=my.txt pytest --stwab-agent=examples.agents.legacy_agent:agent
"""

import os

from agents.legacy.agent import GenericAgentArgs
from agents.legacy.dynamic_prompting import Flags
from agents.legacy.utils.chat_api import ChatModelArgs

memory = {"workflow_path": os.environ["WORKFLOWS"]} if "WORKFLOWS" in os.environ else {}
agent = GenericAgentArgs(
    chat_model_args=ChatModelArgs(model_name=f"openai/{os.environ['STWAB_MODEL']}"),
    flags=Flags(
        use_html=False,
        use_ax_tree=True,
        use_screenshot=False,
        use_error_logs=True,
        use_history=True,
        use_action_history=True,
        extract_visible_tag=False,
        action_space="bid+nav",
        **memory,
    ),
)
