"""Reads a JSON list of requirements, and prints what is wrong with each unmet one."""

import importlib
import json
import re
import sys
from importlib import metadata
from typing import Any


def parse(line: str) -> Any:
    for package in ("packaging", "pip._vendor.packaging"):
        try:
            return importlib.import_module(package + ".requirements").Requirement(line)
        except (ImportError, ValueError):
            continue
    return None


def fault(line: str) -> str:
    wanted = parse(line)
    name = re.split(r"[^\w.-]", line)[0]
    if wanted and wanted.marker and not wanted.marker.evaluate():
        return ""
    if name in getattr(sys, "stdlib_module_names", ()):
        return ""
    version = metadata.version(name)
    if wanted and not wanted.specifier.contains(version, prereleases=True):
        return version + " is installed"
    return ""


faults = {}
for line in json.load(sys.stdin):
    try:
        faults[line] = fault(line)
    except (metadata.PackageNotFoundError, ValueError):
        faults[line] = "not installed"
print(json.dumps(faults))
