"""What the algorithms share: each is one command of the program, with a field for each of its main flags."""

from __future__ import annotations

import shlex
import tempfile
from collections.abc import Sequence
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingParameterBoolean,
    QgsProcessingUtils,
    QgsProject,
)

from . import program
from .layers import layers_of
from .options import File, Request, Text

PROJECT = File("", "The backburn project, a GeoPackage", "PROJECT", required=True)
MORE = Text("", "More flags, as on the command line", "MORE", advanced=True)


class Command(QgsProcessingAlgorithm):  # type: ignore[misc]  # QGIS has no type stubs
    command: str
    title: str
    about: str
    options: Sequence[Text]  # arguments among them are in the command line's order

    given: dict[str, str]  # after a run, by parameter: the first value of each that was not blank
    loads = False

    def outputs(self) -> dict[str, object]:
        """After the program has run."""
        return {"PROJECT": self.given["PROJECT"]}

    def load(self, project: QgsProject) -> None:
        raise NotImplementedError

    def name(self) -> str:
        return self.command

    def displayName(self) -> str:
        return self.title

    def shortHelpString(self) -> str:
        return f"{self.about}\nA blank field has the default that 'backburn {self.command} --help' shows."

    def createInstance(self) -> Command:
        return type(self)()

    def initAlgorithm(self, _configuration: object = None) -> None:
        for option in (*self.options, MORE):
            self.addParameter(option.parameter())
        self.addParameter(QgsProcessingParameterBoolean("LOAD", "Add the results to the map", True))

    def prepareAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> bool:
        if context.project():
            for layer in layers_of(context.project(), self.parameterAsString(parameters, "PROJECT", context)):
                if layer.isModified():
                    feedback.pushWarning(f"backburn does not see the unsaved edits in '{layer.name()}'.")
        return True

    def words(self, request: Request) -> list[str]:
        flags, arguments = [], []
        self.given = {}
        for option in self.options:
            values = option.values(request)
            if values:
                self.given[option.name] = values[0]
            elif option.required:
                raise QgsProcessingException(f"Fill in: {option.label}.")
            if option.flag:
                flags += option.words(values)
            else:
                arguments += values
        try:
            flags += shlex.split("".join(MORE.values(request)))
        except ValueError as error:
            raise QgsProcessingException(f"{MORE.label}: {error}; pair up the quotes.") from None
        return [self.command, *flags, "--", *arguments]  # a plan's name may start with a dash

    def processAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> dict[str, object]:
        with tempfile.TemporaryDirectory(dir=QgsProcessingUtils.tempFolder()) as scratch:
            request = Request(self, parameters, context, feedback, scratch)
            program.call(self.words(request), request.aliases, feedback)
        self.loads = request.read("Boolean", "LOAD")
        return self.outputs()

    def postProcessAlgorithm(
        self, context: QgsProcessingContext, _feedback: QgsProcessingFeedback
    ) -> dict[str, object]:
        """QGIS calls this on its main thread, which alone may change the map."""
        if self.loads and context.project():
            self.load(context.project())
        return {}
