"""Changing a simulated sample by hand. Each brush turns one movement of the mouse into an edit."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.data.dataset import Kind
from core.figures import Stroke
from core.notes import Edit, Refusal
from core.project import Project
from core.simulation.errors import world_of
from core.simulation.sampling import as_table
from core.simulation.world import RESPONSE

# All in pixels.
_PAINT_SPACING = 12
_PAINT_SCATTER = 6
_GRAB_REACH = 12
_ERASER_REACH = 16


@dataclass(frozen=True, eq=False)
class Sample:
    points: Floats
    codes: Ints

    @staticmethod
    def of(project: Project) -> "Sample":
        world, data = world_of(project), project.data
        kinds = [data[name].kind for name in (*world.predictors, RESPONSE) if not data[name].missing_count]
        if kinds != [*[Kind.NUMERIC] * world.dimensions, Kind.CATEGORICAL]:
            raise Refusal("The data in this project is not a sample of its world. Draw again to make one.")
        points = np.column_stack([data[name].values for name in world.predictors])
        return Sample(points, data[RESPONSE].codes_in(world.classes))

    def places(self, lanes: Floats) -> Floats:
        """Where the rows are drawn. In one dimension each class has a lane, at the height given."""
        return self.points if self.points.shape[1] == 2 else np.column_stack([self.points, lanes[self.codes]])


# Gives the changed sample, or None if the stroke touches nothing.
Tool = Callable[[Sample, Stroke, Floats], Sample | None]


def brush(tool: Tool, lanes: Floats) -> Callable[[Stroke], Edit]:
    def apply(project: Project, stroke: Stroke) -> Project:
        world, sample = replace(world_of(project), painted=True), Sample.of(project)
        changed = tool(sample, stroke, sample.places(lanes))
        if changed is None:
            return project
        return replace(project, world=world, data=as_table(world, changed.points, changed.codes))

    return lambda stroke: lambda project: apply(project, stroke)


def painter(code: int) -> Tool:
    """A click adds one row. A drag sprays one for every few pixels that the mouse travels."""

    def paint(sample: Sample, stroke: Stroke, _: Floats) -> Sample | None:
        point, pixel = np.array([stroke.x, stroke.y]), np.array(stroke.pixel)
        if stroke.previous is not None:
            if (point // (pixel * _PAINT_SPACING) == stroke.previous // (pixel * _PAINT_SPACING)).all():
                return None
            point += np.random.RandomState(len(sample.codes)).normal(0, _PAINT_SCATTER * pixel)
        return Sample(np.vstack([sample.points, point[: sample.points.shape[1]]]), np.append(sample.codes, code))

    return paint


def move(sample: Sample, stroke: Stroke, places: Floats) -> Sample | None:
    """A press pulls the nearest row under the mouse. After that it is the row that lies just where the mouse was."""
    dimensions, mouse = sample.points.shape[1], (stroke.x, stroke.y)
    if stroke.previous is None:
        distances = np.linalg.norm((places - mouse) / stroke.pixel, axis=1)
        held = (distances == distances.min()) & (distances <= _GRAB_REACH)
    else:
        held = (sample.points == stroke.previous[:dimensions]).all(axis=1)
    if not held.any():
        return None
    points = sample.points.copy()
    points[held.argmax()] = mouse[:dimensions]
    return Sample(points, sample.codes)


def erase(sample: Sample, stroke: Stroke, places: Floats) -> Sample | None:
    """Remove the rows along the path of the mouse, but never the last one."""
    mouse = np.array([stroke.x, stroke.y])
    offsets, path = (places - mouse) / stroke.pixel, (np.array(stroke.previous or mouse) - mouse) / stroke.pixel
    along = (offsets @ path / (path @ path or 1)).clip(0, 1)
    kept = np.linalg.norm(offsets - along[:, None] * path, axis=1) > _ERASER_REACH
    kept[0] |= not kept.any()
    return None if kept.all() else Sample(sample.points[kept], sample.codes[kept])
