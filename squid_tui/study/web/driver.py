"""The participant's end of the pipe. Textual loads it by name, in their process."""

import os
import time
from contextlib import suppress

from textual import events
from textual.drivers.web_driver import WebDriver

# Long enough for an answer whose Enter came just before the end to be saved.
_LAST_KEYS_SECONDS = 0.3


class TetheredDriver(WebDriver):
    """Ends the process when the server lets go of it or is killed. Textual's own would run on for ever."""

    def start_application_mode(self) -> None:
        super().start_application_mode()
        # Textual starts as if the window were in the background, where no input takes keys.
        self._app.call_later(self._app.post_message, events.AppFocus())

    def write(self, data: str) -> None:
        with suppress(BrokenPipeError):
            super().write(data)

    def run_input_thread(self) -> None:
        super().run_input_thread()
        if not self.exit_event.is_set():
            time.sleep(_LAST_KEYS_SECONDS)
            os._exit(0)
