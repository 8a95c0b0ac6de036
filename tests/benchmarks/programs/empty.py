"""The floor: a Textual app with a header and a footer."""

from textual.app import App
from textual.widgets import Footer, Header


class Floor(App):
    def compose(self):
        yield Header()
        yield Footer()


Floor().run()
