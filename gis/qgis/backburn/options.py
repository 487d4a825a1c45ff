"""The kinds of field in a dialog. Each makes a Processing parameter, and turns its value into a flag's."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterCrs,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterFolderDestination,
    QgsProcessingParameterMultipleLayers,
    QgsProcessingParameterNumber,
    QgsProcessingParameterPoint,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameterString,
    QgsRasterLayer,
)

from .export import export


@dataclass
class Request:
    """One use of an algorithm."""

    algorithm: QgsProcessingAlgorithm
    parameters: dict[str, Any]
    context: QgsProcessingContext
    feedback: QgsProcessingFeedback
    scratch: str  # a folder that lasts until the program ends
    aliases: dict[str, str] = field(default_factory=dict)  # from each file in it to its layer's name

    def read(self, kind: str, name: str, *more: object) -> Any:
        return getattr(self.algorithm, f"parameterAs{kind}")(self.parameters, name, self.context, *more)


@dataclass
class Text:
    flag: str  # without the dashes; empty for an argument, which then needs a name
    label: str
    name: str = ""  # of the parameter, if it is not the flag's in capitals
    required: bool = False
    advanced: bool = False

    def __post_init__(self) -> None:
        self.name = self.name or self.flag.upper().replace("-", "_")

    def parameter(self) -> QgsProcessingParameterDefinition:
        # The program's messages name flags, so each label shows its own.
        made = self.make(f"{self.label} (--{self.flag})" if self.flag else self.label)
        if self.advanced:
            made.setFlags(made.flags() | QgsProcessingParameterDefinition.FlagAdvanced)
        return made

    def make(self, label: str) -> QgsProcessingParameterDefinition:
        return QgsProcessingParameterString(self.name, label, optional=not self.required)

    def values(self, request: Request) -> list[str]:
        """Empty for a field that was left blank, so that the program's own default applies."""
        text = request.read("String", self.name).strip()
        return [text] if text else []

    def words(self, values: list[str]) -> list[str]:
        return [f"--{self.flag}={value}" for value in values]


class Number(Text):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        kind = QgsProcessingParameterNumber.Double
        return QgsProcessingParameterNumber(self.name, label, kind, optional=True, minValue=0)


class Count(Text):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        return QgsProcessingParameterNumber(self.name, label, optional=True, minValue=0)

    def values(self, request: Request) -> list[str]:
        return [str(request.read("Int", self.name))] if super().values(request) else []


class Switch(Text):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        return QgsProcessingParameterBoolean(self.name, label, defaultValue=False)

    def values(self, request: Request) -> list[str]:
        return ["on"] if request.read("Boolean", self.name) else []

    def words(self, values: list[str]) -> list[str]:
        return [f"--{self.flag}"] if values else []


@dataclass
class Choice(Text):
    among: str = ""  # such as "m|ft"

    def make(self, label: str) -> QgsProcessingParameterDefinition:
        choices = self.among.split("|")
        return QgsProcessingParameterEnum(self.name, label, choices, optional=True, usesStaticStrings=True)


class Crs(Text):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        return QgsProcessingParameterCrs(self.name, label, optional=True)

    def values(self, request: Request) -> list[str]:
        crs = request.read("Crs", self.name)
        return [crs.toWkt(QgsCoordinateReferenceSystem.WKT_PREFERRED)] if crs.isValid() else []


class File(Text):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        return QgsProcessingParameterFile(self.name, label, optional=not self.required)

    def values(self, request: Request) -> list[str]:
        path = request.read("File", self.name)
        return [os.path.abspath(path)] if path else []


class NewFile(Text):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        return QgsProcessingParameterFileDestination(self.name, label, "GeoPackage (*.gpkg)")

    def values(self, request: Request) -> list[str]:
        return [os.path.abspath(request.read("FileOutput", self.name))]


class NewFolder(NewFile):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        return QgsProcessingParameterFolderDestination(self.name, label)


class Point(Text):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        return QgsProcessingParameterPoint(self.name, label, optional=True)

    def values(self, request: Request) -> list[str]:
        if not request.parameters.get(self.name):
            return []
        point = request.read("Point", self.name, QgsCoordinateReferenceSystem("EPSG:4326"))
        return [f"{point.x():.8f},{point.y():.8f}"]


class Raster(Text):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        return QgsProcessingParameterRasterLayer(self.name, label, optional=True)

    def layers(self, request: Request) -> list[QgsRasterLayer]:
        layer = request.read("RasterLayer", self.name)
        return [] if layer is None else [layer]

    def values(self, request: Request) -> list[str]:
        layers = self.layers(request)
        if not layers and (given := request.parameters.get(self.name)):
            raise QgsProcessingException(f"{self.label}: {given} is not a raster that QGIS can open.")
        for layer in layers:
            if layer.providerType() != "gdal":
                raise QgsProcessingException(
                    f"The layer '{layer.name()}' is not a file; export it as a GeoTIFF, and choose that."
                )
        return [layer.source() for layer in layers]


class Rasters(Raster):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        return QgsProcessingParameterMultipleLayers(self.name, label, QgsProcessing.TypeRaster, optional=True)

    def layers(self, request: Request) -> list[QgsRasterLayer]:
        return list(request.read("LayerList", self.name))


class Features(Text):
    def make(self, label: str) -> QgsProcessingParameterDefinition:
        kinds = [QgsProcessing.TypeVectorAnyGeometry]
        return QgsProcessingParameterFeatureSource(self.name, label, kinds, optional=not self.required)

    def values(self, request: Request) -> list[str]:
        source = request.read("Source", self.name)
        if source is None and request.parameters.get(self.name):
            raise QgsProcessingException(request.algorithm.invalidSourceError(request.parameters, self.name))
        if source is None:
            return []
        path = os.path.join(request.scratch, f"{self.name.lower()}.gpkg")
        export(source, path, request.context, request.feedback)
        request.aliases[path] = f"layer '{source.sourceName()}'"
        return [path]
