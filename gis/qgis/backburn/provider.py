"""The plugin's entry in the Processing toolbox and in its settings."""

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsProcessingProvider

from .fire_algorithms import Compare, Optimize, Run
from .program import PROGRAM_SETTING
from .project_algorithms import Import, Plan


class Provider(QgsProcessingProvider):  # type: ignore[misc]  # QGIS has no type stubs
    def id(self) -> str:
        return "backburn"

    def name(self) -> str:
        return "backburn"

    def load(self) -> bool:
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        label = "The backburn program (empty: the one on PATH)"
        ProcessingConfig.addSetting(Setting(self.name(), PROGRAM_SETTING, label, "", valuetype=Setting.FILE))
        ProcessingConfig.readSettings()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(PROGRAM_SETTING)

    def loadAlgorithms(self) -> None:
        for algorithm in (Import, Plan, Run, Compare, Optimize):
            self.addAlgorithm(algorithm())
