"""Installs the plugin's zip in real QGIS, uses it on the example, and prints what happened as JSON.

usage: qgis_plugin_user.py PLUGIN.zip PROGRAM EXAMPLE_FOLDER WORK_FOLDER

Algorithms run as tasks on another thread, as they do from their dialogs.
"""

import hashlib
import json
import os
import sys
import zipfile
from pathlib import Path

from qgis import utils
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsFeature,
    QgsGeometry,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProject,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QEventLoop, QSize, Qt
from qgis_probe import animation

ODD = "-é'; <script>../x"
FIRE = {"DURATION": "1h", "WIND": "30km/h", "WIND_FROM": "270"}
FIRES = {"DURATION": "30min", "WIND": "20..35km/h", "WIND_FROM": "250..290", "FIRES": 12}
LONLAT, MERCATOR = "EPSG:4326", "EPSG:3857"


class Feedback(QgsProcessingFeedback):
    def __init__(self, cancels_in):
        super().__init__(False)
        self.seen = {"command": "", "log": "", "stages": [], "percents": [], "warnings": [], "errors": []}
        self.cancels_in = cancels_in
        self.progressChanged.connect(self.seen["percents"].append, Qt.DirectConnection)

    def setProgressText(self, text):
        self.seen["stages"].append(text)
        if self.cancels_in and self.cancels_in in text:
            self.cancel()

    def pushCommandInfo(self, text):
        self.seen["command"] += text

    def pushConsoleInfo(self, text):
        self.seen["log"] += text

    def pushWarning(self, text):
        self.seen["warnings"].append(text)

    def reportError(self, text, fatalError=False):
        self.seen["errors"].append(text)


def use(name, cancels_in=None, **parameters):
    algorithm = QgsApplication.processingRegistry().algorithmById(f"backburn:{name}")
    context, feedback, loop = QgsProcessingContext(), Feedback(cancels_in), QEventLoop()
    context.setProject(QgsProject.instance())
    valid, message = algorithm.checkParameterValues(parameters, context)
    assert valid, message
    task = QgsProcessingAlgRunnerTask(algorithm, parameters, context, feedback)
    task.executed.connect(lambda ok, results: (feedback.seen.update(ok=ok, results=results), loop.quit()))
    QgsApplication.taskManager().addTask(task)
    loop.exec()
    groups = QgsProject.instance().layerTreeRoot().findGroups()
    return {**feedback.seen, "algorithm": name, "map": [[group.name(), describe(group)] for group in groups]}


def describe(group):
    return {
        layer.name(): {
            "valid": layer.isValid(),
            "renderer": layer.renderer() and layer.renderer().type(),
            "rows": [feature.id() for feature in layer.getFeatures()] if layer.type() == 0 else None,
        }
        for layer in (node.layer() for node in group.findLayers())
    }


def projected(wkt):
    geometry = QgsGeometry.fromWkt(wkt)
    systems = map(QgsCoordinateReferenceSystem, (LONLAT, MERCATOR))
    geometry.transform(QgsCoordinateTransform(*systems, QgsProject.instance()))
    return geometry


def sketch(name, kind, *shapes):
    """A memory layer whose edits are not saved. Its `fid` is not unique, as after a merge."""
    layer = QgsVectorLayer(f"{kind}?crs={MERCATOR}&field=fid:integer&field=width_m:double", name, "memory")
    layer.startEditing()
    for wkt, width_m in shapes:
        feature = QgsFeature(layer.fields())
        feature.setGeometry(projected(wkt))
        feature.setAttributes([1, width_m])
        layer.addFeature(feature)
    QgsProject.instance().addMapLayer(layer, False)
    return layer


def meridian(lon):
    return f"LineString({lon} 36.342, {lon} 36.351)"


def draw(path):
    project, settings = QgsProject.instance(), QgsMapSettings()
    extent_of = project.mapLayersByName("Perimeters")[0]
    settings.setLayers(project.layerTreeRoot().checkedLayers())
    settings.setDestinationCrs(extent_of.crs())
    settings.setOutputSize(QSize(1000, 800))
    settings.setExtent(extent_of.extent().buffered(900))
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    job.renderedImage().save(str(path))


def install(archive, folder):
    """What the plugin manager does with a zip."""
    zipfile.ZipFile(archive).extractall(folder)
    utils.plugin_paths = [str(folder)]
    sys.path += [str(folder), f"{QgsApplication.pkgDataPath()}/python/plugins"]
    utils.updateAvailablePlugins()
    assert utils.loadPlugin("backburn") and utils.startProcessingPlugin("backburn")


def make_plans(site, example):
    lines = sketch("lines", "LineString", (meridian(-84.2252), 50), (meridian(-84.21), 10))
    lines.commitChanges()
    lines.selectByIds([1])
    selected = QgsProcessingFeatureSourceDefinition(lines.id(), True)
    curve = "CircularString(-84.216 36.342, -84.214 36.346, -84.216 36.35)"
    unsaved = sketch("unsaved", "CompoundCurve", (curve, None), (meridian(-84.24), None))
    bad = sketch("bad <b>", "LineString", (meridian(-84.22), 10), (meridian(-84.21), -5))
    bad.commitChanges()
    return {
        "selected": use("plan", PROJECT=site, NAME=ODD, FEATURES=selected, COST_PER_HA=2500.5),
        "unsaved": use("plan", PROJECT=site, NAME="far", FEATURES=unsaved, WIDTH=20),
        "file": use(
            "plan", PROJECT=site, NAME="track", FEATURES=f"{example}/narrow-track.geojson", LOAD=False
        ),
        "bad_width": use("plan", PROJECT=site, NAME="bad", FEATURES=bad),
    }


def burn_one(site, work):
    click = projected("Point(-84.2282 36.346)").asPoint()
    fire = {**FIRE, "PROJECT": site, "POINT": f"{click.x()},{click.y()} [{MERCATOR}]", "OUT": f"{work}/feu é"}

    def fingerprint():
        files = [Path(site), *Path(fire["OUT"]).glob("*.tif"), Path(fire["OUT"], "summary.json")]
        return [hashlib.sha256(path.read_bytes()).hexdigest() for path in files]

    done = {"first_run": use("run", **{**fire, "DURATION": "20min"})}
    done["run"] = use("run", **fire, PLAN=ODD, SEED=0, MORE="--foliar-moisture '90'")
    project = QgsProject.instance()
    done["run"]["frames"] = animation(project, project.mapLayersByName("Perimeters")[0])
    draw(work / "run.png")
    before = fingerprint()
    done["cancelled"] = use("run", "burning", **fire, MODEL="coupled", WINDOW=800)
    done["bad_wind"] = use("run", **{**fire, "WIND": "30"})
    done["cancelled"]["unchanged"] = fingerprint() == before and not list(work.glob(".backburn-*"))
    return done


def burn_many(site, work):
    ring = "-84.232 36.343, -84.227 36.343, -84.227 36.349, -84.232 36.349, -84.232 36.343"
    fires = {**FIRES, "PROJECT": site, "IGNITE_AREA": sketch("starts", "Polygon", (f"Polygon(({ring}))", 0))}
    fires["MORE"] = "--no-canopy-check --threads=1"
    lines = sketch("ideas", "LineString", *((meridian(lon), 60) for lon in (-84.3, -84.205, -84.2262)))
    lines.commitChanges()
    lines.setSubsetString("$id > 1")
    search = {**fires, "SEARCH_FIRES": 20, "LENGTH": "1.2km"}
    return {
        "compare": use("compare", **fires, RANK_BY="area", OUT="TEMPORARY_OUTPUT"),
        "chosen": use("optimize", **search, NAME="chosen", CANDIDATES=lines, OUT=f"{work}/chosen"),
        "proposed": use("optimize", **search, NAME="proposed", ANCHORS="none", OUT=f"{work}/proposed"),
    }


def flags_of(algorithm):
    return sorted({option.flag for option in algorithm.options if option.flag})


def session(archive, program, example, work):
    install(archive, work / "plugins")
    from processing.core.ProcessingConfig import ProcessingConfig

    site = str(work / "mon site é.gpkg")
    land = {"DEM": [f"{example}/dem.tif"], "COVER": f"{example}/made-up-cover.tif", "PROJECT": site}
    land["LEGEND_TABLE"] = f"{example}/legend.csv"
    os.environ["PATH"] = str(work)
    done = {"no_program": use("import", **land)}
    os.environ["PATH"] = str(program.parent)
    done["import"] = use("import", **land)
    os.environ["PATH"] = str(work)
    ProcessingConfig.setSettingValue("BACKBURN_PROGRAM", str(program))
    done["assets"] = use("import", PROJECT=site, ASSETS=sketch("a", "Point", ("Point(-84.222 36.346)", 0)))
    done |= make_plans(site, example) | burn_one(site, work) | burn_many(site, work)
    draw(work / "all.png")

    registry = QgsApplication.processingRegistry()
    flags = {one.name(): flags_of(one) for one in registry.providerById("backburn").algorithms()}
    version = utils.pluginMetadata("backburn", "version")
    unloaded = utils.unloadPlugin("backburn") and registry.providerById("backburn") is None
    return {"steps": done, "flags": flags, "version": version, "unloaded": unloaded}


if __name__ == "__main__":
    paths = [Path(word) for word in sys.argv[1:]]
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ["XDG_CONFIG_HOME"] = str(paths[-1] / "settings")
    application = QgsApplication([], False, str(paths[-1] / "profile"))
    application.initQgis()
    print(json.dumps(session(*paths)))
    application.exitQgis()
