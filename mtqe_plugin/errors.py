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
    """A file holds no translations: it is ordinary data, or a source."""


class SourceFileError(NotTranslationError):
    """A file is in the source language: other files translate it."""


class ConfigError(MtqeError):
    """A setting is mistyped, or names something that is not installed."""


class PluginError(MtqeError):
    """A plugin failed, or two plugins clash."""


class ModelError(MtqeError):
    """A predictor's model is missing or damaged."""


class DownloadNeededError(ModelError):
    """A predictor could get its model, but `PredictorSetup.may_download` is off. An editor then asks the user."""

    def __init__(self, size: str) -> None:
        super().__init__(f"the model is not installed and downloading is switched off: run 'mtqe download' ({size})")
        self.size = size
