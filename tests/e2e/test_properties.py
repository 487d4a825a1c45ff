"""Laws that hold on any landscape, tried on seeded random ones. BACKBURN_PROPERTY_SEEDS says how many."""

import os

import numpy as np
import pytest
from osgeo import gdal
from run_site import CELLS, Site

DURATION_MIN = 90
FUELS = np.array([102, 122, 145, 165, 183, 10, 99])


class Scene(Site):
    """Hills, patches of fuel and forest, a crooked break and a wind, in one of the square's eight poses."""

    def __init__(self, backburn, folder, seed, quarter_turns=0, mirrored=False):
        folder.mkdir(exist_ok=True)
        self.backburn, self.quarter_turns, self.mirrored = backburn, quarter_turns, mirrored
        draw = np.random.default_rng(seed)
        self.layers = random_layers(draw)
        super().__init__(backburn, folder)
        self.start = draw.uniform(-100, 100, 2)
        toward = draw.uniform(0, 2 * np.pi)
        ahead, aside = np.array([np.sin(toward), np.cos(toward)]), np.array([np.cos(toward), -np.sin(toward)])
        self.corners = [self.start + draw.uniform(70, 130) * ahead + m * aside for m in (-250, -60, 40, 200)]
        self.wind = {
            "wind": f"{draw.uniform(10, 45):.1f}km/h",
            "wind_from": f"{np.degrees(np.arctan2(*self.posed(-ahead))) % 360:.5f}",
        }

    def posed(self, place):
        east, north = (-place[0], place[1]) if self.mirrored else place
        for _ in range(self.quarter_turns):
            east, north = -north, east
        return east, north

    def posed_map(self, cells):
        return np.rot90(np.fliplr(cells) if self.mirrored else cells, self.quarter_turns)

    def raster(self, name, _level):
        return super().raster(name, self.posed_map(self.layers[name]).copy())

    def arrival_min(self, width_m=None, **changes):
        """With chance off. Ground that did not burn has the fire's duration."""
        flags = {"ignite": self.point(self.posed(self.start)), "duration": f"{DURATION_MIN}min", **self.wind}
        if width_m:
            line = self.vector(self.folder / "line.geojson", "LineString", *map(self.posed, self.corners))
            self.backburn("plan", self.project, "break", line, f"--width={width_m}", "--replace")
            flags["plan"] = "break"
        out = self.folder / "out"
        self.backburn(*self.front(out, **{**flags, **changes}, no_spotting=True, no_breach=True))
        minutes = gdal.Open(str(out / "arrival_time.tif")).ReadAsArray()
        return np.where(minutes < 0, DURATION_MIN, minutes)


def random_layers(draw):
    def hills():
        waves = np.fft.fft2(draw.normal(size=(CELLS, CELLS)))
        frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(CELLS), np.fft.fftfreq(CELLS)))
        heights = np.fft.ifft2(waves * np.exp(-((frequency / 0.07) ** 2))).real
        return heights / heights.std()

    fuel = np.kron(draw.choice(FUELS, (CELLS // 4, CELLS // 4)), np.ones((4, 4)))
    fuel[16:24, 16:24] = 145  # where it is lit
    forest = hills() > 0.4
    return {
        "dem": np.round(500 + 25 * hills()),
        "fuel": fuel,
        "canopy-cover": forest * 55,
        "canopy-height": forest * 16,
        "canopy-base": forest * 1.0,
        "canopy-density": forest * 0.2,
    }


# In 24 a diagonal ray grazes the corner of bare ground, and in 29 the fire rounds the end of the break.
SEEDS = range(int(os.environ.get("BACKBURN_PROPERTY_SEEDS", 0))) or (24, 29)


@pytest.fixture(scope="module", params=SEEDS)
def seed(request):
    return request.param


@pytest.fixture(scope="module")
def scene(backburn, seed, tmp_path_factory):
    return Scene(backburn, tmp_path_factory.mktemp("scene"), seed)


@pytest.fixture(scope="module")
def unchecked_min(scene):
    minutes = scene.arrival_min()
    assert (minutes < DURATION_MIN).sum() > 20
    return minutes


@pytest.fixture(scope="module")
def behind_track_min(scene):
    return scene.arrival_min(width_m=5)


def check_alike(got_min, wanted_min):
    print("differs by", (abs(got_min - wanted_min) / (wanted_min + 1)).max())
    assert got_min == pytest.approx(wanted_min, rel=0.005, abs=0.001)


def test_turning_the_map_and_its_break_turns_the_fire(backburn, seed, behind_track_min, tmp_path):
    turned = Scene(backburn, tmp_path, seed, quarter_turns=1 + seed % 3)
    check_alike(turned.arrival_min(width_m=5), turned.posed_map(behind_track_min))


def test_mirroring_the_map_and_its_break_mirrors_the_fire(backburn, seed, behind_track_min, tmp_path):
    mirrored = Scene(backburn, tmp_path, seed, mirrored=True)
    check_alike(mirrored.arrival_min(width_m=5), mirrored.posed_map(behind_track_min))


def test_a_wider_break_never_lets_more_through(scene, unchecked_min, behind_track_min):
    widening = [unchecked_min, behind_track_min, scene.arrival_min(width_m=25), scene.arrival_min(width_m=80)]
    for narrower, wider in zip(widening, widening[1:], strict=False):
        # Not cell by cell: rays may bend along a break's edge, so one beside it can burn a little sooner.
        assert (wider < DURATION_MIN).sum() <= (narrower < DURATION_MIN).sum()
        assert wider.mean() >= narrower.mean()
        print("sooner by", (1 - (wider + 1e-9) / (narrower + 1e-9)).max())
    assert (widening[-1] > unchecked_min).any()


def test_a_shorter_fire_is_the_start_of_a_longer_one(scene, unchecked_min):
    assert np.minimum(scene.arrival_min(duration="30min"), 30) == pytest.approx(np.minimum(unchecked_min, 30))


def test_drier_fuel_never_burns_later(scene, unchecked_min):
    drier_min = scene.arrival_min(moisture="very-dry")
    assert (drier_min <= unchecked_min * 1.01).all() and drier_min.mean() < unchecked_min.mean()
