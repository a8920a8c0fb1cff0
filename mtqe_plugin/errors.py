"""What mtqe raises. Each error reads as one line that names its place."""

from pathlib import Path


class MtqeError(Exception):
    """A fault in the input or the set-up, which the user can mend."""

    def __init__(
        self, message: str, path: Path | None = None, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(message)
        self.message, self.path, self.line, self.column = message, path, line, column

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.path, self.line, self.column) if part is not None)

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


class InputError(MtqeError):
    """A file is missing, malformed or in the wrong encoding."""


class NotTranslationError(InputError):
    """A file holds no translations: it is ordinary data, or the source of other files."""


class ConfigError(MtqeError):
    """A setting is mistyped, or names something that is not installed."""


class PluginError(MtqeError):
    """A plugin failed, or two plugins clash."""


class ModelError(MtqeError):
    """A predictor's model is missing or damaged."""
