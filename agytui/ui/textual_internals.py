"""Makes a small repaint cheap."""

from collections.abc import Iterable

from textual._compositor import Compositor
from textual.geometry import Region
from textual.strip import Strip


class NarrowCompositor(Compositor):
    """For one changed line, Textual renders every line of the widget, of its siblings and of all that lies beneath."""

    def _get_renders(self, crop: Region | None = None) -> Iterable[tuple[Region, Region, list[Strip]]]:
        if not crop or crop == self.size.region:
            yield from super()._get_renders(crop)
            return
        rows = Region(0, crop.y, self.size.width, crop.height)
        for widget, (region, clip) in self.visible_widgets.items():  # from the front
            if region.overlaps(crop) and (shown := region.intersection(clip).intersection(rows)):
                yield region, shown, widget.render_lines(shown.translate(-region.offset))
                if shown.contains_region(crop):
                    return
