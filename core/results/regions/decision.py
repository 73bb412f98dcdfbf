"""The decision regions of the model as fitted."""

from collections.abc import Iterator

from core.analysis import Analysis
from core.blocks import Block
from core.plotting.regions import regions_blocks
from core.results.contract import Tab, result


@result("regions", "Decision regions", Tab.REGIONS, 10, standard=True)
def regions(analysis: Analysis) -> Iterator[Block]:
    yield from regions_blocks(analysis)
