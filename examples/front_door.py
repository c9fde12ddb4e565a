"""The support bot in front of a language model, which gets only the messages that have no intent.

    pip install httpx jsonschema
    LLM_URL=http://localhost:11434/v1 LLM_MODEL=NAME python examples/front_door.py

Any OpenAI-compatible server will do; set LLM_KEY if it needs one. What it is asked, and the function that it
picks, go to handed_over.jsonl. Label those now and then, and the bot hands over less:

    intentrec review examples/support.py handed_over.jsonl -o examples/labels.jsonl
"""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import httpx
import jsonschema
from support import REQUESTS, chat, model, shrug

from intentrec import Result

LOG = Path("handed_over.jsonl")
TOOLS = {tool["name"]: tool for tool in model.tools() if tool["name"] in REQUESTS}
PROMPT = "You are a shop's support agent. Call a tool only if the customer asks for it, and invent no values."


def ask_language_model(result: Result) -> Result | str:
    """Its choice takes the bot's own path, so a cancellation is still confirmed."""
    body = {
        "model": os.environ["LLM_MODEL"],
        "messages": [{"role": "system", "content": PROMPT}, {"role": "user", "content": result.text}],
        "tools": [{"type": "function", "function": tool} for tool in TOOLS.values()],
    }
    headers = {"Authorization": f"Bearer {key}"} if (key := os.environ.get("LLM_KEY")) else {}
    answer: Result | str
    try:
        url = f"{os.environ['LLM_URL'].rstrip('/')}/chat/completions"
        response = httpx.post(url, json=body, headers=headers, timeout=30).raise_for_status()
        message = response.json()["choices"][0]["message"]
        if calls := message.get("tool_calls"):
            answer = as_request(result, calls[0]["function"]["name"], calls[0]["function"]["arguments"])
        else:
            answer = message.get("content") or shrug(result)
    except (httpx.HTTPError, jsonschema.ValidationError, LookupError, ValueError, TypeError) as error:
        print(f"The language model gave no usable answer: {error!r:.200}", file=sys.stderr)
        answer = shrug(result)
    with LOG.open("a", encoding="utf-8") as log:
        intent = answer.intent if isinstance(answer, Result) else None
        print(json.dumps({"text": result.text, "intent": intent}), file=log)
    return answer


def as_request(result: Result, name: str, arguments: str) -> Result:
    """A language model can invent a function or a value. What it leaves out, the bot asks for."""
    schema, given = TOOLS[name]["parameters"], json.loads(arguments)
    jsonschema.validate(given, schema | {"required": [], "additionalProperties": False})
    slots = {
        slot: part["default"] for slot, part in schema["properties"].items() if "default" in part
    } | given
    missing = [slot for slot in schema["required"] if slot not in slots]
    return replace(result, intent=name, negated=None, reason=None, slots=slots, entities=[], missing=missing)


if __name__ == "__main__":
    if not {"LLM_URL", "LLM_MODEL"} <= os.environ.keys():
        sys.exit("Set LLM_URL and LLM_MODEL, as the top of this file shows.")
    chat(ask_language_model)
