"""What a stage says about itself, and the guards that hold it to its word.

Run order, cache keys, Dagster's lineage and the diagram in the docs all come from these declarations.
Something that a stage read without declaring it would be left out of its key, and its output would go stale.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from inspect import isfunction
from operator import attrgetter
from pathlib import Path
from types import MethodType
from typing import Any, Literal, cast

from ..core.ids import code_version
from ..core.workspace import Workspace
from ..engines.seam import TaskName
from ..store.tables import View
from .context import Context, Outputs, Shard

# raw/, wiki/AGENTS.md, wiki/notes/, the decisions file in it, and two parts of the record.
# "pictures" is raw/ too, for a stage that only fetches what a revision shows.
Input = Literal["raw", "pictures", "schema", "notes", "decisions", "saved_answers", "agent_notes"]
_NO_EFFECT_ON_OUTPUT = ("run",)
_TAKE_A_TASK = ("run", "run_then", "model", "route", "uses_model", "fingerprint")


class DeclarationError(Exception):
    """A stage's code and its `STAGE` disagree. This is a fault in wikismith, not in a workspace."""


@dataclass(frozen=True)
class Sharded:
    """Work that is split over hash shards. `collect` gets the shards' tables, joined end to end."""

    shard: Callable[[View, Context, Shard], Outputs]
    collect: Callable[[Context, Outputs], Outputs]


@dataclass(frozen=True, kw_only=True)
class Declaration:
    name: str  # also its asset's key
    description: str
    run: Any
    settings: tuple[str, ...] = ()  # sections or single keys: "graph", "models.images"
    inputs: tuple[Input, ...] = ()
    tasks: tuple[TaskName, ...] = ()  # those that it runs, or whose engine it asks about
    # On a cluster, each shard calls this ahead of `run`, to cache the costly work on the items that it holds.
    prepare: Callable[..., object] | None = None  # it takes the arguments of `run`

    @property
    def module(self) -> str:
        return str((self.run.collect if isinstance(self.run, Sharded) else self.run).__module__)

    @property
    def code_version(self) -> str:
        return code_version(self.module)

    def undeclared(self, what: str, name: str, field: str) -> DeclarationError:
        return DeclarationError(
            f'The stage {self.name} uses {what} without declaring it. Add "{name}" to `{field}` '
            f"in the {type(self).__name__.upper()} of {self.module}."
        )

    def restrict(self, view: View, context: Context) -> tuple[View, Context]:
        """The same view and context, in which whatever has not been declared is an error."""
        real = context.workspace
        settings: Any = _Settings(real.settings, self.settings, self.undeclared)
        workspace = _Workspace(real.root, settings, real.derived, self)
        engines: Any = _Engines(context.engines, self)
        return view, replace(
            context, workspace=workspace, engines=engines, audience=view.audience, code=self.module
        )


@dataclass(frozen=True, kw_only=True)
class Export(Declaration):
    """What is made from a published snapshot. It may read any of its tables."""

    run: Callable[[View, Path, Context], dict[str, int]]
    folder: str  # under exports/
    is_report: bool = False  # it describes the whole workspace, and so is held to no list

    def restrict(self, view: View, context: Context) -> tuple[View, Context]:
        if self.is_report:
            return view, replace(context, audience=view.audience, code=self.module)
        return super().restrict(view, context)


@dataclass(frozen=True, kw_only=True)
class Stage(Declaration):
    run: Callable[[View, Context], Outputs] | Sharded
    reads: tuple[str, ...] = ()  # tables
    writes: tuple[str, ...] = ()  # tables that are published
    intermediate: tuple[str, ...] = ()  # tables that it writes for later stages only
    per_audience: bool = True  # otherwise it runs once, on everything
    preview: str = ""  # the table that Dagster shows, if not the first

    @property
    def outputs(self) -> tuple[str, ...]:
        return (*self.intermediate, *self.writes)

    def restrict(self, view: View, context: Context) -> tuple[View, Context]:
        return super().restrict(View(view.store, _Tables(self, view.files), view.audience), context)

    def check_outputs(self, tables: Outputs) -> None:
        for name in tables.keys() - self.outputs:
            raise self.undeclared(f"{name} as an output", name, "writes")
        for name in self.outputs - tables.keys():
            raise DeclarationError(f"The stage {self.name} declares the table {name}, and did not write it.")


class _Tables(dict[str, str]):
    def __init__(self, stage: Stage, files: Mapping[str, str]) -> None:
        super().__init__({name: files[name] for name in stage.reads})
        self._stage = stage

    def __missing__(self, name: str) -> str:
        error = self._stage.undeclared(f"the table {name}", name, "reads")
        raise DeclarationError(f"{error} It now reads {', '.join(self) or 'none'}.")


class _Settings:
    def __init__(
        self, real: Any, declared: tuple[str, ...], error: Callable[..., Exception], prefix: str = ""
    ) -> None:
        self._real, self._declared, self._error, self._prefix = real, declared, error, prefix

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value, key = getattr(self._real, name), self._prefix + name
        if isfunction(method := getattr(type(self._real), name, None)):
            return MethodType(method, self)
        if key in self._declared or key in _NO_EFFECT_ON_OUTPUT:
            return value
        if any(each.startswith(f"{key}.") for each in self._declared):
            return _Settings(value, self._declared, self._error, f"{key}.")
        raise self._error(f"the setting {key}", key, "settings")

    def __reduce__(self) -> Any:
        return self._real.__reduce__()  # a worker process should not have to import the stage

    def __repr__(self) -> str:
        keys = [key.removeprefix(self._prefix) for key in self._declared if key.startswith(self._prefix)]
        return repr({key: attrgetter(key)(self._real) for key in keys})


def _declared_path(attribute: str, *inputs: Input) -> Any:
    def path(self: "_Workspace") -> Path:
        found: Path = getattr(Workspace(self.root, self.settings, self.derived), attribute)
        if not set(inputs) & set(self.stage.inputs):
            raise self.stage.undeclared(found.relative_to(self.root).as_posix(), inputs[0], "inputs")
        return found

    return property(path)


@dataclass(frozen=True)
class _Workspace(Workspace):
    stage: Declaration

    raw = _declared_path("raw", "raw", "pictures")
    schema_file = _declared_path("schema_file", "schema")
    notes = _declared_path("notes", "notes")
    decisions_file = _declared_path("decisions_file", "decisions", "notes")

    def __reduce__(self) -> Any:
        return Workspace, (self.root, self.settings, self.derived)


class _Engines:
    def __init__(self, real: Any, stage: Declaration) -> None:
        self._real, self._stage = real, stage

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._real, name)
        if name not in _TAKE_A_TASK:
            return value

        def checked(*arguments: Any, **options: Any) -> Any:
            for task in arguments if name == "fingerprint" else arguments[:1]:
                if (task := cast(str, getattr(task, "name", task))) not in self._stage.tasks:
                    raise self._stage.undeclared(f"the task {task}", task, "tasks")
            return value(*arguments, **options)

        return checked
