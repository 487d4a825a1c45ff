"""Made-up houses on a level plain of tall grass. Fire comes from the west."""

import json

from osgeo import ogr
from run_site import Site

START = (-300, 0)
HOUSES = {"inn": (0, 0), "barn": (15, 0), "upwind": (-520, 400)}  # each 12 x 12 m


class Hamlet(Site):
    def __init__(self, backburn, folder):
        super().__init__(backburn, folder, fuel=104)
        self.backburn = backburn
        houses = [
            {
                "type": "Feature",
                "properties": {"name": name, "building_type": "wooden", "storeys": 3 if name == "inn" else 1},
                "geometry": {
                    "type": "Polygon",
                    "coordinates": [
                        [
                            self.lonlat((x + i, y + j))
                            for i, j in ((-6, -6), (6, -6), (6, 6), (-6, 6), (-6, -6))
                        ]
                    ],
                },
            }
            for name, (x, y) in HOUSES.items()
        ]
        (folder / "houses.json").write_text(json.dumps({"type": "FeatureCollection", "features": houses}))
        backburn("import", self.project, "--buildings", folder / "houses.json")

    def add_annexe(self):
        """A second polygon of the inn, far to the south-west, as one would draw it in QGIS."""
        project = ogr.Open(str(self.project), 1)
        layer = project.GetLayerByName("buildings")
        (inn,) = (row for row in layer if row["name"] == "inn")
        annexe = ogr.CreateGeometryFromWkt("POINT ({} {})".format(*self.centre - 500)).Buffer(6, 1)
        inn.geometry().AddGeometry(annexe)
        layer.SetFeature(inn)

    def plan(self, name, flags, *places, kind="LineString"):
        """Without places, it is a line across the whole map, between the fire and the inn."""
        drawn = self.vector(self.folder / "plan.json", kind, *(places or [(-150, 600), (-150, -600)]))
        return self.backburn.json("plan", self.project, name, drawn, "--replace", *flags.split())

    def burn(self, out, **changes):
        flags = {"ignite": self.point(START), "wind": "20km/h", "no_spotting": True, **changes}
        return self.backburn.json(*self.front(out, **flags))
