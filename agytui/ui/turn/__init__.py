"""The live turn: a scrolling view of steps, drawn with the Line API."""
