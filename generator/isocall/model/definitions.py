"""Finds the YAML behind the model's parts, for the line that decided each point."""

from isocall.model.abis import select_abis
from isocall.model.bindings import Binding, Select
from isocall.model.model import Model
from isocall.model.operations import Operation
from isocall.source.node import Node


class Definitions:
    def __init__(self, model: Model) -> None:
        specs = model.specs
        self.calls = {key.text: (key, node) for key, node in specs.entries("calls")}
        self.sets = {key.text: n for key, n in (*specs.entries("flags"), *specs.entries("enums"))}
        self.gateways = model.gateways
        self._abis = model.abis

    def layers(self, operation: Operation) -> list[Node]:
        """Its call, and then its command if it is one."""
        _, call = self.calls[operation.call]
        return [call, call["commands"][operation.command]] if operation.command else [call]

    def returns(self, operation: Operation) -> Node:
        """The key that gives its result's type."""
        layers = reversed(self.layers(operation))
        return next(layer.key("returns") for layer in layers if "returns" in layer)

    def forms(self, operation: Operation) -> list[Node]:
        """Every alternative of every form of its call."""
        _, call = self.calls[operation.call]
        return [form for _, choices in call.entries("forms") for form in choices.as_list()]

    def form(self, binding: Binding) -> tuple[Node, Node]:
        """The key and the form. A call's own name needs no form, and gets an empty one."""
        key, call = self.calls[binding.operation.call]
        name = binding.syscall
        if name in self.gateways and binding.route and isinstance(binding.route[0], Select):
            name = f"{name}.{binding.route[0].constant}"
        for form in call["forms"].elements(name) if "forms" in call else []:
            if binding.abi in select_abis(form.elements("abis"), self._abis):
                return call["forms"].key(name), form
        return key, Node({}, key.position)

    def command_forms(self, binding: Binding) -> list[Node]:
        """The form of its command, if a constant other than the command's own selects it."""
        commands = self.layers(binding.operation)[1:]
        return [form for c in commands for key, form in c.entries("forms") if key is binding.node]
