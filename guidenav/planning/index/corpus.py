"""The documents of a mesh's tools."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from guidenav.model.deadline import Progress
from guidenav.model.mesh import Mesh
from guidenav.model.tools import Tool
from guidenav.planning.index.documents import ToolDocument, documents_of
from guidenav.storage.cache import Cache
from guidenav.workflow.shaping.calls import SPLIT


class Corpus(NamedTuple):
    tools: list[Tool]
    """The tools that can be steps, which is all but the adapters."""
    documents: list[ToolDocument]
    plain: NDArray[np.bool_]
    """Which tools are no skills. Only they count in what is said of the mesh as a whole, so that
    saving a skill reorders no other tool."""
    earlier_numbers: list[int]
    """Each tool's number in the corpus that this one was made from, or -1 where it is new."""
    new: dict[str, list[int]]
    """The new tools, by the name of their entry in the cache."""


def build_corpus(
    mesh: Mesh, cache: Cache | None, progress: Progress, earlier: Corpus | None
) -> Corpus:
    tools = [tool for tool in mesh.tools.values() if tool.role != "adapter" and tool.id != SPLIT]
    known = {id(tool): number for number, tool in enumerate(earlier.tools if earlier else ())}
    earlier_numbers = [known.get(id(tool), -1) for tool in tools]
    documents, new = {}, defaultdict(list)
    for number, (tool, before) in enumerate(zip(tools, earlier_numbers, strict=True)):
        if earlier and before >= 0:
            documents[number] = earlier.documents[before]
        else:
            new[f"{mesh.name} {'' if tool.role == 'skill' else tool.integration}"].append(number)
    for entry, numbers in new.items():
        progress("Reading the tools", len(documents), len(tools))
        made = documents_of([tools[number] for number in numbers], mesh, cache, entry)
        documents.update(zip(numbers, made, strict=True))
    progress("Reading the tools", len(tools), len(tools))
    plain = np.array([tool.role != "skill" for tool in tools])
    plain[0] |= not plain.any()
    return Corpus(tools, [documents[n] for n in range(len(tools))], plain, earlier_numbers, new)
