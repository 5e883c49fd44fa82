"""A folder of spreadsheets, and what can be done to one."""

from typing import Literal

from guidenav.model.tools import Source, ToolCall


class FolderSource(Source, tag="foldersource", frozen=True):
    is_folder = True

    path: str

    @property
    def stored_at(self) -> str:
        return self.path


class SheetCall(ToolCall, tag="sheetcall", frozen=True):
    action: Literal["list", "read", "write", "append"]

    @property
    def signature(self) -> str:
        return self.action
