"""Gives the program a file for any vector layer: in memory, filtered, selected, joined or being edited."""

from qgis.core import (
    QgsFeature,
    QgsFeatureRequest,
    QgsField,
    QgsFields,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeedback,
    QgsVectorFileWriter,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QVariant

ID_FIELD = "qgis_feature_id"


def export(
    source: QgsProcessingFeatureSource,
    path: str,
    context: QgsProcessingContext,
    feedback: QgsProcessingFeedback,
) -> None:
    """Writes a GeoPackage in which features keep their ids, since the program's messages give them."""
    fields = QgsFields()
    fields.append(QgsField(ID_FIELD, QVariant.LongLong))
    kept = [index for index, field in enumerate(source.fields()) if fields.append(field)]
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.fileEncoding = "GPKG", "UTF-8"
    options.layerOptions = [f"FID={ID_FIELD}", "SPATIAL_INDEX=NO"]
    writer = QgsVectorFileWriter.create(
        path, fields, QgsWkbTypes.Unknown, source.sourceCrs(), context.transformContext(), options
    )
    # The program repairs or refuses bad geometry itself.
    unchecked = QgsProcessingFeatureSource.FlagSkipGeometryValidityChecks
    for feature in source.getFeatures(QgsFeatureRequest(), unchecked):
        if feedback.isCanceled():
            raise QgsProcessingException("Cancelled.")
        copy, values = QgsFeature(fields), feature.attributes()
        copy.setGeometry(feature.geometry())
        copy.setAttributes([feature.id(), *(values[index] for index in kept)])
        if writer.hasError() or not writer.addFeature(copy):
            break
    if writer.hasError():
        raise QgsProcessingException(
            f"The layer '{source.sourceName()}' could not be copied to {path} ({writer.errorMessage()}); "
            "check that Processing's temporary folder has room."
        )
