"""Where state lies."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from guidenav.model.errors import bad_file
from guidenav.storage.files import typed_path


@dataclass(frozen=True)
class Home:
    data: Path
    cache: Path

    def __post_init__(self) -> None:
        if self.data.is_file():
            raise bad_file(self.data, "guidenav keeps its state in a folder, and this is a file.")

    @classmethod
    def at(cls, folder: Path) -> "Home":
        return cls(folder, folder / "cache")

    @classmethod
    def default(cls) -> "Home":
        if folder := os.environ.get("GUIDENAV_HOME"):
            return cls.at(typed_path(folder).absolute())
        name = "guidenav"
        return cls(platformdirs.user_data_path(name), platformdirs.user_cache_path(name))

    @property
    def catalog(self) -> Path:
        return self.data / "catalog"

    @property
    def keys(self) -> Path:
        return self.data / "keys"

    def world_data(self, world_name: str) -> Path:
        return self.data / "worlds" / world_name
