"""Puts what the program wrote on the map, as groups at the top. The styles are the program's own."""

from __future__ import annotations

from pathlib import Path

from qgis import utils
from qgis.core import (
    QgsCubicRasterResampler,
    QgsHillshadeRenderer,
    QgsInterval,
    QgsLayerDefinition,
    QgsLayerTreeGroup,
    QgsMapLayer,
    QgsPalettedRasterRenderer,
    QgsPathResolver,
    QgsProcessingException,
    QgsProject,
    QgsProviderRegistry,
    QgsRasterLayer,
    QgsReadWriteContext,
    QgsStyle,
    QgsVectorLayer,
)
from qgis.PyQt.QtXml import QDomDocument, QDomElement

SOURCE_PROPERTY = "backburn/source"
KINDS = ("Point", "LineString", "Polygon")
TABLES = ("plans", "breaks", "benefit", "candidates")


def layers_of(project: QgsProject, file: str) -> list[QgsVectorLayer]:
    """The vector layers on the map that come from that file."""
    registry, wanted = QgsProviderRegistry.instance(), Path(file).resolve()
    return [
        layer
        for layer in project.mapLayers().values()
        if layer.providerType() == "ogr"
        and Path(registry.decodeUri("ogr", layer.source())["path"]).resolve() == wanted
    ]


def _new_group(project: QgsProject, title: str, source: str) -> QgsLayerTreeGroup:
    """It replaces an earlier group from that source, whose files are gone. Layers being edited stay."""
    root = project.layerTreeRoot()
    parents = [root]
    for parent in parents:
        for group in parent.findGroups():
            layers = [node.layer() for node in group.findLayers() if node.layer()]
            if group.customProperty(SOURCE_PROPERTY) != source or any(one.isEditable() for one in layers):
                parents.append(group)
                continue
            project.removeMapLayers([one.id() for one in layers if one.customProperty(SOURCE_PROPERTY)])
            if not group.findLayers():  # the user may have moved layers of their own into it
                parent.removeChildNode(group)
    group = root.insertGroup(0, title)
    group.setCustomProperty(SOURCE_PROPERTY, source)
    return group


def _add(project: QgsProject, group: QgsLayerTreeGroup, layer: QgsMapLayer, shown: bool = True) -> None:
    if not layer.isValid():
        raise QgsProcessingException(f"QGIS cannot open {layer.source()}; check that it is still there.")
    layer.setCustomProperty(SOURCE_PROPERTY, True)
    project.addMapLayer(layer, False)
    node = group.addLayer(layer)
    node.setItemVisibilityChecked(shown)
    node.setExpanded(False)


def _add_kinds(
    project: QgsProject, group: QgsLayerTreeGroup, file: str, table: str, subset: str = ""
) -> None:
    """A layer for each kind of geometry that the table holds, since QGIS draws only one in a layer."""
    for kind in KINDS:
        # Filtering the layer once it is open would leave QGIS with a lock on the file.
        source = f"{file}|layername={table}|geometrytype={kind}" + (f"|subset={subset}" if subset else "")
        layer = QgsVectorLayer(source, table)
        if next(layer.getFeatures(), None) is not None:
            _add(project, group, layer)


def load_land(project: QgsProject, file: str) -> None:
    group = _new_group(project, Path(file).stem, file)
    for table in ("assets", "roads", "water"):
        _add_kinds(project, group, file, table)
    for table in ("buildings", "stands"):
        layer = QgsVectorLayer(f"{file}|layername={table}", table)
        if layer.featureCount() > 0:
            _add(project, group, layer, shown=table != "stands")

    fuel, relief = (QgsRasterLayer(f"{file}|option:TABLE={table}", table) for table in ("fuel", "elevation"))
    _add(project, group, fuel, shown=False)
    _add(project, group, relief)
    ramp = QgsStyle.defaultStyle().colorRamp("Spectral")
    classes = QgsPalettedRasterRenderer.classDataFromRaster(fuel.dataProvider(), 1, ramp)
    fuel.setRenderer(QgsPalettedRasterRenderer(fuel.dataProvider(), 1, classes))
    relief.setRenderer(QgsHillshadeRenderer(relief.dataProvider(), 1, 315, 45))
    relief.resampleFilter().setZoomedInResampler(QgsCubicRasterResampler())  # or cells show as steps


def load_plan(project: QgsProject, file: str, name: str) -> None:
    group = _new_group(project, f"Plan: {name}", f"{file}\n{name}")
    _add_kinds(project, group, file, "treatments", '"plan" = ' + "'{}'".format(name.replace("'", "''")))


def _set_times(project: QgsProject, element: QDomElement, context: QgsReadWriteContext) -> None:
    times = project.timeSettings()
    times.readXml(element, context)
    if utils.iface:  # the controller reads a project's settings only when that is opened
        controller = utils.iface.mapCanvas().temporalController()
        span, step = times.temporalRange(), QgsInterval(times.timeStep(), times.timeStepUnit())
        controller.setTemporalExtents(span)
        controller.setFrameDuration(step)


def load_results(project: QgsProject, folder: Path) -> None:
    """Everything in the folder's own QGIS project, as it is there, and its tables."""
    path = folder / "backburn.qgs"
    document, context = QDomDocument(), QgsReadWriteContext()
    document.setContent(path.read_bytes())
    context.setPathResolver(QgsPathResolver(str(path)))
    top = document.documentElement()
    group = _new_group(project, f"{top.attribute('projectname')} ({folder.name})", str(folder))
    covers_others = bool(project.layerTreeRoot().checkedLayers())
    loaded, cause = QgsLayerDefinition.loadLayerDefinition(document, project, group, context)
    if not loaded:
        raise QgsProcessingException(f"{path} could not be added to the map ({cause}); open it by itself.")
    for node in group.findLayers():
        node.layer().setCustomProperty(SOURCE_PROPERTY, True)
        if covers_others and node.name() == "Hillshade":
            node.setItemVisibilityChecked(False)
    for table in (folder / f"{name}.csv" for name in TABLES):
        if table.exists():
            _add(project, group, QgsVectorLayer(f"{table}|option:AUTODETECT_TYPE=YES", table.name))
    if not (times := top.firstChildElement("ProjectTimeSettings")).isNull():
        _set_times(project, times, context)
