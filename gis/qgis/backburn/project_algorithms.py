"""The algorithms that make a project and its plans."""

from qgis.core import QgsProcessingOutputFile, QgsProcessingOutputString, QgsProject

from .algorithm import PROJECT, Command
from .layers import load_land, load_plan
from .options import Choice, Crs, Features, File, NewFile, Number, Raster, Rasters, Switch, Text

PLAN_NAME = Text("", "The plan's name", "NAME", required=True)
TREATMENT = (
    Text("action", "Action: clear, fuel, thin, prune or retardant; or several, as thin+prune"),
    Number("width", "Full width of the lines, m"),
    Number("cost-per-ha", "Cost of a hectare"),
    Text("fuel-model", "fuel: the new fuel model", advanced=True),
    Number("to-cover", "thin: the canopy cover to leave, %", advanced=True),
    Number("to-stems", "thin: the trees to leave on a hectare", advanced=True),
    Number("prune-height", "prune: the height to cut up to, m", advanced=True),
    Switch("replace", "Discard an existing plan of that name"),
)


class Import(Command):
    command = "import"
    title = "Import a landscape"
    about = (
        "Makes a backburn project from elevation with land cover and a legend, from elevation with fuel "
        "models, or from a landscape file. Given only roads, water, assets, buildings or stands, it adds "
        "them to an existing project."
    )
    options = (
        Rasters("dem", "Elevation: one raster, or tiles"),
        Raster("cover", "Land cover"),
        Choice("legend", "Its legend", among="nlcd|worldcover|corine|cglc"),
        File("legend", "Or a table of your own", "LEGEND_TABLE"),
        Raster("fuel", "Or fuel model numbers"),
        File("landscape", "Or an .lcp file or a LANDFIRE stack"),
        Features("area", "Keep only the ground in these polygons"),
        Features("roads", "Roads"),
        Features("water", "Rivers and lakes"),
        Features("assets", "Assets"),
        Features("buildings", "Buildings"),
        Switch("replace", "Discard an existing project, with its plans and runs"),
        Features("cover", "Land cover as polygons", "COVER_POLYGONS", advanced=True),
        Text("cover-field", "Their field of classes", advanced=True),
        Features("stands", "Forest stands", advanced=True),
        Choice("dem-units", "Unit of elevation", advanced=True, among="m|ft"),
        Choice("climate", "Which of the legend's fuel models", advanced=True, among="arid|humid"),
        Raster("canopy-cover", "Canopy cover", advanced=True),
        Raster("canopy-height", "Canopy height", advanced=True),
        Raster("canopy-base", "Canopy base height", advanced=True),
        Raster("canopy-density", "Canopy bulk density", advanced=True),
        Choice("canopy-units", "Their units", advanced=True, among="landfire|metric"),
        Number("cell", "Cell size, m", advanced=True),
        Crs("crs", "The project's projection", advanced=True),
        NewFile("", "The backburn project", "PROJECT"),
    )

    def load(self, project: QgsProject) -> None:
        load_land(project, self.given["PROJECT"])


class Plan(Command):
    command = "plan"
    title = "Add a plan from a layer"
    about = (
        "Stores a layer's features, or the selected ones, as a plan. They may have the fields action, "
        "width_m, fuel_model, to_cover_pct, to_stems_ha, prune_height_m and cost_per_ha; the values here "
        "fill in what they lack."
    )
    options = (PROJECT, PLAN_NAME, Features("", "Lines or polygons", "FEATURES", required=True), *TREATMENT)

    def initAlgorithm(self, _configuration: object = None) -> None:
        super().initAlgorithm()
        self.addOutput(QgsProcessingOutputFile("PROJECT", "The backburn project"))
        self.addOutput(QgsProcessingOutputString("NAME", "The plan's name"))

    def outputs(self) -> dict[str, object]:
        return {**super().outputs(), "NAME": self.given["NAME"]}

    def load(self, project: QgsProject) -> None:
        load_plan(project, self.given["PROJECT"], self.given["NAME"])
