"""Finds plugins, and keeps one plugin's failure from the others."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any

import pluggy

from mtqe_plugin.errors import ConfigError, MtqeError, PluginError
from mtqe_plugin.hooks import Component, HookSpecs
from mtqe_plugin.suggestions import suggest

KINDS = ("format", "check", "predictor", "metric", "reporter")


def _failure(culprit: str, error: BaseException) -> PluginError:
    return PluginError(f"{culprit} failed: {type(error).__name__}: {' '.join(str(error).split())}")


@dataclass(frozen=True)
class Registered:
    kind: str
    component: Component
    plugin: str

    def failure(self, error: BaseException) -> PluginError:
        return _failure(f"the {self.kind} '{self.component.name}' of {self.plugin}", error)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """A context in which any crash becomes a `PluginError` that names this component."""
        try:
            yield
        except (MtqeError, BrokenPipeError):
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:  # no fault of the component's
                raise
            raise self.failure(error) from error

    def create(self, *arguments: Any, **options: Any) -> Any:
        with self.blamed():
            return self.component.create(*arguments, **options)


class Registry:
    def __init__(self, plugins: Iterable[object] = ()) -> None:
        """Registers the installed plugins, then `plugins`: modules or objects with hooks."""
        self.failures: list[MtqeError] = []
        self._components: dict[str, dict[str, Registered]] = {kind: {} for kind in KINDS}
        for entry in sorted(entry_points(group="mtqe"), key=lambda entry: entry.name):
            self._register(entry.dist.name if entry.dist else entry.name, entry.load)
        for plugin in plugins:
            self._register(getattr(plugin, "__name__", type(plugin).__name__), lambda given=plugin: given)

    def all(self, kind: str) -> list[Registered]:
        return list(self._components[kind].values())

    def names(self, kind: str) -> list[str]:
        return list(self._components[kind])

    def get(self, kind: str, name: str) -> Registered:
        if name not in self._components[kind]:
            if other := next((other for other in KINDS if name in self._components[other]), None):
                raise ConfigError(f"'{name}' is a {other}, not a {kind}; 'mtqe plugins' lists each kind")
            raise ConfigError(f"no {kind} is named '{name}'; {suggest(name, self._components[kind])}")
        return self._components[kind][name]

    def _register(self, plugin: str, load: Any) -> None:
        try:
            announced = _announcements(load())
        except (Exception, SystemExit) as error:
            self.failures.append(_failure(f"the plugin {plugin}", error))
            return
        for kind, component in announced:
            if rival := self._components[kind].get(component.name):
                raise PluginError(
                    f"{rival.plugin} and {plugin} both provide the {kind} '{component.name}'; uninstall one of them"
                )
            self._components[kind][component.name] = Registered(kind, component, plugin)


def _announcements(plugin: object) -> list[tuple[str, Component]]:
    # A manager for each plugin, because one exception in a shared hook call loses every result.
    manager = pluggy.PluginManager("mtqe")
    manager.add_hookspecs(HookSpecs)
    manager.register(plugin)
    manager.check_pending()
    announced = [
        (kind, component)
        for kind in KINDS
        for components in getattr(manager.hook, f"mtqe_{kind}s")()
        for component in components
    ]
    if not announced:
        raise ValueError("it announces nothing; mark its hooks with @hookimpl")
    for kind, component in announced:
        if not isinstance(component, Component):
            raise TypeError(f"mtqe_{kind}s gave {component!r}, which is no Component")
    return announced
