"""Carries over what a simulator sets for its whole interpreter."""

from __future__ import annotations

import decimal
import importlib
import sys

from .streams import Message

NUMPY_ERRORS = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}


def current_settings() -> Message:
    numpy, context = sys.modules.get("numpy"), decimal.getcontext()
    return {
        "recursion": sys.getrecursionlimit(),
        "digits": getattr(sys, "get_int_max_str_digits", lambda: None)(),
        "decimal": [context.prec, context.rounding],
        "numpy": numpy.geterr() if numpy else NUMPY_ERRORS,
    }


# A team has these without being told.
DEFAULT_SETTINGS = {**current_settings(), "numpy": NUMPY_ERRORS}


def apply_settings(changed: Message) -> None:
    if "recursion" in changed:
        sys.setrecursionlimit(changed["recursion"])
    if "digits" in changed and hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(changed["digits"])
    if "decimal" in changed:
        context = decimal.getcontext()
        context.prec, context.rounding = changed["decimal"]
    if "numpy" in changed:
        importlib.import_module("numpy").seterr(**changed["numpy"])
