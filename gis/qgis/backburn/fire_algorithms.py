"""The algorithms that burn fires, and leave a folder of results."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingOutputFile,
    QgsProcessingOutputHtml,
    QgsProcessingOutputNumber,
    QgsProcessingOutputString,
    QgsProject,
)

from .algorithm import PROJECT, Command
from .layers import load_plan, load_results
from .options import Choice, Count, Features, File, NewFolder, Number, Point, Raster, Switch, Text
from .project_algorithms import PLAN_NAME, TREATMENT

DURATION = Text("duration", "How long a fire burns, such as 4h", required=True)
OUT = NewFolder("out", "Folder for the results")
CONDITIONS = (
    File("weather", "Or a weather record"),
    Text("moisture", "Fuel moisture: very-dry, dry, moderate or five percentages"),
    Switch("terrain-wind", "Let the terrain shape the wind"),
    Text("start", "Start, such as 2016-08-01T13:00", advanced=True),
    Text("timezone", "Time zone, such as Europe/Lisbon", advanced=True),
    Choice("model", "Model", advanced=True, among="front|coupled|cells"),
    Number("window", "coupled: the side of the square that burns, m", advanced=True),
    Count("year", "Year of the forest", advanced=True),
    Switch("no-spotting", "No embers", advanced=True),
    Count("seed", "Seed", advanced=True),
)
MANY_FIRES = (
    Count("fires", "Number of fires"),
    Features("ignite-area", "Polygons in which they start"),
    Raster("ignition-density", "Or the relative chance of a start", advanced=True),
    Features("ignitions", "Or points, with one fire at each", advanced=True),
    Features("ignite", "Or the same ignition for every fire", advanced=True),
    DURATION,
    Text("wind", "Wind, such as 30km/h or 20..40km/h"),
    Text("wind-from", "Bearing that it comes from, such as 270 or 220..280"),
    *CONDITIONS,
    Choice("rank-by", "What to save", among="area|assets|loss|buildings"),
)


class FireCommand(Command):
    @property
    def folder(self) -> Path:
        return Path(self.given["OUT"])

    def summary(self) -> Any:
        return json.loads((self.folder / "summary.json").read_bytes())

    def load(self, project: QgsProject) -> None:
        load_results(project, self.folder)


class Run(FireCommand):
    command = "run"
    title = "Burn one fire"
    about = (
        "Burns a fire from a point that you click on the map, with the button beside its field, or from a "
        "layer. To play it, choose the animation in the temporal controller and untick Arrival time."
    )
    options = (
        PROJECT,
        Point("ignite", "Where the fire starts", "POINT"),
        Features("ignite", "Or points, lines or perimeters"),
        Text("plan", "Plan"),
        DURATION,
        Text("wind", "Wind, such as 30km/h"),
        Text("wind-from", "Bearing that it comes from, such as 270"),
        *CONDITIONS,
        Features("focus", "Polygons to burn tree by tree", advanced=True),
        Text("perimeters", "Also write the perimeters as some of geojson,shp,kml", advanced=True),
        Switch("no-record", "Leave the project unchanged", advanced=True),
        OUT,
    )

    def initAlgorithm(self, _configuration: object = None) -> None:
        super().initAlgorithm()
        self.addOutput(QgsProcessingOutputNumber("BURNED_HA", "Area burned, ha"))
        self.addOutput(QgsProcessingOutputFile("PERIMETERS_FILE", "Perimeters"))

    def outputs(self) -> dict[str, object]:
        return {
            "OUT": str(self.folder),
            "BURNED_HA": self.summary()["burned_ha"],
            "PERIMETERS_FILE": str(self.folder / "perimeters.gpkg"),
        }


class Compare(FireCommand):
    command = "compare"
    title = "Compare plans"
    about = "Burns the same fires through the untreated land and each plan. The report gives the verdict."
    options: Sequence[Text] = (
        PROJECT,
        Text("plans", "Plans, with commas between them; blank for all"),
        *MANY_FIRES,
        Switch("resume", "Go on from where the same comparison was cancelled", advanced=True),
        Switch("no-record", "Leave the project unchanged", advanced=True),
        OUT,
    )

    def initAlgorithm(self, _configuration: object = None) -> None:
        super().initAlgorithm()
        self.addOutput(QgsProcessingOutputHtml("REPORT", "Report"))
        self.addOutput(QgsProcessingOutputString("VERDICT", "Verdict"))

    def outputs(self) -> dict[str, object]:
        return {
            "OUT": str(self.folder),
            "REPORT": str(self.folder / "report.html"),
            "VERDICT": self.summary()["verdict"],
        }


class Optimize(Compare):
    command = "optimize"
    title = "Propose firebreaks"
    about = (
        "Finds the breaks that save the most for a length or a budget, stores them as a plan, and judges "
        "that on fresh fires."
    )
    options = (
        PROJECT,
        PLAN_NAME,
        Text("length", "Length of all the breaks, such as 5km"),
        Number("budget", "Or what they may cost"),
        Features("candidates", "Choose only among these lines and polygons"),
        Features("exclude", "Polygons that no line may enter"),
        *TREATMENT,
        *MANY_FIRES,
        Count("search-fires", "Number of fires to choose by", advanced=True),
        Number("max-slope", "Steepest ground under a line, degrees", advanced=True),
        Text("anchors", "Where a line may end: some of roads,water,bare,ridges, or none", advanced=True),
        OUT,
    )

    def load(self, project: QgsProject) -> None:
        super().load(project)
        if self.summary()["stored"]:
            load_plan(project, self.given["PROJECT"], self.given["NAME"])
