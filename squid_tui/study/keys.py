"""The part of the environment that a study's models need."""

import os

from engine.models.client import LOCAL
from squid_tui.sessions.config import load_keys
from squid_tui.study.definition import Study

# Where litellm's variables do not begin with the provider's name.
_PREFIXES = {
    "bedrock": ("AWS_",),
    "sagemaker": ("AWS_",),
    "gemini": ("GEMINI_", "GOOGLE_API_"),
    "vertex": ("VERTEX", "GOOGLE_APPLICATION_"),
    "huggingface": ("HUGGINGFACE_", "HF_"),
    "together": ("TOGETHER",),
    "perplexity": ("PERPLEXITY",),
}


def key_variables(study: Study) -> dict[str, str]:
    """From the environment and `.env`. It is empty unless a model keeps the participant company."""
    seat = study.company
    if seat is None or seat.kind != "model":
        return {}
    load_keys()
    if seat.api_key_env or seat.name.startswith(LOCAL):
        return {name: value for name, value in os.environ.items() if name == seat.api_key_env}
    provider = seat.name.partition("/")[0].partition("_")[0]
    prefixes = _PREFIXES.get(provider, (f"{provider.upper()}_",))
    return {name: value for name, value in os.environ.items() if name.startswith(prefixes)}
