"""The templates, set up so that whatever they are given stays text."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from benchsift.answers import figure_text
from benchsift.answers.figure_text import rough
from benchsift.site import words
from benchsift.site.layout import addresses, plots
from benchsift.terminal import harmless

STYLE, SCRIPT = "site.css", "site.js"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("benchsift.site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "words": words,
        "figure_text": figure_text,
        "plots": plots,
        "addresses": addresses,
        "rough": rough,
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["sha256"] = _sha256
    return environment


def render(template: str, **values: Any) -> str:
    """Control codes, which XML forbids, and marks that would reorder the words around them become visible."""
    text = _environment().get_template(template).render(values)
    return harmless(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd") + "\n"


def macros(template: str) -> Any:
    return _environment().get_template(template).module


@cache
def asset(name: str) -> Markup:
    return Markup(files("benchsift.site").joinpath("assets", name).read_text("utf-8"))


def _sha256(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
