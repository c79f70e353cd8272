"""Finds the YAML behind the model's parts, for the line that decided each point."""

from isocall.model.model import Model
from isocall.model.operations import Operation
from isocall.source.node import Node


class Definitions:
    def __init__(self, model: Model) -> None:
        self.calls = {key.text: (key, node) for key, node in model.specs.entries("calls")}
        self.flags = {key.text: node for key, node in model.specs.entries("flags")}
        self.flags |= {key.text: node for key, node in model.specs.entries("enums")}

    def layers(self, operation: Operation) -> list[Node]:
        """Its call, and then its command if it is one."""
        _, call = self.calls[operation.call]
        return [call, call["commands"][operation.command]] if operation.command else [call]

    def forms(self, operation: Operation) -> list[Node]:
        """Every alternative of every form of its call."""
        _, call = self.calls[operation.call]
        return [
            form for _, alternatives in call.entries("forms") for form in alternatives.as_list()
        ]
