"""What the pages can ask of the verifier. Requests and replies are JSON, and `html` in a reply is safe to insert."""

import json
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from verifier.explaining.language import Words
from verifier.messages import Explained

Data = Mapping[str, Any]

_MODULES = {"proofread": "working", "preview": "practice", "grade": "practice"}
_MODULES |= dict.fromkeys(("check", "solve", "quantities", "table", "save"), "own")
"""Each job is a function of its module, which is imported only when a screen needs it."""


def reply(request: str) -> str:
    data = json.loads(request)
    words = Words(data["language"])
    job = getattr(import_module(f"{__package__}.{_MODULES[data['job']]}"), data["job"])
    try:
        return json.dumps(job(data, words))
    except Explained as error:
        return json.dumps({"error": words.phrase(error)})
