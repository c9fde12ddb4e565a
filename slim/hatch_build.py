"""Builds the slim wheel from the main project's source and metadata, so that the two cannot drift apart."""

import tomllib
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]


class Metadata(MetadataHookInterface):
    def update(self, metadata):
        full = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        metadata |= {key: full[key] for key in metadata["dynamic"] if key in full}
        metadata["dependencies"] = [
            line for line in full["dependencies"] if Requirement(line).name not in self.config["without"]
        ]
        metadata["optional-dependencies"] = {"serve": full["optional-dependencies"]["serve"]}


class Files(BuildHookInterface):
    def initialize(self, version, build_data):
        build_data["extra_metadata"][str(ROOT / "LICENSE")] = "LICENSE"
        for path in (ROOT / "intentrec").rglob("*"):
            name = path.relative_to(ROOT)
            # A bundle holds all the weights that it needs.
            if path.is_file() and not {"weights", "__pycache__"} & {*name.parts}:
                build_data["force_include"][str(path)] = name.as_posix()
