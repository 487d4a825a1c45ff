"""Runs the program, and passes its progress and messages to QGIS."""

from __future__ import annotations

import os
import re
import selectors
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Iterator

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsProcessingException, QgsProcessingFeedback

PROGRAM_SETTING = "BACKBURN_PROGRAM"
POLL_S = 0.1


def _stderr_lines(process: subprocess.Popen[bytes], feedback: QgsProcessingFeedback) -> Iterator[str]:
    """Until the program ends. It is interrupted only once, since a second signal would stop its clean-up."""
    assert process.stderr
    # A QGIS that a script started in the background ignores SIGINT, and so do its children.
    interrupt = signal.SIGTERM if signal.getsignal(signal.SIGINT) == signal.SIG_IGN else signal.SIGINT
    interrupted, rest = False, b""
    with selectors.DefaultSelector() as selector:
        selector.register(process.stderr, selectors.EVENT_READ)
        while True:
            if feedback.isCanceled() and not interrupted:
                process.send_signal(interrupt)
                interrupted = True
            if not selector.select(POLL_S):
                continue
            if not (chunk := os.read(process.stderr.fileno(), 65536)):
                break
            *lines, rest = (rest + chunk).split(b"\n")
            yield from (line.decode(errors="replace") for line in lines)
    if rest:
        yield rest.decode(errors="replace")


def _follow(process: subprocess.Popen[bytes], feedback: QgsProcessingFeedback) -> list[str]:
    """Shows the progress, and gives back the other lines."""
    stage, others = "", []
    for line in _stderr_lines(process, feedback):
        if progress := re.fullmatch(r"progress: (\d+) (.*)", line):
            if progress[2] != stage:
                stage = progress[2]
                feedback.setProgressText(stage)
            feedback.setProgress(int(progress[1]))
        else:
            others.append(line)
    return others


def call(words: list[str], aliases: dict[str, str], feedback: QgsProcessingFeedback) -> None:
    """`words` start with the command. In messages, each path among `aliases` becomes the name that it has."""

    def renamed(text: str) -> str:
        for path, name in aliases.items():
            text = text.replace(path, name)
        return text

    program = ProcessingConfig.getSetting(PROGRAM_SETTING) or "backburn"
    feedback.pushCommandInfo(shlex.join([program, *words]))
    with tempfile.TemporaryFile() as printed:
        try:
            process = subprocess.Popen(
                [program, words[0], "--progress", *words[1:]],
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise QgsProcessingException(
                f"The program '{program}' could not be started ({error.strerror}); install backburn, or say "
                "where it is in Settings > Options > Processing > Providers > backburn."
            ) from None
        with process:
            messages = [renamed(line) for line in _follow(process, feedback)]
        printed.seek(0)
        report = renamed(printed.read().decode(errors="replace"))

    if process.returncode == 0:
        feedback.pushConsoleInfo(report)
        for message in messages:
            feedback.pushWarning(message)
        return
    if feedback.isCanceled():
        raise QgsProcessingException("Cancelled.")
    if process.returncode < 0:
        messages.append(f"{program} was stopped by a signal: {signal.strsignal(-process.returncode)}.")
    raise QgsProcessingException("\n".join(messages) or f"{program} failed with status {process.returncode}.")
